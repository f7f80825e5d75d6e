package servers

import (
	"io"
	"math"
	"net"
	"sync/atomic"
	"testing"
)

// Relay passes connections on to a server on loopback, and can break them in mid-transfer.
type Relay struct {
	Address string
	limit   atomic.Int64
	cuts    atomic.Int64
}

// StartRelay starts a Relay that passes everything.
func StartRelay(tb testing.TB, target string) *Relay {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(tb, err)
	tb.Cleanup(func() { _ = listener.Close() })
	r := &Relay{Address: listener.Addr().String()}
	r.Mend()
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", target)
			if err != nil {
				_ = client.Close()
				continue
			}
			go r.pass(client, server)
			go r.pass(server, client)
		}
	}()
	return r
}

// CutAfter breaks each connection that has carried more than so many bytes in one direction, as it carries more.
func (r *Relay) CutAfter(bytes int64) { r.limit.Store(bytes) }

// Mend undoes CutAfter.
func (r *Relay) Mend() { r.limit.Store(math.MaxInt64) }

// Cuts is the number of connections that it has broken.
func (r *Relay) Cuts() int64 { return r.cuts.Load() }

func (r *Relay) pass(from io.ReadCloser, to io.WriteCloser) {
	defer from.Close()
	defer to.Close()
	buffer := make([]byte, 32<<10)
	for passed := int64(0); ; {
		n, err := from.Read(buffer)
		if passed += int64(n); passed > r.limit.Load() {
			r.cuts.Add(1)
			return
		}
		if _, writeErr := to.Write(buffer[:n]); err != nil || writeErr != nil {
			return
		}
	}
}
