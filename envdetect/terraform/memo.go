package terraform

import "sync"

// A memo keeps what a pure function gave for each text, as every unit of a tree repeats its parent's.
type memo[T any] struct {
	mu     sync.Mutex // guards the rest
	values map[string]T
	size   int
}

func (m *memo[T]) of(text string, compute func() T) T {
	const maxSize, perEntry = 512 << 10, 1 << 10
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.values[text]
	if !ok {
		if m.size += len(text) + perEntry; m.values == nil || m.size > maxSize {
			m.values, m.size = map[string]T{}, len(text)
		}
		value = compute()
		m.values[text] = value
	}
	return value
}
