package render

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/cluster"
)

const (
	mebibyte = 1 << 20
	// logAllowance is room for the write-ahead log: five kept segments of 64 MiB, and those being written.
	logAllowance = 512 * mebibyte
	// smallVolume is the size below which that much log would crowd out the database.
	smallVolume = 2 << 30
	// maxQuota is the largest database that etcd's authors advise.
	maxQuota = 8 << 30

	quotaFlag = "quota-backend-bytes"
)

// PodDigest names what a member's pod is made from. It sums up the inputs and not the pod,
// and leaves out the operator's settings, so that upgrading the operator restarts nothing.
func (c Cluster) PodDigest() string {
	spec := c.Resource.Spec
	return digest(struct {
		Image     string
		Resources corev1.ResourceRequirements
		Options   map[string]v1alpha1.OptionValue `json:",omitempty"`
		Template  v1alpha1.PodTemplate
		Clients   v1alpha1.ClientTLS
		Quota     int64
		Peering   cluster.Peering `json:",omitempty"`
	}{c.image(), spec.Resources, spec.Options, spec.PodTemplate, spec.TLS.Clients, c.Quota(), c.Record.Peering()})
}

func (c Cluster) image() string {
	return c.Resource.Spec.Image.Repository + ":v" + c.Record.Versions.Target.String()
}

// pulledImage is image, from where the operator is told to get the stock one.
func (c Cluster) pulledImage() string {
	if tag, stock := strings.CutPrefix(c.image(), "gcr.io/etcd-development/etcd:"); stock && c.EtcdRepository != "" {
		return c.EtcdRepository + ":" + tag
	}
	return c.image()
}

func (s Settings) pullSecrets(own []corev1.LocalObjectReference) []corev1.LocalObjectReference {
	for _, name := range s.PullSecrets {
		if secret := (corev1.LocalObjectReference{Name: name}); !slices.Contains(own, secret) {
			own = append(slices.Clip(own), secret)
		}
	}
	return own
}

// Quota is the database size at which etcd stops taking writes, or zero if the user sets it. It leaves room for
// the log and for a second copy of the database, which a defragmentation or a snapshot from the leader needs.
func (c Cluster) Quota() int64 {
	if c.userSets(quotaFlag) {
		return 0
	}
	return min(max((c.volumeSize()-logAllowance)/2, c.volumeSize()/4), maxQuota)
}

// OwnCompaction reports whether the user has told etcd how to compact.
func (c Cluster) OwnCompaction() bool { return c.userSets("auto-compaction-retention") }

// userSets reports whether the spec sets one of etcd's flags, as an option or as a variable.
func (c Cluster) userSets(flag string) bool {
	spec, variable := c.Resource.Spec, "ETCD_"+strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
	_, asOption := spec.Options[flag]
	return asOption || slices.ContainsFunc(spec.PodTemplate.Spec.Containers, func(container v1alpha1.Container) bool {
		return container.Name == v1alpha1.ContainerName && slices.ContainsFunc(container.Env, func(v v1alpha1.EnvVar) bool { return v.Name == variable })
	})
}

func (c Cluster) volumeSize() int64 {
	return max(c.Resource.Spec.Storage.Size.Value(), c.Record.VolumeSize)
}

// agentArgs are the agent's flags and, after them, etcd's. None says whether the cluster is new: only a grant does.
func (c Cluster) agentArgs(member string) []string {
	spec, version := c.Resource.Spec, c.Record.Versions.Target
	args := []string{
		"run", "--namespace=" + c.Resource.Namespace, "--cluster=" + c.Resource.Name, "--member=" + member,
		"--epoch=" + strconv.Itoa(c.epochOf(member)), "--client-tls=" + strconv.FormatBool(spec.TLS.Clients != v1alpha1.Disabled),
		fmt.Sprintf("--default=listen-metrics-urls=http://0.0.0.0:%d", cluster.MetricsPort),
	}
	if spec.TLS.Clients == v1alpha1.ServerOnly {
		args = append(args, "--anonymous")
	}
	if peering := c.Record.Peering(); peering != cluster.OwnPeers {
		args = append(args, "--peering="+string(peering))
	}
	if quota := c.Quota(); quota > 0 {
		args = append(args, fmt.Sprintf("--default=%s=%d", quotaFlag, quota))
	}
	// etcd keeps all of its log since its last Raft snapshot, and by default five segments besides.
	if c.volumeSize() < smallVolume {
		args = append(args, "--default=max-wals=1", "--default=snapshot-count=500")
	} else if version.Minor == 5 {
		args = append(args, "--default=snapshot-count=10000") // as in later minors, and a tenth of its own
	}
	// Peers are pinned by the name in their certificate. Their source address proves nothing behind a Service.
	if version.Minor == 5 {
		args = append(args, "--", "--experimental-peer-skip-client-san-verification")
	} else {
		args = append(args, "--", "--peer-skip-client-san-verification", fmt.Sprintf("--max-learners=%d", version.MaxLearners()))
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Options)) {
		// The kubelet would expand $(NAME).
		args = append(args, "--"+name+"="+strings.ReplaceAll(string(spec.Options[name]), "$", "$$"))
	}
	return args
}
