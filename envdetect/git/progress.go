package git

import (
	"cmp"
	"slices"

	"prodgate/envdetect/view"
)

// A Selection is the files that a git command acts on.
type Selection struct {
	Paths                       Pathspec
	Tracked, Untracked, Ignored bool
	// Staged selects whatever is staged, whatever the other fields say.
	Staged bool
}

// progress is what earlier parts of the command line have handed to git.
type progress struct {
	staged, committed []Selection
	stashes           [][]Selection
}

// Where branches disagree, nothing is certainly saved, and what either staged may be staged.
var progressFact = view.Fact[*progress]{Name: "git progress of a repository", Merge: func(a, b *progress) *progress {
	return &progress{staged: slices.Concat(cmp.Or(a, &progress{}).staged, cmp.Or(b, &progress{}).staged)}
}}

// progressKey is the same by whichever symbolic link the repository was reached.
func (r *Repo) progressKey() string {
	if r.key == "" {
		r.key = r.view.Disk().Resolve(r.GitDir)
	}
	return r.key
}

func (r *Repo) progress() progress {
	if p, ok := progressFact.Get(r.view, r.progressKey()); ok {
		return *p
	}
	return progress{}
}

// WithAdded returns v once the selected files are staged.
func (r *Repo) WithAdded(v view.View, files Selection) view.View {
	p := r.progress()
	p.staged = append(slices.Clip(p.staged), files)
	return progressFact.Set(v, r.progressKey(), &p)
}

// WithNothingAdded returns v once what the line staged is no longer staged.
func (r *Repo) WithNothingAdded(v view.View) view.View {
	p := r.progress()
	if p.staged == nil {
		return v
	}
	p.staged = nil
	return progressFact.Set(v, r.progressKey(), &p)
}

// WithCommitted returns v once the selected files are committed.
func (r *Repo) WithCommitted(v view.View, files Selection) view.View {
	p := r.progress()
	p.committed = slices.Concat(p.committed, p.take(files))
	return progressFact.Set(v, r.progressKey(), &p)
}

// WithStashed returns v once the selected files are stashed.
func (r *Repo) WithStashed(v view.View, files Selection) view.View {
	p := r.progress()
	p.stashes = append(slices.Clip(p.stashes), p.take(files))
	return progressFact.Set(v, r.progressKey(), &p)
}

func (p *progress) take(files Selection) []Selection {
	taken := []Selection{files}
	if files.Staged {
		taken, p.staged = append(taken, p.staged...), nil
	}
	return taken
}

// Unstashed returns v once the line's newest stash is back in the working tree,
// and what that stash held: nothing, if the line made none. With drop, the stash is gone.
func (r *Repo) Unstashed(v view.View, drop bool) (view.View, []Selection) {
	p := r.progress()
	last := len(p.stashes) - 1
	if last < 0 {
		return v, nil
	}
	held := p.stashes[last]
	if p.stashes = slices.Clip(p.stashes[:last]); !drop {
		p.stashes = append(p.stashes, []Selection{})
	}
	return progressFact.Set(v, r.progressKey(), &p), held
}

// Added returns what the line has staged and not yet committed.
func (r *Repo) Added() []Selection { return r.progress().staged }

// Saved reports whether the line has committed or stashed a file that differs from HEAD.
func (r *Repo) Saved(rel string) bool {
	p := r.progress()
	return r.Selects(p.committed, rel) || slices.ContainsFunc(p.stashes, func(stash []Selection) bool { return r.Selects(stash, rel) })
}

// Selects reports whether any of selections takes in a file as it is on disk.
func (r *Repo) Selects(selections []Selection, rel string) bool {
	if len(selections) == 0 {
		return false
	}
	staged, _ := r.Index()
	entry, tracked := staged.File(rel)
	return slices.ContainsFunc(selections, func(s Selection) bool {
		switch {
		case s.Staged && tracked && r.Compare(entry.Version, staged) == Same:
			return true
		case !s.Paths.Matches(rel):
			return false
		case tracked:
			return s.Tracked
		case r.Ignored(rel, false):
			return s.Ignored
		}
		return s.Untracked
	})
}
