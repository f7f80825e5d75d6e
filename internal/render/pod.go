package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

// DataVolume is the name of the volume that holds a member's data.
const DataVolume = "data"

const (
	agentVolume   = "quorate-agent"
	scratchVolume = "quorate-scratch"
	tlsVolume     = "quorate-tls"
	installer     = "install-agent"
)

// StatefulSet is a member's pod, which Kubernetes brings back with no operator. It never restarts the pod by itself.
func (c Cluster) StatefulSet(m cluster.Member, awake bool) (*appsv1.StatefulSet, error) {
	template, err := c.Pod(m)
	return &appsv1.StatefulSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"},
		ObjectMeta: c.owned(m.Name, c.memberLabels(m.Name)),
		Spec: appsv1.StatefulSetSpec{
			Replicas:             new(Replicas(awake)),
			ServiceName:          c.Resource.Name,
			Selector:             &metav1.LabelSelector{MatchLabels: c.memberSelector(m.Name)},
			PodManagementPolicy:  appsv1.ParallelPodManagement,
			UpdateStrategy:       appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType},
			RevisionHistoryLimit: new(int32(1)),
			Template:             template,
		},
	}, err
}

// Replicas is the size of a member's StatefulSet.
func Replicas(awake bool) int32 {
	if awake {
		return 1
	}
	return 0
}

// IsEphemeral reports whether a pod keeps its data in an emptyDir.
func IsEphemeral(pod corev1.PodSpec) bool {
	return slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == DataVolume && v.EmptyDir != nil })
}

// Pod is a member's pod: our defaults, the user's template over them, and then what must hold whatever the user wrote.
func (c Cluster) Pod(m cluster.Member) (corev1.PodTemplateSpec, error) {
	pod, err := overlay(c.basePod(m), c.Resource.Spec.PodTemplate)
	if err != nil {
		return pod, fmt.Errorf("spec.podTemplate: %w", err)
	}
	pod.Labels = merged(pod.Labels, c.memberLabels(m.Name))
	pod.Annotations = c.asGuest(merged(pod.Annotations, map[string]string{
		AnnotationPodDigest: c.PodDigest(), AnnotationVersion: c.Record.Versions.Target.String(),
	}))
	etcd := toFront(pod.Spec.Containers, v1alpha1.ContainerName)
	if len(etcd.Resources.Requests)+len(etcd.Resources.Limits) == 0 {
		etcd.Resources.Requests = corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse("50m"), corev1.ResourceMemory: resource.MustParse("256Mi"),
		}
	}
	// With the same resources, the installer changes neither the pod's size nor its class of service.
	toFront(pod.Spec.InitContainers, installer).Resources = etcd.Resources
	c.chooseUser(pod.Spec.SecurityContext, etcd.SecurityContext)
	pod.Spec.ImagePullSecrets = c.pullSecrets(pod.Spec.ImagePullSecrets)
	if m.Ephemeral {
		pod.Spec.Tolerations = slices.Concat(outlastOutages, pod.Spec.Tolerations)
	}
	return pod, nil
}

func (c Cluster) basePod(m cluster.Member) corev1.PodTemplateSpec {
	data := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: m.Name}}
	if m.Ephemeral {
		data = corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
	}
	return corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		InitContainers: []corev1.Container{{
			Name: installer, Image: c.AgentImage, ImagePullPolicy: corev1.PullIfNotPresent,
			Command:         []string{"/" + wire.AgentName, "install", wire.AgentDir},
			VolumeMounts:    []corev1.VolumeMount{{Name: agentVolume, MountPath: wire.AgentDir}},
			SecurityContext: restricted(), TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		}},
		Containers: []corev1.Container{c.etcdContainer(m.Name)},
		Volumes: []corev1.Volume{
			{Name: DataVolume, VolumeSource: data},
			{Name: agentVolume, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}},
			{Name: scratchVolume, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}},
			{Name: tlsVolume, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: MembersTLSName(c.Resource.Name)}}},
		},
		SecurityContext: &corev1.PodSecurityContext{SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}},
		// A Service whose name starts with etcd would give variables that etcd takes for flags.
		EnableServiceLinks:           new(false),
		AutomountServiceAccountToken: new(false),
		Affinity:                     c.apart(m),
	}}
}

