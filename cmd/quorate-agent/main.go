// Command quorate-agent is PID 1 in a member's container.
//
//	quorate-agent install DIR                    copy this program into DIR
//	quorate-agent run [FLAGS] -- [ETCD FLAGS]    supervise etcd
//	quorate-agent inspect [FLAGS]                print what the volume holds; etcd must not be running
//	quorate-agent defragment [FLAGS]             rewrite the database; etcd must not be running
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/quorate-io/quorate/internal/agent"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/datadir"
	"github.com/quorate-io/quorate/internal/wire"
)

var version = "devel"

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "quorate-agent:", err)
		os.Exit(1)
	}
}

var errUsage = errors.New("usage: quorate-agent install DIR | run [FLAGS] | inspect [FLAGS] | defragment [FLAGS]")

func run(args []string) error {
	if len(args) == 0 {
		return errUsage
	}
	var config agent.Config
	owner := &config.Volume.Owner
	flags := flag.NewFlagSet("quorate-agent "+args[0], flag.ExitOnError)
	flags.StringVar(&owner.Cluster.Namespace, "namespace", "", "the cluster's namespace")
	flags.StringVar(&owner.Cluster.Name, "cluster", "", "the cluster's name")
	flags.StringVar(&owner.Member, "member", "", "this member's name")
	flags.StringVar(&config.Volume.Root, "volume", wire.VolumeDir, "where the member's volume is mounted")
	flags.IntVar(&config.Epoch, "epoch", 0, "the only epoch that etcd is started in; 0 for any")
	flags.StringVar(&config.Scratch, "scratch", wire.ScratchDir, "where a copy of the data is made for a recovery")
	flags.StringVar(&config.TLSDir, "tls", wire.TLSDir, "where the member's certificates are mounted")
	flags.BoolVar(&config.ClientTLS, "client-tls", true, "serve clients over TLS")
	flags.BoolVar(&config.Anonymous, "anonymous", false, "ask clients for no certificate")
	flags.StringVar((*string)(&config.Peering), "peering", "", "how the peers of a migration's source are reached: plain, tls or tls-by-pod")
	flags.StringVar(&config.Etcd, "etcd", "etcd", "etcd's program")
	flags.Func("default", "an etcd flag, as NAME=VALUE, that gives way to the user's own; may be repeated", func(setting string) error {
		config.Defaults = append(config.Defaults, setting)
		return nil
	})
	thorough := flags.Bool("thorough", false, "inspect: read every page of the database")
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}

	switch {
	case args[0] == "install" && flags.NArg() == 1:
		return install(flags.Arg(0))
	case args[0] == "inspect":
		return json.NewEncoder(os.Stdout).Encode(config.Volume.Inspect(datadir.Depth(*thorough)))
	case args[0] == "defragment":
		return config.Volume.Defragment()
	case args[0] == "run":
		config.Flags, config.Inspect, config.Defragment = flags.Args(), inspector(config.Volume), defragmenter(config.Volume)
		return supervise(config)
	}
	return errUsage
}

func supervise(config agent.Config) error {
	// Set here and not through variables, which etcd would inherit.
	runtime.GOMAXPROCS(min(2, runtime.GOMAXPROCS(0)))
	debug.SetGCPercent(50)

	log := slog.New(slog.NewJSONHandler(os.Stderr, nil)).With("logger", wire.AgentName)
	log.Info("starting", "version", version, "member", config.Volume.Owner.Member)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	return agent.Run(ctx, config, log)
}

// inspector reads the volume in a child process, whose memory, and whose crash, end with it.
func inspector(volume datadir.Volume) func(context.Context, datadir.Depth) cluster.Disk {
	return func(ctx context.Context, depth datadir.Depth) cluster.Disk {
		child := exec.CommandContext(ctx, self, "inspect", "--volume", volume.Root, "--member", volume.Owner.Member,
			"--namespace", volume.Owner.Cluster.Namespace, "--cluster", volume.Owner.Cluster.Name, fmt.Sprint("--thorough=", depth))
		child.Stderr = os.Stderr
		var disk cluster.Disk
		output, err := child.Output()
		if err == nil {
			err = json.Unmarshal(output, &disk)
		}
		if err != nil {
			return cluster.Disk{State: cluster.DiskUnknown, Cause: "the inspection did not finish: " + err.Error()}
		}
		return disk
	}
}

func defragmenter(volume datadir.Volume) func(context.Context) error {
	return func(ctx context.Context) error {
		if output, err := exec.CommandContext(ctx, self, "defragment", "--volume", volume.Root).CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %.300s", err, bytes.TrimSpace(output))
		}
		return nil
	}
}

const self = "/proc/self/exe"

// install copies by rename, since the old copy may be running.
func install(dir string) error {
	source, err := os.Open(self)
	if err != nil {
		return err
	}
	defer source.Close() //nolint:errcheck // it is open for reading only
	target := filepath.Join(dir, wire.AgentName)
	draft, err := os.OpenFile(target+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(draft, source)
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), target)
}
