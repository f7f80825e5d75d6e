//go:build e2e

package e2e

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

func TestNamesAndVersions(t *testing.T) {
	t.Parallel()
	for title, tc := range map[string]struct{ name, version, runs string }{
		"40 letters on v3.5": {strings.Repeat("n", 40), "v" + lab.Etcd35, lab.Etcd35},
		"52 letters on 3.7":  {strings.Repeat("n", 52), lab.Etcd37, lab.Etcd37},
	} {
		t.Run(title, func(t *testing.T) {
			c := parallel(t).Serving(tc.name, spec{Version: tc.version})
			c.Verify()
			if got := c.Get().Status.Version; got != tc.runs {
				t.Errorf("etcd %s runs, want %s", got, tc.runs)
			}
		})
	}
}

// With service links, the Services of a cluster named etcd would put variables such as ETCD_PORT in etcd's way.
func TestSettingsReachAClusterNamedEtcd(t *testing.T) {
	const uid, maxOps, maxBytes = 1000680000, 7, 64 << 10
	s := parallel(t)
	c := s.Serving("etcd", spec{
		Options: map[string]v1alpha1.OptionValue{"max-request-bytes": v1alpha1.OptionValue(fmt.Sprint(maxBytes))},
		Service: v1alpha1.Service{Type: corev1.ServiceTypeNodePort},
		PodTemplate: v1alpha1.PodTemplate{Spec: v1alpha1.PodSpec{
			SecurityContext: &corev1.PodSecurityContext{RunAsUser: new(int64(uid)), FSGroup: new(int64(uid))},
			Containers: []v1alpha1.Container{{
				Name: v1alpha1.ContainerName,
				Env:  []v1alpha1.EnvVar{{Name: "ETCD_MAX_TXN_OPS", Value: fmt.Sprint(maxOps)}},
			}},
		}},
	})
	etcd, member := c.Client(), c.Members()[0]

	if _, err := etcd.Put(s.Context(), "large", strings.Repeat("x", maxBytes+1)); !errors.Is(err, rpctypes.ErrRequestTooLarge) {
		t.Errorf("the option is not in force: a large put gives %v", err)
	}
	reads := slices.Repeat([]clientv3.Op{clientv3.OpGet("key")}, maxOps+1)
	if _, err := etcd.Txn(s.Context()).Then(reads...).Commit(); !errors.Is(err, rpctypes.ErrTooManyOps) {
		t.Errorf("the variable is not in force: a long transaction gives %v", err)
	}
	if owner := databaseOwner(s, c.Volume(member.Name)); owner != uid {
		t.Errorf("etcd runs as %d, want %d", owner, uid)
	}
	s.Await("an answer on the node port", answersOnNodePort(s, c, member.Name))
	c.Verify()
}

func TestDefaultsAreSpreadAndClosed(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{})

	nodes := map[string]bool{}
	for _, m := range c.Members() {
		nodes[m.Node] = true
	}
	if len(nodes) != 3 {
		t.Errorf("three members are on the nodes %v", slices.Sorted(maps.Keys(nodes)))
	}
	c.AwaitCondition(v1alpha1.ConditionSpread, metav1.ConditionTrue, "")

	issued, err := c.Try.TLS(s.Context())
	s.Must(err)
	s.Must(readAs(s, c, c.Try.Host(), issued))
	if readAs(s, c, c.Try.Host(), &tls.Config{RootCAs: issued.RootCAs}) == nil {
		t.Error("a client with no certificate was served")
	}
	if readAs(s, c, c.Try.Host(), nil) == nil {
		t.Error("a client of plain HTTP was served")
	}
}

func TestPausedClusterIsOnlyReportedOn(t *testing.T) {
	s := anywhere(t)
	c := s.Serving("demo", spec{Replicas: 1})
	setPaused(c, true)

	c.Edit(func(s *spec) { s.Replicas = 3 })

	wantMention(t, c.AwaitCondition(v1alpha1.ConditionReady, metav1.ConditionFalse, "Paused").Message, "spec.paused")
	s.Hold("no member is added", 3*time.Second, func(ctx context.Context) error {
		claims, err := c.Try.Claims(ctx)
		if err == nil && len(claims) != 1 {
			return fmt.Errorf("there are %d claims", len(claims))
		}
		return err
	})
	c.AwaitWrites()

	setPaused(c, false)
	c.Verify()
}

func TestIdleClusterCausesNoWrite(t *testing.T) {
	s := parallel(t)
	c := s.Create("demo", spec{})
	c.AwaitReady()
	readySince := func() metav1.Time {
		return c.AwaitCondition(v1alpha1.ConditionReady, metav1.ConditionTrue, "Healthy").LastTransitionTime
	}
	before := readySince()

	awaitAgreement(s)
	if after := readySince(); !after.Equal(&before) {
		t.Errorf("noting that the hashes agree made the cluster unready: it was ready from %s, and is from %s", before, after)
	}
	s.Await("the last writes of creation", func(ctx context.Context) error { return staysUnwritten(ctx, s, 2*time.Second) })
	s.Must(staysUnwritten(s.Context(), s, 15*time.Second))
}

func TestIPv6AndAnotherDomain(t *testing.T) {
	needLab(t)
	takeSeat(t)
	const domain = "corp.example"
	other, err := rig.Up(t.Context(), lab.Config{Name: fmt.Sprint("e2e-ipv6-", os.Getpid()), Nodes: 1, IPv6: true, Domain: domain})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := other.Close(); err != nil {
			t.Error(err)
		}
	})
	s := story.Begin(t, other)
	c := s.Serving("demo", spec{})
	issued, err := c.Try.TLS(s.Context())
	s.Must(err)

	s.Must(readAs(s, c, c.Try.Host()+"."+domain, issued))
	c.Verify()
}

