// Package plugin is kubectl quorate. It changes a cluster only by writing resources, so a manifest can do all that it can.
package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/quorate-io/quorate/api/v1alpha1"
)

// session is what every command works with. Results go to Out, and progress and questions to ErrOut.
type session struct {
	genericiooptions.IOStreams
	flags *genericclioptions.ConfigFlags

	config    *rest.Config
	client    client.Client
	namespace string

	output              string
	yes, dryRun, noWait bool
}

// Run carries out one command line. Its error is one line, or the exit of the command that connect has run.
func Run(ctx context.Context, version string, args []string, streams genericiooptions.IOStreams) error {
	klog.SetLogger(logr.Discard())
	log.SetLogger(logr.Discard())
	s := &session{IOStreams: streams, flags: genericclioptions.NewConfigFlags(true)}
	root := &cobra.Command{
		Use: "kubectl-quorate", Short: "Look after etcd clusters that Quorate runs", Version: version,
		Annotations:  map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl quorate"},
		SilenceUsage: true, SilenceErrors: true, Args: cobra.ArbitraryArgs, RunE: noSuchCommand,
	}
	s.flags.AddFlags(root.PersistentFlags())
	completeFlag(root, "namespace", s.namespaceNames)
	completeFlag(root, "context", s.contextNames)
	root.SetFlagErrorFunc(wrongFlag)
	root.AddCommand(s.status(), s.backup(), s.backups(), s.restore(), s.recover(), s.replace(), s.restart(), s.rotateCA(), s.check(), s.connect(), s.report())
	root.SetArgs(args)
	root.SetOut(streams.Out)
	root.SetErr(streams.ErrOut)
	err := root.ExecuteContext(ctx)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit
	} else if meta.IsNoMatchError(err) {
		return errors.New("this Kubernetes does not know quorate.io: install Quorate, or choose another --context")
	} else if err != nil {
		return errors.New(strings.Join(strings.Fields(err.Error()), " "))
	}
	return nil
}

// command makes one whose arguments are the words in use after its name. Those in brackets may be left out.
func (s *session) command(use, short string, run func(ctx context.Context, args []string) error) *cobra.Command {
	words := strings.Fields(use)[1:]
	return &cobra.Command{
		Use: use, Short: short, ValidArgsFunction: s.complete,
		Args: func(c *cobra.Command, args []string) error {
			if dash := c.ArgsLenAtDash(); dash >= 0 && strings.Contains(use, "--") {
				args = args[:dash]
			}
			takes := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return strings.Contains(w, "--") || strings.Contains(w, "...") })
			if len(args) > len(takes) || len(args) < len(takes) && !strings.HasPrefix(takes[len(args)], "[") {
				return fmt.Errorf("%d arguments do not fit: kubectl quorate %s", len(args), use)
			}
			return nil
		},
		RunE: func(c *cobra.Command, args []string) error {
			if s.output != "" && !slices.Contains(formats, s.output) {
				return unknown("output format", s.output, "", formats)
			}
			if err := s.open(); err != nil {
				return err
			}
			return run(c.Context(), args)
		},
	}
}

// onCluster makes a command whose first argument is a cluster.
func (s *session) onCluster(use, short string, run func(context.Context, *v1alpha1.EtcdCluster, []string) error) *cobra.Command {
	return s.command(use, short, func(ctx context.Context, args []string) error {
		cluster, err := s.cluster(ctx, args[0])
		if err != nil {
			return err
		}
		return run(ctx, cluster, args[1:])
	})
}

func (s *session) open() (err error) {
	loader := s.flags.ToRawKubeConfigLoader()
	if known, err := loader.RawConfig(); err == nil {
		if err := cmp.Or(
			inKubeconfig("context", *s.flags.Context, maps.Keys(known.Contexts)),
			inKubeconfig("cluster", *s.flags.ClusterName, maps.Keys(known.Clusters)),
			inKubeconfig("user", *s.flags.AuthInfoName, maps.Keys(known.AuthInfos)),
		); err != nil {
			return err
		}
	}
	if s.config, err = s.flags.ToRESTConfig(); err != nil {
		return err
	}
	if s.namespace, _, err = loader.Namespace(); err != nil {
		return err
	}
	s.config.QPS, s.config.WarningHandler = -1, rest.NewWarningWriter(io.Discard, rest.WarningWriterOptions{})
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	s.client, err = client.New(s.config, client.Options{Scheme: scheme, FieldOwner: "kubectl-quorate"})
	return err
}

func (s *session) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: s.namespace, Name: name}
}

func (s *session) cluster(ctx context.Context, name string) (*v1alpha1.EtcdCluster, error) {
	var cluster v1alpha1.EtcdCluster
	if err := s.client.Get(ctx, s.key(name), &cluster); !apierrors.IsNotFound(err) {
		return &cluster, err
	}
	near := s.clusterNames(ctx)
	var everywhere v1alpha1.EtcdClusterList
	_ = s.client.List(ctx, &everywhere) // the user may not be allowed to
	for _, c := range everywhere.Items {
		if c.Namespace != s.namespace && (c.Name == name || len(near) == 0) {
			near = append(near, c.Name+" -n "+c.Namespace)
		}
	}
	if i := slices.IndexFunc(near, func(n string) bool { return strings.HasPrefix(n, name+" ") }); i >= 0 {
		near = near[i : i+1]
	}
	return nil, unknown("cluster", name, " in the namespace "+s.namespace, near)
}
