package archive

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// leftoverAge is longer than any upload, which another pod may still be making.
const leftoverAge = 24 * time.Hour

// Expired is what retention takes from a history.
type Expired struct{ manifests, rest []string }

// Expire drops what no restore to a time within retention needs, and returns it for Delete. The last snapshot from
// before that time stays, with the log from there on, and so does the newest that a drill has proven.
func (h *History) Expire(now time.Time, retention time.Duration) (expired Expired) {
	base := 0
	for i, m := range h.Snapshots {
		proven := h.Proof != nil && slices.ContainsFunc(h.Snapshots[i:], func(m Manifest) bool { return m.Object() == h.Proof.Snapshot })
		if proven && !m.Time.After(now.Add(-retention)) {
			base = i
		}
	}
	for _, m := range h.Snapshots[:base] {
		expired.manifests, expired.rest = append(expired.manifests, m.key()), append(expired.rest, m.Object())
	}
	h.Snapshots = h.Snapshots[base:]
	h.Segments = slices.DeleteFunc(h.Segments, func(s Segment) bool {
		// One that a snapshot with an unreadable manifest needs may be wanted once that is mended.
		needed := s.Last > h.start().Revision || len(h.unreadable) > 0 && s.End.After(now.Add(-retention))
		if !needed {
			expired.rest = append(expired.rest, s.key(h.ID))
		}
		return !needed
	})
	for _, object := range h.leftovers {
		if len(h.unreadable) == 0 && now.Sub(object.Modified) > leftoverAge {
			expired.rest = append(expired.rest, object.Key)
		}
	}
	h.leftovers = nil
	return expired
}

// Delete deletes the manifests first, so that whatever is listed can be restored, even if it is cut short.
func (a Archive) Delete(ctx context.Context, expired Expired) error {
	for _, keys := range [][]string{expired.manifests, expired.rest} {
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(8)
		for _, key := range keys {
			group.Go(func() error { return a.Store.Delete(ctx, key) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}
