// Package parallel distributes independent work over the available processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// ForEachIndex calls work once for each index below count, on up to GOMAXPROCS
// goroutines, and returns when all calls have returned.
func ForEachIndex(count int, work func(index int)) {
	var nextIndex atomic.Int64
	runWorker := func() {
		for {
			index := int(nextIndex.Add(1) - 1)
			if index >= count {
				return
			}
			work(index)
		}
	}
	var workers sync.WaitGroup
	// The calling goroutine is one of the workers, so a single item starts no goroutine.
	for range min(runtime.GOMAXPROCS(0), count) - 1 {
		workers.Go(runWorker)
	}
	runWorker()
	workers.Wait()
}
