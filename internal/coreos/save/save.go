// Package save is what runs in the pod of an old EtcdBackup: it stores one snapshot under the old operator's name for it.
package save

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/quorate-io/quorate/internal/backup"
	"github.com/quorate-io/quorate/internal/backup/keyspace"
	"github.com/quorate-io/quorate/internal/backup/store"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/coreos/task"
)

const stamp = "2006-01-02-15:04:05"

// Run carries out a task. Its failure is in the result.
func Run(ctx context.Context, t task.Save, mounts backup.Mounts) (result task.Result) {
	ctx, cancel := context.WithTimeout(ctx, t.Timeout)
	defer cancel()
	if err := run(ctx, t, mounts, &result); errors.Is(ctx.Err(), context.DeadlineExceeded) && err != nil {
		result.Failure = fmt.Sprintf("it took over the %s of backupPolicy.timeoutInSecond: %v", t.Timeout, err)
	} else if err != nil {
		result.Failure = err.Error()
	}
	return result
}

func run(ctx context.Context, t task.Save, mounts backup.Mounts, result *task.Result) error {
	bucket, err := mounts.OpenStore(ctx, t.File.Store)
	if err != nil {
		return err
	}
	etcd, err := mounts.Reach(ctx, cluster.Name{Namespace: t.Namespace}, t.Source)
	if err != nil {
		return err
	}
	file := keyspace.File(filepath.Join(mounts.Scratch, "snapshot.db"))
	if err := etcd.Snapshot(ctx, file); err != nil {
		return err
	}
	summary, err := file.Summary()
	if err != nil {
		return err
	}
	key := t.File.Key
	if t.Periodic {
		key = fmt.Sprintf("%s_v%d_%s", key, summary.Revision, time.Now().UTC().Format(stamp))
	}
	if err := upload(ctx, bucket, key, string(file)); err != nil {
		return err
	}
	result.Revision = summary.Revision
	for _, m := range etcd.Members {
		result.Version = m.Version
	}
	if !t.Periodic || t.Keep == 0 {
		return nil
	}
	return prune(ctx, bucket, t.File.Key, t.Keep)
}

func upload(ctx context.Context, bucket *store.Store, key, path string) error {
	snapshot, err := os.Open(path)
	if err != nil {
		return err
	}
	defer snapshot.Close() //nolint:errcheck // it is open for reading only
	info, err := snapshot.Stat()
	if err != nil {
		return err
	}
	return bucket.Put(ctx, key, info.Size(), func(w io.Writer) error {
		_, err := io.Copy(w, snapshot)
		return err
	})
}

// prune keeps the newest by the time in their names, since revisions gain digits and a restore may lower them.
// It touches no object that only shares the prefix.
func prune(ctx context.Context, bucket *store.Store, stem string, keep int) error {
	ours := regexp.MustCompile(`^` + regexp.QuoteMeta(stem) + `_v\d+_\d{4}-\d\d-\d\d-\d\d:\d\d:\d\d$`)
	var keys []string
	for object, err := range bucket.List(ctx, stem+"_v") {
		if err != nil {
			return err
		} else if ours.MatchString(object.Key) {
			keys = append(keys, object.Key)
		}
	}
	slices.SortFunc(keys, func(a, b string) int { return strings.Compare(a[len(a)-len(stamp):], b[len(b)-len(stamp):]) })
	for _, key := range keys[:max(0, len(keys)-keep)] {
		if err := bucket.Delete(ctx, key); err != nil {
			return err
		}
	}
	return nil
}
