package story

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/servers"
)

// CreateSecret makes a Secret in the story's namespace.
func (s *Story) CreateSecret(name string, values map[string]string) {
	s.Helper()
	s.Must(s.Rig.Client.Create(s.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: name}, StringData: values}))
}

// StoreOn gives the namespace a server's credentials, and returns the store on it.
func (s *Story) StoreOn(server *servers.Store) v1alpha1.Store {
	s.Helper()
	s.CreateSecret("credentials", server.Credentials)
	return v1alpha1.Store{URL: server.URL + "/etcd", Endpoint: server.Endpoint, CredentialsSecret: "credentials"}
}

// AwaitBackedUp waits until the status says that all which the cluster holds now can be restored.
func (c *Cluster) AwaitBackedUp() (status *v1alpha1.BackupStatus) {
	c.s.Helper()
	etcd, revision := c.Client(), int64(0)
	c.s.Await(c.Name+" to be backed up", func(ctx context.Context) error {
		if revision == 0 {
			now, err := etcd.Get(ctx, "probe")
			if err != nil {
				return err
			}
			revision = now.Header.Revision
		}
		if _, err := c.Try.Condition(ctx, v1alpha1.ConditionBackedUp, metav1.ConditionTrue, ""); err != nil {
			return err
		}
		if status = c.Get().Status.Backup; status == nil || status.Window[len(status.Window)-1].To.Revision < revision {
			return fmt.Errorf("the status has %+v, short of revision %d", status, revision)
		}
		return nil
	})
	return status
}