// setPaused returns once the operator has seen the change.
func setPaused(c *story.Cluster, paused bool) {
	c.Edit(func(s *spec) { s.Paused = paused })
	c.AwaitCondition(v1alpha1.ConditionAvailable, metav1.ConditionTrue, "")
}

// readAs reads through the client Service, expecting its certificate to name host.
func readAs(s *story.Story, c *story.Cluster, host string, config *tls.Config) error {
	etcd, err := s.Rig.Connect(host, s.Rig.ServiceIP(s.Namespace, c.Name+"-client"), config)
	s.Must(err)
	defer etcd.Close()
	ctx, cancel := context.WithTimeout(s.Context(), 3*time.Second)
	defer cancel()
	_, err = etcd.Get(ctx, "key")
	return err
}

func databaseOwner(s *story.Story, volume *lab.Volume) uint32 {
	s.Helper()
	var stat syscall.Stat_t
	s.Must(volume.Edit(func(root string) error { return syscall.Stat(filepath.Join(root, "data/member/snap/db"), &stat) }))
	return stat.Uid
}

// answersOnNodePort shakes hands with the cluster at the address of a member's node.
func answersOnNodePort(s *story.Story, c *story.Cluster, member string) rig.Check {
	s.Helper()
	var service corev1.Service
	s.Get(c.Name+"-client", &service)
	address := net.JoinHostPort(c.Pod(member).Status.HostIP, fmt.Sprint(service.Spec.Ports[0].NodePort))
	config, err := c.Try.TLS(s.Context())
	s.Must(err)
	config.ServerName = c.Try.Host()
	return func(ctx context.Context) error {
		conn, err := s.Rig.Lab.Dial(ctx, "tcp", address)
		if err != nil {
			return err
		}
		defer conn.Close()
		return tls.Client(conn, config).HandshakeContext(ctx)
	}
}

// staysUnwritten checks that nothing in the namespace that the operator might write is made or changed for a period.
func staysUnwritten(ctx context.Context, s *story.Story, period time.Duration) error {
	before, err := resourceVersions(ctx, s)
	if err != nil {
		return err
	}
	return rig.Hold(ctx, "nothing is written", period, func(ctx context.Context) error {
		now, err := resourceVersions(ctx, s)
		for object, version := range now {
			if before[object] != version {
				return fmt.Errorf("%s was written", object)
			}
		}
		return err
	})
}

func resourceVersions(ctx context.Context, s *story.Story) (map[string]string, error) {
	core := corev1.SchemeGroupVersion
	versions := map[string]string{}
	for _, kind := range []schema.GroupVersionKind{
		v1alpha1.GroupVersion.WithKind("EtcdCluster"),
		appsv1.SchemeGroupVersion.WithKind("StatefulSet"),
		policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"),
		core.WithKind("ConfigMap"), core.WithKind("Secret"), core.WithKind("Service"),
		core.WithKind("PersistentVolumeClaim"), core.WithKind("Pod"), core.WithKind("Event"),
	} {
		var list metav1.PartialObjectMetadataList
		list.SetGroupVersionKind(kind)
		if err := s.Rig.Client.List(ctx, &list, client.InNamespace(s.Namespace)); err != nil {
			return nil, err
		}
		for _, object := range list.Items {
			versions[kind.Kind+" "+object.Name] = object.ResourceVersion
		}
	}
	return versions, nil
}

func TestAUsersTextStaysText(t *testing.T) {
	const text = "%s%d$(HOSTNAME)"
	s := anywhere(t)

	c := s.Create("demo", spec{Replicas: 1, Options: map[string]v1alpha1.OptionValue{"heartbeat-interval": text}})

	wantMention(t, c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "EtcdFails").Message, text)
	wantEvent(s, c, text)
}

func TestAUsersTextStaysTextInLabelsAndOutOfMetrics(t *testing.T) {
	const text = `%s$(HOSTNAME)"} 1`
	s := parallel(t)

	t.Log("a name and labels that YAML would read as something else are kept as they are")
	labels := map[string]string{"number": "1e3", "truth": "true", "nothing": "null"}
	wish := spec{Replicas: 1, Service: v1alpha1.Service{Labels: labels}, Storage: v1alpha1.Storage{Labels: labels}}
	wish.PodTemplate.Metadata.Labels = labels
	c := s.Serving("null", wish)
	var service corev1.Service
	s.Get("null-client", &service)
	for _, object := range []client.Object{&service, &c.Pods()[0], &c.Claims()[0]} {
		for key, want := range labels {
			if got := object.GetLabels()[key]; got != want {
				t.Errorf("%s has the label %s=%q, want %q", object.GetName(), key, got, want)
			}
		}
	}

	t.Log("text that is no label is quoted in the status, and only the condition shows in the metrics")
	c.Edit(func(spec *spec) { spec.Service.Labels["bad"] = text })
	wantMention(t, c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "").Message, strconv.Quote(text))
	stalled := fmt.Sprintf(`quorate_condition{condition="Stalled",etcd_cluster="null",etcd_namespace=%q} 1`, s.Namespace)
	s.Await(stalled, func(ctx context.Context) error {
		metrics, err := s.Rig.OperatorMetrics(ctx)
		if strings.Contains(metrics, "HOSTNAME") {
			t.Fatal("the user's text is in the metrics")
		} else if err == nil && !strings.Contains(metrics, stalled) {
			return errors.New("it is not among the metrics")
		}
		return err
	})
	c.AwaitWrites()
}
