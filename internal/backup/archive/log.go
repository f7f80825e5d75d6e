package archive

import (
	"bytes"
	"context"
	"io"
	"iter"

	"github.com/quorate-io/quorate/internal/backup/changelog"
)

// PutSegment stores a segment of size bytes, and returns it as a listing would.
func (a Archive) PutSegment(ctx context.Context, id ID, segment Segment, content io.Reader, size int64) (_ Segment, err error) {
	segment.Encrypted = a.Keys.recipient != nil
	segment.Size, err = a.put(ctx, segment.key(id), content, size)
	return segment, err
}

// Log gives the entries of the segments, in order. It ends at the first error.
func (a Archive) Log(ctx context.Context, id ID, segments []Segment) iter.Seq2[changelog.Entry, error] {
	return func(yield func(changelog.Entry, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		ahead := make([]<-chan fetched, len(segments))
		for i, segment := range segments {
			for j := i; j < min(i+readAhead, len(segments)); j++ {
				if ahead[j] == nil {
					ahead[j] = a.fetch(ctx, segments[j].key(id), segments[j].Size)
				}
			}
			wanted := true
			err := a.readFetched(ctx, segment.key(id), <-ahead[i], func(content io.Reader) error {
				for entry, err := range changelog.Read(content, id.ClusterID, segment.First, segment.Last) {
					if err != nil {
						return err
					}
					if wanted = yield(entry, nil); !wanted {
						break
					}
				}
				return nil
			})
			if err != nil {
				yield(changelog.Entry{}, err)
			}
			if err != nil || !wanted {
				return
			}
		}
	}
}

// Hours of log are thousands of small objects, whose round trips would be most of a restore's time.
const (
	readAhead    = 16
	smallSegment = 1 << 20
)

// fetched is a small object's bytes. It is nil for one that is large or did not come, which is read in its turn.
type fetched []byte

func (a Archive) fetch(ctx context.Context, key string, size int64) <-chan fetched {
	result := make(chan fetched, 1)
	go func() {
		defer close(result)
		if size > smallSegment {
			return
		}
		object, err := a.Store.Get(ctx, key)
		if err != nil {
			return
		}
		defer object.Close() //nolint:errcheck // the bytes pass their own checks
		if data, err := io.ReadAll(io.LimitReader(object, smallSegment)); err == nil {
			result <- data
		}
	}()
	return result
}

func (a Archive) readFetched(ctx context.Context, key string, data fetched, use func(io.Reader) error) error {
	if data == nil {
		return a.read(ctx, key, use)
	}
	return a.unseal(key, bytes.NewReader(data), use)
}
