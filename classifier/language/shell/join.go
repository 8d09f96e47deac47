package shell

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/expand"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

const (
	// maxStates is how many states are followed apart before they blur into one.
	maxStates = 8
	// maxChoices is how many values a variable may have before it is unknown.
	maxChoices = 8
)

// join merges the states that differ only in the shell's own variables, which
// become one of a few. With byStatus, success and failure are kept apart.
func join(states []state, byStatus bool) []state {
	if len(states) < 2 {
		return states
	}
	states = mergeAlike(states, func(a, b *state) bool {
		return a.view == b.view && a.out == b.out && a.options == b.options && a.stdin == b.stdin &&
			(a.args == b.args || slices.Equal(*a.args, *b.args)) && a.functions == b.functions && a.traps == b.traps &&
			a.aliases == b.aliases && a.pushed == b.pushed &&
			(!byStatus || a.status == b.status || a.vars == b.vars)
	})
	if len(states) > maxStates {
		states = mergeAlike(states, func(a, b *state) bool { return a.view.SameSetting(b.view) })
	}
	if len(states) > maxStates {
		states = mergeAlike(states, func(_, _ *state) bool { return true })
	}
	return states
}

func mergeAlike(states []state, alike func(a, b *state) bool) []state {
	merged := states[:0]
next:
	for n := range states {
		s := &states[n]
		for i := range merged {
			if merged[i].jump == s.jump && alike(&merged[i], s) {
				merged[i] = merged[i].blur(*s)
				continue next
			}
		}
		merged = append(merged, *s)
	}
	return merged
}

// blur returns a state that stands for both s and other.
func (s state) blur(other state) state {
	both := s
	for name := range s.vars.Differing(other.vars) {
		both.blurVariable(name, &s, &other)
	}
	if s.view != other.view {
		both.view = s.view.Blur(other.view)
	}
	both.functions = blurTable(s.functions, other.functions, eitherFunction)
	both.aliases = blurTable(s.aliases, other.aliases, snippet.or)
	both.traps = blurTable(s.traps, other.traps, snippet.or)
	if s.pushed != other.pushed {
		both.pushed = s.pushed.push(view.Unknown).push(view.Unknown)
	}
	if s.shadowed != other.shadowed {
		both.shadowed = s.eitherShadows(other)
	}
	if s.args != other.args && !slices.Equal(*s.args, *other.args) {
		both.args = &[]string{view.Unknown}
	}
	if s.out != other.out && s.out.String() != other.out.String() {
		both.out = (*output)(nil).add(view.Unknown)
	}
	if s.stdin != other.stdin {
		both.stdin = input{view.Unknown, true}
	}
	if s.status != other.status {
		both.status = effect.Either
	}
	both.options = s.options&other.options | (s.options|other.options)&widening
	return both
}

func blurTable[V comparable](a, b view.Table[V], either func(a, b V) V) view.Table[V] {
	both := a
	for name := range a.Differing(b) {
		mine, _ := a.Get(name)
		theirs, _ := b.Get(name)
		if merged := either(mine, theirs); merged != mine {
			both = both.Set(name, merged)
		}
	}
	return both
}

// blurVariable gives a variable of s, which is so far as in a, the values that it has in b too.
func (s *state) blurVariable(name string, a, b *state) {
	mine, _ := a.vars.Get(name)
	theirs, _ := b.vars.Get(name)
	if mine == theirs {
		return
	}
	known := a.choices(name)
	all := union(known, b.choices(name))
	exports := mine != nil && mine.exports || theirs != nil && theirs.exports
	// A table that is left alone stays cheap to compare with its kin.
	if mine == nil || exports || &all[0] != &known[0] {
		always := mine != nil && mine.exports && !mine.perhaps && theirs != nil && theirs.exports && !theirs.perhaps
		s.vars = s.vars.Set(name, &variable{choices: all, exports: exports, perhaps: exports && !always})
	}
}

// blurred returns one state that stands for all of ends, or s if there are none.
func blurred(s state, ends []state) state {
	for i, end := range ends {
		if end.jump = (jump{}); i == 0 {
			s = end
		} else {
			s = s.blur(end)
		}
	}
	return s
}

// eitherShadows returns what to bring back when the function ends, where only some branches made a variable local.
func (s state) eitherShadows(other state) *stack[shadow] {
	shared := s.shadowed.sharedWith(other.shadowed)
	const mine, theirs, doubtful = 1, 2, 4
	sides := map[string]int{}
	for side, own := range map[int]*stack[shadow]{mine: s.shadowed, theirs: other.shadowed} {
		for ; own != shared; own = own.rest {
			if sides[own.top.name] |= side; own.top.perhaps {
				sides[own.top.name] |= doubtful
			}
		}
	}
	s.restore(shared)
	other.restore(shared)
	restored := s
	restored.view = s.view.Blur(other.view.After(s.view)) // only the variables matter
	for _, name := range slices.Sorted(maps.Keys(sides)) {
		restored.blurVariable(name, &s, &other)
		restored.shadow(name)
		restored.shadowed.top.perhaps = sides[name] != mine|theirs
	}
	return restored.shadowed
}

// union returns a itself if b adds nothing.
func union(a, b []expand.Variable) []expand.Variable {
	for _, value := range b {
		if !slices.ContainsFunc(a, func(have expand.Variable) bool { return sameValue(have, value) }) {
			a = append(slices.Clip(a), value)
		}
	}
	if len(a) > maxChoices {
		return []expand.Variable{text(view.Unknown)}
	}
	return a
}

func sameValue(a, b expand.Variable) bool {
	return a.Set == b.Set && a.Kind == b.Kind && a.Str == b.Str && slices.Equal(a.List, b.List) && maps.Equal(a.Map, b.Map)
}

// widen makes unknown whatever has changed in s since before. It reports whether anything had, and whether a variable's value is news.
func (s *state) widen(before state) (changed, news bool) {
	for name := range s.vars.Unshared(before.vars) {
		if known := before.choices(name); len(union(known, s.choices(name))) != len(known) {
			s.vars, changed = s.vars.Set(name, &variable{choices: []expand.Variable{text(view.Unknown)}}), true
			news = news || !slices.ContainsFunc(known, func(value expand.Variable) bool { return value.Str == view.Unknown })
		}
	}
	for name := range s.view.HandedSince(before.view) {
		news = news || s.view.Getenv(name) != before.view.Getenv(name) && view.Known(before.view.Getenv(name))
	}
	if !s.view.SameSetting(before.view) {
		s.view, changed = s.view.Blur(before.view), true
	}
	if !slices.Equal(*s.args, *before.args) {
		s.args, changed = &[]string{view.Unknown}, true
	}
	return changed, news
}
