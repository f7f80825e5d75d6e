package agent

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"testing"

	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/servers"
)

// Members carry out a compaction each at its own pace. One that leaves no key must not make their hashes differ.
func TestAHashDoesNotDependOnHowFarACompactionHasGot(t *testing.T) {
	for version, slowly := range map[string]string{lab.Etcd35: "--experimental-compaction-batch-limit=20", lab.Etcd37: "--compaction-batch-limit=20"} {
		server := servers.StartEtcd(t, version, t.TempDir(), "--unsafe-no-fsync", slowly)
		dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
			return servers.Loopback{}.Dial(ctx, "tcp", server.Address)
		}
		etcd := &localEtcd{conn: server.ActiveConnection(), http: &http.Client{Transport: &http.Transport{DialContext: dial}}}
		for i := range 300 {
			_, err := server.Put(t.Context(), fmt.Sprint("key-", i), "value")
			must(t, err)
		}
		deleted, err := server.Delete(t.Context(), "key-", clientv3.WithPrefix())
		must(t, err)
		_, err = server.Compact(t.Context(), deleted.Header.Revision)
		must(t, err)

		early := cluster.Hash{Round: cluster.Round{Revision: deleted.Header.Revision}}
		late := early
		must(t, etcd.hash(t.Context(), &early))
		servers.Await(t, "the compaction to finish", func() error {
			if g := etcd.gauges(t.Context(), 0); g.compactions == 0 || g.quota == 0 || g.compacted != deleted.Header.Revision {
				return fmt.Errorf("the metrics say %+v", g)
			}
			return nil
		})
		must(t, etcd.hash(t.Context(), &late))

		if early != late || early.Sum == 0 {
			t.Errorf("%s: the hash is %+v during the compaction, and %+v after it", version, early, late)
		}
	}
}
