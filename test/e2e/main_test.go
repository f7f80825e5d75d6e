//go:build e2e

// Package e2e tells the story of each fault on the lab. It needs root, and a release in dist/.
//
// With QUORATE_LAB=NAME the tests use that running lab, which needs three nodes and a spare, and leave it up.
package e2e

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/coreos/v1beta2"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

// shared is the lab of all tests.
var shared *rig.Rig

type spec = v1alpha1.EtcdClusterSpec

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		os.Exit(1)
	}
}

func run(m *testing.M) (err error) {
	// The tests mostly wait, so the number of cores is no guide. The command line still overrides this.
	if err := flag.Set("test.parallel", "4"); err != nil {
		return err
	}
	flag.Parse()
	shared, err = rig.Start(context.Background(), lab.Config{
		Name:     fmt.Sprint("e2e-", os.Getpid()),
		Spares:   1,
		Etcd:     []string{lab.Etcd35, lab.Etcd36, lab.Etcd37},
		Progress: os.Stderr,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, shared.Close()) }()
	if err := v1beta2.AddToScheme(shared.Client.Scheme()); err != nil {
		return err
	}
	m.Run()
	return nil
}

// serial begins a story that has the lab to itself.
func serial(t *testing.T) *story.Story {
	t.Helper()
	return story.Begin(t, shared)
}

// parallel begins a story that touches only its own namespace. These run after all the serial ones.
func parallel(t *testing.T) *story.Story {
	t.Helper()
	t.Parallel()
	return story.Begin(t, shared)
}

// wantMention checks that a message for people names something.
func wantMention(t *testing.T, message, want string) {
	t.Helper()
	if !strings.Contains(message, want) {
		t.Errorf("%q does not mention %q", message, want)
	}
}
