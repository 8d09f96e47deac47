package git

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// An Index is what is staged, sorted by path.
type Index []Staged

// A Staged is one tracked path.
type Staged struct {
	Version
	Submodule bool
	// Skipped marks a path that a sparse checkout leaves out.
	Skipped bool
	// stamp is the file's when git last saw it hold Version.
	stamp stamp
}

// Index returns what is staged.
func (r *Repo) Index() (Index, error) {
	if r.index.staged != nil {
		return r.index.staged, nil
	}
	// The index does not say how long its hashes are.
	if own, _ := configFormat.Load(r.view, filepath.Join(r.CommonDir, "config")); (Config{own}).Get("extensions.objectformat") == "sha256" {
		return nil, errors.New("the repository uses SHA-256, and only SHA-1 is known")
	}
	file, err := indexFormat.Load(r.view, filepath.Join(r.GitDir, "index"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	r.index = file
	return file.staged, err
}

func (x Index) search(rel string) (int, bool) {
	return slices.BinarySearchFunc(x, rel, func(s Staged, rel string) int { return strings.Compare(s.Path, rel) })
}

// File returns the entry for a path.
func (x Index) File(rel string) (Staged, bool) {
	if i, ok := x.search(rel); ok {
		return x[i], true
	}
	return Staged{}, false
}

// Below returns the entries inside a folder.
func (x Index) Below(rel string) Index {
	if rel == "" {
		return x
	}
	from, _ := x.search(rel + "/")
	to, _ := x.search(rel + string('/'+1))
	return x[from:to]
}

// Tracked returns the absolute paths of the files that match, by their paths in the index. A damaged index has none.
func (r *Repo) Tracked(matches func(rel string) bool) (paths []string) {
	index, _ := r.Index()
	for _, entry := range index {
		if matches(entry.Path) {
			paths = append(paths, r.Abs(entry.Path))
		}
	}
	return paths
}
