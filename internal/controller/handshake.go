package controller

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/mtls"
	"github.com/quorate-io/quorate/internal/pki"
	"github.com/quorate-io/quorate/internal/remote"
	"github.com/quorate-io/quorate/internal/render"
	"github.com/quorate-io/quorate/internal/wire"
)

// connect returns the client of the cluster's agents, or nil while there has never been a certificate for it.
func (p *pass) connect(ctx context.Context) *remote.Client {
	m, secret := p.memory, p.secrets[render.MembersTLSName(p.resource.Name)]
	if secret == nil || secret.ResourceVersion == m.remoteFrom {
		return m.remote
	}
	admin := pairIn(secret, wire.AdminCert, wire.AdminKey)
	agents, err := pki.MutualTLS(admin, secret.Data[wire.CAFile])
	if err == nil {
		m.root, err = pki.MutualTLS(admin, secret.Data[wire.ServerCAFile])
	}
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "the admin certificate is unusable, and is issued again")
		return nil
	}
	if m.remote != nil {
		m.remote.Close()
		m.renewedAt = time.Now()
	}
	m.root.ServerName = p.name().ClientHost()
	m.remote, m.remoteFrom = remote.NewClient(p.name(), agents), secret.ResourceVersion
	return m.remote
}

// certificates are those that the pods should have.
func (o *objects) certificates() cluster.Certificates {
	secret := o.secrets[render.MembersTLSName(o.resource.Name)]
	if secret == nil {
		return cluster.Certificates{}
	}
	return mtls.Digests(func(file string) []byte { return secret.Data[file] })
}

// remountChores annotate the pods that have old certificates. That makes their kubelets mount the new ones now, and not
// within a minute or two. It is done a few times, since a kubelet may hear of the pod's change before the Secret's.
func (p *pass) remountChores(now time.Time) (chores []chore) {
	const annotation, interval, tries = "quorate.io/certificates", 3 * time.Second, 4
	want := p.certificates().Files
	value := fmt.Sprintf("%s/%d", want, min(now.Sub(p.memory.renewedAt)/interval, tries))
	remount := func(pod string, has cluster.Certificates, nudged *string) {
		if want == "" || has.Files == want || *nudged == value {
			return
		}
		chores = append(chores, chore{stagePod, func(ctx context.Context) error {
			*nudged = value
			patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, annotation, value))
			return client.IgnoreNotFound(p.client.Patch(ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: p.resource.Namespace, Name: pod}}, patch))
		}})
	}
	for _, pod := range p.pods {
		if report := p.reports[pod.UID]; report != nil {
			remount(pod.Name, report.Certificates, new(pod.Annotations[annotation]))
		} else if pod.Status.PodIP != "" && pod.CreationTimestamp.Time.Before(p.memory.renewedAt) && now.Sub(p.memory.renewedAt) < tries*interval {
			remount(pod.Name, cluster.Certificates{}, new(pod.Annotations[annotation])) // it may be silent because they have run out
		}
	}
	if report := p.keeper.Report; report != nil {
		remount(p.memory.keeper.pod, report.Certificates, &p.memory.keeper.nudged)
	}
	return chores
}