func (c Cluster) etcdContainer(member string) corev1.Container {
	return corev1.Container{
		Name: v1alpha1.ContainerName, Image: c.pulledImage(), ImagePullPolicy: corev1.PullIfNotPresent,
		Command: []string{path.Join(wire.AgentDir, wire.AgentName)}, Args: c.agentArgs(member),
		Ports: []corev1.ContainerPort{
			{Name: "client", ContainerPort: cluster.ClientPort, Protocol: corev1.ProtocolTCP},
			{Name: "peer", ContainerPort: cluster.PeerPort, Protocol: corev1.ProtocolTCP},
			{Name: "admin", ContainerPort: cluster.AdminPort, Protocol: corev1.ProtocolTCP},
			{Name: "metrics", ContainerPort: cluster.MetricsPort, Protocol: corev1.ProtocolTCP},
			{Name: "agent", ContainerPort: wire.AgentPort, Protocol: corev1.ProtocolTCP},
		},
		Resources: c.Resource.Spec.Resources,
		VolumeMounts: []corev1.VolumeMount{
			{Name: DataVolume, MountPath: wire.VolumeDir},
			{Name: agentVolume, MountPath: wire.AgentDir, ReadOnly: true},
			{Name: scratchVolume, MountPath: wire.ScratchDir},
			{Name: tlsVolume, MountPath: wire.TLSDir, ReadOnly: true},
		},
		// The agent already smooths over an election, so one failure is believed.
		ReadinessProbe:  probe(wire.PathReady, 1, 1),
		LivenessProbe:   probe(wire.PathLive, 20, 6),
		SecurityContext: restricted(),
	}
}

func probe(path string, period, failures int32) *corev1.Probe {
	return &corev1.Probe{
		ProbeHandler:  corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: path, Port: intstr.FromInt32(wire.ProbePort)}},
		PeriodSeconds: period, FailureThreshold: failures, TimeoutSeconds: int32(wire.ProbeTimeout / time.Second),
	}
}

func restricted() *corev1.SecurityContext {
	return &corev1.SecurityContext{
		AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
		Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
	}
}

// chooseUser fills in what the user left out. The stock image runs as root, so a UID must be named,
// and the volume is writable through fsGroup under any.
func (c Cluster) chooseUser(pod *corev1.PodSecurityContext, etcd *corev1.SecurityContext) {
	if c.User != 0 {
		pod.RunAsUser = cmp.Or(pod.RunAsUser, &c.User)
		pod.RunAsGroup = cmp.Or(pod.RunAsGroup, pod.RunAsUser)
		pod.FSGroup = cmp.Or(pod.FSGroup, pod.RunAsGroup)
	}
	isRoot := func(uid *int64) bool { return uid != nil && *uid == 0 }
	pod.RunAsNonRoot = cmp.Or(pod.RunAsNonRoot, new(!isRoot(pod.RunAsUser) && !isRoot(etcd.RunAsUser)))
}

func overlay(base corev1.PodTemplateSpec, template v1alpha1.PodTemplate) (corev1.PodTemplateSpec, error) {
	var pod corev1.PodTemplateSpec
	under, err := json.Marshal(base)
	if err != nil {
		return pod, err
	}
	over, err := json.Marshal(template)
	if err != nil {
		return pod, err
	}
	both, err := strategicpatch.StrategicMergePatch(under, over, pod)
	if err != nil {
		return pod, err
	}
	return pod, json.Unmarshal(both, &pod)
}

// toFront moves the named container to the front, where kubectl looks first, and returns it.
func toFront(containers []corev1.Container, name string) *corev1.Container {
	i := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == name })
	found := containers[i]
	copy(containers[1:], containers[:i])
	containers[0] = found
	return &containers[0]
}
