//go:build !linux

package watch

import (
	"context"
	"errors"
	"time"

	"github.com/climpt-go/climpt/climpt/internal/dependency"
)

// Watcher exists only on Linux.
type Watcher struct{}

// NewWatcher returns [errors.ErrUnsupported].
func NewWatcher() (*Watcher, error) { return nil, errors.ErrUnsupported }

// Close does nothing.
func (*Watcher) Close() {}

// AddDependency does nothing.
func (*Watcher) AddDependency(dependency.Dependency) {}

// WaitForChanges returns [errors.ErrUnsupported].
func (*Watcher) WaitForChanges(context.Context, time.Duration) (dependency.Changes, error) {
	return dependency.Changes{}, errors.ErrUnsupported
}
