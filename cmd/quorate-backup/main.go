// Command quorate-backup runs in a cluster's backup pod and in its restore pod. The operator writes the task, as JSON.
//
//	quorate-backup backup TASK     take snapshots and keep the change log
//	quorate-backup restore TASK    rebuild a revision, and deliver it when told to
//	quorate-backup save TASK       store one snapshot, for an EtcdBackup of the coreos API
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	_ "time/tzdata" // for CRON_TZ: the image has no files but its programs

	_ "golang.org/x/crypto/x509roots/fallback"
	"golang.org/x/sync/errgroup"

	"github.com/quorate-io/quorate/internal/backup"
	"github.com/quorate-io/quorate/internal/coreos/save"
	"github.com/quorate-io/quorate/internal/coreos/task"
	"github.com/quorate-io/quorate/internal/mtls"
	"github.com/quorate-io/quorate/internal/wire"
)

var version = "devel"

// memoryTarget makes the collector work harder before the heap outgrows the pod's default request.
const memoryTarget = 96 << 20

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "quorate-backup:", err)
		os.Exit(1)
	}
}

type worker interface {
	Run(context.Context) error
	Routes() http.Handler
}

func run(args []string) error {
	log := slog.New(slog.NewJSONHandler(os.Stderr, nil))
	if len(args) == 2 && args[0] == task.Role {
		return runSave(args[1], log)
	}
	work, err := newWorker(args, log)
	if err != nil {
		return err
	}
	log.Info("starting", "version", version, "role", args[0])
	debug.SetMemoryLimit(memoryTarget)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return work.Run(ctx) })
	group.Go(func() error {
		return mtls.Serve(ctx, wire.AgentPort, work.Routes(), mtls.Dir(wire.TLSDir).Server(), log)
	})
	return group.Wait()
}

var mounts = backup.Mounts{TLS: wire.TLSDir, Secrets: wire.StoreSecretsDir, Claim: wire.ClaimDir, Scratch: wire.ScratchDir}

// runSave leaves its result where the kubelet takes a termination message from.
func runSave(text string, log *slog.Logger) error {
	var wish task.Save
	if err := json.Unmarshal([]byte(text), &wish); err != nil {
		return err
	}
	result := save.Run(context.Background(), wish, mounts)
	log.Info("done", "revision", result.Revision, "failure", result.Failure)
	message, err := json.Marshal(result)
	return errors.Join(err, os.WriteFile("/dev/termination-log", message, 0o600))
}

func newWorker(args []string, log *slog.Logger) (worker, error) {
	switch {
	case len(args) == 2 && args[0] == wire.RoleBackup:
		var task wire.Backup
		err := json.Unmarshal([]byte(args[1]), &task)
		return backup.NewKeeper(task, mounts, log), err
	case len(args) == 2 && args[0] == wire.RoleRestore:
		var task wire.Restore
		err := json.Unmarshal([]byte(args[1]), &task)
		return backup.NewRestorer(task, mounts, backup.ToAgents(task.Cluster, wire.TLSDir), log), err
	}
	return nil, errors.New("usage: quorate-backup backup|restore|save TASK")
}
