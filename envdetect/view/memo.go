package view

import (
	"hash/maphash"
	"slices"
	"time"
)

// A Memo is one way to work out a value from a view's variables and files. Declare each once, as a package variable.
// The value is shared between requests, so nobody may change it, and it must not hold on to the view.
type Memo[T any] struct{ _ byte } // not empty, so that each has an address of its own

type memoKey struct {
	memo, key any
	// state is the view itself within a request, and its fingerprint between requests.
	state any
}

// A derivation is a value with all that was looked at to work it out.
type derivation[T any] struct {
	value T
	trail
}

// Get returns what compute gives for this view and a comparable key. compute runs again
// only for another view, once a path that it looked at has changed, or if it called Volatile.
func (m *Memo[T]) Get(v View, key any, compute func() T) T {
	g := v.caller.glance
	if g == nil {
		return compute()
	}
	start := g.mark()
	defer g.unmark()
	isNew := false
	d, _ := remembered(g, cacheKey{format: memoKey{m, key, v}}, func() (*derivation[T], error) {
		isNew = true
		return m.derive(v, key, start, compute), nil
	})
	if !isNew {
		g.retrace(d.trail)
	}
	return d.value
}

// Watching is Get for a value that holds for as long as the absolute paths that compute returns do not change.
func (m *Memo[T]) Watching(v View, key any, compute func() (T, []string)) T {
	return m.Get(v, key, func() T {
		g := v.caller.glance
		if g == nil {
			value, _ := compute()
			return value
		}
		start := g.mark()
		defer g.unmark()
		value, paths := compute()
		g.forget(start)
		for _, path := range paths {
			_, _ = g.stat(path) // an absent path has the zero stamp
		}
		return value
	})
}

func (m *Memo[T]) derive(v View, key any, start mark, compute func() T) *derivation[T] {
	g, cache := v.caller.glance, v.caller.cache
	if cache == nil || v.remote != nil && v.remote.Outside == nil { // another machine has no fingerprint
		value := compute()
		return &derivation[T]{value, g.since(start)}
	}
	at := cacheKey{format: memoKey{m, key, v.fingerprint()}}
	if kept := cache.get(at); kept != nil {
		if old, _ := kept.value.(*derivation[T]); g.confirms(old.looks) {
			g.retrace(trail{readings: old.readings})
			return old
		}
		g.forget(start)
	}
	value := compute()
	made := &derivation[T]{value, g.since(start)}
	if made.lasts(g.began) {
		const valueBytes, lookBytes = 4 << 10, 256
		cache.put(at, &cachedFile{weight: valueBytes + int64(len(made.looks)+len(made.readings))*lookBytes, value: made})
	}
	return made
}

func (t trail) lasts(began time.Time) bool {
	return t.volatile == 0 &&
		!slices.ContainsFunc(t.looks, func(l look) bool { return l.isRacy(began) }) &&
		!slices.ContainsFunc(t.readings, func(r Reading) bool { return r.Err != nil })
}

// Volatile says that something other than the view has been consulted, such as a port's owner or
// the clock. Neither a value that is being worked out nor the request's answer is then kept.
func (v View) Volatile() {
	v.tieToRequest()
	v.caller.glance.preventRepeat()
}

// tieToRequest keeps the values that are being worked out from outlasting the request, on whose earlier steps they rest.
func (v View) tieToRequest() { v.caller.glance.retrace(trail{volatile: 1}) }

// Once returns what compute gave for this very view and a comparable key earlier in the request.
func Once[T any](v View, key any, compute func() T) T {
	v.tieToRequest()
	value, _ := remembered(v.caller.glance, cacheKey{format: memoKey{(*T)(nil), key, v}}, func() (T, error) { return compute(), nil })
	return value
}

// fingerprint is the same for views with the same folders, variables, changes to files and plain facts.
func (v View) fingerprint() uint64 {
	var h maphash.Hash
	h.SetSeed(hashSeed)
	add := func(texts ...string) {
		for _, text := range texts {
			maphash.WriteComparable(&h, text)
		}
		maphash.WriteComparable(&h, len(texts))
	}
	add(v.dir, v.caller.dir, v.caller.home, v.caller.system)
	maphash.WriteComparable(&h, v.bare)
	add(v.caller.environ...)
	if r := v.remote; r != nil && r.Outside != nil { // a container on this machine
		add(r.Stranger)
		maphash.WriteComparable(&h, r.Outside.fingerprint())
		maphash.WriteComparable(&h, r.SharesNetwork)
		for _, mount := range r.Mounts {
			maphash.WriteComparable(&h, mount)
		}
	}
	if v.unread != nil {
		maphash.WriteComparable(&h, *v.unread)
	}
	for name, own := range v.vars.All() {
		maphash.WriteComparable(&h, own.set)
		add(name, own.value, own.source)
		add(own.choices()...)
	}
	for path, change := range v.files.All() {
		add(path)
		maphash.WriteComparable(&h, *change)
	}
	for key, fact := range v.facts.All() {
		if add(key); isPlain(fact.value) {
			maphash.WriteComparable(&h, fact.value)
		}
	}
	if v.ways != nil {
		for _, way := range *v.ways {
			maphash.WriteComparable(&h, way.fingerprint())
		}
	}
	return h.Sum64()
}
