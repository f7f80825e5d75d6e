package backup

import (
	"context"
	"net"
	"time"

	"google.golang.org/grpc"
)

// gatherTime is how long the watch lets changes pile up in the kernel. Waking for each costs more than all else that the log does.
const gatherTime = 20 * time.Millisecond

// gathering is for the watch's connection.
var gathering = grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return &gatheringConn{Conn: conn}, nil
})

// gatheringConn reads a trickle at most once in gatherTime, and a backlog at full speed.
type gatheringConn struct {
	net.Conn
	next time.Time
}

func (c *gatheringConn) Read(p []byte) (int, error) {
	time.Sleep(time.Until(c.next))
	n, err := c.Conn.Read(p)
	if n < len(p) && n < 16<<10 {
		c.next = time.Now().Add(gatherTime)
	}
	return n, err
}
