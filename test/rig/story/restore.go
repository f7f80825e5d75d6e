package story

import (
	"context"
	"fmt"
	"syscall"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/rig"
)

// WipeAtOnce blanks members' volumes so that none is repaired before the next is lost.
func (c *Cluster) WipeAtOnce(members ...v1alpha1.MemberStatus) {
	c.s.Helper()
	for _, m := range members {
		c.s.Must(c.Try.Signal(c.s.Context(), m.Name, rig.EtcdProcess, syscall.SIGSTOP))
	}
	for _, m := range members {
		c.Wipe(m.Name)
	}
}

// Restore creates an EtcdRestore of this cluster and, unless the spec names another, of its present ID.
func (c *Cluster) Restore(name string, spec v1alpha1.EtcdRestoreSpec) {
	c.s.Helper()
	if spec.Cluster = v1alpha1.ObjectName(c.Name); spec.ReplaceClusterID == "" {
		spec.ReplaceClusterID = v1alpha1.ClusterID(c.Get().Status.ClusterID)
	}
	c.s.Must(c.s.Rig.Client.Create(c.s.Context(), &v1alpha1.EtcdRestore{ObjectMeta: metav1.ObjectMeta{Namespace: c.s.Namespace, Name: name}, Spec: spec}))
}

// AwaitRestore waits for an EtcdRestore to be in a phase for a reason, and returns its message.
func (s *Story) AwaitRestore(name string, phase v1alpha1.RestorePhase, reason string) (message string) {
	s.Helper()
	s.Await(fmt.Sprintf("the EtcdRestore %s to be %s, for the reason %s", name, phase, reason), func(ctx context.Context) error {
		var restore v1alpha1.EtcdRestore
		if err := s.Rig.Client.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: name}, &restore); err != nil {
			return err
		}
		ready := meta.FindStatusCondition(restore.Status.Conditions, v1alpha1.ConditionReady)
		if restore.Status.Phase != phase || ready == nil || ready.Reason != reason {
			return fmt.Errorf("it is %s: %+v", restore.Status.Phase, ready)
		}
		message = ready.Message
		return nil
	})
	return message
}

// AwaitSuccessor waits until a cluster that has replaced the one of an ID is ready, and returns how that went.
// Verify holds the new cluster to the old one's writes.
func (c *Cluster) AwaitSuccessor(replaced string) (result *v1alpha1.RestoreResult) {
	c.s.Helper()
	c.s.Await("cluster "+replaced+" to be replaced", func(ctx context.Context) error {
		resource, err := c.Try.Get(ctx)
		if err != nil {
			return err
		}
		if result = resource.Status.LastRestore; result == nil || result.ReplacedClusterID != replaced {
			return fmt.Errorf("it is %+v", meta.FindStatusCondition(resource.Status.Conditions, v1alpha1.ConditionReady))
		}
		return c.Try.Ready(ctx)
	})
	for _, w := range c.writers {
		w.Replaced(replaced)
	}
	return result
}

// ForgetClients stops the writers and watchers, and no longer holds the cluster to them.
func (c *Cluster) ForgetClients() {
	c.StopClients()
	c.writers = nil
}
