package render

import (
	"cmp"
	"path"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

// labelClaim, on a helper's pod, is a digest of the name of the claim that holds its store.
const labelClaim = "quorate.io/store-claim"

// HelperName is the name of the Deployment behind a cluster's backup pod or restore pod.
func HelperName(cluster, role string) string { return cluster + "-" + role }

// HelperSelector selects that pod. It lacks LabelCluster, by which the Services, the budget
// and the user's own anti-affinity would take it for a member.
func HelperSelector(cluster, role string) map[string]string {
	return map[string]string{"quorate.io/" + role: cluster}
}

// helper is a Deployment, which unlike a StatefulSet replaces a pod on a dead node. The store's layout tolerates the two at once.
func (c Cluster) helper(role, task string, store cluster.Store, sourceSecret string) *appsv1.Deployment {
	selector := HelperSelector(c.Resource.Name, role)
	pod := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: merged(selector, nil)}, Spec: c.helperPod(role, task)}
	mount(&pod.Spec, tlsVolume, wire.TLSDir, true, corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: MembersTLSName(c.Resource.Name)}})
	attach(&pod, store, sourceSecret, role == wire.RoleRestore)
	return stamped(&appsv1.Deployment{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		ObjectMeta: c.owned(HelperName(c.Resource.Name, role), c.selector()),
		Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(1)), RevisionHistoryLimit: new(int32(0)), Selector: &metav1.LabelSelector{MatchLabels: selector},
			// Not Recreate, which would wait for a pod on a dead node.
			Strategy: appsv1.DeploymentStrategy{Type: appsv1.RollingUpdateDeploymentStrategyType, RollingUpdate: &appsv1.RollingUpdateDeployment{
				MaxSurge: new(intstr.FromInt32(0)), MaxUnavailable: new(intstr.FromInt32(1)),
			}},
			Template: pod,
		},
	})
}

// Errand is a pod that runs one task of the backup program to its end, and is of no cluster.
func (s Settings) Errand(meta metav1.ObjectMeta, role, task string, store cluster.Store, sourceSecret string) *corev1.Pod {
	meta.Labels = merged(meta.Labels, nil)
	pod := corev1.PodTemplateSpec{ObjectMeta: meta, Spec: Cluster{Settings: s, Resource: &v1alpha1.EtcdCluster{}}.helperPod(role, task)}
	pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	attach(&pod, store, sourceSecret, false)
	return &corev1.Pod{ObjectMeta: pod.ObjectMeta, Spec: pod.Spec}
}

// helperPod runs where members may, and as they do.
func (c Cluster) helperPod(role, task string) corev1.PodSpec {
	member := c.Resource.Spec.PodTemplate.Spec
	pod := corev1.PodSpec{
		Containers: []corev1.Container{{
			Name: role, Image: c.AgentImage, ImagePullPolicy: corev1.PullIfNotPresent,
			// The kubelet would expand $(NAME).
			Command: []string{wire.BackupProgram, role, strings.ReplaceAll(task, "$", "$$")}, Resources: c.helperResources(),
			Ports:           []corev1.ContainerPort{{Name: "agent", ContainerPort: wire.AgentPort, Protocol: corev1.ProtocolTCP}},
			SecurityContext: restricted(), TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		}},
		SecurityContext:    cmp.Or(member.SecurityContext.DeepCopy(), &corev1.PodSecurityContext{}),
		EnableServiceLinks: new(false), AutomountServiceAccountToken: new(false),
		NodeSelector: member.NodeSelector, Tolerations: slices.Concat(member.Tolerations, leaveDeadNodes),
		PriorityClassName: member.PriorityClassName, ImagePullSecrets: c.pullSecrets(member.ImagePullSecrets),
		HostAliases: member.HostAliases, DNSConfig: member.DNSConfig,
	}
	pod.SecurityContext.SeccompProfile = cmp.Or(pod.SecurityContext.SeccompProfile, &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault})
	pod.SecurityContext.FSGroupChangePolicy = new(corev1.FSGroupChangeOnRootMismatch) // a store has very many files
	c.chooseUser(pod.SecurityContext, pod.Containers[0].SecurityContext)
	mount(&pod, "scratch", wire.ScratchDir, false, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	return pod
}

func (c Cluster) helperResources() corev1.ResourceRequirements {
	if b := c.Resource.Spec.Backup; b != nil && len(b.Resources.Requests)+len(b.Resources.Limits) > 0 {
		return b.Resources
	}
	return corev1.ResourceRequirements{Requests: corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("160Mi"),
	}}
}

// leaveDeadNodes cuts Kubernetes' five minutes, for which nothing would be backed up.
var leaveDeadNodes = []corev1.Toleration{
	{Key: corev1.TaintNodeNotReady, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(10))},
	{Key: corev1.TaintNodeUnreachable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(10))},
}

// attach gives a pod its store, and the credentials of an etcd that is not Quorate's.
func attach(pod *corev1.PodTemplateSpec, store cluster.Store, sourceSecret string, readOnly bool) {
	for _, secret := range []struct{ dir, name string }{
		{wire.CredentialsDir, store.CredentialsSecret}, {wire.StoreCADir, store.CASecret}, {wire.EncryptionDir, store.EncryptionSecret},
		{wire.SourceDir, sourceSecret},
	} {
		if secret.name != "" {
			// Optional, so that the pod starts and can say which Secret it lacks.
			mount(&pod.Spec, "store-"+secret.dir, path.Join(wire.StoreSecretsDir, secret.dir), true,
				corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secret.name, Optional: new(true)}})
		}
	}
	pod.Spec.ServiceAccountName = store.ServiceAccount
	if strings.HasPrefix(store.URL, "azblob://") && store.CredentialsSecret == "" {
		pod.Labels["azure.workload.identity/use"] = "true"
	}
	rest, isClaim := strings.CutPrefix(store.URL, "pvc://")
	if !isClaim {
		return
	}
	claim, _, _ := strings.Cut(rest, "/")
	mount(&pod.Spec, "store", wire.ClaimDir, readOnly, corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}})
	// Most claims are mounted on one node at a time, so the pods that share one keep together.
	pod.Labels[labelClaim] = digest(claim)
	pod.Spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{{
		Weight: 100, PodAffinityTerm: corev1.PodAffinityTerm{
			LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{labelClaim: digest(claim)}}, TopologyKey: corev1.LabelHostname,
		},
	}}}}
}

func mount(pod *corev1.PodSpec, name, dir string, readOnly bool, source corev1.VolumeSource) {
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	pod.Containers[0].VolumeMounts = append(pod.Containers[0].VolumeMounts, corev1.VolumeMount{Name: name, MountPath: dir, ReadOnly: readOnly})
}
