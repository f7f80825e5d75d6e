package archive

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/quorate-io/quorate/internal/backup/store"
	"github.com/quorate-io/quorate/internal/cluster"
)

// History is what a store holds of one cluster ID.
type History struct {
	ID
	// Snapshots and Segments are in the order of their revisions. Segments may overlap, as when two pods wrote at once.
	Snapshots []Manifest
	Segments  []Segment
	Proof     *cluster.Proof
	// Diverged is true once the cluster was seen behind its own backup, so that nothing more may be added.
	Diverged bool

	// unreadable are the snapshots whose manifest or object failed its checks, and leftovers the objects that no manifest accounts for.
	unreadable []unreadable
	leftovers  []store.Object
}

type unreadable struct {
	cluster.Point
	cause error
}

// History lists one history, which may be empty.
func (a Archive) History(ctx context.Context, id ID) (*History, error) {
	found, err := a.list(ctx, id.Name, id.prefix())
	if err != nil || len(found) == 0 {
		return &History{ID: id}, err
	}
	return found[0], nil
}

// Histories lists those under a cluster's name that hold any backup. If none does, a snapshot
// that has no manifest counts too, so that the store is not taken for an empty one.
func (a Archive) Histories(ctx context.Context, name string) ([]*History, error) {
	found, err := a.list(ctx, name, name+"/")
	if slices.ContainsFunc(found, func(h *History) bool { return h.Highest() > 0 }) {
		return slices.DeleteFunc(found, func(h *History) bool { return h.Highest() == 0 }), err
	}
	return slices.DeleteFunc(found, func(h *History) bool { return h.unlisted() == "" }), err
}

// unlisted returns the last snapshot that has no manifest, or nothing.
func (h *History) unlisted() (key string) {
	for _, object := range h.leftovers {
		if !strings.HasSuffix(object.Key, ".tmp") {
			key = max(key, object.Key)
		}
	}
	return key
}

func (a Archive) list(ctx context.Context, name, prefix string) ([]*History, error) {
	var found []*History
	for object, err := range a.Store.List(ctx, prefix) {
		if err != nil {
			return nil, err
		}
		match := historyKey.FindStringSubmatch(object.Key)
		id := ID{Name: name}
		if match == nil || id.ClusterID.UnmarshalText([]byte(match[1])) != nil {
			continue
		}
		i := slices.IndexFunc(found, func(h *History) bool { return h.ID == id })
		if i < 0 {
			i, found = len(found), append(found, &History{ID: id})
		}
		if err := a.enter(ctx, found[i], match[2], object); err != nil {
			return nil, err
		}
	}
	for _, h := range found {
		h.matchObjects()
		slices.SortFunc(h.Snapshots, byAge)
		slices.SortFunc(h.Segments, byStart)
	}
	return found, nil
}

// matchObjects finds each manifest's object among the leftovers, and sets aside a snapshot that lacks it.
func (h *History) matchObjects() {
	h.Snapshots = slices.DeleteFunc(h.Snapshots, func(m Manifest) bool {
		i := slices.IndexFunc(h.leftovers, func(o store.Object) bool { return o.Key == m.Object() && o.Size == m.Size })
		if i < 0 {
			h.unreadable = append(h.unreadable, unreadable{m.Point, damaged(m.Object(), errors.New("it is missing or cut short"))})
		} else {
			h.leftovers = slices.Delete(h.leftovers, i, i+1)
		}
		return i < 0
	})
	slices.SortFunc(h.unreadable, func(a, b unreadable) int { return cmp.Compare(a.Revision, b.Revision) })
}

// Damage returns the last snapshot since a time that the listing showed to be unusable, or nil.
func (h *History) Damage(since time.Time) *cluster.Damage {
	if n := len(h.unreadable); n > 0 && h.unreadable[n-1].Time.After(since) {
		return &cluster.Damage{Time: h.unreadable[n-1].Time, Cause: h.unreadable[n-1].cause.Error()}
	}
	return nil
}

func byAge(a, b Manifest) int {
	return cmp.Or(cmp.Compare(a.Revision, b.Revision), a.Time.Compare(b.Time))
}

