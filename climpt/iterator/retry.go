package iterator

import (
	"context"
	"fmt"
	"time"
)

// retryDelays are the delays before each retry. Tests shorten them.
var retryDelays = []time.Duration{time.Minute, 5 * time.Minute, 15 * time.Minute}

// retryWithBackoff calls operation, and repeats it while it fails with a transient error.
func (r *runner) retryWithBackoff(ctx context.Context, isTransient func(error) bool, operation func() error) error {
	err := operation()
	for _, delay := range retryDelays {
		if err == nil || ctx.Err() != nil || !isTransient(err) {
			break
		}
		r.recordError(fmt.Errorf("%w; retrying in %v", err, delay))
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(delay):
		}
		err = operation()
	}
	return err
}

// retryRead repeats a read from GitHub after any error.
func (r *runner) retryRead(ctx context.Context, read func() error) error {
	return r.retryWithBackoff(ctx, func(error) bool { return true }, read)
}
