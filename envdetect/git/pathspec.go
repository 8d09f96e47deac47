package git

import (
	"iter"
	"regexp"
	"slices"
	"sort"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"prodgate/envdetect/view"
)

// A Pathspec is the paths that a git command is limited to. The zero Pathspec is all of them.
type Pathspec struct{ included, excluded pathSet }

// A pathSet is looked up by a path's folders, so that a glob's thousands of names cost no more than one.
type pathSet struct {
	// fixed holds each pattern taken literally, which git tries first, and above their folders.
	fixed, above map[string]bool
	wildcards    []wildcard
}

type wildcard struct {
	*regexp.Regexp
	stem string
}

// Pathspec reads a command's path arguments. An unknown stretch matches anything.
func (r *Repo) Pathspec(args []string) Pathspec {
	var spec Pathspec
	for _, arg := range args {
		var magic string
		if rest, long := strings.CutPrefix(arg, ":("); long {
			magic, arg, _ = strings.Cut(rest, ")")
		} else if rest, short := strings.CutPrefix(arg, ":"); short {
			arg = strings.TrimPrefix(strings.TrimLeft(rest, "/!^"), ":")
			magic = rest[:len(rest)-len(arg)]
		}
		from := r.view
		if strings.Contains(magic, "/") || strings.Contains(magic, "top") {
			from = from.Chdir(r.Root)
		}
		excludes := strings.ContainsAny(magic, "!^") || strings.Contains(magic, "exclude")
		rel, inside := r.Rel(from.Abs(strings.ReplaceAll(arg, view.Unknown, "*")))
		switch {
		case excludes && inside && view.Known(arg):
			spec.excluded.add(rel)
		case !excludes: // a path that seems to be outside may lead back in through a link
			spec.included.add(rel)
		}
	}
	return spec
}

// stemOf returns a pattern up to its first wildcard.
func stemOf(rel string) string { return rel[:strings.IndexAny(rel+"*", "*?[")] }

// lineage yields a path and each folder above it, the last being the root.
func lineage(rel string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(rel) && rel != "" {
			rel = rel[:max(strings.LastIndexByte(rel, '/'), 0)]
		}
	}
}

func (s *pathSet) add(rel string) {
	if s.fixed == nil {
		s.fixed, s.above = map[string]bool{}, map[string]bool{}
	}
	s.fixed[rel] = true
	for dir := range lineage(rel) {
		s.above[dir] = true
	}
	if stem := stemOf(rel); stem != rel {
		// Without pattern.Filenames, "*" also matches slashes, as it does for git.
		expression, err := pattern.Regexp(rel, pattern.EntireString)
		compiled, compileErr := regexp.Compile(expression)
		if err == nil && compileErr == nil {
			s.wildcards = append(s.wildcards, wildcard{compiled, stem})
		}
	}
}

func (s *pathSet) holdsLiterally(rel string) bool {
	for dir := range lineage(rel) {
		if s.fixed[dir] {
			return true
		}
	}
	return false
}

func (s *pathSet) holds(rel string) bool {
	return s.holdsLiterally(rel) || slices.ContainsFunc(s.wildcards, func(w wildcard) bool { return w.MatchString(rel) })
}

// Matches reports whether the pathspec covers a path.
func (s Pathspec) Matches(rel string) bool {
	return (s.included.fixed == nil || s.included.holds(rel)) && (s.excluded.fixed == nil || !s.excluded.holds(rel))
}

// Span returns the stretch of the index that holds all that the pathspec covers.
func (s Pathspec) Span(staged Index) Index {
	if s.included.fixed == nil {
		return staged
	}
	from, to := len(staged), 0
	for rel := range s.included.fixed {
		stem := stemOf(rel)
		first, _ := staged.search(stem)
		end := first + sort.Search(len(staged)-first, func(i int) bool { return !strings.HasPrefix(staged[first+i].Path, stem) })
		from, to = min(from, first), max(to, end)
	}
	return staged[from:to]
}

// Reaches reports whether the pathspec may cover anything inside a folder.
func (s Pathspec) Reaches(dir string) bool {
	return s.included.fixed == nil || s.included.above[dir] || s.included.holdsLiterally(dir) ||
		slices.ContainsFunc(s.included.wildcards, func(w wildcard) bool { return strings.HasPrefix(dir, w.stem) })
}
