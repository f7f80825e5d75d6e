package archive

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/quorate-io/quorate/internal/backup/store"
	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/wire"
)

var start = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

func hour(n int64) time.Time { return start.Add(time.Duration(n) * time.Hour) }

// In these histories revision n is made at hour n.
func snapshot(id ID, revision int64) Manifest {
	m := Manifest{Format: Format, Cluster: cluster.Name{Namespace: "shop", Name: id.Name}, ClusterID: id.ClusterID, Point: cluster.Point{Revision: revision, Time: hour(revision)}}
	m.File = m.stem() + ".db.zst"
	return m
}

func segment(first, last int64) Segment { return Segment{First: first, Last: last, End: hour(last)} }

func spans(h *History) (text string) {
	for _, span := range h.Window() {
		text += fmt.Sprintf("[%d %d]", span.From.Revision, span.To.Revision)
	}
	return text
}

func TestTheWindowShowsEveryGap(t *testing.T) {
	h := &History{
		Snapshots: []Manifest{snapshot(ID{}, 5), snapshot(ID{}, 12), snapshot(ID{}, 40), snapshot(ID{}, 60)},
		Segments:  []Segment{segment(1, 3), segment(4, 9), segment(8, 15), segment(9, 11), segment(16, 20), segment(25, 30), segment(41, 45)},
	}
	if got := spans(h); got != "[5 20][40 45][60 60]" {
		t.Errorf("the window is %s", got)
	}
	for revision, from := range map[int64]int64{5: 5, 11: 5, 12: 12, 20: 12, 45: 40, 60: 60, 4: 0, 21: 0, 27: 0, 61: 0} {
		recipe, err := Archive{}.Resolve(t.Context(), h, cluster.Target{Revision: revision})
		if recipe.Snapshot.Revision != from || from == 0 && !strings.Contains(err.Error(), "from revision 40 at 2026-03-02T16:00:00Z to revision 45") {
			t.Errorf("revision %d starts from %d (%v), want %d", revision, recipe.Snapshot.Revision, err, from)
		}
	}
}

// The clusters a and a-b share the store with an earlier a, and the revisions gain a digit.
func TestRetentionDeletesOnlyItsOwnAndKeepsTheWindow(t *testing.T) {
	s, err := store.Open(t.Context(), store.Config{Store: cluster.Store{URL: "pvc://claim"}, ClaimDir: t.TempDir()})
	must(t, err)
	a, own, others := Archive{Store: s}, ID{"a", 0xa1}, []ID{{"a-b", 0xa1}, {"a", 0xa}}
	touch := func(key string) { must(t, s.Put(t.Context(), key, 0, func(io.Writer) error { return nil })) }
	for _, id := range append(others, own) {
		for _, revision := range []int64{8, 98, 102, 120} {
			must(t, putDocument(t.Context(), a, snapshot(id, revision).key(), snapshot(id, revision)))
			touch(snapshot(id, revision).Object())
		}
		for first := int64(9); first < 125; first += 4 {
			touch(segment(first, first+3).key(id))
		}
	}
	touch(own.prefix() + "notes.txt")
	touch(snapshot(own, 50).Object())
	expire := func(now time.Time, want string) {
		t.Helper()
		h, err := a.History(t.Context(), own)
		must(t, errors.Join(err, a.Delete(t.Context(), h.Expire(now, 24*time.Hour))))
		if h, err = a.History(t.Context(), own); err != nil || spans(h) != want {
			t.Fatalf("the window is %s (%v), want %s", spans(h), err, want)
		}
	}

	expire(hour(125), "[8 124]") // nothing is proven yet
	must(t, a.PutProof(t.Context(), own, cluster.Proof{Snapshot: snapshot(own, 102).Object()}))
	expire(hour(125), "[98 124]")
	expire(time.Now().AddDate(10, 0, 0), "[102 124]")
	must(t, a.PutProof(t.Context(), own, cluster.Proof{Snapshot: snapshot(own, 120).Object()}))
	expire(time.Now().AddDate(10, 0, 0), "[120 124]")

	var left []string
	for object, err := range s.List(t.Context(), own.prefix()) {
		must(t, err)
		left = append(left, object.Key)
	}
	newest := snapshot(own, 120)
	if want := []string{segment(121, 124).key(own), own.prefix() + "notes.txt", own.prefix() + proofName, newest.Object(), newest.key()}; !slices.Equal(left, want) {
		t.Errorf("%q are left, want %q", left, want)
	}
	for _, id := range others {
		if h, err := a.History(t.Context(), id); err != nil || spans(h) != "[8 124]" {
			t.Errorf("%v has the window %s (%v)", id, spans(h), err)
		}
	}
}

func TestChoosingAmongHistories(t *testing.T) {
	history := func(id, parent cluster.ID, namespace string, revision int64) *History {
		m := snapshot(ID{"demo", id}, revision)
		m.Parent, m.Cluster.Namespace = parent, namespace
		return &History{ID: m.ID(), Snapshots: []Manifest{m}}
	}
	first, restored, again := history(1, 0, "shop", 10), history(2, 1, "shop", 20), history(3, 1, "shop", 30)
	copied, unrelated, unreadable := history(4, 2, "test", 40), history(5, 0, "shop", 50), &History{ID: ID{"demo", 6}}
	goesOn := history(1, 0, "shop", 10)
	goesOn.Segments = []Segment{segment(11, 25)}
	in := func(namespace string) wire.Restore { return wire.Restore{Cluster: cluster.Name{Namespace: namespace}} }
	early, named := in("shop"), in("shop")
	early.Target.Time, named.ClusterID = hour(15), 5
	inPlace := early
	inPlace.Replaces = 2

	for name, tc := range map[string]struct {
		among []*History
		task  wire.Restore
		want  *History
	}{
		"the only one, from anywhere":          {[]*History{first}, in("new"), first},
		"the last of a line":                   {[]*History{again, first, restored}, in("shop"), again},
		"its parent, for an earlier time":      {[]*History{first, restored}, early, first},
		"the original, and not a copy":         {[]*History{first, restored, copied}, in("shop"), restored},
		"in place, among unrelated ones":       {[]*History{first, restored, unrelated}, inPlace, first},
		"the one that is named":                {[]*History{first, unrelated}, named, unrelated},
		"neither parent nor its rehearsal":     {[]*History{goesOn, restored}, in("shop"), nil},
		"none of two unrelated ones":           {[]*History{first, restored, unrelated}, in("shop"), nil},
		"neither original nor copy, elsewhere": {[]*History{restored, copied}, in("new"), nil},
		"none beside one that cannot be read":  {[]*History{first, unreadable}, in("shop"), nil},
	} {
		got, err := Choose(tc.among, tc.task)
		if got != tc.want || got == nil && !strings.Contains(fmt.Sprint(err), "Choose one with clusterID") {
			t.Errorf("%s: got %+v (%v)", name, got, err)
		}
	}
}

func FuzzManifest(f *testing.F) {
	own := snapshot(ID{"a", 0xa1}, 8)
	seed, err := json.Marshal(own)
	must(f, err)
	f.Add(seed)
	f.Add([]byte(strings.Replace(string(seed), ".db.zst", ".db/../../../b/x", 1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := decodeManifest(own.key(), data)
		if rest, ok := strings.CutPrefix(m.Object(), strings.TrimSuffix(own.key(), manifestSuffix)); err == nil && (!ok || strings.Contains(rest, "/")) {
			t.Errorf("the manifest leads to %s", m.Object())
		}
	})
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
