// Package git reads a repository in process. It never runs git, which would
// run the repository's own filters and monitors.
package git

import (
	"path/filepath"
	"strings"

	"prodgate/envdetect/view"
)

// A Repo is a working tree and its repository, as one view sees them. It is
// for one goroutine, and remembers what it has read.
type Repo struct {
	// Root is the top of the working tree.
	Root string
	// GitDir holds HEAD and the index, and CommonDir the objects and refs.
	// They differ in a linked worktree.
	GitDir, CommonDir string

	view    view.View
	key     string // of its progress
	config  *Config
	index   indexFile
	ignores map[string]ignoreRules // by folder
	trees   map[treeKey]tree
	stores  []objectStore
	bases   *baseCache
	// incomplete is set once an object could not be read, as in a partial clone.
	incomplete bool
}

// Find returns the repository that git would use from v's working folder, or nil.
func Find(v view.View) *Repo {
	if v.Remote() != nil || !view.Known(v.Dir()) {
		return nil
	}
	var repo *Repo
	if gitDir := v.Getenv("GIT_DIR"); gitDir != "" {
		repo = open(v, v.Dir(), v.Abs(gitDir))
	} else if marker := v.FindUp(".git"); marker != "" {
		repo = At(v, filepath.Dir(marker))
	}
	if root := v.Getenv("GIT_WORK_TREE"); repo != nil && root != "" {
		repo.Root = v.Abs(root)
	}
	return repo
}

// At returns the repository whose working tree begins at the folder root, or nil.
func At(v view.View, root string) *Repo {
	gitDir := filepath.Join(root, ".git")
	info, err := v.Stat(gitDir)
	if err != nil {
		return nil
	}
	if !info.Mode.IsDir() { // a linked worktree or a submodule
		link, ok := strings.CutPrefix(readLine(v, gitDir), "gitdir: ")
		if !ok {
			return nil
		}
		gitDir = v.Chdir(root).Abs(link)
	}
	return open(v, root, gitDir)
}

func open(v view.View, root, gitDir string) *Repo {
	common := v.Chdir(gitDir).Abs(readLine(v, filepath.Join(gitDir, "commondir")))
	return &Repo{Root: root, GitDir: gitDir, CommonDir: common, view: v, trees: map[treeKey]tree{}, bases: &baseCache{Limit: maxBaseBytes}}
}

// HoldsHistory reports whether the repository's objects lie inside its working tree.
func (r *Repo) HoldsHistory() bool { return r.CommonDir == filepath.Join(r.Root, ".git") }

// Rel returns an absolute path as git names it: from the root, with slashes,
// and "" for the root itself.
func (r *Repo) Rel(path string) (rel string, inside bool) {
	rel, err := filepath.Rel(r.Root, path)
	if err != nil || !filepath.IsLocal(rel) {
		return "", false
	}
	if rel == "." {
		return "", true
	}
	return filepath.ToSlash(rel), true
}

// Abs is the reverse of Rel.
func (r *Repo) Abs(rel string) string { return filepath.Join(r.Root, rel) }

// Worktrees returns the roots of the linked worktrees.
func (r *Repo) Worktrees() []string {
	dir := filepath.Join(r.CommonDir, "worktrees")
	entries, _ := r.view.ReadDir(dir)
	var roots []string
	for _, entry := range entries {
		if marker := readLine(r.view, filepath.Join(dir, entry.Name(), "gitdir")); marker != "" {
			roots = append(roots, filepath.Dir(r.view.Chdir(filepath.Join(dir, entry.Name())).Abs(marker)))
		}
	}
	return roots
}

func readLine(v view.View, path string) string {
	text, _ := v.ReadFile(path)
	return strings.TrimSpace(text)
}
