// Lab runs a real Kubernetes of several nodes on this machine, and breaks it on request. See docs/lab.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/quorate-io/quorate/test/lab"
)

func main() {
	lab.Reexec()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := new(cli).root().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(1)
	}
}

// cli holds what the commands share.
type cli struct{ name string }

type action func(ctx context.Context, l *lab.Lab, args []string) error

func (c *cli) root() *cobra.Command {
	root := &cobra.Command{
		Use:               "lab",
		Short:             "Run a real Kubernetes of several nodes on this machine",
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.PersistentFlags().StringVar(&c.name, "name", lab.DefaultName, "which lab")
	one, some := cobra.ExactArgs(1), cobra.MinimumNArgs(1)

	run := c.command("run PROGRAM [ARG...]", "Run a program on the lab's network, with kubectl and etcdctl at hand", some, become)
	run.Flags().SetInterspersed(false)
	check := &cobra.Command{
		Use: "check", Short: "Say why this machine cannot run a lab, if it cannot", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return lab.Check() },
	}
	which := &cobra.Command{
		Use: "which PROGRAM", Short: "Print the path of helm, etcdctl or another program, and fetch it if need be", Args: one,
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := lab.Program(cmd.Context(), args[0])
			if err == nil {
				_, err = fmt.Println(path)
			}
			return err
		},
	}
	root.AddCommand(check, which, tools(), c.up(), c.down(), run,
		c.command("kubeconfig", "Print the path of a kubeconfig for the host", cobra.NoArgs,
			func(_ context.Context, l *lab.Lab, _ []string) error {
				_, err := fmt.Println(l.Kubeconfig())
				return err
			}),
		c.command("load ARCHIVE", "Load an image archive onto every node", one,
			func(ctx context.Context, l *lab.Lab, args []string) error { return l.Load(ctx, args[0]) }),
		c.command("load-etcd VERSION", "Build the image of a version of etcd, and load it onto every node", one,
			func(ctx context.Context, l *lab.Lab, args []string) error { return l.LoadEtcd(ctx, args[0]) }),
		c.command("off MACHINE...|all", "Cut the power: processes die and unsynced writes are lost", some,
			func(ctx context.Context, l *lab.Lab, args []string) error {
				return l.PowerOff(ctx, machines(args, append(l.Machines(), l.Spares()...))...)
			}),
		c.command("on MACHINE...|all", "Power on; a spare must be named", some,
			func(ctx context.Context, l *lab.Lab, args []string) error {
				return l.PowerOn(ctx, machines(args, l.Machines())...)
			}),
		c.command("shutdown NODE", "Shut a node down gracefully", one,
			func(ctx context.Context, l *lab.Lab, args []string) error { return l.Shutdown(ctx, args[0]) }),
		c.command("retire NODE", "Power a node off and delete its Node", one,
			func(ctx context.Context, l *lab.Lab, args []string) error { return l.Retire(ctx, args[0]) }),
		c.command("cut MACHINE", "Pull a machine's network cable", one,
			func(_ context.Context, l *lab.Lab, args []string) error { return l.Cut(args[0]) }),
		c.command("heal MACHINE", "Put the cable back", one,
			func(_ context.Context, l *lab.Lab, args []string) error { return l.Heal(args[0]) }),
		c.wipe(),
	)
	return root
}

// command returns a command that acts on a running lab.
func (c *cli) command(use, short string, args cobra.PositionalArgs, act action) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
		l, err := lab.Open(c.name)
		if err != nil {
			return err
		}
		return act(cmd.Context(), l, args)
	}}
}

func tools() *cobra.Command {
	return &cobra.Command{
		Use:   "tools [ETCD-VERSION...]",
		Short: "Fetch and build the lab's programs ahead of time",
		RunE:  func(cmd *cobra.Command, args []string) error { return lab.Fetch(cmd.Context(), os.Stderr, args...) },
	}
}

func (c *cli) up() *cobra.Command {
	config := lab.Config{Detach: true, Progress: os.Stderr}
	up := &cobra.Command{
		Use:   "up",
		Short: "Start a lab, which runs until it is taken down",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config.Name = c.name
			l, err := lab.Up(cmd.Context(), config)
			if err != nil {
				return err
			}
			_, err = fmt.Printf("export KUBECONFIG=%s\n", l.Kubeconfig())
			return err
		},
	}
	flags := up.Flags()
	flags.IntVar(&config.Nodes, "nodes", 3, "how many workers")
	flags.IntVar(&config.Spares, "spares", 0, "further workers that are left off")
	flags.BoolVar(&config.NoDNSCache, "no-dns-cache", false, "do not cache DNS answers for 30 s")
	flags.StringVar(&config.Domain, "domain", "cluster.local", "the cluster's DNS domain")
	flags.BoolVar(&config.IPv6, "ipv6", false, "use IPv6 alone")
	flags.StringSliceVar(&config.Etcd, "etcd", []string{lab.Etcd36}, "etcd versions whose images are loaded")
	return up
}

func (c *cli) down() *cobra.Command {
	return &cobra.Command{
		Use:   "down",
		Short: "Stop the lab and delete it, and what is left of dead ones",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			l, err := lab.Open(c.name)
			if errors.Is(err, lab.ErrNotRunning) {
				return lab.Sweep()
			} else if err != nil {
				return err
			}
			return errors.Join(l.Down(), lab.Sweep())
		},
	}
}

func (c *cli) wipe() *cobra.Command {
	var namespace string
	wipe := c.command("wipe CLAIM", "Leave a claim's volume as a fresh disk", cobra.ExactArgs(1),
		func(ctx context.Context, l *lab.Lab, args []string) error {
			volume, err := l.Volume(ctx, namespace, args[0])
			if err != nil {
				return err
			}
			return volume.Wipe()
		})
	wipe.Flags().StringVarP(&namespace, "namespace", "n", "default", "the claim's namespace")
	return wipe
}

// become replaces this process with the program, which so gets its terminal, signals and exit status.
func become(ctx context.Context, l *lab.Lab, args []string) error {
	cmd := l.Command(ctx, args[0], args[1:]...)
	return syscall.Exec(cmd.Path, cmd.Args, cmd.Environ())
}

func machines(args, all []string) []string {
	if slices.Contains(args, "all") {
		return all
	}
	return args
}
