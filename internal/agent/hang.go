package agent

import (
	"context"
	"time"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
)

const (
	// A write is tried every writeInterval, and hangs once so many in a row have each gone unanswered for writeTimeout.
	writeInterval = 10 * time.Second
	writeTimeout  = 5 * time.Second
	writesToHang  = 3
)

// watchWrites notices an etcd whose reads succeed while its writes hang. On an idle cluster nothing else would touch the disk.
func (a *Agent) watchWrites(ctx context.Context) {
	for unanswered := 0; ctx.Err() == nil; {
		if unanswered == 0 {
			a.rest(ctx, writeInterval, nil)
		}
		if unanswered++; !a.reads() || a.etcd.writes(ctx) || !a.reads() {
			unanswered = 0
		}
		a.update(func() { a.hung = unanswered >= writesToHang && ctx.Err() == nil })
	}
}

// writes lists the alarms, which goes through the log as a write does, and changes no key. Any answer will do.
func (e *localEtcd) writes(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	began := time.Now()
	_, err := pb.NewMaintenanceClient(e.connection()).Alarm(ctx, &pb.AlarmRequest{Action: pb.AlarmRequest_GET})
	return err == nil || time.Since(began) < writeTimeout*9/10
}
