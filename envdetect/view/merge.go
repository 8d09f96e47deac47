package view

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"slices"
)

// MaxWays is how many views a merged one keeps apart, and how many values a blurred variable remembers.
const MaxWays = 8

// Merge returns the view after a branch that ended in v or in other. Read as it
// is, it shows as unknown whatever they disagree on. Ways gives both back, for
// as long as there are few enough.
func (v View) Merge(other View) View {
	if v == other {
		return v
	}
	if v.isFarFrom(other) {
		return v.Blur(other)
	}
	return v.Blur(other).withWays(v.Ways(), other.Ways(), View.Equal)
}

// MergeAll merges one or more views. It goes by halves, since neighbours differ least.
func MergeAll(views []View) View {
	if half := len(views) / 2; half > 0 {
		return MergeAll(views[:half]).Merge(MergeAll(views[half:]))
	}
	return views[0]
}

// isFarFrom reports views that have gone on apart for so many files that keeping both would cost more with each further one.
func (v View) isFarFrom(other View) bool {
	left := 64
	for range v.files.Differing(other.files) {
		if left--; left < 0 {
			return true
		}
	}
	return false
}

// Ways returns the views that v stands for: itself alone, unless it was merged.
func (v View) Ways() []View {
	if v.ways == nil {
		return []View{v}
	}
	return *v.ways
}

// Merged reports whether v has several Ways.
func (v View) Merged() bool { return v.ways != nil }

// withWays gives v the ways that are known to be distinct, and those of more that are not the same as another.
func (v View) withWays(distinct, more []View, same func(a, b View) bool) View {
	ways := slices.Clip(distinct)
	for _, way := range more {
		if !slices.ContainsFunc(ways, func(kept View) bool { return same(kept, way) }) {
			ways = append(ways, way)
		}
		if len(ways) > MaxWays {
			return v.blurred()
		}
	}
	if len(ways) == 1 {
		return ways[0]
	}
	v.ways = &ways
	return v
}

func (v View) blurred() View {
	v.ways = nil
	return v
}

// inEachWay makes a change to v, and to each view that it stands for.
func (v View) inEachWay(change func(View) View) View {
	if v.ways == nil {
		return change(v)
	}
	ways := make([]View, len(*v.ways))
	for i, way := range *v.ways {
		ways[i] = change(way)
	}
	changed := change(v.blurred())
	if changed == v.blurred() && slices.Equal(ways, *v.ways) {
		return v
	}
	if changed.machine != v.machine {
		return changed.withWays(nil, ways, View.Equal)
	}
	// A variable is set often, and seldom makes ways with other files the same.
	return changed.withWays(nil, ways, func(a, b View) bool { return a.machine == b.machine && a.Equal(b) })
}

// After returns v once a child process has ended with the view child: its
// files and facts last, its variables and folder do not.
func (v View) After(child View) View {
	if child.remote != v.remote || child.caller != v.caller || child == v {
		return v
	}
	after := v.blurred()
	after.machine = child.machine
	if v.ways == nil && child.ways == nil {
		return after
	}
	if slices.EqualFunc(v.Ways(), child.Ways(), func(a, b View) bool { return a.machine == b.machine }) {
		return v
	}
	var ways []View
	for _, way := range v.Ways() {
		for _, left := range child.Ways() {
			way.machine = left.machine
			ways = append(ways, way)
		}
	}
	return after.withWays(nil, ways, View.Equal)
}

// Blur is Merge past the limit of ways: the result has only one.
func (v View) Blur(other View) View {
	both := v.blurred()
	if other = other.blurred(); both == other {
		return both
	}
	if v.dir != other.dir {
		both.dir = "/" + Unknown
	}
	both.bare, both.unread = v.bare && other.bare, cmp.Or(v.unread, other.unread)
	for name := range v.differingVariables(other) {
		if merged, changed := v.variable(name).or(other.variable(name)); changed {
			both.vars = both.vars.Set(name, merged)
		}
	}
	for key := range v.facts.Differing(other.facts) {
		mine, _ := v.facts.Get(key)
		if theirs, _ := other.facts.Get(key); mine.value != theirs.value {
			rule := cmp.Or(mine.rule, theirs.rule)
			if merged := rule.merge(mine.value, theirs.value); merged != mine.value {
				both.facts = both.facts.Set(key, recorded{merged, rule})
			}
		}
	}
	both.clock = max(v.clock, other.clock)
	for _, path := range v.differingPaths(other) {
		both = both.with(path, v.eitherFile(other, path))
	}
	return both
}

// differingPaths returns, folders before what they hold, the paths on which v and other disagree.
func (v View) differingPaths(other View) []string {
	var paths []string
	for path := range v.disputedPaths(other) {
		paths = append(append(append(paths, path), v.ChangedBelow(path)...), other.ChangedBelow(path)...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// disputedPaths yields the paths on which v and other disagree, or a folder above them.
func (v View) disputedPaths(other View) iter.Seq[string] {
	differs := func(path string) bool { return !v.changeAt(path).like(other.changeAt(path)) }
	return func(yield func(string) bool) {
		for path := range v.files.Differing(other.files) {
			mine, _ := v.files.Get(path)
			if theirs, _ := other.files.Get(path); mine == theirs {
				continue
			}
			// The same change, made again in one branch, undoes what was put below it since.
			if (differs(path) || slices.ContainsFunc(v.ChangedBelow(path), differs)) && !yield(path) {
				return
			}
		}
	}
}

// eitherFile returns what stands at path if it is as in v or as in other.
func (v View) eitherFile(other View, path string) fileChange {
	mine, theirs := v.entryAt(path), other.entryAt(path)
	if mine.gone || mine.from == "" && !theirs.gone {
		mine, theirs = theirs, mine // what is on disk comes first
	}
	switch {
	case mine.like(&theirs):
		return mine
	case theirs.gone, theirs.folder:
		mine.perhaps = mine.perhaps || theirs.perhaps || theirs.gone
		return mine
	}
	// The content that was there before may still be, and may still be lost.
	return fileChange{text: Unknown, disputed: true, edited: cmp.Or(mine.original(), theirs.original()), perhaps: mine.perhaps || theirs.perhaps}
}

// entryAt returns the change that would make path what it is in v.
func (v View) entryAt(path string) fileChange {
	if change := v.changeAt(path); change != nil {
		return *change
	}
	switch _, err := v.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return fileChange{gone: true}
	case errors.Is(err, ErrUnseen):
		return fileChange{text: Unknown, perhaps: true}
	}
	return fileChange{from: path}
}

// Equal reports whether v and other show the same, however each came to.
func (v View) Equal(other View) bool {
	if v == other {
		return true
	}
	if v.dir != other.dir || v.bare != other.bare || v.remote != other.remote || v.UnreadVariables() != other.UnreadVariables() {
		return false
	}
	for name := range v.vars.Differing(other.vars) {
		if !v.variable(name).like(other.variable(name)) {
			return false
		}
	}
	for key := range v.facts.Differing(other.facts) {
		mine, _ := v.facts.Get(key)
		if theirs, _ := other.facts.Get(key); mine.value != theirs.value {
			return false
		}
	}
	for range v.disputedPaths(other) {
		return false
	}
	return v.ways == other.ways || v.ways != nil && other.ways != nil && slices.EqualFunc(*v.ways, *other.ways, View.Equal)
}

// SameSetting reports whether v and other have the same folder, variables and
// facts, so that they differ at most in files.
func (v View) SameSetting(other View) bool {
	return v.dir == other.dir && v.vars == other.vars && v.facts == other.facts && v.bare == other.bare && v.unread == other.unread
}
