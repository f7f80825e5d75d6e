//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"google.golang.org/grpc/metadata"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/lab"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
)

func TestTheGuideJoinsALiveCluster(t *testing.T) {
	core(t)
	s := parallel(t)
	source{name: "plain", version: lab.Etcd36}.start(s)
	old, c, steps := s.Foreign("plain", nil), s.Cluster("demo"), stepsOf(s, "docs/migrating.md", "Joining a live cluster")
	before, early := old.Roster(), old.Write()
	lease, err := old.Client().Grant(s.Context(), 3600)
	s.Must(err)
	leased, err := old.Client().Put(s.Context(), "leased", "", clientv3.WithLease(lease.ID))
	s.Must(err)

	wantMention(t, plugin(s, "check --endpoints http://plain-client:2379"), "nothing stands in the way")
	steps.next() // the preflight
	old.WantRoster(before)

	steps.next() // the join
	if now := old.Roster(); len(now.Voters) != 5 || now.ClusterID != before.ClusterID {
		t.Fatalf("want the source's three and two of ours, got %+v", now)
	}
	c.Write()
	early.Stop()
	watch := c.Client().Watch(s.Context(), "leased", clientv3.WithRev(leased.Header.Revision))

	steps.next() // the retirement
	c.Verify()
	s.Must(c.Try.Verify(s.Context(), early))
	if got := c.Roster().ClusterID; got != before.ClusterID {
		t.Errorf("the cluster ID is %s, and was %s", got, before.ClusterID)
	}
	wantOwnPeers(s, c)
	_, err = c.Client().Revoke(s.Context(), lease.ID)
	s.Must(err)
	for _, want := range []string{"PUT", "DELETE"} {
		select {
		case got := <-watch:
			if len(got.Events) != 1 || got.Events[0].Type.String() != want {
				t.Fatalf("the watch gives %+v, want a %s", got, want)
			}
		case <-time.After(rig.Patience):
			t.Fatal("the watch misses the", want)
		}
	}
}

func TestASourceWithAPeerCAAndAPassword(t *testing.T) {
	s := parallel(t)
	e, ca := source{name: "guarded", version: lab.Etcd36, peerSecret: "peers"}, authorityFrom(s, time.Now())
	putOldSecret(s, e.peerSecret, "peer", issue(s, ca, e.wildcard(s), time.Now()), ca)
	e.start(s)
	etcd := s.Foreign(e.name, nil).Client()
	_, putErr := etcd.Put(s.Context(), "precious", "yes")
	_, userErr := etcd.UserAdd(s.Context(), "root", "secret")
	_, roleErr := etcd.UserGrantRole(s.Context(), "root", "root")
	_, authErr := etcd.AuthEnable(s.Context())
	s.Must(errors.Join(putErr, userErr, roleErr, authErr))
	before := membersAsRoot(s, etcd)
	s.CreateSecret("right", map[string]string{"password": "secret"})
	s.CreateSecret("wrong", map[string]string{"password": "guess"})
	putSecret(s, "peer-ca", ca.Pair, nil)
	putSecret(s, "other-ca", authorityFrom(s, time.Now()).Pair, nil)

	t.Log("bad input is named, and changes nothing")
	good := v1alpha1.Migration{Endpoints: []string{"http://guarded-client:2379"}, ClientSecret: "right", PeerSecret: "peer-ca"}
	c := s.Create("demo", spec{Auth: v1alpha1.Auth{Enabled: true}, Migration: &v1alpha1.Migration{Endpoints: []string{"http://nowhere:2379"}}})
	c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "SourceUnreachable")
	for _, bad := range []struct {
		edit             func(*spec)
		reason, mentions string
	}{
		{func(s *spec) { s.Migration.ClientSecret = "wrong" }, "SourceRefusesCredentials", "invalid user ID or password"},
		{func(s *spec) { s.Migration.Endpoints = append(good.Endpoints, "https://guarded:2379") }, "MixedSchemes", "http and https"},
		{func(s *spec) { s.Version, s.Migration.PeerSecret = lab.Etcd35, "" }, "SourceTooNew", "peerSecret is not set"},
		{func(s *spec) { s.Migration.PeerSecret = "other-ca" }, "PeersUnreachable", "unknown authority"},
	} {
		c.Edit(func(s *spec) { s.Version, s.Migration = "", good.DeepCopy(); bad.edit(s) })
		wantMention(t, c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, bad.reason).Message, bad.mentions)
		wantMembers(s, etcd, before)
	}

	t.Log("deleting the resource calls the move off")
	c.Edit(func(s *spec) { s.Migration = &good })
	c.AwaitCondition(v1alpha1.ConditionMigrated, metav1.ConditionFalse, "Joined")
	if n := len(membersAsRoot(s, etcd)); n != 5 {
		t.Fatalf("the source lists %d members", n)
	}
	c.Delete()
	wantMembers(s, etcd, before)
	awaitClaims(s, c, 0)

	t.Log("and then it is made in one go")
	good.RetireSource = true
	c = s.Create("demo", spec{Auth: v1alpha1.Auth{Enabled: true}, Migration: &good})
	c.AwaitCondition(v1alpha1.ConditionMigrated, metav1.ConditionTrue, "")
	c.Verify()
	wantOwnPeers(s, c)
	if got, err := c.Client().Get(s.Context(), "precious"); err != nil || got.Count != 1 {
		t.Errorf("the source's key is not there: %v", err)
	}
}

