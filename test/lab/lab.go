// Package lab runs a real Kubernetes of several nodes on one Linux machine, and breaks it on request:
// nodes lose power, cables are cut, and disks fill up, stall or come back blank.
//
// A running lab is a directory and a few processes, so any process may Open it. The keeper lives as long as the lab
// and owns its network. Each machine is a process tree in namespaces of its own. Both are the lab command run again
// in another role: see Reexec.
package lab

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/quorate-io/quorate/test/lab/internal/tools"
)

// The newest release of each etcd minor that the lab is tested with.
const (
	Etcd33 = "3.3.15"
	Etcd34 = "3.4.16"
	Etcd35 = "3.5.37"
	Etcd36 = "3.6.17"
	Etcd37 = "3.7.5"
)

// DefaultName is the name of a lab that was given none.
const DefaultName = "quorate"

// ControlPlane names the machine that runs the API server, its etcd, the controllers, the scheduler and DNS.
const ControlPlane = "control"

// labsDir has a directory for each lab. It is on a real disk, which /tmp often is not.
const labsDir = "/var/tmp/quorate-lab"

const maxWorkers = 99

var validName = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9_-]{0,62}$`)

// Config describes a lab. The zero value gives three nodes.
type Config struct {
	Name       string    // default DefaultName
	Nodes      int       // workers, default 3
	Spares     int       // further workers, off and unregistered until PowerOn
	NoDNSCache bool      // otherwise answers, even negative ones, are cached for 30 s
	Domain     string    // default cluster.local
	IPv6       bool      // single-stack IPv6 pods and Services
	Etcd       []string  // versions whose images are loaded, default Etcd36
	Detach     bool      // the lab outlives the process that called Up
	Progress   io.Writer `json:"-"`
}

func (c Config) withDefaults() Config {
	c.Name = cmp.Or(c.Name, DefaultName)
	c.Nodes = cmp.Or(c.Nodes, 3)
	c.Domain = cmp.Or(c.Domain, "cluster.local")
	c.Progress = orDiscard(c.Progress)
	if len(c.Etcd) == 0 {
		c.Etcd = []string{Etcd36}
	}
	return c
}

func (c Config) validate() error {
	if !validName.MatchString(c.Name) {
		return fmt.Errorf("lab name %q: use letters, digits, dashes and underscores", c.Name)
	}
	if c.Nodes < 1 || c.Spares < 0 || c.Nodes+c.Spares > maxWorkers {
		return fmt.Errorf("%d nodes and %d spares: a lab has 1 to %d workers", c.Nodes, c.Spares, maxWorkers)
	}
	return nil
}

// state is what every process of a lab knows about it. It is written once.
type state struct {
	Config
	Kubernetes  tools.Kubernetes
	EtcdBinary  string // the control plane's
	SearchPath  string // PATH on the machines
	HostAddress string // of the API server, on the host's loopback
	Token       string
	Certificate []byte
}

// Lab is a handle on a running lab. It is safe for concurrent use.
type Lab struct {
	state  state
	dir    string
	client kubernetes.Interface

	release func() // lets go of the keeper's lifeline, in the process that called Up
}

// Open attaches to a running lab. The empty name means DefaultName.
func Open(name string) (*Lab, error) {
	config := Config{Name: name}.withDefaults()
	if err := config.validate(); err != nil {
		return nil, err
	}
	l := at(filepath.Join(labsDir, config.Name))
	if _, err := l.keeper(); err != nil {
		return nil, err
	}
	return load(l.dir)
}

// at returns a handle that knows only where the lab is, which is enough to take it down.
func at(dir string) *Lab { return &Lab{dir: dir, release: func() {}} }

func load(dir string) (*Lab, error) {
	l := at(dir)
	content, err := os.ReadFile(l.path("lab.json"))
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(content, &l.state); err != nil {
		return nil, fmt.Errorf("read the lab in %s: %w", dir, err)
	}
	l.state.Config = l.state.withDefaults()
	l.client, err = kubernetes.NewForConfig(l.RESTConfig())
	return l, err
}

// Kubeconfig returns the path of an administrator's kubeconfig that works on the host.
func (l *Lab) Kubeconfig() string { return l.path("kubeconfig") }

// RESTConfig returns an administrator's access from the host, with next to no rate limit.
func (l *Lab) RESTConfig() *rest.Config { return l.restConfig(l.state.HostAddress) }

func (l *Lab) restConfig(address string) *rest.Config {
	return &rest.Config{
		Host:            "https://" + address,
		BearerToken:     l.state.Token,
		TLSClientConfig: rest.TLSClientConfig{CAData: l.state.Certificate},
		QPS:             1000,
		Burst:           2000,
	}
}

// Nodes returns the workers, without the spares.
func (l *Lab) Nodes() []string { return slices.Clip(l.workers()[:l.state.Nodes]) }

// Spares returns the workers that Up left off.
func (l *Lab) Spares() []string { return l.workers()[l.state.Nodes:] }

// Machines returns ControlPlane and Nodes.
func (l *Lab) Machines() []string { return append([]string{ControlPlane}, l.Nodes()...) }

func (l *Lab) workers() []string {
	names := make([]string, l.state.Nodes+l.state.Spares)
	for i := range names {
		names[i] = fmt.Sprint("n", i+1)
	}
	return names
}

func (l *Lab) path(elem ...string) string { return filepath.Join(l.dir, filepath.Join(elem...)) }

func orDiscard(w io.Writer) io.Writer {
	if w == nil {
		return io.Discard
	}
	return w
}
