package rig

import (
	"context"
	"fmt"
	"time"
)

const (
	// Patience is how long Await waits. It is for steps that take seconds, on a machine that may be overloaded.
	Patience = 2 * time.Minute

	pollInterval = 200 * time.Millisecond
	// attemptLimit keeps one call to a dead machine from using up a whole wait.
	attemptLimit = 10 * time.Second
)

// Check returns nil if a condition holds, and otherwise what stands in its way.
type Check func(context.Context) error

// Await waits until check passes, for as long as Patience.
func Await(ctx context.Context, what string, check Check) error {
	return AwaitFor(ctx, what, Patience, check)
}

// AwaitFor is Await with a limit of the caller's choice.
func AwaitFor(ctx context.Context, what string, limit time.Duration, check Check) error {
	deadline := time.Now().Add(limit)
	for {
		err := attempt(ctx, check)
		if err == nil {
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("waited %s for %s: %w", limit, what, err)
		}
		if !pause(ctx, pollInterval) {
			return fmt.Errorf("waiting for %s: %w: %w", what, ctx.Err(), err)
		}
	}
}

// Hold checks that an invariant stays true for a period.
func Hold(ctx context.Context, what string, period time.Duration, check Check) error {
	began := time.Now()
	for {
		if err := attempt(ctx, check); err != nil {
			return fmt.Errorf("want that %s, but after %s: %w", what, time.Since(began).Round(time.Millisecond), err)
		}
		if time.Since(began) >= period {
			return nil
		}
		if !pause(ctx, pollInterval) {
			return ctx.Err()
		}
	}
}

func attempt(ctx context.Context, check Check) error {
	ctx, cancel := context.WithTimeout(ctx, attemptLimit)
	defer cancel()
	return check(ctx)
}

// pause spaces out the turns of a loop. It returns false when ctx ends.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
