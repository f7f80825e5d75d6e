package lab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/quorate-io/quorate/test/lab/internal/tools"
)

// API is an API server and its etcd on loopback, with no controllers and no nodes.
type API struct{ environment *envtest.Environment }

// StartAPI starts an API. It needs no root.
func StartAPI(ctx context.Context, progress io.Writer) (*API, error) {
	kubernetes, err := tools.FindKubernetes(ctx, orDiscard(progress))
	if err != nil {
		return nil, err
	}
	etcd, err := EtcdBinary(ctx, Etcd36, progress)
	if err != nil {
		return nil, err
	}
	server := &envtest.APIServer{Path: filepath.Join(kubernetes.Bin, "kube-apiserver")}
	server.Configure().Append("enable-admission-plugins", admissionPlugins)
	server.Configure().Set("advertise-address", "127.0.0.1") // the host may have no route to derive one from
	server.Configure().Set("service-cluster-ip-range", "10.0.0.0/16")
	environment := &envtest.Environment{
		ControlPlane: envtest.ControlPlane{
			APIServer:   server,
			Etcd:        &envtest.Etcd{Path: etcd},
			KubectlPath: filepath.Join(kubernetes.Bin, "kubectl"),
		},
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: patience,
	}
	if _, err := environment.Start(); err != nil {
		return nil, errors.Join(fmt.Errorf("start an API server: %w", err), environment.Stop())
	}
	return &API{environment}, nil
}

// RESTConfig returns an administrator's access.
func (a *API) RESTConfig() *rest.Config { return rest.CopyConfig(a.environment.Config) }

// Kubeconfig returns the same access as a file's contents.
func (a *API) Kubeconfig() []byte { return a.environment.KubeConfig }

// Stop ends both programs and deletes their data.
func (a *API) Stop() error { return a.environment.Stop() }