func byStart(a, b Segment) int {
	return cmp.Or(cmp.Compare(a.First, b.First), cmp.Compare(a.Last, b.Last), a.End.Compare(b.End))
}

// enter takes an object into its history. One of a name that the layout does not have is someone else's.
func (a Archive) enter(ctx context.Context, h *History, name string, object store.Object) (err error) {
	if segment, ok := parseSegment(name); ok {
		segment.Size = object.Size
		h.Segments = append(h.Segments, segment)
	} else if match := manifestKey.FindStringSubmatch(name); match != nil {
		err = a.readDocument(ctx, object.Key, func(data []byte) error {
			m, err := decodeManifest(object.Key, data)
			if err == nil {
				h.Snapshots = append(h.Snapshots, m)
			}
			return err
		})
		if IsDamage(err) {
			taken, _ := time.Parse(stamp, match[2]) // it only says how long to mention this
			h.unreadable = append(h.unreadable, unreadable{cluster.Point{Revision: number(match[1]), Time: taken}, err})
		}
	} else if name == proofName {
		err = a.readDocument(ctx, object.Key, func(data []byte) error {
			var proof proofDocument
			if json.Unmarshal(data, &proof) == nil && proof.Format == Format {
				h.Proof = &proof.Proof // without it, the drill is only done again
			}
			return nil
		})
	} else if name == divergedName {
		h.Diverged = true
	} else if leftoverKey.MatchString(name) {
		h.leftovers = append(h.leftovers, object)
	}
	if IsDamage(err) {
		return nil
	}
	return err
}

// IsDamage reports whether err blames what is stored, so that trying again cannot help.
func IsDamage(err error) bool {
	trouble, ok := errors.AsType[*cluster.Trouble](err)
	return ok && trouble.Kind == cluster.BackupDamaged
}

// Add enters a segment, unless it is there.
func (h *History) Add(segment Segment) {
	if i, there := slices.BinarySearchFunc(h.Segments, segment, byStart); !there {
		h.Segments = slices.Insert(h.Segments, i, segment)
	}
}

// Newest returns the last snapshot, or nil.
func (h *History) Newest() *Manifest {
	if len(h.Snapshots) == 0 {
		return nil
	}
	return &h.Snapshots[len(h.Snapshots)-1]
}

// Logged is the last revision in the log, or zero.
func (h *History) Logged() (last int64) {
	for _, segment := range h.Segments {
		last = max(last, segment.Last)
	}
	return last
}

// Highest is the last revision that any object speaks of, whether or not it can be restored.
func (h *History) Highest() int64 {
	highest := h.Logged()
	for _, m := range h.Snapshots {
		highest = max(highest, m.Revision)
	}
	for _, m := range h.unreadable {
		highest = max(highest, m.Revision)
	}
	if h.Proof != nil {
		highest = max(highest, h.Proof.Revision)
	}
	return highest
}

// Window is what can be restored: from each snapshot, as far as the log runs on without a break.
func (h *History) Window() []cluster.Span {
	var window []cluster.Span
	segments := h.Segments
	for _, m := range h.Snapshots {
		if len(window) == 0 || window[len(window)-1].To.Revision < m.Revision {
			window = append(window, cluster.Span{From: m.Point, To: m.Point})
		}
		end := &window[len(window)-1].To
		extend(end, m.Point)
		for ; len(segments) > 0 && segments[0].First <= end.Revision+1; segments = segments[1:] {
			extend(end, cluster.Point{Revision: segments[0].Last, Time: segments[0].End})
		}
	}
	return window
}

func extend(end *cluster.Point, to cluster.Point) {
	if to.Revision < end.Revision {
		return
	}
	if end.Revision = to.Revision; to.Time.After(end.Time) {
		end.Time = to.Time
	}
}

// Reach is the last revision that can be restored, or zero.
func (h *History) Reach() int64 { return h.end().Revision }

// Between returns segments that hold the revisions after from, up to to, for as long as there is no break.
func (h *History) Between(from, to int64) (chain []Segment) {
	for _, segment := range h.Segments {
		if from < to && segment.First <= from+1 && segment.Last > from {
			chain, from = append(chain, segment), segment.Last
		}
	}
	return chain
}
