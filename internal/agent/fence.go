package agent

import (
	"context"
	"fmt"

	"github.com/quorate-io/quorate/internal/cluster"
	"github.com/quorate-io/quorate/internal/datadir"
)

// fence has etcd stopped for good. The order holds for as long as the agent runs, so a disk that looks blank
// and then comes back gets its tombstone before etcd could start on it.
func (a *Agent) fence() {
	a.update(func() { a.fenceOrdered = true })
	a.nudge()
}

func (a *Agent) fenced() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.fenceOrdered || a.entombed
}

// fenceState is for the report. The caller holds the lock.
func (a *Agent) fenceState() cluster.Fence {
	noData := a.disk.State != cluster.DiskSound && a.disk.State != cluster.DiskUnknown
	switch {
	case a.entombed, a.fenceOrdered && noData && !a.process.Running && !a.receiving:
		return cluster.FenceHolds
	case a.fenceOrdered:
		return cluster.FenceOrdered
	}
	return ""
}

// examine reads the volume while etcd is stopped. A tombstone that is due comes first, since a long log is slow to read.
func (a *Agent) examine(ctx context.Context, depth datadir.Depth) cluster.Disk {
	fenced := a.fenced()
	if fenced {
		err := a.Volume.Fence()
		a.update(func() {
			a.entombed, a.process = err == nil, cluster.Process{}
			depth = depth || a.doubted
		})
	}
	disk := a.Inspect(ctx, depth)
	if disk.State == cluster.DiskSound && a.Epoch != 0 && disk.Identity.Epoch != a.Epoch {
		return cluster.Disk{State: cluster.DiskUnknown, Cause: fmt.Sprintf("it is of epoch %d, and this pod is of epoch %d", disk.Identity.Epoch, a.Epoch)}
	}
	if disk.Final {
		a.update(func() { a.entombed = true })
	}
	disk.Final = disk.Final || fenced
	return disk
}
