//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/grpc/metadata"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
	"github.com/quorate-io/quorate/test/servers"
)

func TestTenantsShareACluster(t *testing.T) {
	core(t)
	s := anywhere(t)
	c := s.Serving("demo", spec{Replicas: 1})
	open := s.Create("open", spec{Replicas: 1, TLS: v1alpha1.TLS{Clients: v1alpha1.ServerOnly}, Auth: v1alpha1.Auth{Enabled: true}})
	const odd = `/a/%s"$(x)é`
	tenant := v1alpha1.EtcdUserSpec{Cluster: "demo", Read: []string{"/shared/"}, ReadWrite: []string{odd}}
	createUser(s, "ann", tenant)
	awaitUser(s, "ann", "AuthDisabled")
	_, err := c.Client().UserAdd(s.Context(), "taken", "by hand")
	s.Must(err)

	c.Edit(func(spec *spec) { spec.Auth.Enabled = true })
	createUser(s, "bob", v1alpha1.EtcdUserSpec{Cluster: "demo", Credential: v1alpha1.Password, ReadWrite: []string{"/b/"}})
	createUser(s, "taken", v1alpha1.EtcdUserSpec{Cluster: "demo", Credential: v1alpha1.Password, Read: []string{""}})
	createUser(s, "eve", v1alpha1.EtcdUserSpec{Cluster: "open", Read: []string{""}, ReadWrite: []string{"/e/"}})

	ann, bob, eve := actAs(s, c, "ann"), actAs(s, c, "bob"), actAs(s, open, "eve")
	awaitUser(s, "taken", "NameTaken")
	for _, tc := range []struct {
		as      actor
		op      clientv3.Op
		allowed bool
	}{
		{ann, clientv3.OpPut(odd+"/k", "v"), true}, {ann, clientv3.OpGet("/shared/k"), true},
		{ann, clientv3.OpPut("/shared/k", "v"), false}, {ann, clientv3.OpGet("/b/k"), false}, {ann, clientv3.OpGet("/a/"), false},
		{bob, clientv3.OpPut("/b/k", "v"), true}, {bob, clientv3.OpGet(odd + "/k"), false},
		{eve, clientv3.OpPut("/e/k", "v"), true}, {eve, clientv3.OpGet("any"), true}, {eve, clientv3.OpPut("any", "v"), false},
		{actorOf(s, open, secretOf(s, "open-client-tls")), clientv3.OpPut("any", "v"), true},
	} {
		if err := tc.as(s.Context(), tc.op); (err == nil) != tc.allowed || err != nil && !errors.Is(err, rpctypes.ErrPermissionDenied) {
			t.Errorf("%s (put: %t): got %v", tc.op.KeyBytes(), tc.op.IsPut(), err)
		}
	}
	_, err = open.Client().Get(s.Context(), "any")
	s.Must(wantError(err, rpctypes.ErrUserEmpty))

	t.Log("deleting a user revokes its credentials, and making it anew does not bring them back")
	s.Delete("ann", &v1alpha1.EtcdUser{})
	s.Delete("bob", &v1alpha1.EtcdUser{})
	s.Delete("taken", &v1alpha1.EtcdUser{})
	awaitDeleted(s, "ann-etcd", &corev1.Secret{})
	createUser(s, "ann", tenant)
	s.Must(actAs(s, c, "ann")(s.Context(), clientv3.OpGet("/shared/k")))
	s.Must(wantError(ann(s.Context(), clientv3.OpGet("/shared/k")), rpctypes.ErrPermissionDenied))
	s.Must(wantError(bob(s.Context(), clientv3.OpGet("/b/k")), rpctypes.ErrAuthFailed))
	_, err = c.Client().Authenticate(s.Context(), "taken", "by hand")
	s.Must(err)
	c.Verify()

	open.Edit(func(spec *spec) { spec.Auth.Enabled = false })
	open.AwaitReady()
}

// The clients speak plain HTTP, and nobody tells Quorate the password.
func TestAuthIsTurnedOnByHand(t *testing.T) {
	s := parallel(t)
	c := s.Serving("demo", spec{
		Version: lab.Etcd35, TLS: v1alpha1.TLS{Clients: v1alpha1.Disabled},
		Backup: &v1alpha1.Backup{Store: s.StoreOn(servers.StartS3(t, s.Rig.Lab)), ChangeLogInterval: everySecond},
	})
	c.StopClients()
	victim, etcd := c.Followers()[0], c.Client()
	_, addErr := etcd.UserAdd(s.Context(), "root", "secret")
	_, grantErr := etcd.UserGrantRole(s.Context(), "root", "root")
	_, enableErr := etcd.AuthEnable(s.Context())
	s.Must(errors.Join(addErr, grantErr, enableErr))

	c.Wipe(victim.Name)

	s.Await("the repair", func(ctx context.Context) error {
		if slices.ContainsFunc(c.Members(), func(m v1alpha1.MemberStatus) bool { return m.ID == victim.ID }) {
			return errors.New("it has not begun")
		}
		_, err := c.Try.Condition(ctx, v1alpha1.ConditionReady, metav1.ConditionTrue, "")
		return err
	})
	request := &v1alpha1.EtcdBackup{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: "now"}, Spec: v1alpha1.EtcdBackupSpec{Cluster: "demo"}}
	s.Must(s.Rig.Client.Create(s.Context(), request))
	awaitRequest(s, request, "Complete")
	c.AwaitCondition(v1alpha1.ConditionBackedUp, metav1.ConditionTrue, "")

	token, err := etcd.Authenticate(s.Context(), "root", "secret")
	s.Must(err)
	_, err = etcd.AuthDisable(metadata.AppendToOutgoingContext(s.Context(), "token", token.Token))
	s.Must(err)
	c.Verify()
}

func createUser(s *story.Story, name string, spec v1alpha1.EtcdUserSpec) {
	s.Helper()
	s.Must(s.Rig.Client.Create(s.Context(), &v1alpha1.EtcdUser{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: name}, Spec: spec}))
}

func awaitUser(s *story.Story, name, reason string) (user v1alpha1.EtcdUser) {
	s.Helper()
	s.Await("the user "+name+" to say "+reason, func(context.Context) error {
		s.Get(name, &user)
		if ready := meta.FindStatusCondition(user.Status.Conditions, v1alpha1.ConditionReady); ready == nil || ready.Reason != reason {
			return fmt.Errorf("it says %+v", ready)
		}
		return nil
	})
	return user
}

// actor does one operation with someone's credentials.
type actor func(context.Context, clientv3.Op) error

func actAs(s *story.Story, c *story.Cluster, user string) actor {
	s.Helper()
	return actorOf(s, c, secretOf(s, awaitUser(s, user, "Ready").Status.Secret))
}

func actorOf(s *story.Story, c *story.Cluster, secret *corev1.Secret) actor {
	s.Helper()
	config, err := rig.TLSOf(secret)
	s.Must(err)
	etcd, err := s.Rig.Connect(c.Try.Host(), s.Rig.ServiceIP(s.Namespace, c.Name+"-client"), config)
	s.Must(err)
	s.Cleanup(func() { _ = etcd.Close() })
	return func(ctx context.Context, op clientv3.Op) error {
		ctx, cancel := context.WithTimeout(ctx, rig.Patience)
		defer cancel()
		if password := secret.Data["password"]; password != nil {
			token, err := etcd.Authenticate(ctx, string(secret.Data["username"]), string(password))
			if err != nil {
				return err
			}
			ctx = metadata.AppendToOutgoingContext(ctx, "token", token.Token)
		}
		_, err := etcd.Do(ctx, op)
		return err
	}
}
