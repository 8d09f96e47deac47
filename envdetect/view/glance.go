package view

import (
	"io/fs"
	"sync"
)

// A glance remembers what one request has seen on disk, so that a script of a
// hundred commands looks for the same file once. A nil glance remembers nothing.
type glance struct {
	mu       sync.Mutex // guards the rest; a request may leave work running in the background
	stamps   map[string]stamped
	seen     map[cacheKey]sighting
	readings []Reading
}

type sighting struct {
	value any
	err   error
}

// maxSightings keeps a walk over a large tree from filling memory.
const maxSightings = 4096

// ForOneRequest is New for a view that is short-lived enough to look at each path only once.
func ForOneRequest(cache *Cache, dir string, environ []string) View {
	v := New(cache, dir, environ)
	v.caller.glance = &glance{stamps: make(map[string]stamped, 32), seen: map[cacheKey]sighting{}}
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

type stamped struct {
	stamp
	err error
}

// stat looks at a path once, however many formats read it.
func (g *glance) stat(path string) (stamp, error) {
	if g != nil {
		g.mu.Lock()
		old, ok := g.stamps[path]
		g.mu.Unlock()
		if ok {
			return old.stamp, old.err
		}
	}
	now, err := stampOf(path)
	if err != nil {
		err = &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	if g != nil {
		g.mu.Lock()
		if len(g.stamps) < maxSightings {
			g.stamps[path] = stamped{now, err}
		}
		g.mu.Unlock()
	}
	return now, err
}
