package controller

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/render"
)

// objects is a cluster as Kubernetes holds it. Each map is by object name.
type objects struct {
	resource  *v1alpha1.EtcdCluster
	recordMap *corev1.ConfigMap
	record    *cluster.Record

	sets        map[string]*appsv1.StatefulSet
	pods        map[string]*corev1.Pod
	claims      map[string]*corev1.PersistentVolumeClaim
	services    map[string]*corev1.Service
	secrets     map[string]*corev1.Secret
	budgets     map[string]*policyv1.PodDisruptionBudget
	deployments map[string]*appsv1.Deployment
	policies    map[string]*networkingv1.NetworkPolicy
	// restores are the cluster's EtcdRestores that have not ended, and ended the names of all that have.
	restores map[string]*v1alpha1.EtcdRestore
	ended    []string
	users    map[string]*v1alpha1.EtcdUser

	// reports are by the UID of the pod that gave them, so that none is credited to that pod's successor.
	reports  map[types.UID]*cluster.Report
	keeper   cluster.Helper[cluster.BackupReport]
	restorer cluster.Helper[cluster.RestoreReport]
	surveyed *cluster.SourceReport
}

// source is a reader, and the way to ask it for one cluster's objects.
type source struct {
	client.Reader
	ofCluster func(name string) client.ListOption
}

func cached(r client.Reader) source {
	return source{r, func(name string) client.ListOption { return client.MatchingFields{indexCluster: name} }}
}

func uncached(r client.Reader) source {
	return source{r, func(name string) client.ListOption { return client.MatchingLabels{v1alpha1.LabelCluster: name} }}
}

// load reads the resource, its parts and its record.
func (o *objects) load(ctx context.Context, from source) error {
	var resource v1alpha1.EtcdCluster
	if err := from.Get(ctx, client.ObjectKeyFromObject(o.resource), &resource); err != nil {
		return err
	}
	if resource.DeletionTimestamp != nil && !tethered(&resource) || resource.UID != o.resource.UID {
		return errDeleted
	}
	o.resource = &resource
	if cause := resource.Spec.Unreadable; cause != "" {
		return &obstacle{"SpecUnreadable", "the spec cannot be read: " + cause + ". Mend it: " + o.kubectl("edit etcdclusters.quorate.io "+resource.Name)}
	}
	if err := o.loadParts(ctx, from); err != nil {
		return err
	}
	return o.decodeRecord()
}

func (o *objects) loadParts(ctx context.Context, from source) error {
	var (
		sets        appsv1.StatefulSetList
		pods        corev1.PodList
		claims      corev1.PersistentVolumeClaimList
		services    corev1.ServiceList
		secrets     corev1.SecretList
		budgets     policyv1.PodDisruptionBudgetList
		deployments appsv1.DeploymentList
		recordMap   corev1.ConfigMap
		restores    v1alpha1.EtcdRestoreList
		users       v1alpha1.EtcdUserList
		policies    networkingv1.NetworkPolicyList
	)
	group, ctx := errgroup.WithContext(ctx)
	for _, list := range []client.ObjectList{&sets, &pods, &claims, &services, &secrets, &budgets, &deployments, &policies} {
		group.Go(func() error {
			return from.List(ctx, list, client.InNamespace(o.resource.Namespace), from.ofCluster(o.resource.Name))
		})
	}
	group.Go(func() error { return client.IgnoreNotFound(from.Get(ctx, o.key(o.name().Record()), &recordMap)) })
	for _, list := range []client.ObjectList{&restores, &users} {
		group.Go(func() error { return from.List(ctx, list, client.InNamespace(o.resource.Namespace)) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	o.sets, o.pods, o.claims = byName(sets.Items), byName(pods.Items), byName(claims.Items)
	o.services, o.secrets, o.budgets = byName(services.Items), byName(secrets.Items), byName(budgets.Items)
	o.deployments, o.policies = byName(deployments.Items), byName(policies.Items)
	o.users = byName(slices.DeleteFunc(users.Items, func(u v1alpha1.EtcdUser) bool {
		return string(u.Spec.Cluster) != o.resource.Name || u.DeletionTimestamp != nil
	}))
	o.ended = nil
	for _, r := range restores.Items {
		if ended(&r) {
			o.ended = append(o.ended, r.Name)
		}
	}
	o.restores = byName(slices.DeleteFunc(restores.Items, func(r v1alpha1.EtcdRestore) bool {
		return string(r.Spec.Cluster) != o.resource.Name || ended(&r)
	}))
	if o.recordMap = &recordMap; recordMap.UID == "" {
		o.recordMap = nil
	}
	return nil
}

func (o *objects) decodeRecord() (err error) {
	o.record = nil
	if o.recordMap == nil {
		return nil
	}
	data, isRecord := o.recordMap.Data[render.RecordKey]
	if !isRecord && !o.owns(o.recordMap) {
		return o.nameTaken("ConfigMap", o.recordMap.Name)
	}
	if o.record, err = cluster.DecodeRecord([]byte(data)); err != nil {
		return &obstacle{"RecordUnreadable", fmt.Sprintf("the record cannot be read: %v. Members keep running. "+
			"Run the release of Quorate that wrote it, or have it rebuilt from the volumes: %s", err, o.kubectl("delete configmap "+o.recordMap.Name))}
	}
	return nil
}

func byName[T any, P interface {
	*T
	client.Object
}](items []T) map[string]P {
	named := make(map[string]P, len(items))
	for i := range items {
		named[P(&items[i]).GetName()] = &items[i]
	}
	return named
}

func (o *objects) name() cluster.Name { return render.NameOf(o.resource) }

func (o *objects) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: o.resource.Namespace, Name: name}
}

func (o *objects) pod(member string) *corev1.Pod { return o.pods[o.name().Pod(member)] }

func (o *objects) owns(object client.Object) bool {
	return object.GetLabels()[v1alpha1.LabelCluster] == o.resource.Name
}

func (o *objects) kubectl(command string) string {
	return "kubectl -n " + o.resource.Namespace + " " + command
}

const nameTaken = "NameTaken"

func (o *objects) nameTaken(kind, name string) error {
	message := fmt.Sprintf("the %s %s is not this cluster's, and is left alone. Give the cluster another name", kind, name)
	if o.resource.Spec.Migration == nil { // or it may well be the source's
		message += " or, if nothing needs it, run: " + o.kubectl("delete "+kind+" "+name)
	}
	return &obstacle{nameTaken, message}
}

// renderer renders from the record as it is stored, so that nothing is made before it is written down.
func (p *pass) renderer() render.Cluster {
	c := render.Cluster{Settings: p.Settings, Resource: p.resource}
	if p.record != nil {
		c.Record = *p.record
	}
	return c
}
