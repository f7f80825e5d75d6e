package tools

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
)

const (
	kubernetesVersion = "1.34.3"
	kubernetesEntry   = "kubernetes-" + kubernetesVersion
)

// Kubernetes says where the programs of a Kubernetes installation are.
type Kubernetes struct {
	Bin string // the servers, the kubelet and a kubectl of the same version
	CNI string // the network plugins
}

// FindKubernetes returns the installation on PATH, or else fetches one from conda-forge.
func FindKubernetes(ctx context.Context, progress io.Writer) (Kubernetes, error) {
	if installed, ok := installedKubernetes(); ok {
		return installed, nil
	}
	dir, err := fromConda(ctx, kubernetesEntry, progress,
		"kubernetes-server="+kubernetesVersion, "kubernetes-client="+kubernetesVersion, "coredns", "cni-plugins", "runc")
	if errors.Is(err, errNoConda) {
		err = errNoKubernetes
	}
	return Kubernetes{Bin: filepath.Join(dir, "bin"), CNI: filepath.Join(dir, "lib", "cni")}, err
}

// CheckKubernetes returns the reason why FindKubernetes cannot succeed, or nil. It fetches nothing.
func CheckKubernetes() error {
	if _, ok := installedKubernetes(); ok {
		return nil
	}
	if dir, err := cachePath(kubernetesEntry); err != nil || holds(dir, fetchedMarker) {
		return err
	}
	if _, err := findConda(); err != nil {
		return errNoKubernetes
	}
	return nil
}

// installedKubernetes wants kubectl beside the servers, since one elsewhere on PATH may be of any version.
func installedKubernetes() (Kubernetes, bool) {
	server, err := exec.LookPath("kube-apiserver")
	bin := filepath.Dir(server)
	if err != nil || !holds(bin, "kube-controller-manager", "kube-scheduler", "kube-proxy", "kubelet", "kubectl") {
		return Kubernetes{}, false
	}
	for _, program := range []string{"coredns", "runc"} {
		if _, err := exec.LookPath(program); err != nil {
			return Kubernetes{}, false
		}
	}
	for _, cni := range []string{filepath.Join(bin, "..", "lib", "cni"), "/opt/cni/bin", "/usr/lib/cni"} {
		if holds(cni, "bridge", "host-local", "loopback") {
			return Kubernetes{Bin: bin, CNI: cni}, true
		}
	}
	return Kubernetes{}, false
}

var errNoKubernetes = errors.New("no Kubernetes programs: install micromamba, mamba or conda to have them fetched; " +
	"or put kube-apiserver, kube-controller-manager, kube-scheduler, kube-proxy, kubelet and kubectl " +
	kubernetesVersion + " in one directory on PATH, coredns and runc on PATH, and the CNI plugins in /opt/cni/bin")
