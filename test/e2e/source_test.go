//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

// source is an etcd of three that is not Quorate's, laid out as the coreos operator did: bare pods on emptyDirs, under the Services NAME and NAME-client.
type source struct {
	name, version string
	// peerSecret and serverSecret turn on TLS. Their keys are those of the coreos operator.
	peerSecret, serverSecret string
	owners                   []metav1.OwnerReference
	// hermit makes it one member, which can resolve no name but its own.
	hermit bool
}

func (e source) members() []string {
	if e.hermit {
		return []string{e.name + "-aaaaaaaaaa"}
	}
	return []string{e.name + "-aaaaaaaaaa", e.name + "-bbbbbbbbbb", e.name + "-cccccccccc"}
}

func (e source) start(s *story.Story) {
	s.Helper()
	s.Must(s.Rig.Lab.LoadEtcd(s.Context(), e.version))
	labels := map[string]string{"app": "etcd", "etcd_cluster": e.name}
	meta := func(name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: s.Namespace, Name: name, Labels: labels, OwnerReferences: e.owners}
	}
	client, peer := corev1.ServicePort{Name: "client", Port: 2379}, corev1.ServicePort{Name: "peer", Port: 2380}
	s.Must(s.Rig.Client.Create(s.Context(), &corev1.Service{ObjectMeta: meta(e.name), Spec: corev1.ServiceSpec{
		ClusterIP: corev1.ClusterIPNone, PublishNotReadyAddresses: true, Selector: labels, Ports: []corev1.ServicePort{client, peer},
	}}))
	s.Must(s.Rig.Client.Create(s.Context(), &corev1.Service{ObjectMeta: meta(e.name + "-client"), Spec: corev1.ServiceSpec{Selector: labels, Ports: []corev1.ServicePort{client}}}))

	members := e.members()
	var initial []string
	for _, member := range members {
		initial = append(initial, member+"="+e.url(s, member, e.peerSecret, 2380))
	}
	for _, member := range members {
		pod := &corev1.Pod{ObjectMeta: meta(member), Spec: e.pod(s, member, strings.Join(initial, ","))}
		pod.Labels = map[string]string{"app": "etcd", "etcd_cluster": e.name, "etcd_node": member}
		if e.hermit {
			pod.Spec.DNSPolicy, pod.Spec.DNSConfig = corev1.DNSNone, &corev1.PodDNSConfig{Nameservers: []string{"127.0.0.1"}}
		}
		s.Must(s.Rig.Client.Create(s.Context(), pod))
	}
	s.Await("the source's pods to run", func(ctx context.Context) error {
		pods, err := s.Rig.Pods(ctx, s.Namespace, labels)
		for i := 0; err == nil && i < len(pods); i++ {
			err = rig.PodReady(&pods[i])
		}
		return err
	})
	if e.serverSecret == "" {
		e.awaitMembers(s)
	}
}

// awaitMembers waits for the last to find the others, which takes longer if DNS has cached that they do not exist.
func (e source) awaitMembers(s *story.Story) {
	s.Helper()
	etcd := s.Foreign(e.name, nil).Client()
	s.Await("the source's members to start", func(ctx context.Context) error {
		list, err := etcd.MemberList(ctx)
		if err != nil {
			return err
		}
		for _, m := range list.Members {
			if len(m.ClientURLs) == 0 { // a founding member has its name before it starts
				return fmt.Errorf("%s has not", m.Name)
			}
		}
		return nil
	})
}

func (e source) url(s *story.Story, member, secret string, port int) string {
	return fmt.Sprintf("%s://%s.%s.%s.svc:%d", schemeWith(secret), member, e.name, s.Namespace, port)
}

func schemeWith(secret string) string {
	if secret == "" {
		return "http"
	}
	return "https"
}

func (e source) pod(s *story.Story, member, initial string) corev1.PodSpec {
	etcd := corev1.Container{
		Name: "etcd", Image: lab.EtcdImage(e.version), ImagePullPolicy: corev1.PullIfNotPresent,
		Command: []string{
			"etcd", "--name=" + member, "--data-dir=/data/etcd", "--initial-cluster=" + initial,
			"--listen-peer-urls=" + schemeWith(e.peerSecret) + "://0.0.0.0:2380", "--initial-advertise-peer-urls=" + e.url(s, member, e.peerSecret, 2380),
			"--listen-client-urls=" + schemeWith(e.serverSecret) + "://0.0.0.0:2379", "--advertise-client-urls=" + e.url(s, member, e.serverSecret, 2379),
		},
		VolumeMounts:    []corev1.VolumeMount{{Name: "data", MountPath: "/data"}},
		SecurityContext: &corev1.SecurityContext{AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}}},
	}
	volumes := []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
	for _, side := range []struct{ secret, stem, flag string }{{e.peerSecret, "peer", "--peer-"}, {e.serverSecret, "server", "--"}} {
		if files := "/" + side.stem + "/" + side.stem; side.secret != "" {
			etcd.Command = append(etcd.Command,
				side.flag+"cert-file="+files+".crt", side.flag+"key-file="+files+".key", side.flag+"trusted-ca-file="+files+"-ca.crt", side.flag+"client-cert-auth")
			etcd.VolumeMounts = append(etcd.VolumeMounts, corev1.VolumeMount{Name: side.stem, MountPath: "/" + side.stem})
			volumes = append(volumes, corev1.Volume{Name: side.stem, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: side.secret}}})
		}
	}
	return corev1.PodSpec{
		Containers: []corev1.Container{etcd}, Volumes: volumes, Hostname: member, Subdomain: e.name,
		// Before 3.5, etcd ends unless its own name resolves, and DNS may cache that it does not.
		HostAliases:   []corev1.HostAlias{{IP: "127.0.0.1", Hostnames: []string{member + "." + e.name + "." + s.Namespace + ".svc"}}},
		RestartPolicy: corev1.RestartPolicyNever, EnableServiceLinks: new(false), TerminationGracePeriodSeconds: new(int64(1)),
		SecurityContext: &corev1.PodSecurityContext{
			RunAsUser: new(int64(1000)), RunAsNonRoot: new(true), SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
	}
}

// wildcard has the names that the coreos operator asked for.
func (e source) wildcard(s *story.Story, more ...string) pki.Profile {
	pods := "*." + e.name + "." + s.Namespace + ".svc"
	return pki.Profile{CommonName: "etcd", Hosts: append(more, pods, pods+".cluster.local")}
}

// putOldSecret writes a pair, and the CA that checks the other side, in the coreos operator's layout.
func putOldSecret(s *story.Story, name, stem string, pair pki.Pair, other *pki.Authority) {
	s.Helper()
	s.CreateSecret(name, map[string]string{stem + ".crt": string(pair.Cert), stem + ".key": string(pair.Key), stem + "-ca.crt": string(other.Cert)})
}
