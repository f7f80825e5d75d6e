package backup

import (
	"context"
	"errors"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"golang.org/x/sync/semaphore"
)

const inboxSize = 4 << 20

// inbox holds a bounded run of watch responses, so that their leases can be asked about together.
type inbox struct {
	arrivals chan arrival
	room     *semaphore.Weighted
}

type arrival struct {
	*pb.WatchResponse
	seen time.Time
	size int64
}

func newInbox() inbox {
	return inbox{arrivals: make(chan arrival, 1024), room: semaphore.NewWeighted(inboxSize)}
}

// fill watches every key from a revision on, until that fails or ctx ends.
func (in inbox) fill(ctx context.Context, etcd source, from int64) error {
	stream, err := pb.NewWatchClient(etcd.ClientConn).Watch(ctx)
	if err == nil {
		// In fragments, since a watch that catches up gets a thousand revisions at a time, of any size.
		err = stream.Send(&pb.WatchRequest{RequestUnion: &pb.WatchRequest_CreateRequest{CreateRequest: &pb.WatchCreateRequest{
			Key: []byte{0}, RangeEnd: []byte{0}, StartRevision: from, Fragment: true,
		}}})
	}
	for err == nil {
		var response *pb.WatchResponse
		switch response, err = stream.Recv(); {
		case err != nil:
		case response.CompactRevision != 0:
			return errCompacted
		case response.Canceled:
			err = errors.New(response.CancelReason)
		default:
			if err = etcd.check(response.Header); err == nil {
				err = in.add(ctx, arrival{WatchResponse: response, seen: time.Now(), size: min(int64(response.Size()), inboxSize)})
			}
		}
	}
	return sourceFailure("the watch broke off", err)
}

func (in inbox) add(ctx context.Context, a arrival) error {
	if err := in.room.Acquire(ctx, a.size); err != nil {
		return err
	}
	select {
	case in.arrivals <- a:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// with takes out all that waits behind the first.
func (in inbox) with(first arrival) []arrival {
	batch := []arrival{first}
	for range len(in.arrivals) {
		batch = append(batch, <-in.arrivals)
	}
	for _, a := range batch {
		in.room.Release(a.size)
	}
	return batch
}
