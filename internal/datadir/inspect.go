package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/quorate-io/quorate/internal/cluster"
)

// Depth is how hard Inspect looks.
type Depth bool

const (
	// Quick reads the log and the database's header, so that its time does not grow with the data.
	Quick Depth = false
	// Thorough also reads every page of the database. It is for after etcd has crashed.
	Thorough Depth = true
)

// Inspect says what the volume holds, and changes nothing. etcd must not be running on it.
// It maps the database and loads the log's tail, so run it in a process of its own.
func (v Volume) Inspect(depth Depth) cluster.Disk {
	disk := v.identify()
	if disk.State != cluster.DiskSound {
		return disk
	}
	log, err := readLog(v.walDir())
	if err != nil {
		return failed("its log", err)
	}
	if log.clusterID != disk.Identity.ClusterID || log.memberID != disk.Identity.MemberID {
		return verdict(cluster.DiskForeign, fmt.Sprintf("its log is that of member %s of cluster %s", log.memberID, log.clusterID))
	}
	db, err := v.checkDatabase(log, depth)
	if err != nil {
		return failed("its database", err)
	}
	if disk.Final, err = v.fenced(); err != nil {
		return failed("its tombstone", err)
	}
	disk.LastTerm, disk.LastIndex, disk.Revision = log.lastTerm, log.lastIndex, db.revision
	return disk
}

// identify judges by the marker and the names of files alone.
func (v Volume) identify() cluster.Disk {
	m, err := v.read()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return v.unmarked()
	case errors.Is(err, errMarkerGarbled):
		return verdict(cluster.DiskForeign, err.Error())
	case err != nil:
		return verdict(cluster.DiskUnknown, err.Error())
	case m.Owner != v.Owner:
		return verdict(cluster.DiskForeign, fmt.Sprintf("it belongs to %s of cluster %s", m.Member, m.Cluster))
	case m.Condemned != "" && m.Sealed:
		return verdict(cluster.DiskDamaged, m.Condemned)
	case m.Sealed:
		return cluster.Disk{State: cluster.DiskSound, Identity: m.Identity}
	}
	// A grant that etcd never acted on may be given again. Once it has a log it may have spoken
	// to its peers, so the volume loses its name, and with it the member ID.
	if missing(v.walDir()) {
		return cluster.Disk{State: cluster.DiskBlank, Volume: m.Volume}
	}
	return cluster.Disk{State: cluster.DiskBlank}
}

func (v Volume) unmarked() cluster.Disk {
	entries, err := os.ReadDir(v.Root)
	if err != nil {
		return verdict(cluster.DiskUnknown, err.Error())
	}
	for _, entry := range entries {
		// File systems put these on a fresh volume: lost+found, and the likes of .snapshot and .zfs.
		if name := entry.Name(); name != "lost+found" && !strings.HasPrefix(name, ".") {
			return verdict(cluster.DiskForeign, fmt.Sprintf("it holds %q and no marker", name))
		}
	}
	return cluster.Disk{State: cluster.DiskBlank}
}

// failed tells a file that is missing or wrong, which is damage, from one that the system would not read, which is not.
func failed(what string, err error) cluster.Disk {
	var errno syscall.Errno
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return verdict(cluster.DiskDamaged, what+" is missing")
	case errors.As(err, &errno), errors.Is(err, errLocked):
		return verdict(cluster.DiskUnknown, fmt.Sprintf("%s: %v", what, err))
	}
	return verdict(cluster.DiskDamaged, fmt.Sprintf("%s: %v", what, err))
}

func verdict(state cluster.DiskState, cause string) cluster.Disk {
	return cluster.Disk{State: state, Cause: cause}
}

// recoverInto turns the panics with which etcd's and bbolt's readers meet bad bytes into an error.
func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
}
