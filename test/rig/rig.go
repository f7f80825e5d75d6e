// Package rig puts Quorate on a lab and drives it as a user would. The end-to-end tests, the benchmarks and
// the demo share it. Package story wraps it for tests.
package rig

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
)

// LabVariable names a running lab for Start to use, and to leave up.
const LabVariable = "QUORATE_LAB"

// Rig is a lab with Quorate installed. It is safe for concurrent use.
type Rig struct {
	// Lab is nil on another Kubernetes.
	Lab *lab.Lab
	// Client has an administrator's rights, and no cache.
	Client client.Client
	// WriteInterval is the pause between the writes of each Writer that is started from now on.
	WriteInterval time.Duration

	config     *rest.Config
	kubeconfig string
	clientset  kubernetes.Interface
	borrowed   bool // the lab was running before, and stays up
}

// Start is Up, unless LabVariable is set. Then it brings that lab up to date with dist/, and heeds only config.Etcd.
func Start(ctx context.Context, config lab.Config) (*Rig, error) {
	name := os.Getenv(LabVariable)
	if name == "" {
		return Up(ctx, config)
	}
	l, err := lab.Open(name)
	if err != nil {
		return nil, fmt.Errorf("%s=%s: %w", LabVariable, name, err)
	}
	r, err := on(l)
	if err != nil {
		return nil, err
	}
	r.borrowed = true
	if err := r.restoreMachines(ctx); err != nil {
		return nil, err
	}
	for _, version := range config.Etcd {
		if err := l.LoadEtcd(ctx, version); err != nil {
			return nil, err
		}
	}
	return r, r.install(ctx)
}

// Up starts a new lab and installs Quorate from dist/.
func Up(ctx context.Context, config lab.Config) (*Rig, error) {
	if _, err := os.Stat(Path(imageArchive)); err != nil {
		return nil, fmt.Errorf("run make dist first: %w", err)
	}
	r, err := Bare(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := r.install(ctx); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// Bare starts a new lab without Quorate, for what it is compared with.
func Bare(ctx context.Context, config lab.Config) (*Rig, error) {
	l, err := lab.Up(ctx, config)
	if err != nil {
		return nil, err
	}
	r, err := on(l)
	if err != nil {
		return nil, errors.Join(err, l.Down())
	}
	return r, nil
}

func on(l *lab.Lab) (*Rig, error) {
	r, err := connect(l.RESTConfig(), l.Kubeconfig())
	if err == nil {
		r.Lab = l
	}
	return r, err
}

func connect(config *rest.Config, kubeconfig string) (*Rig, error) {
	scheme := runtime.NewScheme()
	err := errors.Join(clientgoscheme.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme))
	if err != nil {
		return nil, err
	}
	config.Timeout, config.WarningHandler = 15*time.Second, rest.NoWarnings{}
	r := &Rig{config: config, kubeconfig: kubeconfig, WriteInterval: 25 * time.Millisecond}
	if r.Client, err = client.New(config, client.Options{Scheme: scheme}); err != nil {
		return nil, err
	}
	r.clientset, err = kubernetes.NewForConfig(config)
	return r, err
}

// Close takes the lab down, unless Start found it running.
func (r *Rig) Close() error {
	if r.borrowed {
		return nil
	}
	return r.Lab.Down()
}

// NewNamespace makes a namespace that enforces the restricted Pod Security standard.
func (r *Rig) NewNamespace(ctx context.Context, prefix string) (string, error) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		GenerateName: prefix + "-",
		Labels:       map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}
	if err := r.Client.Create(ctx, namespace); err != nil {
		return "", err
	}
	return namespace.Name, Await(ctx, "the namespace to take pods", func(ctx context.Context) error {
		return r.Client.Get(ctx, client.ObjectKey{Namespace: namespace.Name, Name: "default"}, &corev1.ServiceAccount{})
	})
}

// DeleteNamespace starts the deletion of a namespace.
func (r *Rig) DeleteNamespace(ctx context.Context, name string) error {
	return client.IgnoreNotFound(r.Client.Delete(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}))
}
