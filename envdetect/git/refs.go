package git

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"prodgate/envdetect/view"
)

// The folders of refs.
const (
	Heads   = "refs/heads/"
	Tags    = "refs/tags/"
	Remotes = "refs/remotes/"
)

const symbolic = "ref: "

var packedRefs = view.Format[map[string]string]{Describes: true, MaxSize: 64 << 20, Parse: func(_, text string) (map[string]string, error) {
	refs := map[string]string{}
	for line := range strings.Lines(text) {
		if hash, name, ok := strings.Cut(strings.TrimSpace(line), " "); ok && hash != "#" {
			refs[name] = hash
		}
	}
	return refs, nil
}}

func (r *Repo) packed() map[string]string {
	refs, _ := packedRefs.Load(r.view, filepath.Join(r.CommonDir, "packed-refs"))
	return refs
}

// readRef returns a ref's hash, "ref: " and another's name, or "".
func (r *Repo) readRef(name string) string {
	if !strings.HasPrefix(name, "refs/") {
		return readLine(r.view, filepath.Join(r.GitDir, name))
	}
	if loose := readLine(r.view, filepath.Join(r.CommonDir, name)); loose != "" {
		return loose
	}
	return r.packed()[name]
}

// ref returns the object that a ref's full name leads to, or the zero hash.
func (r *Repo) ref(name string) plumbing.Hash {
	const maxLinks = 5
	for range maxLinks {
		value, isSymbolic := strings.CutPrefix(r.readRef(name), symbolic)
		if !isSymbolic {
			if plumbing.IsHash(value) {
				return plumbing.NewHash(value)
			}
			break
		}
		name = value
	}
	return plumbing.ZeroHash
}

// HasRef reports whether a ref exists, by its full name.
func (r *Repo) HasRef(name string) bool { return r.readRef(name) != "" }

// Refs returns the sorted short names of the refs in a folder, such as Tags.
func (r *Repo) Refs(folder string) []string {
	names := map[string]bool{}
	for name := range r.packed() {
		if short, ok := strings.CutPrefix(name, folder); ok {
			names[short] = true
		}
	}
	var list func(prefix string)
	list = func(prefix string) {
		entries, _ := r.view.ReadDir(filepath.Join(r.CommonDir, folder, prefix))
		for _, entry := range entries {
			if entry.IsDir() {
				list(prefix + entry.Name() + "/")
			} else {
				names[prefix+entry.Name()] = true
			}
		}
	}
	list("")
	return slices.Sorted(maps.Keys(names))
}

var branchFact = view.TextFact("git branch of a repository")

// Branch returns the branch that is checked out at this point of the command
// line: "" if there is none, and view.Unknown if it cannot be told.
func (r *Repo) Branch() string {
	if switched, ok := branchFact.Get(r.view, r.GitDir); ok {
		return switched
	}
	branch, attached := strings.CutPrefix(r.readRef("HEAD"), symbolic+Heads)
	switch {
	case !attached:
		return ""
	case branch == ".invalid": // the refs are in a reftable
		return view.Unknown
	}
	return branch
}

// WithBranch returns v once the repository has switched to branch.
func (r *Repo) WithBranch(v view.View, branch string) view.View {
	return branchFact.Set(v, r.GitDir, branch)
}

// PreviousBranch returns the branch that "-" stands for, or view.Unknown.
func (r *Repo) PreviousBranch() string {
	if _, switched := branchFact.Get(r.view, r.GitDir); switched {
		return strings.TrimPrefix(r.readRef("HEAD"), symbolic+Heads)
	}
	const move = "\tcheckout: moving from "
	log, _ := r.view.ReadFile(filepath.Join(r.GitDir, "logs", "HEAD"))
	if at := strings.LastIndex(log, move); at >= 0 {
		branch, _, _ := strings.Cut(log[at+len(move):], " ")
		return branch
	}
	return view.Unknown
}

// DefaultBranch returns the default branch of a remote as last fetched, or else
// whichever of main and master exists, or "".
func (r *Repo) DefaultBranch(remote string) string {
	if branch, ok := strings.CutPrefix(r.readRef(Remotes+remote+"/HEAD"), symbolic+Remotes+remote+"/"); ok {
		return branch
	}
	for _, folder := range []string{Remotes + remote + "/", Heads} {
		for _, branch := range []string{"main", "master"} {
			if r.HasRef(folder + branch) {
				return branch
			}
		}
	}
	return ""
}
