package proc

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// Member is a process in another PID namespace, as it was when it was listed.
type Member struct {
	Name    string // its comm
	Parent  string // its parent's comm
	Cgroups string // the text of its cgroup file
	// Resident is in bytes, and Anonymous is the part of it that no file backs.
	Resident, Anonymous int64

	dir string
}

// Members lists the living processes of the PID namespace in which p has mounted /proc.
func (p Process) Members() ([]Member, error) {
	root := p.Path("/proc")
	// Before that mount it would list the host's processes. The caller has a "self" only among those.
	if _, err := os.Readlink(root + "/self"); err == nil {
		return nil, nil
	}
	dirs, err := filepath.Glob(root + "/[0-9]*")
	if err != nil {
		return nil, err
	}
	var members []Member
	for _, dir := range dirs {
		member, parent := Member{dir: dir}, ""
		for line := range strings.Lines(read(dir, "status")) {
			switch key, value, _ := strings.Cut(line, ":"); key {
			case "Name":
				member.Name = strings.TrimSpace(value)
			case "PPid":
				parent = strings.TrimSpace(value)
			case "VmRSS":
				member.Resident = bytesIn(value)
			case "RssAnon":
				member.Anonymous = bytesIn(value)
			}
		}
		if member.Resident == 0 {
			continue // gone, or a zombie
		}
		member.Parent, member.Cgroups = read(root, parent, "comm"), read(dir, "cgroup")
		members = append(members, member)
	}
	return members, nil
}

func bytesIn(kibibytes string) (n int64) {
	_, _ = fmt.Sscan(kibibytes, &n) // the kernel wrote it
	return n * 1024
}

// Signal sends sig, unless the process has ended.
func (m Member) Signal(sig unix.Signal) error {
	// A directory of /proc serves as a handle, which spares translating the PID.
	dir, err := os.Open(m.dir)
	if err == nil {
		err = errors.Join(unix.PidfdSendSignal(int(dir.Fd()), sig, nil, 0), dir.Close())
	}
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, unix.ESRCH) {
		return nil
	}
	return err
}

// read returns nothing for a process that has just ended.
func read(path ...string) string {
	content, _ := os.ReadFile(filepath.Join(path...))
	return strings.TrimSpace(string(content))
}
