package controller

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/remote"
	"github.com/quorate-io/quorate/internal/render"
	"github.com/quorate-io/quorate/internal/wire"
)

// probe asks every agent at once, but for what a retired member left on a dead node.
// One that does not answer has no report, which proves nothing.
func (p *pass) probe(ctx context.Context) {
	p.reports = map[types.UID]*cluster.Report{}
	var mu sync.Mutex
	var probes sync.WaitGroup
	defer probes.Wait()
	probes.Go(func() { p.surveyed = p.surveySource(ctx) })
	agents := p.connect(ctx)
	if agents == nil {
		return
	}
	p.probeHelpers(ctx, agents, &probes)
	for _, pod := range p.pods {
		member := pod.Labels[v1alpha1.LabelMember]
		ended := pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
		if pod.Status.PodIP == "" || ended || p.sets[member] == nil && !p.nodeIsReady(ctx, pod.Spec.NodeName) {
			continue
		}
		probes.Go(func() {
			report, err := agents.Report(ctx, remote.Member{Name: member, IP: pod.Status.PodIP})
			if err != nil {
				ctrl.LoggerFrom(ctx).V(1).Info("no report", "member", member, "cause", err)
				return
			}
			mu.Lock()
			defer mu.Unlock()
			p.reports[pod.UID] = report
		})
	}
}

// observe puts what was loaded and probed into the planner's terms.
func (p *pass) observe(ctx context.Context, reader client.Reader) (cluster.Observation, error) {
	o := cluster.Observation{
		Name: p.name(), Now: time.Now(), Entropy: rand.Text(), Record: p.record, Members: map[string]cluster.Presence{},
		Keeper: p.keeper, Restorer: p.restorer, Ended: p.ended, Source: p.surveyed,
	}
	if wish := p.resource.Spec.Backup; wish != nil && p.record != nil {
		if running := p.helper(wire.RoleBackup); running == nil || !sameDigest(running, p.renderer().Backup()) {
			o.Keeper = cluster.Helper[cluster.BackupReport]{} // it speaks of an earlier spec
		}
	}
	o.Unguarded, o.Guard = p.unguarded()
	var err error
	if o.Spec, err = p.spec(o.Now); err != nil {
		return o, err
	}
	if o.Requests, err = p.requests(ctx, reader); err != nil {
		return o, err
	}
	for _, member := range p.memberNames() {
		if o.Members[member], err = p.presence(ctx, reader, member); err != nil {
			return o, err
		}
	}
	o.Eligible, err = p.eligibleNodes(ctx, o.Members)
	return o, err
}

func (p *pass) spec(now time.Time) (cluster.Spec, error) {
	wish := p.resource.Spec
	spec := cluster.Spec{
		Replicas: int(wish.Replicas), Paused: wish.Paused && p.resource.DeletionTimestamp == nil, Hibernate: wish.Hibernate,
		Ephemeral: wish.Storage.Ephemeral, Size: wish.Storage.Size.Value(),
		Recover: wish.Repair.QuorumLoss == v1alpha1.Recover, KeepOldVolumes: wish.Repair.KeepOldVolumes.Duration,
		History: wish.Maintenance.History.Duration, OwnCompaction: p.renderer().OwnCompaction(),
		HashInterval: wish.Maintenance.HashInterval.Duration, Certificates: p.certificates(),
		ReplaceAfter: wish.Repair.ReplaceAfter.Duration, Digest: p.renderer().PodDigest(),
		Edit: fmt.Sprint(p.resource.UID, "-", p.resource.Generation), Restore: p.renderer().RestoreWish(),
		Backup: wish.Backup != nil, ChangeLog: wish.Backup != nil && wish.Backup.ChangeLogInterval.Duration > 0,
		Migration: p.migrationWish(), SourceCertificate: p.hasSourceCertificate(), Quota: p.renderer().Quota(),
	}
	for _, member := range wish.Repair.Replace {
		spec.Replace = append(spec.Replace, string(member))
	}
	if owner := metav1.GetControllerOf(p.resource); owner != nil {
		spec.Owner = schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind().String() + " " + owner.Name
	}
	if r := p.memory.refusal; r.digest == spec.Digest && now.Before(r.until) {
		spec.Refusal = r.cause
	}
	return spec, spec.Version.UnmarshalText([]byte(wish.Version))
}

// memberNames are those under which anything exists.
func (o *objects) memberNames() []string {
	names := slices.Concat(membersOf(o.sets), membersOf(o.pods), membersOf(o.claims), membersOf(o.services))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		_, ours := o.name().MemberAt(o.name().PeerURL(name))
		return !ours
	})
}

func membersOf[T client.Object](objects map[string]T) []string {
	names := make([]string, 0, len(objects))
	for _, object := range objects {
		names = append(names, object.GetLabels()[v1alpha1.LabelMember])
	}
	return names
}

