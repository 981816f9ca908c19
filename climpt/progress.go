package climpt

import "sync"

// serializeCalls returns a function that calls report, which may be nil, from one goroutine at a time.
func serializeCalls(report func(done, total int)) func(done, total int) {
	if report == nil {
		return nil
	}
	var mutex sync.Mutex
	return func(done, total int) {
		mutex.Lock()
		defer mutex.Unlock()
		report(done, total)
	}
}

// progress reports the parses of a load. What follows them, such as indexing, is one last step.
type progress struct {
	report      func(done, total int) // may be nil
	mutex       sync.Mutex
	done, total int
}

func (p *progress) start(stepCount int) { p.total = stepCount + 1 }

func (p *progress) advance() {
	if p.report == nil {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done++
	p.report(p.done, p.total)
}

func (p *progress) finish() {
	if p.done > 0 {
		p.report(p.total, p.total)
	}
}
