package archive

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

// Choose finds the history that a restore means, among those under one name. It returns nil if there is none.
//
// Those written in the restore's own namespace come first, so that a copy made elsewhere is never taken for the original.
// Of a line of restores it takes the one that is replaced, or else the last, or, for a target before that began, the one that it came from.
func Choose(histories []*History, task wire.Restore) (*History, error) {
	byID := func(id cluster.ID) *History {
		if i := slices.IndexFunc(histories, func(h *History) bool { return h.ClusterID == id }); i >= 0 {
			return histories[i]
		}
		return nil
	}
	if len(histories) == 0 {
		return nil, nil
	}
	if task.ClusterID != 0 {
		if h := byID(task.ClusterID); h != nil {
			return h, nil
		}
		return nil, cluster.NoBackup.Errorf("the store holds no cluster %s under the name %s, but %s", task.ClusterID, task.From, describe(histories))
	}
	chosen := byID(task.Replaces)
	if chosen == nil {
		var err error
		if chosen, err = lastOfLine(histories, byID, task); err != nil {
			return nil, err
		}
	}
	for range histories { // which bounds a loop of parents
		if parent := byID(chosen.Parent()); parent != nil && chosen.startsAfter(task.Target) {
			chosen = parent
		}
	}
	return chosen, nil
}

func lastOfLine(histories []*History, byID func(cluster.ID) *History, task wire.Restore) (*History, error) {
	// One with no readable manifest does not say where it is from, and may be the one that is meant.
	candidates := slices.DeleteFunc(slices.Clone(histories), func(h *History) bool {
		return h.Newest() != nil && h.Namespace() != task.Cluster.Namespace
	})
	if len(candidates) == 0 {
		candidates = histories
	}
	root := func(h *History) *History {
		for range histories { // which bounds a loop of parents
			if parent := byID(h.Parent()); parent != nil && parent.Namespace() == h.Namespace() {
				h = parent
			}
		}
		return h
	}
	if slices.ContainsFunc(candidates, func(h *History) bool { return root(h) != root(candidates[0]) }) {
		return nil, cluster.SeveralHistories.Errorf("the store holds unrelated clusters under the name %s: %s. Choose one with clusterID",
			task.From, describe(candidates))
	}
	chosen := slices.MaxFunc(candidates, func(a, b *History) int { return a.start().Time.Compare(b.start().Time) })
	// A rehearsal on another Kubernetes leaves a child beside a parent that goes on. Only a person knows which is real.
	if slices.ContainsFunc(candidates, func(h *History) bool { return h != chosen && h.end().Time.After(chosen.start().Time) }) {
		return nil, cluster.SeveralHistories.Errorf("the store holds clusters under the name %s that ran side by side: %s. Choose one with clusterID",
			task.From, describe(candidates))
	}
	return chosen, nil
}

// Namespace is where the history was written.
func (h *History) Namespace() string {
	if m := h.Newest(); m != nil {
		return m.Cluster.Namespace
	}
	return ""
}

// Parent is the cluster that the history was restored from, or zero.
func (h *History) Parent() cluster.ID {
	if m := h.Newest(); m != nil {
		return m.Parent
	}
	return 0
}

func (h *History) start() cluster.Point {
	if len(h.Snapshots) == 0 {
		return cluster.Point{}
	}
	return h.Snapshots[0].Point
}

func (h *History) end() cluster.Point {
	window := h.Window()
	if len(window) == 0 {
		return cluster.Point{}
	}
	return window[len(window)-1].To
}

func (h *History) startsAfter(target cluster.Target) bool {
	return target.Revision != 0 && target.Revision < h.start().Revision || !target.Time.IsZero() && target.Time.Before(h.start().Time)
}

func describe(histories []*History) string {
	var all []string
	for _, h := range histories {
		text := h.ClusterID.String() + " (no readable snapshot)"
		if h.Newest() != nil {
			text = fmt.Sprintf("%s (namespace %s, until %s)", h.ClusterID, h.Namespace(), h.end().Time.UTC().Format(time.RFC3339))
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}
