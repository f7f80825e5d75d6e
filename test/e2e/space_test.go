//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quorate-io/quorate/api/v1alpha1"
	"github.com/quorate-io/quorate/test/rig"
	"github.com/quorate-io/quorate/test/rig/story"
	"github.com/quorate-io/quorate/test/servers"
)

func TestHistoryFillsTheQuota(t *testing.T) {
	core(t)
	s := parallel(t)
	c := s.Serving("demo", spec{
		Storage: v1alpha1.Storage{Size: new(resource.MustParse("512Mi"))}, Options: map[string]v1alpha1.OptionValue{"quota-backend-bytes": "16777216"},
		Backup: &v1alpha1.Backup{Store: s.StoreOn(servers.StartS3(t, s.Rig.Lab))},
	})
	before := c.Roster()
	c.AwaitBackedUp()
	c.Watch()

	c.FillQuota(1)

	c.AwaitEvent("Disarming")
	c.Verify()
	if window := c.AwaitBackedUp().Window; len(window) != 1 {
		t.Errorf("the change log has a gap: %+v", window)
	}
	if leaderLast := eventsSaying(s, c, "is stopped to be defragmented"); len(leaderLast) != 3 {
		t.Errorf("the defragmentations are %v", leaderLast)
	}

	t.Log("with no room for a second copy it is not tried, and the status says why")
	c.StopClients()
	setPaused(c, true)
	c.FillQuota(1)
	cramped := c.Followers()[0].Name
	s.Must(c.Volume(cramped).Edit(func(root string) error { return fillVolume(root, 4<<20) }))
	setPaused(c, false)
	wantMention(t, c.AwaitCondition(v1alpha1.ConditionStalled, metav1.ConditionTrue, "NoRoomToDefragment").Message, cramped)

	s.Must(c.Volume(cramped).Edit(func(root string) error { return os.Remove(filepath.Join(root, "ballast")) }))

	c.Write()
	c.Verify()
	c.WantRoster(before)
}

func TestHistoryIsCompactedUnlessAClientOrEtcdDoes(t *testing.T) {
	s := anywhere(t)
	brief := v1alpha1.Maintenance{History: &metav1.Duration{Duration: 10 * time.Second}}
	set := s.Serving("set", spec{Replicas: 1, Maintenance: brief, Options: map[string]v1alpha1.OptionValue{"auto-compaction-retention": "1h"}})
	c := s.Serving("demo", spec{Replicas: 1, Maintenance: brief})
	readable := func(c *story.Cluster, revision int64) rig.Check {
		etcd := c.Client()
		return func(ctx context.Context) error {
			_, err := etcd.Get(ctx, "probe", clientv3.WithRev(revision))
			return err
		}
	}
	early := readable(c, everything(s, c).Header.Revision)
	s.Hold("recent history is kept", 7*time.Second, early)
	s.Await("old history to be compacted", func(ctx context.Context) error { return wantError(early(ctx), rpctypes.ErrCompacted) })

	own := everything(s, c).Header.Revision
	_, err := c.Client().Compact(s.Context(), own)
	s.Must(err)

	s.Hold("the client's compaction is the last", 18*time.Second, readable(c, own))
	s.Must(readable(set, 1)(s.Context())) // the user's own setting keeps all of it for an hour
}

func fillVolume(root string, leave int64) error {
	var stat syscall.Statfs_t
	file, err := os.Create(filepath.Join(root, "ballast"))
	if err := errors.Join(err, syscall.Statfs(root, &stat)); err != nil {
		return err
	}
	return errors.Join(syscall.Fallocate(int(file.Fd()), 0, 0, int64(stat.Bavail)*stat.Bsize-leave), file.Close())
}

func raise(s *story.Story, c *story.Cluster, alarm etcdserverpb.AlarmType) {
	s.Helper()
	_, err := etcdserverpb.NewMaintenanceClient(c.Client().ActiveConnection()).Alarm(s.Context(),
		&etcdserverpb.AlarmRequest{Action: etcdserverpb.AlarmRequest_ACTIVATE, Alarm: alarm})
	s.Must(err)
}

func wantError(got, want error) error {
	if !errors.Is(got, want) {
		return fmt.Errorf("got %v, want %w", got, want) //nolint:errorlint // it may be nil
	}
	return nil
}
