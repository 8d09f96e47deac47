package git

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// A Stash is one entry of git stash list.
type Stash struct {
	Message string
	commit  Commit
}

// Stashes returns the stashes, newest first.
func (r *Repo) Stashes() []Stash {
	var stashes []Stash
	log, _ := r.view.ReadFile(filepath.Join(r.CommonDir, "logs", "refs", "stash"))
	for line := range strings.Lines(log) {
		header, message, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if fields := strings.Fields(header); len(fields) > 1 {
			stashes = append(stashes, Stash{message, Commit{r, plumbing.NewHash(fields[1])}})
		}
	}
	if len(stashes) == 0 && r.HasRef("refs/stash") {
		return []Stash{{"stash@{0}", Commit{r, r.ref("refs/stash")}}}
	}
	slices.Reverse(stashes)
	return stashes
}

// Redundant reports whether all that the stash holds is also committed or in
// the working tree, as it is after git stash apply.
func (s Stash) Redundant() bool {
	r, base := s.commit.repo, s.commit.parent(0)
	if base.hash.IsZero() {
		return false
	}
	// The third parent, if there is one, holds the untracked files.
	tracked, _ := s.commit.Since(base)
	untracked, complete := s.commit.parent(2).Since(Commit{repo: r})
	head := r.Head()
	for _, version := range append(tracked, untracked...) {
		if committed, _ := head.File(version.Path); committed != version && r.Compare(version, nil) != Same {
			return false
		}
	}
	return complete
}
