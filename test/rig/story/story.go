// Package story wraps package rig for tests and benchmarks. Each step ends the test if it fails,
// so that a test can tell what stood, what broke and what the user then saw, and nothing else.
package story

import (
	"context"
	"regexp"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/test/rig"
)

// Story is one test, in a namespace of its own.
type Story struct {
	testing.TB
	Rig       *rig.Rig
	Namespace string

	disturbed bool
}

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

// Begin makes the namespace. When the test ends, the namespace is described if the test failed, and deleted.
func Begin(tb testing.TB, r *rig.Rig) *Story {
	tb.Helper()
	s := &Story{TB: tb, Rig: r}
	prefix := notInNames.ReplaceAllString(strings.ToLower(strings.TrimPrefix(tb.Name(), "Test")), "-")
	namespace, err := r.NewNamespace(tb.Context(), prefix[:min(len(prefix), 30)])
	s.Must(err)
	s.Namespace = namespace
	tb.Cleanup(s.end)
	return s
}

func (s *Story) end() {
	ctx := context.Background()
	if s.Failed() {
		s.Log("\n" + s.Rig.Diagnose(ctx, s.Namespace))
	}
	if s.disturbed {
		if err := s.Rig.Restore(ctx); err != nil {
			s.Errorf("restore the lab: %v", err)
		}
	}
	if err := s.Rig.DeleteNamespace(ctx, s.Namespace); err != nil {
		s.Errorf("delete the namespace: %v", err)
	}
}

// Must ends the test if there is an error.
func (s *Story) Must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// Await waits until check passes.
func (s *Story) Await(what string, check rig.Check) {
	s.Helper()
	s.Must(rig.Await(s.Context(), what, check))
}

// Hold checks that an invariant stays true for a period.
func (s *Story) Hold(what string, period time.Duration, check rig.Check) {
	s.Helper()
	s.Must(rig.Hold(s.Context(), what, period, check))
}

// Get reads an object of the story's namespace.
func (s *Story) Get(name string, into client.Object) {
	s.Helper()
	s.Must(s.Rig.Client.Get(s.Context(), client.ObjectKey{Namespace: s.Namespace, Name: name}, into))
}

// Delete starts the deletion of an object of the story's namespace. Only the type of kind counts.
func (s *Story) Delete(name string, kind client.Object) {
	s.Helper()
	kind.SetNamespace(s.Namespace)
	kind.SetName(name)
	s.Must(s.Rig.Client.Delete(s.Context(), kind))
}

// Apply applies a manifest that is given from the root of the repository.
func (s *Story) Apply(file string) {
	s.Helper()
	s.Must(s.Rig.Apply(s.Context(), s.Namespace, file))
}

// Disturb has the lab restored when the test ends. A test that disturbs the lab must not run in parallel.
func (s *Story) Disturb() { s.disturbed = true }

// PowerOff cuts the power of machines. It disturbs the lab.
func (s *Story) PowerOff(machines ...string) {
	s.Helper()
	s.Disturb()
	s.Must(s.Rig.Lab.PowerOff(s.Context(), machines...))
}

// PowerOn starts machines, and does not wait for them. It disturbs the lab.
func (s *Story) PowerOn(machines ...string) {
	s.Helper()
	s.Disturb()
	s.Must(s.Rig.Lab.PowerOn(s.Context(), machines...))
}

// StopOperator holds the operator down. It disturbs the lab.
func (s *Story) StopOperator() {
	s.Helper()
	s.Disturb()
	s.Must(s.Rig.StopOperator(s.Context()))
}

// StartOperator undoes StopOperator.
func (s *Story) StartOperator() {
	s.Helper()
	s.Must(s.Rig.StartOperator(s.Context()))
}
