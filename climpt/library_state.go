package climpt

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/climpt-go/climpt/climpt/internal/dependency"
)

// libraryState has the latest library of one agent.
type libraryState struct {
	catalog *Catalog
	agent   string

	loading sync.Mutex // held during a load, so that notifications are in order
	latest  atomic.Pointer[loadResult]
	// hasFollower is set while a goroutine of [Catalog.Watch] keeps the library current.
	hasFollower atomic.Bool
}

// loadResult is the outcome of a load.
type loadResult struct {
	snapshot  *snapshot // the last that was loaded without an error; may be nil
	err       error
	startTime time.Time
	// isWatched is set if the system reports any later change to the follower.
	isWatched bool
}

func (r *loadResult) getLibrary() (*Library, error) {
	if r.err != nil {
		return nil, r.err
	}
	return r.snapshot.library, nil
}

func (c *Catalog) getState(agent string) (*libraryState, error) {
	agent = cmp.Or(agent, DefaultAgent)
	state, isKnown := c.states.Load(agent)
	if !isKnown {
		if err := c.validateAgent(agent); err != nil {
			return nil, err
		}
		state, _ = c.states.LoadOrStore(agent, &libraryState{catalog: c, agent: agent})
	}
	return state.(*libraryState), nil
}

// getLibrary returns a library that is current or, while the catalog is watched, at most pollInterval old.
func (s *libraryState) getLibrary(ctx context.Context) (*Library, error) {
	oldestStartTime := time.Now()
	if s.catalog.watchCount.Load() > 0 {
		oldestStartTime = oldestStartTime.Add(-pollInterval)
	}
	isUsable := func(result *loadResult) bool {
		return result != nil && result.err == nil && (result.isWatched || result.startTime.After(oldestStartTime))
	}
	if latest := s.latest.Load(); isUsable(latest) {
		return latest.getLibrary()
	}
	s.loading.Lock()
	defer s.loading.Unlock()
	if latest := s.latest.Load(); isUsable(latest) { // Callers that waited for one load share the next.
		return latest.getLibrary()
	}
	return s.updateSnapshot(ctx, dependency.Changes{IsUnbounded: true}, nil).getLibrary()
}

func (s *libraryState) reloadLibrary(ctx context.Context) (*Library, error) {
	s.loading.Lock()
	defer s.loading.Unlock()
	result := &loadResult{startTime: time.Now()}
	result.snapshot, result.err = s.catalog.loadFirstSnapshot(ctx, selection{agent: s.agent}, true)
	s.publishResult(ctx, result)
	return result.getLibrary()
}

// updateSnapshot loads and publishes the successor of the latest snapshot. The caller holds s.loading.
// watchDependency is nil unless a watcher follows the dependencies of the latest snapshot.
func (s *libraryState) updateSnapshot(ctx context.Context, changes dependency.Changes, watchDependency func(dependency.Dependency)) *loadResult {
	result := &loadResult{startTime: time.Now(), isWatched: watchDependency != nil}
	selected := selection{agent: s.agent}
	if latest := s.latest.Load(); latest != nil && latest.snapshot != nil {
		result.snapshot, result.err = s.catalog.newLoader(selected, changes, watchDependency).loadSnapshot(ctx, latest.snapshot)
	} else {
		result.snapshot, result.err = s.catalog.loadFirstSnapshot(ctx, selected, false)
	}
	s.publishResult(ctx, result)
	return result
}

// publishResult makes result the latest, and notifies the subscribers if its listing differs.
func (s *libraryState) publishResult(ctx context.Context, result *loadResult) {
	if result.err != nil && ctx.Err() != nil { // The error concerns only this caller.
		return
	}
	previous := cmp.Or(s.latest.Load(), &loadResult{}).snapshot
	if result.err != nil {
		result.snapshot = previous
		result.isWatched = false
	}
	s.latest.Store(result)
	if result.err == nil && (previous == nil || !previous.library.hasSameListing(result.snapshot.library)) {
		s.catalog.notifySubscribers(result.snapshot.library)
	}
}
