package shell

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/envdetect/view"
)

func (x *expander) list(path string) ([]fs.DirEntry, error) {
	const entriesPerStep = 4
	entries, err := x.view.ReadDir(path)
	if !x.e.spend(4 + len(entries)/entriesPerStep) {
		return nil, errors.ErrUnsupported
	}
	return entries, err
}

// readDir lists a folder for package expand, which takes one that it cannot list for empty.
func (x *expander) readDir(path string) ([]fs.DirEntry, error) {
	entries, err := x.list(path)
	x.config.NullGlob = x.config.NullGlob && !errors.Is(err, view.ErrUnseen) && !x.mayHaveBuilt()
	if view.Absent(err) && filepath.Clean(path) == x.view.Dir() {
		return nil, nil // after a cd to a folder that is yet to be made
	}
	if err == nil || view.Absent(err) || errors.Is(err, errors.ErrUnsupported) {
		return entries, err
	}
	if !errors.Is(err, view.ErrUnseen) {
		x.unlisted = filepath.Clean(path)
	}
	return nil, fs.ErrNotExist
}

// mayHaveBuilt reports whether a program has run that may have made or deleted files unseen.
func (x *expander) mayHaveBuilt() bool { return x.e.walk.Scene(x.view).MayHaveBuilt }

func (x *expander) inProject(path string) bool {
	project := x.e.walk.Scene(x.view).Project
	return project != "" && strings.HasPrefix(x.view.Abs(path), project+string(filepath.Separator))
}

// extendedGlob expands a word whose part at i is a pattern such as !(a|b). Package
// expand takes that for plain text unless it has a wildcard, and negates only simple ones.
func (x *expander) extendedGlob(word *syntax.Word, i int) ([]string, error) {
	matching := func(parts ...syntax.WordPart) ([]string, error) {
		return x.boundedFields(&syntax.Word{Parts: slices.Concat(word.Parts[:i], parts, word.Parts[i+1:])}, true)
	}
	glob, nothing := word.Parts[i].(*syntax.ExtGlob), &syntax.ExtGlob{Op: syntax.GlobZeroOrOne, Pattern: &syntax.Lit{}}
	if glob.Op != syntax.GlobExcept {
		return matching(glob, nothing)
	}
	all, err := matching(&syntax.Lit{Value: "*"})
	spared, sparedErr := matching(&syntax.ExtGlob{Op: syntax.GlobOne, Pattern: glob.Pattern}, nothing)
	slices.Sort(spared)
	return slices.DeleteFunc(all, func(path string) bool {
		_, found := slices.BinarySearch(spared, path)
		return found
	}), errors.Join(err, sparedErr)
}
