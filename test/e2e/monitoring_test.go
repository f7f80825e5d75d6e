//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"slices"
	"syscall"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/monitoring"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/servers"
)

func TestPrometheusSeesWhatHappens(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{NetworkPolicy: &v1alpha1.NetworkPolicy{}, Backup: &v1alpha1.Backup{Store: s.StoreOn(servers.StartS3(t, s.Rig.Lab))}})
	config, err := monitoring.Config(s.Rig.Lab.InnerKubeconfig(), rig.OperatorNamespace, s.Namespace)
	s.Must(err)
	prometheus := servers.StartPrometheus(t, s.Rig.Lab, config)
	await := func(query string, some bool) {
		t.Helper()
		s.Await(fmt.Sprintf("%s to give series: %t", query, some), func(ctx context.Context) error {
			n, err := prometheus.Count(ctx, query)
			if err == nil && (n > 0) != some {
				return fmt.Errorf("it gives %d", n)
			}
			return err
		})
	}
	ours := fmt.Sprintf(`{etcd_namespace=%q}`, s.Namespace)
	alerts, _, err := monitoring.Rules()
	s.Must(err)
	exprOf := func(name string) string {
		i := slices.IndexFunc(alerts, func(a monitoring.Alert) bool { return a.Alert == name })
		return "(" + alerts[i].Expr + ") and on (etcd_namespace) quorate_voters" + ours
	}

	queries, err := monitoring.Queries(s.Namespace, c.Name)
	s.Must(err)
	for _, query := range queries {
		await(query, true)
	}
	await("quorate_fault_tolerance"+ours+" == 1", true)
	for _, a := range alerts {
		await(exprOf(a.Alert), false)
	}
	await(alerts[len(alerts)-1].Expr, false) // the operator's own, which has no cluster

	leader, followers := c.Leader(), c.Followers()
	signalEtcd(s, c, []v1alpha1.MemberStatus{leader}, syscall.SIGSTOP)
	await(exprOf("QuorateNoFaultTolerance"), true)
	await("quorate_leader_changes_total"+ours+" > 0", true)
	signalEtcd(s, c, followers[:1], syscall.SIGSTOP)
	await(exprOf("QuorateNoQuorum"), true)
	signalEtcd(s, c, append(followers[:1], leader), syscall.SIGCONT)
	c.Verify()

	s.Get("demo", &networkingv1.NetworkPolicy{})
	c.Edit(func(spec *spec) { spec.NetworkPolicy = nil })
	awaitDeleted(s, "demo", &networkingv1.NetworkPolicy{})
	c.StopClients()
	c.Delete()
	await("quorate_voters"+ours, false)
}
