package view

import "sync"

// A glance remembers what one request has seen on disk, so that a script of a
// hundred commands looks for the same file once. A nil glance remembers nothing.
type glance struct {
	mu       sync.Mutex // guards the rest; a request may leave work running in the background
	seen     map[cacheKey]sighting
	readings []Reading
}

type sighting struct {
	value any
	err   error
}

// maxSightings keeps a walk over a large tree from filling memory.
const maxSightings = 512

// ForOneRequest is New for a view that is short-lived enough to look at each path only once.
func ForOneRequest(cache *Cache, dir string, environ []string) View {
	v := New(cache, dir, environ)
	v.caller.glance = &glance{seen: map[cacheKey]sighting{}}
	return v
}

func remembered[T any](g *glance, key cacheKey, look func() (T, error)) (T, error) {
	if g == nil {
		return look()
	}
	g.mu.Lock()
	old, ok := g.seen[key]
	g.mu.Unlock()
	if ok {
		value, _ := old.value.(T)
		return value, old.err
	}
	value, err := look()
	g.mu.Lock()
	if len(g.seen) < maxSightings {
		g.seen[key] = sighting{value, err}
	}
	g.mu.Unlock()
	return value, err
}
