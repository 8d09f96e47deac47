// Package listing lists files for the languages that do their own globbing,
// within a bound that keeps a huge tree from being walked, and reads Windows paths.
package listing

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"prodgate/envdetect/view"
)

// maxEntries is how many entries one listing looks at.
const maxEntries = 4000

// An Entry is a file or a folder. Its Path begins as the one that was asked for does.
type Entry struct {
	Path  string
	IsDir bool
}

// Below returns what lies in dir, down to depth levels, or all of them if depth
// is negative, and whether the list is whole. It enters neither .git nor node_modules,
// unless it starts there.
func Below(v view.View, dir string, depth int) (entries []Entry, whole bool) {
	for level := []string{dir}; len(level) > 0 && depth != 0; depth-- {
		var next []string
		for _, folder := range level {
			found, err := v.ReadDir(folder)
			if err != nil && !view.Absent(err) || len(entries)+len(found) > maxEntries {
				return entries, false
			}
			for _, entry := range found {
				own := path.Join(folder, entry.Name())
				entries = append(entries, Entry{own, entry.IsDir()})
				if entry.IsDir() && entry.Name() != ".git" && entry.Name() != "node_modules" {
					next = append(next, own)
				}
			}
		}
		level = next
	}
	return entries, true
}

// Glob returns the paths that match a pattern, in which "**" spans folders. If
// they cannot all be found, it returns one whose wild parts are unknown.
func Glob(v view.View, pattern string, hidden bool) []string {
	dir, wild := doublestar.SplitPattern(path.Clean(pattern))
	depth := strings.Count(wild, "/") + 1
	if strings.Contains(wild, "**") {
		depth = -1
	}
	entries, whole := Below(v, dir, depth)
	if !whole || !view.Known(wild) {
		return []string{strings.NewReplacer("**/*", view.Unknown, "**", view.Unknown, "*", view.Unknown, "?", view.Unknown).Replace(pattern)}
	}
	var matches []string
	for _, entry := range entries {
		relative := strings.TrimPrefix(entry.Path, strings.TrimSuffix(dir, "/")+"/")
		isHidden := strings.Contains("/"+relative, "/.") && !strings.Contains("/"+wild, "/.")
		if doublestar.MatchUnvalidated(wild, relative) && (hidden || !isHidden) {
			matches = append(matches, entry.Path)
		}
	}
	return matches
}
