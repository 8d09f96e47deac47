// Package wordset is the one type of word set.
package wordset

import (
	"slices"
	"strings"
)

// A Set is words separated by white space. As a constant it costs nothing at start-up.
type Set string

// Has reports whether word is in the set.
func (s Set) Has(word string) bool {
	for from := 0; word != ""; {
		i := strings.Index(string(s[from:]), word)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || s[start-1] <= ' ') && (end == len(s) || s[end] <= ' ') {
			return !strings.ContainsAny(word, " \t\n")
		}
		from = start + 1
	}
	return false
}

// HasAny reports whether any of words is in the set.
func (s Set) HasAny(words ...string) bool { return slices.ContainsFunc(words, s.Has) }
