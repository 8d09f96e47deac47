package view

import (
	"cmp"
	"slices"
)

// A trail is what a request, or a part of it, has looked at.
type trail struct {
	looks    []look
	readings []Reading
	// volatile counts what was consulted that can change though no file does.
	volatile int
}

type look struct {
	path    string
	follows bool
	stamp
}

// A mark is a place in a glance's trail.
type mark struct{ looks, readings, volatile int }

// mark has looks recorded until unmark.
func (g *glance) mark() mark {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.marks++
	return mark{len(g.looks), len(g.readings), g.volatile}
}

func (g *glance) unmark() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.marks--; g.marks == 0 {
		g.looks = g.looks[:0]
	}
}

// since returns a copy of the trail after a mark, with each path once.
func (g *glance) since(start mark) trail {
	g.mu.Lock()
	defer g.mu.Unlock()
	looks := slices.Clone(g.looks[start.looks:])
	slices.SortFunc(looks, func(a, b look) int { return cmp.Compare(a.path, b.path) })
	return trail{slices.Clone(slices.Compact(looks)), slices.Clone(g.readings[start.readings:]), g.volatile - start.volatile}
}

// forget drops what was looked at after a mark, but for the failures.
func (g *glance) forget(start mark) {
	g.mu.Lock()
	defer g.mu.Unlock()
	failures := slices.DeleteFunc(g.readings[start.readings:], func(r Reading) bool { return r.Err == nil })
	g.looks, g.readings = g.looks[:start.looks], g.readings[:start.readings+len(failures)]
	g.unrepeatable = true // the next such request will have fewer stamps to confirm
}

// retrace counts a trail as gone along once more.
func (g *glance) retrace(t trail) {
	if g == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.looks, g.readings, g.volatile = append(g.looks, t.looks...), append(g.readings, t.readings...), g.volatile+t.volatile
}

// confirms reports whether all paths are still as they were.
func (g *glance) confirms(looks []look) bool {
	return !slices.ContainsFunc(looks, func(old look) bool {
		now, err := g.look(old.path, old.follows)
		return now != old.stamp || err != nil && !Absent(err)
	})
}
