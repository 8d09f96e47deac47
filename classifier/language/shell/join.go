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
		mine, _ := s.vars.Get(name)
		if theirs, _ := other.vars.Get(name); theirs != mine {
			both.vars = both.vars.Set(name, union(s.choices(name), other.choices(name)))
		}
	}
	if s.view != other.view {
		both.view = s.view.Blur(other.view)
	}
	for name, defined := range other.functions.Unshared(s.functions) {
		mine, _ := s.functions.Get(name)
		if either := eitherFunction(mine, defined); either != mine {
			both.functions = both.functions.Set(name, either)
		}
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
	if s.traps == nil {
		both.traps = other.traps
	}
	both.options = s.options&other.options | (s.options|other.options)&(clouded|allExport)
	return both
}

func union(a, b []expand.Variable) *variable {
	all := slices.Clone(a)
	for _, value := range b {
		if !slices.ContainsFunc(all, func(have expand.Variable) bool { return sameValue(have, value) }) {
			all = append(all, value)
		}
	}
	if len(all) > maxChoices {
		all = []expand.Variable{text(view.Unknown)}
	}
	return &variable{choices: all}
}

func sameValue(a, b expand.Variable) bool {
	return a.Set == b.Set && a.Kind == b.Kind && a.Str == b.Str && slices.Equal(a.List, b.List) && maps.Equal(a.Map, b.Map)
}

// widen makes unknown whatever has changed in s since before, and reports whether anything had.
func (s *state) widen(before state) bool {
	changed := false
	for name := range s.vars.Unshared(before.vars) {
		if known := before.choices(name); len(union(known, s.choices(name)).choices) != len(known) {
			s.vars, changed = s.vars.Set(name, &variable{choices: []expand.Variable{text(view.Unknown)}}), true
		}
	}
	if !s.view.SameSetting(before.view) {
		s.view, changed = s.view.Blur(before.view), true
	}
	if !slices.Equal(*s.args, *before.args) {
		s.args, changed = &[]string{view.Unknown}, true
	}
	return changed
}
