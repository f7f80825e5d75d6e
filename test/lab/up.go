package lab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/test/lab/internal/disk"
	"github.com/quorate-io/quorate/test/lab/internal/flock"
	"github.com/quorate-io/quorate/test/lab/internal/tools"
)

const kubeletDiskSize = 20 << 30

// Check returns the reason why this machine cannot run a lab, or nil.
func Check() error {
	if os.Geteuid() != 0 {
		return errors.New("the lab needs root, to make namespaces and mount disks")
	}
	var missing []string
	for _, program := range []string{"containerd", "ctr", "iptables", "mkfs.xfs", "go"} {
		if _, err := exec.LookPath(program); err != nil {
			missing = append(missing, program)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("not on PATH: %s; the lab needs Go and the packages containerd, iptables and xfsprogs",
			strings.Join(missing, ", "))
	}
	if _, err := os.Stat("/dev/loop-control"); err != nil {
		return fmt.Errorf("the lab needs loop devices (modprobe loop): %w", err)
	}
	return tools.CheckKubernetes()
}

// Fetch fills the cache with the programs of a lab and the given versions of etcd. Up does so too, as needed.
func Fetch(ctx context.Context, progress io.Writer, etcd ...string) error {
	_, err := gather(ctx, Config{Etcd: etcd, Progress: progress}.withDefaults())
	return err
}

func gather(ctx context.Context, config Config) (s state, err error) {
	s.Config = config
	if s.Kubernetes, err = tools.FindKubernetes(ctx, config.Progress); err != nil {
		return s, err
	}
	if s.EtcdBinary, err = tools.Etcd(ctx, Etcd36, config.Progress); err != nil {
		return s, err
	}
	if _, err := tools.EtcdTool(ctx, "etcdctl", Etcd36, config.Progress); err != nil {
		return s, err
	}
	for _, version := range config.Etcd {
		if _, err := tools.Etcd(ctx, version, config.Progress); err != nil {
			return s, err
		}
	}
	s.SearchPath = s.Kubernetes.Bin + ":" + filepath.Dir(s.EtcdBinary) + ":" + os.Getenv("PATH")
	return s, nil
}

// Up starts a lab and returns when its nodes take pods. The context bounds only the start.
func Up(ctx context.Context, config Config) (*Lab, error) {
	config = config.withDefaults()
	if err := errors.Join(config.validate(), Check()); err != nil {
		return nil, err
	}
	s, err := gather(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(labsDir, 0o700); err != nil {
		return nil, err
	}
	began := time.Now()
	_, _ = fmt.Fprintf(config.Progress, "starting lab %s with %d nodes\n", config.Name, config.Nodes)

	var l *Lab
	var line *lifeline
	// Until its keeper runs, a new lab looks like a dead one to another process's sweep.
	err = flock.Hold(filepath.Join(labsDir, ".lock"), func() error {
		if err := sweep(); err != nil {
			return err
		}
		dir := filepath.Join(labsDir, config.Name)
		if err := os.Mkdir(dir, 0o700); errors.Is(err, os.ErrExist) {
			return fmt.Errorf("lab %s is already running", config.Name)
		} else if err != nil {
			return err
		}
		if l, line, err = create(ctx, dir, s); err != nil {
			return errors.Join(err, at(dir).Down())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	l.state.Progress, l.release = config.Progress, line.close

	if err = l.start(ctx); err == nil && config.Detach {
		err = line.detach()
	}
	if err != nil {
		return nil, errors.Join(err, l.lastWords(), l.Down())
	}
	_, _ = fmt.Fprintf(config.Progress, "lab %s is up after %.1f s\n", config.Name, time.Since(began).Seconds())
	return l, nil
}

// create fills a new lab's directory and starts its keeper.
func create(ctx context.Context, dir string, s state) (*Lab, *lifeline, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = listener.Close() }() // the keeper has its own copy
	l := at(dir)
	l.state = s
	l.state.HostAddress = listener.Addr().String()
	if err := errors.Join(l.writeCredentials(), l.writeResolvConf(), tools.InstallLab(ctx, l.path("bin"))); err != nil {
		return nil, nil, err
	}
	content, err := json.Marshal(l.state)
	if err != nil {
		return nil, nil, err
	}
	if err := errors.Join(os.WriteFile(l.path("lab.json"), content, 0o600), os.Mkdir(l.path("volumes"), 0o700)); err != nil {
		return nil, nil, err
	}
	if l, err = load(dir); err != nil {
		return nil, nil, err
	}
	line, err := l.startKeeper(listener)
	return l, line, err
}

func (l *Lab) start(ctx context.Context) error {
	for _, m := range l.machines() {
		if err := os.MkdirAll(m.path("images"), 0o700); err != nil {
			return err
		}
	}
	if err := l.buildHub(); err != nil {
		return err
	}
	if err := l.PowerOn(ctx, ControlPlane); err != nil {
		return err
	}
	for _, m := range l.machines()[1:] {
		if err := disk.Create(ctx, m.path("kubelet.img"), kubeletDiskSize); err != nil {
			return err
		}
	}
	if err := l.loadSandbox(ctx); err != nil {
		return err
	}
	for _, version := range l.state.Etcd {
		if err := l.LoadEtcd(ctx, version); err != nil {
			return err
		}
	}
	if err := l.PowerOn(ctx, l.Nodes()...); err != nil {
		return err
	}
	return l.awaitCluster(ctx)
}

func (l *Lab) awaitCluster(ctx context.Context) error {
	for _, name := range l.Nodes() {
		if err := await(ctx, "node "+name, func(ctx context.Context) error { return l.takesPods(ctx, name) }); err != nil {
			return err
		}
	}
	if err := l.createStorageClasses(ctx); err != nil {
		return err
	}
	err := await(ctx, "the default service account", func(ctx context.Context) error {
		_, err := l.client.CoreV1().ServiceAccounts("default").Get(ctx, "default", metav1.GetOptions{})
		return err
	})
	if err != nil {
		return err
	}
	return await(ctx, "DNS and Services", func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
		defer cancel()
		conn, err := l.Dial(ctx, "tcp", "kubernetes.default.svc:443")
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

func (l *Lab) takesPods(ctx context.Context, name string) error {
	node, err := l.client.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if len(node.Spec.Taints) > 0 {
		return fmt.Errorf("it has the taint %s", node.Spec.Taints[0].Key)
	}
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady && condition.Status == corev1.ConditionTrue {
			return nil
		}
	}
	return errors.New("it is not ready")
}

// lastWords returns the end of each log of a lab that failed to start, before Down deletes them.
func (l *Lab) lastWords() error {
	logs, err := filepath.Glob(l.path("machines", "*", "*.log"))
	errs := []error{err}
	for _, path := range append(logs, l.path("keeper.log")) {
		content, _ := os.ReadFile(path)
		if text := strings.TrimSpace(string(content)); text != "" {
			last := text[strings.LastIndexByte(text, '\n')+1:]
			errs = append(errs, fmt.Errorf("%s: %.300s", strings.TrimPrefix(path, l.dir+"/"), last))
		}
	}
	return errors.Join(errs...)
}
