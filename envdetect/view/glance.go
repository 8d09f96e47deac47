package view

import (
	"io/fs"
	"sync"
	"time"
)

// A glance remembers what one request has seen on disk, so that a script of a
// hundred commands looks for the same file once. A nil glance remembers nothing.
type glance struct {
	mu sync.Mutex // guards the rest; a request may leave work running in the background
	// stamps follow a symbolic link, and links do not.
	stamps, links map[string]stamped
	seen          map[cacheKey]sighting
	began         time.Time
	// The trail has looks only while there are marks.
	trail
	marks int
	// unrepeatable says that the request rests on more than its stamps and its checks.
	unrepeatable bool
	checks       []Check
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
	v.caller.glance = &glance{
		stamps: make(map[string]stamped, 32), links: map[string]stamped{}, seen: map[cacheKey]sighting{}, began: time.Now(),
	}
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

func (g *glance) stat(path string) (stamp, error) { return g.look(path, true) }

// look looks at a path once, however many formats read it.
func (g *glance) look(path string, follows bool) (stamp, error) {
	if g == nil {
		now := stampAt(path, follows)
		return now.stamp, now.err
	}
	stamps := g.links
	if follows {
		stamps = g.stamps
	}
	g.mu.Lock()
	now, seen := stamps[path]
	if !seen {
		g.mu.Unlock() // a mount may hang
		now = stampAt(path, follows)
		g.mu.Lock()
		if len(stamps) < maxSightings {
			stamps[path] = now
		} else {
			g.unrepeatable = true
		}
	}
	defer g.mu.Unlock()
	if g.marks > 0 {
		g.looks = append(g.looks, look{path, follows, now.stamp})
	}
	return now.stamp, now.err
}

func stampAt(path string, follows bool) stamped {
	now, err := stampOf(path, follows)
	if err != nil {
		err = &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return stamped{now, err}
}
