package changelog

import (
	"bufio"
	"encoding/binary"
	"io"

	"go.etcd.io/etcd/api/v3/mvccpb"

	"github.com/quorate-io/quorate/internal/cluster"
)

// Writer writes a segment. An error sticks, and Flush returns it.
type Writer struct {
	out  *bufio.Writer
	size int64
	err  error
	// head and body are kept between records to spare the allocations.
	head, body []byte
}

// NewWriter starts a segment whose first revision is first. Revisions then follow with none left out.
func NewWriter(out io.Writer, id cluster.ID, first int64) *Writer {
	w := &Writer{out: bufio.NewWriterSize(out, 64<<10)}
	w.write(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64([]byte(magic), uint64(id)), uint64(first)))
	return w
}

// Event adds a put or a delete to the current revision.
func (w *Writer) Event(event *mvccpb.Event) {
	if event.Type == mvccpb.DELETE {
		w.record(Delete, event.Kv.Key)
		return
	}
	body, err := event.Kv.Marshal()
	if err != nil {
		w.err = err
	}
	w.record(Put, body)
}

// Grant adds a lease.
func (w *Writer) Grant(lease Lease) { w.pair(Grant, lease.ID, lease.TTL) }

// Commit ends the current revision.
func (w *Writer) Commit(when Interval) {
	w.pair(Commit, when.After.UnixMilli(), when.Before.UnixMilli())
}

// Size is the number of bytes written so far.
func (w *Writer) Size() int64 { return w.size }

// Flush writes out what is buffered.
func (w *Writer) Flush() error {
	if w.err != nil {
		return w.err
	}
	return w.out.Flush()
}

func (w *Writer) pair(kind Kind, a, b int64) {
	w.body = binary.AppendVarint(binary.AppendVarint(w.body[:0], a), b)
	w.record(kind, w.body)
}

func (w *Writer) record(kind Kind, body []byte) {
	w.head = binary.AppendUvarint(append(w.head[:0], byte(kind)), uint64(len(body)))
	w.write(w.head)
	w.write(body)
}

func (w *Writer) write(p []byte) {
	_, _ = w.out.Write(p) // bufio keeps its error for Flush
	w.size += int64(len(p))
}
