package lab

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/netip"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/quorate-io/quorate/test/lab/internal/disk"
)

const (
	containerdSocket = "/run/containerd/containerd.sock"
	zones            = 3
)

func (m machine) startWorker(ctx context.Context) error {
	err := errors.Join(m.mountWorker(ctx), shieldKernel(), m.forgetPodAddresses(), m.installDriver(), m.writeConfigs())
	if err != nil {
		return err
	}
	m.supervise(ctx, daemon{program: "containerd", args: []string{"--config=containerd.toml"}})
	if err := m.importImages(ctx, containerdSocket); err != nil {
		log.Print(err) // a bad archive is no reason not to boot
	}
	m.supervise(ctx, daemon{
		program: "kubelet",
		args: []string{
			"--config=kubelet.yaml", "--kubeconfig=" + m.lab.InnerKubeconfig(), "--node-ip=" + m.address().String(),
			fmt.Sprint("--node-labels=topology.kubernetes.io/zone=z", (m.number-1)%zones+1),
		},
		prepare: m.kubeletMayStart,
	})
	m.supervise(ctx, m.lab.kubeProxy(m.name))
	return nil
}

func (m machine) kubeletMayStart(ctx context.Context) ([]string, error) {
	if _, err := listening("unix", containerdSocket)(ctx); err != nil {
		return nil, err
	}
	if _, err := m.lab.apiReady(ctx); err != nil {
		return nil, err
	}
	if m.marked(kubeletStopped) {
		return nil, errors.New("it was stopped")
	}
	return nil, nil
}

// mountWorker puts the kubelet's directory, and so every emptyDir, on a disk that can lose power.
// Images and logs stay on the host's disk, where they come through a power cut intact.
func (m machine) mountWorker(ctx context.Context) error {
	own := filepath.Join(disksDir, "kubelet")
	if err := await(ctx, "the kubelet's disk", func(context.Context) error { return disk.Mount(m.path("kubelet.img"), own) }); err != nil {
		return err
	}
	for _, b := range []struct{ source, target string }{
		{own, "/var/lib/kubelet"},
		{m.path("cni"), "/var/lib/cni"},
		{m.path("log"), "/var/log"},
	} {
		if err := errors.Join(os.MkdirAll(b.source, 0o755), os.MkdirAll(b.target, 0o755), bind(b.source, b.target)); err != nil {
			return err
		}
	}
	return mount("", "/", "", unix.MS_REC|unix.MS_SHARED)
}

// shieldKernel covers the host-wide settings that a kubelet writes with copies.
func shieldKernel() error {
	for _, name := range []string{
		"vm/overcommit_memory", "vm/panic_on_oom", "kernel/panic", "kernel/panic_on_oops",
		"kernel/keys/root_maxkeys", "kernel/keys/root_maxbytes",
	} {
		setting, decoy := filepath.Join("/proc/sys", name), filepath.Join("/run", filepath.Base(name))
		value, err := os.ReadFile(setting)
		if err != nil {
			return err
		}
		if err := errors.Join(os.WriteFile(decoy, value, 0o644), bind(decoy, setting)); err != nil {
			return err
		}
	}
	return nil
}

// forgetPodAddresses frees the leases of the last boot. The note of the last address given out stays,
// so pods come back on new addresses.
func (m machine) forgetPodAddresses() error {
	leases, err := filepath.Glob(m.path("cni", "networks", "lab", "*"))
	for _, lease := range leases {
		if _, notAddress := netip.ParseAddr(filepath.Base(lease)); notAddress == nil {
			err = errors.Join(err, os.Remove(lease))
		}
	}
	return err
}

func (m machine) writeConfigs() error {
	l := m.lab
	write := func(name, content string) error { return os.WriteFile(m.path(name), []byte(content), 0o600) }
	containerd := fmt.Sprintf(containerdConfig, m.path("containerd"), sandboxImage, l.state.Kubernetes.CNI, m.path("net.d"))
	if !l.state.IPv6 { // containerd 1.6 cannot parse a bracket in a table's name
		containerd += fmt.Sprintf(registryConfig, l.Registry())
	}
	return errors.Join(
		os.MkdirAll(m.path("net.d"), 0o700),
		write("net.d/lab.conflist", fmt.Sprintf(cniConfig, m.pods())),
		write("containerd.toml", containerd),
		write("kubelet.yaml", fmt.Sprintf(kubeletConfig,
			l.plan().control(), l.state.Domain, l.path("tls.crt"), l.path("tls.key"), m.path("plugins"), containerdSocket)),
	)
}

const cniConfig = `{
  "cniVersion": "0.4.0",
  "name": "lab",
  "plugins": [{
    "type": "bridge", "bridge": "cni0", "isDefaultGateway": true, "hairpinMode": true,
    "ipam": {"type": "host-local", "subnet": %q}
  }]
}
`

const containerdConfig = `version = 2
root = %q
disabled_plugins = ["io.containerd.internal.v1.opt"] # it would write to the host's /opt

[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = %q
restrict_oom_score_adj = true # lowering a score takes CAP_SYS_RESOURCE
disable_apparmor = true

[plugins."io.containerd.grpc.v1.cri".cni]
bin_dir = %q
conf_dir = %q
`

const registryConfig = `
[plugins."io.containerd.grpc.v1.cri".registry.mirrors."%[1]s"]
endpoint = ["http://%[1]s"]
`

const kubeletConfig = `apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
clusterDNS: ["%s"]
clusterDomain: %q
tlsCertFile: %q
tlsPrivateKeyFile: %q
volumePluginDir: %q
containerRuntimeEndpoint: unix://%s
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
resolvConf: ""
cgroupDriver: cgroupfs
failCgroupV1: false
failSwapOn: false
oomScoreAdj: 0
nodeLeaseDurationSeconds: 16
imageGCHighThresholdPercent: 100 # a collected image could not be pulled again
evictionHard: {memory.available: 100Mi}
`