func membersAsRoot(s *story.Story, etcd *clientv3.Client) (urls map[uint64]string) {
	s.Helper()
	s.Await("the source's member list", func(ctx context.Context) error {
		login, err := pb.NewAuthClient(etcd.ActiveConnection()).Authenticate(ctx, &pb.AuthenticateRequest{Name: "root", Password: "secret"})
		if err != nil {
			return err
		}
		list, err := etcd.MemberList(metadata.AppendToOutgoingContext(ctx, rpctypes.TokenFieldNameGRPC, login.Token))
		if urls = map[uint64]string{}; err == nil {
			for _, m := range list.Members {
				urls[m.ID] = m.PeerURLs[0]
			}
		}
		return err
	})
	return urls
}

func wantMembers(s *story.Story, etcd *clientv3.Client, want map[uint64]string) {
	s.Helper()
	if got := membersAsRoot(s, etcd); !maps.Equal(got, want) {
		s.Fatalf("the source lists %v, and had %v", got, want)
	}
}

// wantOwnPeers checks that nothing is left of a migration in the member list, the pods or their certificates.
func wantOwnPeers(s *story.Story, c *story.Cluster) {
	s.Helper()
	list, err := c.Client().MemberList(s.Context())
	s.Must(err)
	for _, m := range list.Members {
		if want := nameOf(s, c).PeerURL(m.Name); m.PeerURLs[0] != want {
			s.Errorf("%s is at %s, want %s", m.Name, m.PeerURLs, want)
		}
		if args := c.Pod(m.Name).Spec.Containers[0].Args; strings.Contains(strings.Join(args, " "), "--peering") {
			s.Errorf("%s runs with %s", m.Name, args)
		}
	}
	s.Await("the source's CA to be dropped", func(ctx context.Context) error {
		var secret corev1.Secret
		if err := s.Rig.Client.Get(ctx, c.Try.Key(c.Name+"-members-tls"), &secret); err != nil || len(secret.Data["guest-ca.crt"]) > 0 {
			return errors.Join(errors.New("it is still there"), err)
		}
		return nil
	})
}

// steps are the shell blocks of one section of a page of the manual.
type steps struct {
	s      *story.Story
	blocks []string
}

func stepsOf(s *story.Story, page, heading string) *steps {
	s.Helper()
	text, err := os.ReadFile(rig.Path(page))
	s.Must(err)
	_, section, _ := strings.Cut(string(text), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	all := &steps{s: s}
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(section, -1) {
		all.blocks = append(all.blocks, block[1])
	}
	s.Cleanup(func() {
		if len(all.blocks) > 0 && !s.Failed() {
			s.Errorf("this is in %s, and is not run:\n%s", page, all.blocks[0])
		}
	})
	return all
}

// next runs the next block in the story's namespace.
func (all *steps) next() {
	s := all.s
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), 2*rig.Patience)
	defer cancel()
	script := fmt.Sprintf("kubectl() { command kubectl -n %s \"$@\"; }\n%s", s.Namespace, all.blocks[0])
	if output, err := s.Rig.Lab.Command(ctx, "bash", "-euc", script).CombinedOutput(); err != nil {
		s.Fatalf("%s%s%v", all.blocks[0], output, err)
	}
	all.blocks = all.blocks[1:]
}
