package view

import (
	"hash/maphash"
	"slices"
	"sync/atomic"
)

// Answers keeps what whole requests came to, as a Memo does for a part of one. Declare each once, as a
// package variable. The value is shared between requests, so nobody may change it, and it must not hold on to a view.
type Answers[T any] struct {
	// asked holds the hashes of recent questions.
	asked [256]atomic.Uint64
}

// WasAsked notes a question, and reports whether it is likely to have come up a short while ago.
func (a *Answers[T]) WasAsked(question string) bool {
	hash := maphash.String(hashSeed, question)
	return a.asked[hash%uint64(len(a.asked))].Swap(hash) == hash
}

// A Check reports whether something that is no file is still as a request found it. It gets the later request's view.
type Check func(View) bool

type answer[T any] struct {
	value  T
	looks  []look
	checks []Check
}

func (a *Answers[T]) keyOf(v View, question string) cacheKey {
	return cacheKey{question, memoKey{memo: a, state: v.fingerprint()}}
}

// Find returns the answer that was kept for a view of ForOneRequest, if all that it rests on is as it was.
func (a *Answers[T]) Find(v View, question string) (value T, ok bool) {
	key, cache := a.keyOf(v, question), v.caller.cache
	kept := cache.get(key)
	if kept == nil {
		return value, false
	}
	old, _ := kept.value.(*answer[T])
	if v.caller.glance.confirms(old.looks) && !slices.ContainsFunc(old.checks, func(holds Check) bool { return !holds(v) }) {
		return old.value, true
	}
	cache.remove(key)
	v.caller.glance.preventRepeat() // it has looked at paths that may no longer matter
	return value, false
}

// Keep stores what the request of v came to, of about that many bytes, unless it could differ though no path has changed.
func (a *Answers[T]) Keep(v View, question string, bytes int, value func() T) {
	const lookBytes = 192
	if made, lasts := v.caller.glance.grounds(); lasts {
		weight := int64(minWeight + len(question) + bytes + len(made.looks)*lookBytes)
		v.caller.cache.put(a.keyOf(v, question), &cachedFile{weight: weight, value: &answer[T]{value(), made.looks, made.checks}})
	}
}

// Assume lets the request's answer be kept for as long as a check holds.
func (v View) Assume(holds Check) {
	v.tieToRequest()
	if g := v.caller.glance; g != nil {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.checks = append(g.checks, holds)
	}
}

// PathsSeen returns how many paths the request has looked at.
func (v View) PathsSeen() int {
	g := v.caller.glance
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.stamps) + len(g.links)
}

func (g *glance) preventRepeat() {
	if g != nil {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.unrepeatable = true
	}
}

// grounds returns all that the request rests on, and whether a change to any of it would show.
func (g *glance) grounds() (all answer[struct{}], lasts bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.unrepeatable {
		return all, false
	}
	all.looks, all.checks = make([]look, 0, len(g.stamps)+len(g.links)), slices.Clone(g.checks)
	for path, seen := range g.stamps {
		all.looks = append(all.looks, look{path, true, seen.stamp})
	}
	for path, seen := range g.links {
		all.looks = append(all.looks, look{path, false, seen.stamp})
	}
	return all, trail{looks: all.looks, readings: g.readings}.lasts(g.began)
}
