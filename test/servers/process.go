// Package servers starts real servers for a test, on loopback or inside a lab: etcd, and the stores that backups go to.
// Each ends with its test, and its log is printed if the test fails.
package servers

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"
)

// Network is where a server runs. A lab is one.
type Network interface {
	Address() string
	Command(ctx context.Context, name string, args ...string) *exec.Cmd
	Dial(ctx context.Context, network, address string) (net.Conn, error)
	Listen(ctx context.Context, address string) (net.Listener, error)
}

// Loopback is the host's own Network.
type Loopback struct{}

// Address implements Network.
func (Loopback) Address() string { return "127.0.0.1" }

// Command implements Network.
func (Loopback) Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, name, args...)
}

// Dial implements Network.
func (Loopback) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, network, address)
}

// Listen implements Network.
func (Loopback) Listen(ctx context.Context, address string) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", address)
}

// Process is a server that can be killed, and started again at its address.
type Process struct {
	Address string

	tb      testing.TB
	network Network
	command []string
	log     string
	cmd     *exec.Cmd
	// outcome gives that of the start, and then that of the run.
	outcome chan error
}

func start(tb testing.TB, network Network, address string, command ...string) *Process {
	tb.Helper()
	p := &Process{Address: address, tb: tb, network: network, command: command, log: filepath.Join(tb.TempDir(), "log")}
	tb.Cleanup(func() {
		if p.Kill(); tb.Failed() {
			log, _ := os.ReadFile(p.log)
			tb.Logf("--- %s\n%s", command[0], log[max(0, len(log)-4000):])
		}
	})
	p.Start()
	return p
}

// Start returns once the server listens.
func (p *Process) Start() {
	p.tb.Helper()
	log, err := os.OpenFile(p.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(p.tb, err)
	defer log.Close()
	p.cmd = p.network.Command(context.Background(), p.command[0], p.command[1:]...)
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	p.outcome = make(chan error, 2)
	go func(cmd *exec.Cmd, outcome chan<- error) {
		runtime.LockOSThread() // the signal comes when the thread that started the server ends
		outcome <- cmd.Start()
		outcome <- cmd.Wait()
	}(p.cmd, p.outcome)
	must(p.tb, <-p.outcome)
	Await(p.tb, p.command[0]+" to listen", func() error {
		conn, err := p.network.Dial(p.tb.Context(), "tcp", p.Address)
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

// Kill ends the server with no warning.
func (p *Process) Kill() {
	if p.cmd != nil && p.cmd.Process != nil {
		_ = p.cmd.Process.Kill()
		<-p.outcome
	}
	p.cmd = nil
}

// Await ends the test unless check passes within two minutes.
func Await(tb testing.TB, what string, check func() error) {
	tb.Helper()
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for deadline := time.Now().Add(2 * time.Minute); ; <-ticker.C {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			tb.Fatalf("waited for %s: %v", what, err)
		}
	}
}

// freeAddress finds its port on the host. A lab's own network has hardly any in use.
// The port is left with a closed connection, so for a minute the kernel gives it only to one who asks for it by number.
func freeAddress(tb testing.TB, network Network) string {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(tb, err)
	client, err := net.Dial("tcp", listener.Addr().String())
	must(tb, err)
	server, err := listener.Accept()
	must(tb, err)
	must(tb, errors.Join(server.Close(), client.Close(), listener.Close()))
	_, port, err := net.SplitHostPort(listener.Addr().String())
	must(tb, err)
	return net.JoinHostPort(network.Address(), port)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
