package lab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"
	"k8s.io/client-go/kubernetes"

	"github.com/quorate-io/quorate/test/lab/internal/proc"
)

// ErrNotRunning means that there is no such lab, or that it has died.
var ErrNotRunning = errors.New("no lab of this name is running")

// keeper returns the process that holds the lab together. Its network namespace is the hub.
func (l *Lab) keeper() (proc.Process, error) {
	keeper, running := proc.Recall(l.path("keeper.pid"))
	if !running {
		return keeper, fmt.Errorf("%s: %w", filepath.Base(l.dir), ErrNotRunning)
	}
	return keeper, nil
}

// lifeline is the owner's end of a pipe to the keeper. The kernel closes it however the owner dies.
// It is a bare descriptor, because the garbage collector would close a file.
type lifeline struct {
	fd   int
	once sync.Once
}

// detach tells the keeper to carry on alone.
func (l *lifeline) detach() error {
	_, err := unix.Write(l.fd, []byte{0})
	return err
}

func (l *lifeline) close() { l.once.Do(func() { _ = unix.Close(l.fd) }) }

func (l *Lab) startKeeper(listener *net.TCPListener) (*lifeline, error) {
	socket, err := listener.File()
	if err != nil {
		return nil, err
	}
	defer func() { _ = socket.Close() }()
	var pipe [2]int
	if err := unix.Pipe2(pipe[:], unix.O_CLOEXEC); err != nil {
		return nil, err
	}
	keeperEnd, line := os.NewFile(uintptr(pipe[0]), "lifeline"), &lifeline{fd: pipe[1]}
	defer func() { _ = keeperEnd.Close() }()

	cmd := l.as(roleKeeper, unix.CLONE_NEWNET)
	cmd.Stdin, cmd.ExtraFiles = keeperEnd, []*os.File{socket}
	if err = startLogged(cmd, l.path("keeper.log")); err == nil {
		_, err = proc.Record(l.path("keeper.pid"), cmd.Process.Pid)
		go func() { _ = cmd.Wait() }()
	}
	if err != nil {
		line.close()
		return nil, fmt.Errorf("start the keeper: %w", err)
	}
	return line, nil
}

// keep forwards the host's port and provisions volumes until the owner dies, then takes the lab down.
func (l *Lab) keep([]string) error {
	ctx, stop := signal.NotifyContext(context.Background(), unix.SIGTERM, unix.SIGINT)
	defer stop()
	listener, err := net.FileListener(os.NewFile(3, "listener"))
	if err != nil {
		return err
	}
	if err := l.useInnerClient(); err != nil {
		return err
	}
	go l.forward(listener)
	go l.provision(ctx)
	go func() {
		if _, err := os.Stdin.Read(make([]byte, 1)); errors.Is(err, io.EOF) {
			stop()
		}
	}()
	<-ctx.Done()
	return l.Down()
}

// apiDialer gives up on a control plane without power within seconds, so that its clients reconnect.
var apiDialer = net.Dialer{
	Timeout:         time.Second,
	KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: time.Second, Interval: time.Second, Count: 3},
}

// useInnerClient is for processes on the lab's network, which cannot reach the host's loopback.
func (l *Lab) useInnerClient() (err error) {
	config := l.restConfig(l.plan().apiServer())
	config.Dial = apiDialer.DialContext
	l.client, err = kubernetes.NewForConfig(config)
	return err
}

// forward joins connections to a listener on the host with the API server.
func (l *Lab) forward(listener net.Listener) {
	for {
		outer, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer func() { _ = outer.Close() }()
			inner, err := apiDialer.Dial("tcp", l.plan().apiServer())
			if err != nil {
				return
			}
			go func() {
				_, _ = io.Copy(inner, outer)
				_ = inner.Close()
			}()
			_, _ = io.Copy(outer, inner)
		}()
	}
}
