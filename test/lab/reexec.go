package lab

import (
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// A role is a part that the lab command plays for a lab. It is passed as the program's name.
type role string

const (
	roleKeeper role = "lab-keeper"
	roleInit   role = "lab-init"
	roleBoot   role = "lab-boot"
	roleEnter  role = "lab-enter"
	roleDriver role = "lab-disk"
)

// dirVariable tells a process in a role where its lab is.
const dirVariable = "QUORATE_LAB_DIR"

// Reexec plays the role that a lab started this process in, and exits. In any other process it returns at once.
// Only the lab command calls it.
func Reexec() {
	var play func(l *Lab, args []string) error
	switch role(filepath.Base(os.Args[0])) {
	case roleKeeper:
		play = (*Lab).keep
	case roleInit:
		play = (*Lab).reap
	case roleBoot:
		play = (*Lab).boot
	case roleEnter:
		play = (*Lab).enter
	case roleDriver:
		play = (*Lab).drive
	default:
		return
	}
	l, err := load(os.Getenv(dirVariable))
	if err == nil {
		err = play(l, os.Args[1:])
	}
	if err != nil {
		log.Fatalf("%s: %v", os.Args[0], err)
	}
	os.Exit(0)
}

func (l *Lab) program() string { return l.path("bin", "lab") }

// as returns the lab command in a role, in new namespaces, and out of reach of the terminal's Ctrl-C.
// It inherits no environment, since a proxy setting would send the lab's programs astray.
func (l *Lab) as(r role, namespaces uintptr, args ...string) *exec.Cmd {
	return &exec.Cmd{
		Path:        l.program(),
		Args:        append([]string{string(r)}, args...),
		Dir:         l.dir,
		Env:         []string{dirVariable + "=" + l.dir, "PATH=" + l.state.SearchPath, "GOGC=300"}, // a lab has more memory than cores
		SysProcAttr: &syscall.SysProcAttr{Setsid: true, Cloneflags: namespaces},
	}
}

// startLogged starts cmd with its output appended to a file.
func startLogged(cmd *exec.Cmd, path string) error {
	output, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	cmd.Stdout, cmd.Stderr = output, output
	return errors.Join(cmd.Start(), output.Close())
}
