// Command quorate is the operator.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"strings"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/controller"
	"github.com/quorate-io/quorate/internal/coreos"
)

var version = "devel"

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "quorate:", err)
		os.Exit(1)
	}
}

func run() error {
	var options controller.Options
	var level slog.Level
	flag.StringVar(&options.AgentImage, "agent-image", "", "the image from which new pods copy the agent; normally the operator's own")
	flag.StringVar(&options.Domain, "cluster-domain", clusterDomain(), "the DNS domain of this Kubernetes cluster")
	flag.Int64Var(&options.User, "run-as-user", 65532, "the UID of members whose podTemplate names none; 0 leaves it to the platform, as OpenShift needs")
	flag.IntVar(&options.MaxRepairs, "max-repairs", 5, "how many clusters may be replacing a member at once")
	flag.TextVar(&level, "log-level", slog.LevelInfo, "the least level that is logged: debug, info or error")
	var namespaces []string
	flag.Func("namespaces", "the only namespaces whose clusters are run, with commas between; by default all", into(&namespaces))
	flag.StringVar(&options.EtcdRepository, "etcd-repository", "", "where etcd's stock image is pulled from, if not from its own repository")
	flag.Func("image-pull-secrets", "pull secrets for every pod, with commas between", into(&options.PullSecrets))
	profileAddress := flag.String("profile-address", "", "where Go's profiles are served; by default nowhere")
	probeAddress := flag.String("probe-address", ":8081", "where /healthz and /readyz are served")
	metricsAddress := flag.String("metrics-address", ":8080", "where /metrics is served; 0 for nowhere")
	showVersion := flag.Bool("version", false, "print the version and exit")
	flag.Parse()
	options.Namespace = os.Getenv("POD_NAMESPACE")
	switch {
	case *showVersion:
		fmt.Println(version)
		return nil
	case options.AgentImage == "":
		return errors.New("--agent-image is required")
	case options.MaxRepairs < 1:
		return errors.New("--max-repairs must be at least 1; to hold a cluster still, set its spec.paused")
	}

	// The heap is mostly cache, which lasts, so the default would double it for garbage alone.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	log := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
	ctrl.SetLogger(log)
	klog.SetLogger(log)
	log.Info("starting", "version", version, "clusterDomain", options.Domain)

	mgr, err := newManager(ctrl.Options{
		HealthProbeBindAddress: *probeAddress, Metrics: metrics.Options{BindAddress: *metricsAddress}, PprofBindAddress: *profileAddress,
		LeaderElection: true, LeaderElectionID: "quorate", LeaderElectionNamespace: options.Namespace, LeaderElectionReleaseOnCancel: true,
	}, namespaces)
	if err != nil {
		return err
	}
	ctx := ctrl.SetupSignalHandler()
	if err := errors.Join(controller.Setup(ctx, mgr, options), coreos.Setup(mgr, options.Settings, namespaces...)); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func into(list *[]string) func(string) error {
	return func(text string) error {
		*list = strings.FieldsFunc(text, func(c rune) bool { return c == ',' || c == ' ' })
		return nil
	}
}

func newManager(options ctrl.Options, namespaces []string) (ctrl.Manager, error) {
	scheme := runtime.NewScheme()
	config, configErr := ctrl.GetConfig()
	cache, cacheErr := controller.CacheOptions(namespaces)
	if err := errors.Join(configErr, cacheErr, clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	options.Scheme, options.Cache = scheme, cache
	mgr, err := ctrl.NewManager(config, options)
	if err != nil {
		return nil, err
	}
	return mgr, errors.Join(mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("ping", healthz.Ping))
}

// clusterDomain reads the domain from the search path that the kubelet gives every pod.
func clusterDomain() string {
	resolver, _ := os.ReadFile("/etc/resolv.conf") // outside a pod the usual domain will do
	for word := range strings.FieldsSeq(string(resolver)) {
		if domain, ok := strings.CutPrefix(word, "svc."); ok {
			return strings.TrimSuffix(domain, ".")
		}
	}
	return "cluster.local"
}
