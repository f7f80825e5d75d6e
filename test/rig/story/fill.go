package story

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
)

// AddBallast writes that much live data.
func (c *Cluster) AddBallast(mebibytes int) {
	c.s.Helper()
	etcd, value := c.Client(), strings.Repeat("x", 1<<20)
	for n := range mebibytes {
		c.s.Await("a large write", func(ctx context.Context) error {
			_, err := etcd.Put(ctx, fmt.Sprint("ballast/", n), value)
			return err
		})
	}
}

// FillQuota writes to so many keys in turn until etcd refuses. Larger values would leave a tenth of the pages free.
func (c *Cluster) FillQuota(keys int) {
	c.s.Helper()
	etcd, value, n := c.Client(), strings.Repeat("x", 128<<10), 0
	c.s.Await("the quota to be reached", func(ctx context.Context) error {
		for ; ctx.Err() == nil; n++ {
			if _, err := etcd.Put(ctx, fmt.Sprint("ballast/", n%keys), value); errors.Is(err, rpctypes.ErrNoSpace) {
				return nil
			}
		}
		return ctx.Err()
	})
}
