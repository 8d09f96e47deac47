package git

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"prodgate/envdetect/view"
)

// Pushed reports whether a remote is known to hold the whole history: there is no stash,
// and each branch, tag and other ref, each worktree and each submodule is behind a remote branch.
func (r *Repo) Pushed() bool {
	var tips []plumbing.Hash
	for _, name := range r.Refs(Remotes) {
		tips = append(tips, r.ref(Remotes+name))
	}
	return len(tips) > 0 && len(r.Stashes()) == 0 && r.reaches(tips, r.ownCommits()) &&
		r.modulesPushed(filepath.Join(r.CommonDir, "modules"))
}

// ownCommits returns the commits that may have been made here, each with its time.
func (r *Repo) ownCommits() map[plumbing.Hash]int64 {
	names := []string{"HEAD"}
	for _, name := range r.Refs("refs/") {
		names = append(names, "refs/"+name)
	}
	linked, _ := r.view.ReadDir(filepath.Join(r.CommonDir, "worktrees")) // most have none
	for _, entry := range linked {
		names = append(names, "worktrees/"+entry.Name()+"/HEAD")
	}
	own, cloned := map[plumbing.Hash]int64{}, r.clonedAt()
	for _, name := range names {
		if strings.HasPrefix(name, Remotes) || strings.HasPrefix(name, "refs/prefetch/") {
			continue
		}
		hash := r.peeled(r.ref(name))
		// A clone brings tags that no branch leads to.
		if at := r.node(hash).committed; at == 0 || at >= cloned || strings.HasPrefix(name, Heads) {
			own[hash] = at
		}
	}
	return own
}

// clonedAt returns the Unix time at which the repository was cloned, or 0.
func (r *Repo) clonedAt() int64 {
	signature, message, _ := strings.Cut(readLine(r.view, filepath.Join(r.CommonDir, "logs", "HEAD")), "\t")
	if !strings.HasPrefix(message, "clone: ") {
		return 0
	}
	return signedAt(signature)
}

// reaches reports whether all the wanted commits are found among tips and their ancestors.
func (r *Repo) reaches(tips []plumbing.Hash, wanted map[plumbing.Hash]int64) bool {
	const maxCommits, clockSkew = 10_000, 24 * 60 * 60
	if len(wanted) == 0 {
		return true
	}
	oldest := slices.Min(slices.Collect(maps.Values(wanted))) - clockSkew
	seen := map[plumbing.Hash]bool{{}: true}
	for ; len(tips) > 0 && len(wanted) > 0 && len(seen) < maxCommits; tips = tips[1:] {
		if hash := tips[0]; !seen[hash] {
			seen[hash] = true
			delete(wanted, hash)
			if commit := r.node(hash); commit.committed >= oldest {
				tips = append(tips, commit.parents...)
			}
		}
	}
	return len(wanted) == 0
}

// modulesPushed is Pushed for the repositories of submodules, which lie at any depth below dir.
func (r *Repo) modulesPushed(dir string) bool {
	if r.view.IsFile(filepath.Join(dir, "HEAD")) {
		return open(r.view, dir, dir).Pushed()
	}
	entries, err := r.view.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() && !r.modulesPushed(filepath.Join(dir, entry.Name())) {
			return false
		}
	}
	return err == nil || view.Absent(err)
}
