package climpt

import (
	"context"
	"sync"
	"time"

	"github.com/climpt-go/climpt/climpt/internal/dependency"
	"github.com/climpt-go/climpt/climpt/internal/watch"
)

const (
	// pollInterval is the age at which a library without change notifications is checked again.
	pollInterval = time.Second
	// pollBackoffFactor is the idle time between unrequested checks, as a multiple of a check's duration.
	pollBackoffFactor = 200
	// watchedBackoffFactor is the same with notifications, which miss only some changes,
	// such as those of another machine to a network file system.
	watchedBackoffFactor = 1000
)

// Watch loads the default agent's library and then follows it, and any other that is requested,
// until ctx ends. Meanwhile [Catalog.Library] answers from memory, about a second behind the files at most,
// and subscribers are notified of changes. It returns at once; the channel is closed when it has stopped.
//
// On Linux the system reports changes. Elsewhere, and beyond the system's limit on watches,
// the catalog polls, less often in a large library.
func (c *Catalog) Watch(ctx context.Context) <-chan struct{} {
	stopped := make(chan struct{})
	c.watchCount.Add(1)
	go func() {
		defer close(stopped)
		defer c.watchCount.Add(-1)
		var followers sync.WaitGroup
		defer followers.Wait()
		_, _ = c.Library(ctx, DefaultAgent) // A caller that requests it gets the error.
		// The first delay avoids adding and removing watches in a short-lived process.
		for waitForTimeout(ctx, pollInterval) {
			c.states.Range(func(_, value any) bool {
				state := value.(*libraryState)
				if state.hasFollower.CompareAndSwap(false, true) {
					followers.Go(func() { state.followChanges(ctx) })
				}
				return true
			})
		}
	}()
	return stopped
}

// waitForTimeout returns false if ctx ends first.
func waitForTimeout(ctx context.Context, timeout time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(timeout):
		return true
	}
}

// followChanges keeps the library current until ctx ends.
func (s *libraryState) followChanges(ctx context.Context) {
	defer s.hasFollower.Store(false)
	if s.catalog.project.Tree().IsOnDisk() {
		s.followNotifications(ctx)
	}
	schedule := checkSchedule{backoffFactor: pollBackoffFactor}
	for ctx.Err() == nil {
		if schedule.isDue() {
			s.loading.Lock()
			previous := s.latest.Load()
			schedule.recordCheck(previous, s.updateSnapshot(ctx, dependency.Changes{IsUnbounded: true}, nil))
			s.loading.Unlock()
		}
		waitForTimeout(ctx, pollInterval)
	}
}

// followNotifications returns when ctx ends or the system cannot report changes.
func (s *libraryState) followNotifications(ctx context.Context) {
	watcher, err := watch.NewWatcher()
	if err != nil {
		return
	}
	defer watcher.Close()
	defer s.markUnwatched()
	schedule := checkSchedule{backoffFactor: watchedBackoffFactor}
	var changes dependency.Changes
	for err == nil {
		if latest := s.latest.Load(); latest != nil && latest.err == nil && !latest.isWatched {
			watchSnapshot(ctx, watcher, latest.snapshot)
		}
		s.loading.Lock()
		previous := s.latest.Load()
		// Without isWatched, another goroutine has loaded the snapshot or an error has discarded some changes.
		if previous == nil || !previous.isWatched || schedule.isDue() {
			changes.IsUnbounded = true
		}
		result := s.updateSnapshot(ctx, changes, watcher.AddDependency)
		s.loading.Unlock()
		if changes.IsUnbounded {
			schedule.recordCheck(previous, result)
		}
		if result.err == nil {
			result.snapshot.library.getIndex() // The next search need not wait for it.
		}
		// An update without changes only lists the sources and the profiles.
		changes, err = watcher.WaitForChanges(ctx, pollInterval)
	}
}

// watchSnapshot adds the dependencies of a snapshot to watcher. A full check must follow.
// That check would add them too, but it blocks callers, and would have to be repeated.
func watchSnapshot(ctx context.Context, watcher *watch.Watcher, loaded *snapshot) {
	loaded.forEachDependency(func(d dependency.Dependency) {
		if ctx.Err() == nil {
			watcher.AddDependency(d)
		}
	})
	_, _ = watcher.WaitForChanges(ctx, 0) // The full check covers these changes, and the next call returns an error again.
}

func (s *libraryState) markUnwatched() {
	s.loading.Lock()
	defer s.loading.Unlock()
	if latest := s.latest.Load(); latest != nil {
		unwatched := *latest
		unwatched.isWatched = false
		s.latest.Store(&unwatched)
	}
}

// checkSchedule limits the share of time that unrequested full checks take.
type checkSchedule struct {
	backoffFactor int
	lastEndTime   time.Time
	duration      time.Duration
}

func (c *checkSchedule) isDue() bool {
	return time.Since(c.lastEndTime) >= time.Duration(c.backoffFactor)*c.duration
}

// recordCheck notes a full check that has just ended. previous may be nil.
func (c *checkSchedule) recordCheck(previous, result *loadResult) {
	c.lastEndTime = time.Now()
	duration := c.lastEndTime.Sub(result.startTime)
	isUnchanged := previous != nil && previous.err == nil && result.err == nil && result.snapshot.library == previous.snapshot.library
	// The time of parsing changed files says little of the next check, so it is only a first estimate.
	const maxEstimate = 100 * time.Millisecond
	if isUnchanged {
		c.duration = duration
	} else if c.duration == 0 {
		c.duration = min(duration, maxEstimate)
	}
}
