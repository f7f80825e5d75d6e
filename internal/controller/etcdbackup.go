package controller

import (
	"context"
	"fmt"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/plan"
	"github.com/quorate-io/quorate/internal/remote"
	"github.com/quorate-io/quorate/internal/render"
	"github.com/quorate-io/quorate/internal/wire"
)

// backupRequests passes each EtcdBackup on to its cluster's backup pod. The snapshot's manifest names
// the resource's UID, so asking again after a crash of either side finds it and takes no second one.
type backupRequests struct{ *reconciler }

// progress is how a request stands.
type progress struct {
	outlook         plan.Outlook
	reason, message string
}

func (r backupRequests) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	var stored v1alpha1.EtcdBackup
	if err := r.client.Get(ctx, request.NamespacedName, &stored); err != nil || meta.IsStatusConditionTrue(stored.Status.Conditions, v1alpha1.ConditionReady) {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	backup := stored.DeepCopy()
	now, err := r.pursue(ctx, backup)
	if err != nil {
		return ctrl.Result{}, err
	}
	backup.Status.ObservedGeneration = backup.Generation
	setOutlook(conditionSetter(&backup.Status.Conditions, backup.Generation), now.outlook, now.reason, now.message)
	if !equality.Semantic.DeepEqual(backup.Status, stored.Status) {
		if err := r.client.Status().Patch(ctx, backup, client.MergeFromWithOptions(&stored, client.MergeFromWithOptimisticLock{})); err != nil && !overtaken(err) {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{RequeueAfter: min(max(time.Since(backup.CreationTimestamp.Time)/10, 5*briskInterval), restInterval)}, nil
}

func (r backupRequests) pursue(ctx context.Context, backup *v1alpha1.EtcdBackup) (progress, error) {
	o := objects{resource: &v1alpha1.EtcdCluster{ObjectMeta: metav1.ObjectMeta{Namespace: backup.Namespace, Name: string(backup.Spec.Cluster)}}}
	name := o.resource.Name
	switch err := r.client.Get(ctx, o.key(name), o.resource); {
	case apierrors.IsNotFound(err):
		return progress{plan.Stalled, "NoCluster", fmt.Sprintf("there is no EtcdCluster %s. See: %s", name, o.kubectl("get etcdclusters.quorate.io"))}, nil
	case err != nil:
		return progress{}, err
	case o.resource.Spec.Backup == nil:
		return progress{plan.Stalled, "NoStore", fmt.Sprintf("%s has no spec.backup to say where backups go. Add it: %s", name, o.kubectl("edit etcdclusters.quorate.io "+name))}, nil
	}
	report, err := r.ask(ctx, o, "backup-"+string(backup.UID))
	if err != nil {
		waiting := progress{plan.Working, "Waiting", "waiting for the backup pod of " + name}
		if c := meta.FindStatusCondition(o.resource.Status.Conditions, v1alpha1.ConditionBackedUp); c != nil && c.Status == metav1.ConditionFalse {
			waiting.message += ": " + c.Message
		}
		return waiting, nil
	}
	snapshot := report.Answer("backup-" + string(backup.UID))
	switch {
	case snapshot != nil:
		status := &backup.Status
		status.ClusterID, status.Revision, status.Time = report.ClusterID.String(), snapshot.Revision, new(pointOf(snapshot.Point).Time)
		status.URL = strings.TrimRight(o.resource.Spec.Backup.Store.URL, "/") + "/" + snapshot.Object
		status.Size = resource.NewQuantity((snapshot.Size+1023)&^1023, resource.BinarySI)
		return progress{plan.Settled, "Complete", fmt.Sprintf("the snapshot of revision %d is in the store", snapshot.Revision)}, nil
	case report.Trouble != nil && report.Trouble.Kind != cluster.ScheduleInvalid:
		return progress{plan.Stalled, string(report.Trouble.Kind), report.Trouble.Message + ". It is tried again. See: " + o.kubectl("describe etcdclusters.quorate.io "+name)}, nil
	}
	return progress{plan.Working, "Running", "the snapshot is being taken"}, nil
}

// ask makes the request, which is harmless to repeat, and returns the backup pod's report.
func (r backupRequests) ask(ctx context.Context, o objects, request string) (*cluster.BackupReport, error) {
	var deployment appsv1.Deployment
	if err := r.client.Get(ctx, o.key(render.HelperName(o.resource.Name, wire.RoleBackup)), &deployment); err != nil {
		return nil, err
	}
	var secret corev1.Secret
	if err := r.client.Get(ctx, o.key(render.MembersTLSName(o.resource.Name)), &secret); err != nil {
		return nil, err
	}
	admin, err := pki.MutualTLS(pairIn(&secret, wire.AdminCert, wire.AdminKey), secret.Data[wire.CAFile])
	if err != nil {
		return nil, err
	}
	pod, err := helperPod(ctx, r.live, &deployment)
	if err != nil {
		return nil, err
	} else if pod == nil || pod.Status.PodIP == "" {
		return nil, remote.ErrNotYet
	}
	keeper := remote.NewClient(o.name(), admin)
	defer keeper.Close()
	if err := keeper.Snapshot(ctx, pod.Status.PodIP, request); err != nil {
		return nil, err
	}
	return keeper.BackupReport(ctx, pod.Status.PodIP)
}
