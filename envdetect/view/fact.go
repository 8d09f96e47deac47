package view

import (
	"slices"
	"strings"
)

// A Fact is one kind of machine state that is no plain file, such as a switched
// context or an opened tunnel. Declare each once, as a package variable.
type Fact[T comparable] struct {
	// Name is unique among facts.
	Name string
	// Merge returns a value that stands for two branches that disagree. A branch
	// that recorded nothing gives the zero value, and returning it records nothing.
	Merge func(a, b T) T
}

// TextFact returns a fact that is Unknown where branches disagree.
func TextFact(name string) *Fact[string] {
	return &Fact[string]{Name: name, Merge: func(_, _ string) string { return Unknown }}
}

// A recorded fact carries the rule by which it merges.
type recorded struct {
	value any
	rule  interface{ merge(a, b any) any }
}

// Get returns what an earlier part of the line recorded of subject, which may be "".
func (f *Fact[T]) Get(v View, subject string) (value T, ok bool) {
	if !v.facts.Empty() {
		stored, _ := v.facts.Get(f.Name + "\x00" + subject)
		if value, ok = stored.value.(T); ok && !isPlain(stored.value) {
			v.tieToRequest()
		}
	}
	return value, ok
}

// isPlain reports a value that means the same in every request, as no pointer does.
func isPlain(value any) bool {
	switch value.(type) {
	case string, bool:
		return true
	}
	return false
}

// Set returns v with a value recorded of subject.
func (f *Fact[T]) Set(v View, subject string, value T) View {
	key := f.Name + "\x00" + subject
	return v.inEachWay(func(v View) View {
		if old, _ := v.facts.Get(key); old.value != any(value) {
			v.facts = v.facts.Set(key, recorded{value, f})
		}
		return v
	})
}

func (f *Fact[T]) merge(a, b any) any {
	var nothing T
	first, _ := a.(T)
	second, _ := b.(T)
	if merged := f.Merge(first, second); merged != nothing {
		return merged
	}
	return nil
}

// Union returns the rule for a fact that lists things, which keeps those of both branches.
func Union(separator string) func(a, b string) string {
	return func(a, b string) string {
		all := slices.Concat(strings.Split(a, separator), strings.Split(b, separator))
		slices.Sort(all)
		return strings.Trim(strings.Join(slices.Compact(all), separator), separator)
	}
}
