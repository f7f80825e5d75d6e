package changelog

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"time"

	"github.com/quorate-io/quorate/internal/cluster"
)

// Read gives the entries of the revisions first to last of cluster id. It reads in to its end before it ends without an error,
// so that a checksum there is heeded. What follows the last commit is a revision that the watch broke off, and is not given.
func Read(in io.Reader, id cluster.ID, first, last int64) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		r := reader{in: bufio.NewReaderSize(in, 64<<10)}
		err := r.header(id, first)
		for revision, changes := first, 0; err == nil && revision <= last; {
			entry := Entry{Revision: revision}
			if err = r.next(&entry); err != nil {
				break
			}
			switch entry.Kind {
			case Put, Delete:
				changes++
			case Commit:
				if changes == 0 {
					err = fmt.Errorf("revision %d has no change", revision)
				}
				revision, changes = revision+1, 0
			}
			if err == nil && !yield(entry, nil) {
				return
			}
		}
		if err == nil {
			_, err = io.Copy(io.Discard, r.in)
		}
		if errors.Is(err, io.EOF) {
			err = fmt.Errorf("it ends before revision %d", last)
		}
		if err != nil {
			yield(Entry{}, err)
		}
	}
}

type reader struct {
	in   *bufio.Reader
	body bytes.Buffer
}

func (r *reader) header(id cluster.ID, first int64) error {
	var header [len(magic) + 16]byte
	if _, err := io.ReadFull(r.in, header[:]); err != nil {
		return err
	}
	numbers, ok := bytes.CutPrefix(header[:], []byte(magic))
	if !ok {
		return fmt.Errorf("it does not start with %q, the format that this release reads", magic)
	}
	if gotID, gotFirst := cluster.ID(binary.BigEndian.Uint64(numbers)), int64(binary.BigEndian.Uint64(numbers[8:])); gotID != id || gotFirst != first {
		return fmt.Errorf("it holds the changes of cluster %s from revision %d", gotID, gotFirst)
	}
	return nil
}

func (r *reader) next(entry *Entry) error {
	kind, err := r.in.ReadByte()
	if err != nil {
		return err
	}
	if entry.Data, err = r.readBody(); err != nil {
		return err
	}
	switch entry.Kind = Kind(kind); entry.Kind {
	case Put, Delete:
		return nil
	case Grant:
		entry.Lease.ID, entry.Lease.TTL, err = pair(entry.Data)
		return err
	case Commit:
		after, before, err := pair(entry.Data)
		entry.When = Interval{After: time.UnixMilli(after), Before: time.UnixMilli(before)}
		return err
	}
	return fmt.Errorf("it holds a record of the unknown kind %q", kind)
}

// readBody grows its buffer with what arrives, and not to the length that a damaged record claims.
func (r *reader) readBody() ([]byte, error) {
	length, err := binary.ReadUvarint(r.in)
	if err != nil {
		return nil, err
	}
	if length > math.MaxInt32 {
		return nil, errMalformed
	}
	r.body.Reset()
	_, err = io.CopyN(&r.body, r.in, int64(length))
	return r.body.Bytes(), err
}

var errMalformed = errors.New("it holds a malformed record")

func pair(body []byte) (a, b int64, err error) {
	a, n := binary.Varint(body)
	b, m := binary.Varint(body[max(n, 0):])
	if n <= 0 || m <= 0 {
		return 0, 0, errMalformed
	}
	return a, b, nil
}
