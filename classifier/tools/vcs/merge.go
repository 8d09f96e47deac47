package vcs

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/envdetect/git"
	"prodgate/envdetect/view"
)

// Git refuses to check out or merge over work, except in two cases that it passes over
// in silence: a file that is ignored, and whatever is changed while a conflict is open.

var fetched = view.TextFact("git has fetched")

// noteFetch records that what the refs of remotes say on disk is out of date.
func noteFetch(c *tool.Call) { c.View = fetched.Set(c.View, "", "yes") }

// inTheWay returns what is untracked or ignored where a revision has files that
// HEAD lacks, and whether that is all that the revision could replace.
func (g *command) inTheWay(spec git.Pathspec, revision string) (paths []string, complete bool) {
	commit, found := g.repo.Commit(revision)
	if !found { // git checkout takes a remote's branch by its short name
		commit, found = g.repo.Commit(git.Remotes + "origin/" + revision)
	}
	head := g.repo.Head()
	versions, complete := commit.Since(head)
	versions = slices.DeleteFunc(versions, func(version git.Version) bool {
		_, committed := head.File(version.Path)
		return committed
	})
	if _, moved := fetched.Get(g.View, ""); moved && !strings.HasPrefix(revision, "HEAD") {
		complete = false
	}
	return g.obstacles(spec, versions), found && complete
}

// obstacles returns what stands on disk, with other content, at the paths of versions or in place of their folders.
func (g *command) obstacles(spec git.Pathspec, versions []git.Version) (paths []string) {
	for _, version := range versions {
		if !spec.Matches(version.Path) {
			continue
		}
		own := g.repo.Abs(version.Path)
		path := own
		info, err := g.View.Lstat(path)
		for errors.Is(err, syscall.ENOTDIR) {
			path = filepath.Dir(path)
			info, err = g.View.Lstat(path)
		}
		if err == nil && (info.OnDisk != own || g.repo.Compare(version, nil) == git.Different) {
			paths = append(paths, path)
		}
	}
	return paths
}

// arrive judges bringing in the files of revisions.
func (g *command) arrive(revisions ...string) {
	for _, revision := range revisions {
		paths, complete := g.inTheWay(git.Pathspec{}, revision)
		if local.Of(g.Call).Keep(paths...); !complete {
			g.keepStrays(false)
		}
	}
}

// keepStrays backs up, for commits that cannot be read in advance, the small files that are ignored, or also untracked.
func (g *command) keepStrays(untrackedToo bool) {
	strays := slices.DeleteFunc(g.strays(), func(path string) bool { return !untrackedToo && !g.mayBeIgnored(path) })
	local.Of(g.Call).KeepSmall(strays...)
}

// strays returns the absolute paths of what git does not track: files first, and then the topmost folders.
func (g *command) strays() []string {
	staged, _ := g.repo.Index() // without it, everything is a stray
	var files, folders []string
	for _, rel := range g.repo.Strays("", staged, git.Pathspec{}) {
		if path := g.repo.Abs(rel); g.View.IsDir(path) {
			folders = append(folders, path)
		} else {
			files = append(files, path)
		}
	}
	return append(files, slices.DeleteFunc(folders, func(path string) bool { return filepath.Base(path) == ".git" })...)
}

func (g *command) mayBeIgnored(path string) bool {
	rel, _ := g.repo.Rel(path)
	return g.repo.Ignored(rel, false) || g.View.IsDir(path)
}

// keepChanges backs up the files in spec that differ from HEAD, and from the commit that is being merged in.
func (g *command) keepChanges(spec git.Pathspec) {
	paths := g.changed(spec, true)
	for _, name := range []string{"MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"} {
		if theirs, found := g.repo.Commit(name); found {
			staged := g.index()
			paths = slices.DeleteFunc(paths, func(path string) bool {
				rel, _ := g.repo.Rel(path)
				version, _ := theirs.File(rel)
				info, _ := g.View.Lstat(path)
				return info.OnDisk == path && g.repo.Compare(version, staged) == git.Same
			})
		}
	}
	for _, added := range g.repo.Added() {
		paths = append(paths, g.untracked(cleaning{Selection: added, folders: true})...)
	}
	local.Of(g.Call).Keep(paths...)
}

// givesUp reports whether the command ends a conflict by resetting the working tree.
func (g *command) givesUp() bool { return g.Has("--abort", "--skip") }

// giveUp judges that reset, which may lead back to where a rebase or a run of picks began.
func (g *command) giveUp() {
	g.keepChanges(git.Pathspec{})
	for _, start := range []string{"rebase-merge/orig-head", "rebase-apply/orig-head", "sequencer/head", "ORIG_HEAD"} {
		if g.repo.HasRef(start) {
			g.arrive(start)
			return
		}
	}
}

func (g *command) merge() {
	switch {
	case g.givesUp():
		g.keepChanges(git.Pathspec{})
	case g.Has("--continue", "--quit"):
	case len(g.Operands) == 0:
		g.pull()
	default:
		g.arrive(g.Operands...)
	}
}

func (g *command) pull() {
	noteFetch(g.Call)
	remote, branch := g.repo.Config().Upstream(g.repo.Branch())
	g.arrive(cmp.Or(g.Operand(0), remote) + "/" + cmp.Or(g.Operand(1), branch))
}

// replay judges applying commits one by one. Any of them may add a file that a later one removes.
func (g *command) replay() {
	if g.givesUp() {
		g.giveUp()
	}
	if g.Has("--abort", "--quit", "--edit-todo", "--show-current-patch") {
		return
	}
	for _, revision := range append(g.Values("--onto"), g.Operands...) {
		if g.Verb == "revert" {
			revision += "^"
		}
		paths, _ := g.inTheWay(git.Pathspec{}, revision)
		local.Of(g.Call).Keep(paths...)
	}
	g.keepStrays(false)
}

func (g *command) rebase() {
	if g.repo != nil {
		g.replay()
	}
	for _, script := range g.Values("-x", "--exec") {
		g.Shell(g.View, script)
	}
	if branch := g.Operand(1); branch != "" && g.repo != nil {
		g.View = g.repo.WithBranch(g.View, branch)
	}
}

func (g *command) resolveConflicts() { g.keepChanges(git.Pathspec{}) }

func (g *command) mergeFile() {
	if !g.Has("-p", "--stdout", "--object-id") {
		local.Of(g.Call).Edit(g.Operand(0), view.Unknown)
	}
}

// thinOut judges a sparse checkout, which deletes the ignored files in the folders that it leaves out.
func (g *command) thinOut() {
	cone := g.repo.Pathspec(g.Operands)
	local.Of(g.Call).Keep(slices.DeleteFunc(g.strays(), func(path string) bool {
		rel, _ := g.repo.Rel(path)
		return !strings.Contains(rel, "/") || !g.mayBeIgnored(path) || len(g.Operands) > 0 && cone.Matches(rel)
	})...)
}