func (p *pass) presence(ctx context.Context, reader client.Reader, member string) (seen cluster.Presence, err error) {
	if seen.Set = setOf(p.sets[member]); seen.Set != nil {
		seen.Epoch = number(p.sets[member].Labels[v1alpha1.LabelEpoch])
		seen.Peering = cluster.Peering(p.sets[member].Spec.Template.Annotations[render.AnnotationPeering])
	}
	seen.Service = p.services[member] != nil && p.services[member].DeletionTimestamp == nil
	if pod := p.pod(member); pod != nil {
		seen.Pod, seen.Report = podOf(pod), p.reports[pod.UID]
		seen.Epoch = cmp.Or(seen.Epoch, number(pod.Labels[v1alpha1.LabelEpoch]))
	}
	if claim := p.claims[member]; claim != nil {
		seen.Epoch = cmp.Or(seen.Epoch, number(claim.Labels[v1alpha1.LabelEpoch]))
		seen.Peering = cluster.Peering(claim.Annotations[render.AnnotationPeering])
		if seen.Claim, err = p.claimOf(ctx, claim); err != nil {
			return seen, err
		}
		if seen.Claim.Misplaced, err = p.misplaced(ctx, member); err != nil {
			return seen, err
		}
	}
	if seen.Node, seen.Stranded, err = p.locate(ctx, reader, member); err != nil {
		return seen, err
	}
	if p.record != nil {
		if entry := p.record.Member(member); entry != nil && entry.Home != "" {
			seen.HomeSilent = !p.nodeIsReady(ctx, entry.Home)
		}
	}
	seen.Trouble = p.troubleOf(ctx, member, seen)
	return seen, nil
}

func setOf(set *appsv1.StatefulSet) *cluster.Set {
	if set == nil || set.DeletionTimestamp != nil {
		return nil
	}
	template := set.Spec.Template
	return &cluster.Set{
		Digest: template.Annotations[render.AnnotationPodDigest], Version: versionIn(template.Annotations, render.AnnotationVersion),
		Ephemeral: render.IsEphemeral(template.Spec), Synced: set.Status.ObservedGeneration >= set.Generation,
	}
}

func podOf(pod *corev1.Pod) *cluster.Pod {
	return &cluster.Pod{
		Digest: pod.Annotations[render.AnnotationPodDigest], Scheduled: pod.Spec.NodeName != "", Terminating: pod.DeletionTimestamp != nil,
		Created: pod.CreationTimestamp.Time,
		Starting: !slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool {
			return c.Name == v1alpha1.ContainerName && c.State.Running != nil
		}),
		Ready: slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		}),
	}
}

func (p *pass) claimOf(ctx context.Context, claim *corev1.PersistentVolumeClaim) (*cluster.Claim, error) {
	class, err := p.classOf(ctx, claim)
	return &cluster.Claim{
		Bound: claim.Status.Phase == corev1.ClaimBound, Deleted: claim.DeletionTimestamp != nil, Unwanted: p.unwanted(claim),
		Expandable: class != nil && class.AllowVolumeExpansion != nil && *class.AllowVolumeExpansion,
		Request:    claim.Spec.Resources.Requests.Storage().Value(), Capacity: claim.Status.Capacity.Storage().Value(),
		AwaitsRestart: slices.ContainsFunc(claim.Status.Conditions, func(c corev1.PersistentVolumeClaimCondition) bool {
			return c.Type == corev1.PersistentVolumeClaimFileSystemResizePending && c.Status == corev1.ConditionTrue
		}),
		Versions: cluster.Versions{
			Target: versionIn(claim.Annotations, render.AnnotationVersion), Running: versionIn(claim.Annotations, render.AnnotationRunning),
		},
		Serving: number(claim.Annotations[render.AnnotationServing]),
	}, err
}

// unwanted holds a bound claim to the spec's class alone. One that is not bound yet costs nothing to make again.
func (p *pass) unwanted(claim *corev1.PersistentVolumeClaim) bool {
	storage := p.resource.Spec.Storage
	wanted, has := storage.StorageClassName, claim.Spec.StorageClassName
	switch {
	case claim.Status.Phase == corev1.ClaimLost, wanted != nil && !equality.Semantic.DeepEqual(wanted, has):
		return true
	case claim.Spec.VolumeName != "":
		return false
	}
	size := max(storage.Size.Value(), p.renderer().Record.VolumeSize)
	return claim.Spec.Resources.Requests.Storage().Value() != size ||
		wanted == nil && claim.Annotations[render.AnnotationClass] != "" ||
		!slices.Equal(claim.Spec.AccessModes, p.renderer().AccessModes()) || !equality.Semantic.DeepEqual(claim.Spec.Selector, storage.Selector)
}

// classOf returns nil for a claim with no class, or whose class does not exist.
func (p *pass) classOf(ctx context.Context, claim *corev1.PersistentVolumeClaim) (*storagev1.StorageClass, error) {
	if claim.Spec.StorageClassName == nil {
		return nil, nil
	}
	var class storagev1.StorageClass
	if err := p.client.Get(ctx, client.ObjectKey{Name: *claim.Spec.StorageClassName}, &class); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return &class, nil
}

func versionIn(annotations map[string]string, key string) cluster.Version {
	version, _ := cluster.ParseVersion(annotations[key]) // zero, which is unknown, if it was stripped
	return version
}

func number(text string) int {
	n, _ := strconv.Atoi(text) // zero, which is unknown, if it was stripped
	return n
}
