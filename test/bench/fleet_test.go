//go:build bench

package bench

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
)

var profileAddress = flag.String("operator-profile", "", "where the operator of BenchmarkStandInFleet serves its profiles")

// BenchmarkStandInFleet runs the real operator against a real API server. The members are stand-ins.
func BenchmarkStandInFleet(b *testing.B) {
	for _, clusters := range []int{100, 1000} {
		b.Run(fmt.Sprint(clusters), func(b *testing.B) {
			f := startFleet(b, clusters)
			began := time.Now()
			operator := f.startOperator()
			must(b, rig.AwaitFor(b.Context(), "every cluster to be ready", 20*time.Minute, f.ready))
			b.Log("all are ready after", time.Since(began).Round(time.Second))

			const settling, period = 40 * time.Second, time.Minute
			time.Sleep(settling)
			writes, cpu := f.writes(), cpuTime(b, operator)
			time.Sleep(period)
			cores := (cpuTime(b, operator) - cpu).Seconds() / period.Seconds()
			if writes = f.writes() - writes; writes > 0 {
				b.Errorf("the fleet at rest has caused %g writes", writes)
			}
			resident := memoryOf(b, operator, "VmRSS")
			reaction := f.react()
			report(b,
				&figure{name: "resident-at-rest", unit: "MiB", target: 256, samples: []float64{resident}},
				&figure{name: "resident-at-peak", unit: "MiB", samples: []float64{memoryOf(b, operator, "VmHWM")}},
				&figure{name: "cpu-at-rest", unit: "cores", target: 0.25, samples: []float64{cores}},
				&figure{name: "writes-at-rest", unit: "n", samples: []float64{writes}}, reaction)
		})
	}
}

type fleet struct {
	*testing.B
	server   *lab.API
	api      client.Client
	standIns []*standIn
}

func startFleet(b *testing.B, clusters int) *fleet {
	server, err := lab.StartAPI(b.Context(), nil)
	must(b, err)
	b.Cleanup(func() { must(b, server.Stop()) })
	f, config := &fleet{B: b, server: server}, server.RESTConfig()
	config.QPS = -1
	must(b, v1alpha1.AddToScheme(scheme.Scheme))
	f.api, err = client.New(config, client.Options{})
	must(b, err)
	_, err = envtest.InstallCRDs(config, envtest.CRDInstallOptions{Paths: []string{rig.Path("config/crd")}})
	must(b, err)

	for i := range standInNodes {
		ready := corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}}
		must(b, f.api.Create(b.Context(), &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("node-", i)}, Status: ready}))
	}
	var creating errgroup.Group
	creating.SetLimit(8)
	for i := range clusters {
		s := newStandIn(f.api, i)
		f.standIns = append(f.standIns, s)
		must(b, client.IgnoreAlreadyExists(f.api.Create(b.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.name.Namespace}})))
		creating.Go(func() error { return errors.Join(s.create(b.Context()), s.listen(b.Context())) })
	}
	must(b, creating.Wait())
	return f
}

// startOperator runs the program of the image, and returns its process ID.
func (f *fleet) startOperator() int {
	kubeconfig := filepath.Join(f.TempDir(), "kubeconfig")
	must(f.B, os.WriteFile(kubeconfig, f.server.Kubeconfig(), 0o600))
	operator := exec.CommandContext(f.Context(), rig.Path("bin/linux-"+runtime.GOARCH+"/quorate"), "--kubeconfig="+kubeconfig, "--agent-image=quorate",
		"--probe-address=0", "--metrics-address=0", "--log-level=error", "--profile-address="+*profileAddress)
	operator.Env, operator.Stderr = []string{"POD_NAMESPACE=default"}, os.Stderr
	must(f.B, operator.Start())
	f.Cleanup(func() { _ = operator.Wait() })
	return operator.Process.Pid
}

// ready goes on from the first that was not.
func (f *fleet) ready(ctx context.Context) error {
	for _, s := range f.standIns {
		var resource v1alpha1.EtcdCluster
		if s.wasReady {
			continue
		} else if err := f.api.Get(ctx, client.ObjectKey{Namespace: s.name.Namespace, Name: s.name.Name}, &resource); err != nil {
			return err
		}
		if s.wasReady = meta.IsStatusConditionTrue(resource.Status.Conditions, v1alpha1.ConditionReady); !s.wasReady {
			return fmt.Errorf("%s has %+v", s.name, resource.Status.Conditions)
		}
	}
	return nil
}

// react makes a fifth of the clusters black holes at once. While the operator finds that out, and for a minute after,
// it wipes a disk in one of the others, whose pod turns unready a second later, and times how soon the member is removed.
func (f *fleet) react() *figure {
	holes, sound := f.standIns[:len(f.standIns)/5], f.standIns[len(f.standIns)/5:]
	for _, s := range holes {
		s.blackHole.Store(true)
	}
	for _, s := range holes {
		for member := range voters {
			must(f.B, s.markReady(f.Context(), member, corev1.ConditionFalse))
		}
	}
	reaction := &figure{name: "reaction", unit: "s", target: 5, worst: true}
	for _, s := range sound[:15] {
		began := time.Now()
		s.wiped.Store(true)
		time.Sleep(time.Second)
		must(f.B, s.markReady(f.Context(), voters-1, corev1.ConditionFalse))
		select {
		case at := <-s.removed:
			reaction.add(at.Sub(began).Seconds())
		case <-time.After(rig.Patience):
			f.Fatal("the operator does not act on", s.name)
		}
		must(f.B, s.markReady(f.Context(), voters-1, corev1.ConditionTrue))
		time.Sleep(3 * time.Second)
	}
	return reaction
}

var writeSeries = regexp.MustCompile(`(?m)^apiserver_request_total\{(.*verb="(?:POST|PUT|PATCH|APPLY|DELETE)".*)\} (\S+)$`)

// writes is the API server's own count. It leaves out Leases, and what the server writes about itself.
func (f *fleet) writes() (n float64) {
	metrics, err := kubernetes.NewForConfigOrDie(f.server.RESTConfig()).RESTClient().Get().AbsPath("/metrics").DoRaw(f.Context())
	must(f.B, err)
	for _, series := range writeSeries.FindAllStringSubmatch(string(metrics), -1) {
		if !slices.ContainsFunc([]string{`"leases"`, `"endpoint`}, func(own string) bool { return strings.Contains(series[1], own) }) {
			count, err := strconv.ParseFloat(series[2], 64)
			must(f.B, err)
			n += count
		}
	}
	if n == 0 {
		f.Fatal("the API server counts no write at all")
	}
	return n
}

func cpuTime(b *testing.B, pid int) time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	must(b, err)
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[13:15], " "), &user, &system)
	must(b, err)
	return (user + system) * 10 * time.Millisecond
}

func memoryOf(b *testing.B, pid int, field string) (mebibytes float64) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	must(b, err)
	_, rest, _ := strings.Cut(string(status), field+":")
	_, err = fmt.Sscan(rest, &mebibytes)
	must(b, err)
	return mebibytes / 1024
}
