package soak

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
)

const (
	clients     = 5
	callTimeout = 500 * time.Millisecond
	pace        = 40 * time.Millisecond
	// keyLife is how long clients contend for one key. It is then only read, so that a loss at any later time shows.
	keyLife = 2 * time.Second
)

func (r *run) keyOf(at time.Duration) string { return fmt.Sprintf("soak/%06d", at/keyLife) }

// serve is one client. It takes a new connection after each failure, and so moves among the members.
func (r *run) serve(ctx context.Context, number int, rng *rand.Rand) {
	var etcd *clientv3.Client
	for n := 0; rest(ctx, pace); n++ {
		if etcd == nil {
			if etcd, _ = r.connect(); etcd == nil {
				continue
			}
		}
		o := Operation{Key: r.keyOf(r.now())}
		switch rng.IntN(5) {
		case 0, 1:
			o.Value = fmt.Sprint(number, "-", n)
		case 2:
			o.Key = r.keyOf(time.Duration(rng.Int64N(int64(r.now()))))
		}
		if r.call(ctx, etcd, o) != nil {
			_ = etcd.Close()
			etcd = nil
		}
	}
	if etcd != nil {
		_ = etcd.Close()
	}
}

// call notes an operation in the history, unless it is a read that failed.
func (r *run) call(ctx context.Context, kv clientv3.KV, o Operation) (err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if o.Began = r.now(); o.Writes() {
		var put *clientv3.PutResponse
		if put, err = kv.Put(ctx, o.Key, o.Value, clientv3.WithPrevKV()); err == nil && put.PrevKv != nil {
			o.Found = string(put.PrevKv.Value)
		}
	} else {
		var got *clientv3.GetResponse
		if got, err = kv.Get(ctx, o.Key); err != nil {
			return err
		} else if got.Count > 0 {
			o.Found = string(got.Kvs[0].Value)
		}
	}
	o.Ended, o.Unsure = r.now(), err != nil
	r.history.add(o)
	return err
}

// readAll reads every key once more, in one call to each member.
func (r *run) readAll(ctx context.Context) error {
	members, err := r.cluster.Members(ctx)
	for i := 0; err == nil && i < len(members); i++ {
		err = r.readFrom(ctx, members[i].Name)
	}
	return err
}

func (r *run) readFrom(ctx context.Context, member string) error {
	etcd, err := r.cluster.MemberClient(ctx, member)
	if err != nil {
		return err
	}
	defer etcd.Close()
	began := r.now()
	got, err := etcd.Get(ctx, "soak/", clientv3.WithPrefix())
	if err != nil {
		return err
	}
	values, ended := map[string]string{}, r.now()
	for _, kv := range got.Kvs {
		values[string(kv.Key)] = string(kv.Value)
	}
	for at := time.Duration(0); at < began; at += keyLife {
		r.history.add(Operation{Key: r.keyOf(at), Found: values[r.keyOf(at)], Began: began, Ended: ended})
	}
	return nil
}

func rest(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
