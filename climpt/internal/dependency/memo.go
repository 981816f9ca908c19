package dependency

import "sync"

// memo keeps the result of an access by path. Its zero value is empty.
type memo[V any] struct {
	mutex  sync.Mutex
	values map[string]V
}

// getOrCompute does not hold the lock during compute, so concurrent calls may each compute a value.
func (m *memo[V]) getOrCompute(path string, compute func() V) V {
	m.mutex.Lock()
	value, found := m.values[path]
	m.mutex.Unlock()
	if found {
		return value
	}
	value = compute()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.values == nil {
		m.values = map[string]V{}
	}
	m.values[path] = value
	return value
}
