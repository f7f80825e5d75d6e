package api

import (
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/internal/wire"
)

// etcdFlags are flags of etcd 3.5, 3.6 and 3.7.
const etcdFlags = `
name data-dir wal-dir config-file snapshot-count heartbeat-interval election-timeout initial-election-tick-advance
listen-peer-urls listen-client-urls listen-client-http-urls listen-metrics-urls max-snapshots max-wals
quota-backend-bytes backend-bbolt-freelist-type backend-batch-interval backend-batch-limit max-txn-ops
max-request-bytes max-concurrent-streams grpc-keepalive-min-time socket-reuse-port enable-grpc-gateway
initial-advertise-peer-urls initial-cluster initial-cluster-state initial-cluster-token advertise-client-urls
discovery discovery-fallback discovery-proxy discovery-srv discovery-srv-name discovery-token discovery-endpoints
strict-reconfig-check pre-vote auto-compaction-retention auto-compaction-mode v2-deprecation enable-v2
proxy proxy-failure-wait cert-file key-file client-cert-file client-key-file client-cert-auth client-crl-file
client-cert-allowed-hostname trusted-ca-file auto-tls peer-cert-file peer-key-file peer-client-cert-auth
peer-trusted-ca-file peer-cert-allowed-cn peer-auto-tls peer-crl-file self-signed-cert-validity cipher-suites cors
host-whitelist tls-min-version auth-token bcrypt-cost auth-token-ttl enable-pprof metrics logger log-outputs log-level
max-learners experimental-max-learners experimental-peer-skip-client-san-verification experimental-initial-corrupt-check
feature-gates force-new-cluster force-new-cluster-bump-amount unsafe-no-fsync`

func TestAdmissionAndTheAgentReserveTheSameFlags(t *testing.T) {
	s := served(t)
	for flag := range strings.FieldsSeq(etcdFlags) {
		t.Run(flag, func(t *testing.T) {
			check := func(apiVersion, spec, name string) {
				t.Helper()
				var refusal []string
				if wire.Reserved(flag) {
					refusal = []string{name + " ", "Quorate sets itself"}
				}
				expect(t, s.apply(manifest(apiVersion, "a", spec), client.DryRunAll), refusal...)
			}
			variable := "ETCD_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
			env := "[{name: " + variable + ", value: a}]"
			check(ourAPI, "options: {"+flag+": a}", flag)
			check(ourAPI, "podTemplate: {spec: {containers: [{name: etcd, env: "+env+"}]}}", variable)
			check(oldAPI, "pod: {etcdEnv: "+env+"}", variable)
		})
	}
}
