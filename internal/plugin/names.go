package plugin

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
)

// names are the choices for an error or a completion. They are only a help, so there are none if they may not be listed.
func (s *session) names(ctx context.Context, kind schema.GroupVersionKind, which ...client.ListOption) (names []string) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(kind)
	_ = s.client.List(ctx, &list, which...)
	for _, object := range list.Items {
		names = append(names, object.Name)
	}
	return names
}

// amongAll complains of a name that no object of a core kind has.
func (s *session) amongAll(ctx context.Context, kind, name string, which ...client.ListOption) error {
	if names := s.names(ctx, corev1.SchemeGroupVersion.WithKind(kind), which...); len(names) > 0 && !slices.Contains(names, name) {
		return unknown(kind, name, "", names)
	}
	return nil
}

func inKubeconfig(kind, name string, known iter.Seq[string]) error {
	if names := slices.Sorted(known); name != "" && !slices.Contains(names, name) {
		return unknown(kind, name, " in the kubeconfig", names)
	}
	return nil
}

func (s *session) clusterNames(ctx context.Context) []string {
	return s.names(ctx, v1alpha1.GroupVersion.WithKind("EtcdCluster"), client.InNamespace(s.namespace))
}

func memberNames(cluster *v1alpha1.EtcdCluster) (names []string) {
	for _, m := range cluster.Status.Members {
		names = append(names, m.Name)
	}
	return names
}

func (s *session) complete(c *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	switch {
	case s.open() != nil:
	case len(args) == 0:
		names = s.clusterNames(c.Context())
	case len(args) == 1 && strings.Contains(c.Use, "MEMBER"):
		if cluster, err := s.cluster(c.Context(), args[0]); err == nil {
			names = memberNames(cluster)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeFlag(c *cobra.Command, flag string, choices func(ctx context.Context, args []string) []string) {
	_ = c.RegisterFlagCompletionFunc(flag, func(c *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) { // the flag is there
		return choices(c.Context(), args), cobra.ShellCompDirectiveNoFileComp
	})
}

func (s *session) contextNames(context.Context, []string) []string {
	known, _ := s.flags.ToRawKubeConfigLoader().RawConfig() // one that cannot be read has none
	return slices.Sorted(maps.Keys(known.Contexts))
}

func (s *session) namespaceNames(ctx context.Context, _ []string) []string {
	if s.open() != nil {
		return nil
	}
	return s.names(ctx, corev1.SchemeGroupVersion.WithKind("Namespace"))
}

func (s *session) backupNames(ctx context.Context, args []string) (names []string) {
	if len(args) == 0 || s.open() != nil {
		return nil
	}
	backups, _ := s.backupsOf(ctx, args[0]) // none, if they may not be listed
	for _, b := range backups.Items {
		names = append(names, b.Name)
	}
	return names
}
