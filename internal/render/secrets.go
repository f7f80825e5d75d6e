package render

import (
	"maps"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/wire"
)

// The annotations of Secrets.
const (
	// AnnotationGeneration, on the CA's Secret, is the tls.caGeneration that it was made for.
	AnnotationGeneration = "quorate.io/ca-generation"
	// AnnotationMoved, on the members' Secret, is when a change of CAs last moved on.
	AnnotationMoved = "quorate.io/trust-moved"
)

// AuthorityName is the name of the Secret that holds a cluster's CA.
func AuthorityName(cluster string) string { return cluster + "-cluster-ca" }

// MembersTLSName is the name of the Secret that a cluster's members mount.
func MembersTLSName(cluster string) string { return cluster + "-members-tls" }

// ClientTLSName is the name of the Secret for a cluster's clients.
func ClientTLSName(cluster string) string { return cluster + "-client-tls" }

// UserSecretName is the name of an EtcdUser's Secret.
func UserSecretName(user string) string { return user + "-etcd" }

// Authority holds the CA. It outlives the resource, so that clients' certificates do too.
func (c Cluster) Authority(ca pki.Pair) *corev1.Secret {
	meta := c.lasting(AuthorityName(c.Resource.Name), c.selector())
	meta.Annotations = map[string]string{AnnotationGeneration: strconv.Itoa(int(c.Resource.Spec.TLS.CAGeneration))}
	return secret(meta, corev1.SecretTypeTLS, map[string][]byte{corev1.TLSCertKey: ca.Cert, corev1.TLSPrivateKeyKey: ca.Key})
}

// MembersTLS holds the certificates that members mount.
func (c Cluster) MembersTLS(trust pki.Trust, moved time.Time, peer, server, admin pki.Pair, guest pki.Guest) *corev1.Secret {
	meta := c.owned(MembersTLSName(c.Resource.Name), c.selector())
	meta.Annotations = map[string]string{AnnotationMoved: moved.UTC().Format(time.RFC3339)}
	files := map[string][]byte{
		wire.CAFile: trust.Peers.PEM(), wire.ClientCAFile: trust.Clients.PEM(), wire.ServerCAFile: trust.Servers.PEM(),
		wire.PeerCert: peer.Cert, wire.PeerKey: peer.Key,
		wire.ServerCert: server.Cert, wire.ServerKey: server.Key,
		wire.AdminCert: admin.Cert, wire.AdminKey: admin.Key,
	}
	if len(guest.Server.Cert) > 0 {
		maps.Copy(files, map[string][]byte{
			wire.GuestCAFile: guest.Trust.PEM(), wire.GuestCert: guest.Server.Cert, wire.GuestKey: guest.Server.Key,
			wire.GuestCallerCert: guest.Caller.Cert, wire.GuestCallerKey: guest.Caller.Key,
		})
	}
	return secret(meta, corev1.SecretTypeOpaque, files)
}

// Credentials are all that a client needs. Those that it does not need are empty.
type Credentials struct {
	Servers pki.Bundle
	pki.Pair
	Username, Password string
}

// ClientTLS holds the credentials of the cluster's owner.
func (c Cluster) ClientTLS(credentials Credentials) *corev1.Secret {
	return credentials.secret(c.owned(ClientTLSName(c.Resource.Name), c.selector()))
}

// UserSecret holds a user's credentials, and goes with the user.
func (c Cluster) UserSecret(user *v1alpha1.EtcdUser, credentials Credentials) *corev1.Secret {
	meta := c.lasting(UserSecretName(user.Name), c.selector())
	meta.OwnerReferences = []metav1.OwnerReference{{
		APIVersion: v1alpha1.GroupVersion.String(), Kind: "EtcdUser", Name: user.Name, UID: user.UID, Controller: new(true),
	}}
	return credentials.secret(meta)
}

func (c Credentials) secret(meta metav1.ObjectMeta) *corev1.Secret {
	kind, data := corev1.SecretTypeOpaque, map[string][]byte{wire.CAFile: c.Servers.PEM(), corev1.TLSCertKey: c.Cert, corev1.TLSPrivateKeyKey: c.Key}
	if len(c.Cert) > 0 {
		kind = corev1.SecretTypeTLS
	}
	if c.Password != "" {
		data[corev1.BasicAuthUsernameKey], data[corev1.BasicAuthPasswordKey] = []byte(c.Username), []byte(c.Password)
	}
	maps.DeleteFunc(data, func(_ string, value []byte) bool { return len(value) == 0 })
	return secret(meta, kind, data)
}

func secret(meta metav1.ObjectMeta, kind corev1.SecretType, data map[string][]byte) *corev1.Secret {
	// Stamped without its data, since annotations are shown where secrets are not.
	s := stamped(&corev1.Secret{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}, ObjectMeta: meta, Type: kind})
	s.Data = data
	return s
}
