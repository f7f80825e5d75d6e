package changelog

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"go.etcd.io/etcd/api/v3/mvccpb"
)

const id = 0xc1

// sample holds the revisions 7 and 8, and the start of one that the watch broke off.
func sample() []byte {
	var out bytes.Buffer
	w := NewWriter(&out, id, 7)
	w.Grant(Lease{ID: -5, TTL: 30})
	w.Event(&mvccpb.Event{Kv: &mvccpb.KeyValue{Key: []byte("a"), Lease: -5}})
	w.Event(&mvccpb.Event{Type: mvccpb.DELETE, Kv: &mvccpb.KeyValue{Key: []byte("b")}})
	w.Commit(Interval{After: time.UnixMilli(1), Before: time.UnixMilli(2)})
	w.Event(&mvccpb.Event{Type: mvccpb.DELETE, Kv: &mvccpb.KeyValue{Key: []byte("a")}})
	w.Commit(Interval{After: time.UnixMilli(3), Before: time.UnixMilli(4)})
	w.Event(&mvccpb.Event{Type: mvccpb.DELETE, Kv: &mvccpb.KeyValue{Key: []byte("c")}})
	if err := w.Flush(); err != nil {
		panic(err)
	}
	return out.Bytes()
}

func readAll(data []byte, first, last int64) (entries []string, _ error) {
	for entry, err := range Read(bytes.NewReader(data), id, first, last) {
		if err != nil {
			return entries, err
		}
		entries = append(entries, fmt.Sprintf("%d%c", entry.Revision, entry.Kind))
	}
	return entries, nil
}

func TestOnlyWholeRevisionsAreRead(t *testing.T) {
	if got, err := readAll(sample(), 7, 8); err != nil || !slices.Equal(got, []string{"7L", "7P", "7D", "7C", "8D", "8C"}) {
		t.Errorf("got %v (%v)", got, err)
	}
}

func TestASegmentMustBeWhatItsNameSays(t *testing.T) {
	for mention, err := range map[string]error{
		"ends before revision 9": second(readAll(sample(), 7, 9)),
		"from revision 7":        second(readAll(sample(), 6, 8)),
		"the format":             second(readAll(bytes.Replace(sample(), []byte("log 1"), []byte("log 2"), 1), 7, 8)),
	} {
		if err == nil || !strings.Contains(err.Error(), mention) {
			t.Errorf("want an error that mentions %q, got %v", mention, err)
		}
	}
	for length := range len(sample()) - len("D\x01c") {
		if _, err := readAll(sample()[:length], 7, 8); err == nil {
			t.Errorf("a segment cut to %d bytes reads as whole", length)
		}
	}
}

func second(_ []string, err error) error { return err }

func FuzzRead(f *testing.F) {
	f.Add(sample())
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, err := readAll(data, 7, 8)
		commits := slices.DeleteFunc(entries, func(e string) bool { return !strings.HasSuffix(e, "C") })
		if err == nil && !slices.Equal(commits, []string{"7C", "8C"}) {
			t.Errorf("it reads as whole, with the commits %v", commits)
		}
	})
}
