package vcs

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/envdetect/git"
	"prodgate/envdetect/view"
)

// pathsHere returns the operands as a pathspec, or else the working folder.
func (g *command) pathsHere() git.Pathspec {
	if len(g.Operands) == 0 {
		return g.repo.Pathspec([]string{"."})
	}
	return g.repo.Pathspec(g.Operands)
}

// index returns what is staged. If that cannot be read, the command asks.
func (g *command) index() git.Index {
	staged, err := g.repo.Index()
	if err != nil {
		g.mayLose("may discard work, and git's index cannot be read", err.Error())
	}
	return staged
}

func (g *command) tracked(spec git.Pathspec) iter.Seq[git.Staged] {
	staged := g.index()
	return func(yield func(git.Staged) bool) {
		for _, entry := range spec.Span(staged) {
			if !entry.Skipped && spec.Matches(entry.Path) && !yield(entry) {
				return
			}
		}
	}
}

// changed returns the absolute paths of the tracked files that differ from what
// is staged, or with sinceHead from what is committed.
func (g *command) changed(spec git.Pathspec, sinceHead bool) []string {
	staged, added := g.index(), g.repo.Added()
	var paths []string
	for _, rel := range g.repo.Changed(spec.Span(staged), sinceHead) {
		switch entry, _ := staged.File(rel); {
		case !spec.Matches(rel), entry.Skipped, entry.Submodule:
		case sinceHead || !g.repo.Selects(added, rel):
			paths = append(paths, g.repo.Abs(rel))
		}
	}
	// The line may have moved something into the place of a tracked file.
	for _, path := range g.View.ChangedBelow(g.repo.Root) {
		rel, _ := g.repo.Rel(path)
		entries := staged.Below(rel)
		if entry, tracked := staged.File(rel); tracked {
			entries = git.Index{entry}
		}
		for _, entry := range entries {
			if path := g.repo.Abs(entry.Path); spec.Matches(entry.Path) && g.View.IsFile(path) && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// discard judges replacing the files in spec by those of a revision, or for "" by what is staged.
func (g *command) discard(spec git.Pathspec, revision string) {
	paths := g.changed(spec, revision != "")
	if revision != "" {
		replaced, complete := g.inTheWay(spec, revision)
		paths = slices.Concat(paths, replaced, g.obstacles(spec, g.repo.Head().Unstaged(g.index())))
		if !complete {
			g.keepStrays(true)
		}
	}
	local.Of(g.Call).Discard(paths...)
}

// settlesConflict reports whether a checkout takes one side of a conflict, or makes the conflict afresh.
func (g *command) settlesConflict() bool {
	return g.Has("--ours", "--theirs", "-2", "-3", "-m", "--merge", "--conflict")
}

func (g *command) recursesIntoSubmodules() bool {
	return g.Has("--recurse-submodules") || !g.Has("--no-recurse-submodules") && configOf(g.git, g.repo).Bool("submodule.recurse", false)
}

// discardAll judges making the whole working tree that of a revision.
func (g *command) discardAll(revision string) {
	g.discard(git.Pathspec{}, cmp.Or(revision, "HEAD"))
	if g.recursesIntoSubmodules() {
		g.discardInSubmodules(nil)
	}
	// What the line has staged is tracked by now, and so goes too.
	for _, added := range g.repo.Added() {
		local.Of(g.Call).Delete(true, g.untracked(cleaning{Selection: added, folders: true})...)
	}
	g.View = g.repo.WithNothingAdded(g.View)
}

// discardPaths judges a checkout or restore of some paths.
func (g *command) discardPaths(names []string, revision string) {
	if g.Has("--pathspec-from-file") {
		names = []string{":/"}
	}
	if len(names) == 0 {
		return
	}
	if g.settlesConflict() && revision == "" {
		g.keepChanges(g.repo.Pathspec(names))
		return
	}
	g.discard(g.repo.Pathspec(names), revision)
	if g.recursesIntoSubmodules() {
		g.discardInSubmodules(names)
	}
	if revision != "" && revision != "HEAD" {
		// An older map or settings file, picked by name, is the agent's own change to it.
		for _, name := range names {
			if g.View.IsFile(name) {
				local.Of(g.Call).Edit(name, view.Unknown)
			}
		}
	}
}

// discards reports whether the command is of a form that discards work, for a
// repository that cannot be looked at.
func (g *command) discards() bool {
	switch g.Verb {
	case "reset", "clean", "checkout", "switch", "rm":
		return g.forced() || g.Has("--hard", "--discard-changes") || g.Verb == "checkout" && (len(g.Rest) > 0 || g.Operand(0) == ".")
	case "restore":
		return !g.Has("-S", "--staged") || g.Has("-W", "--worktree")
	}
	return g.Verb == "stash" && (g.Operand(0) == "drop" || g.Operand(0) == "clear")
}

func (g *command) reset() {
	switch {
	case g.Has("--hard"):
		g.discardAll(g.Operand(0))
	case g.Has("--soft"):
		return
	case g.Has("--merge"), g.Operand(0) == view.Unknown && len(g.Rest) == 0: // which may be --hard
		g.keepChanges(git.Pathspec{})
		fallthrough
	case g.Has("--keep"):
		g.arrive(cmp.Or(g.Operand(0), "HEAD"))
	}
	g.View = g.repo.WithNothingAdded(g.View)
}

func (g *command) restore() {
	revision := g.Value("-s", "--source")
	if g.Has("-S", "--staged") {
		if g.View = g.repo.WithNothingAdded(g.View); !g.Has("-W", "--worktree") {
			return
		}
		revision = cmp.Or(revision, "HEAD")
	}
	g.discardPaths(g.Operands, revision)
}

func (g *command) checkout() {
	words, paths := g.Operands[:len(g.Operands)-len(g.Rest)], g.Rest
	revision := ""
	if len(words) > 0 && (g.Rest != nil || g.namesRevision(words[0])) {
		revision, words = words[0], words[1:]
	}
	if paths = slices.Concat(words, paths); len(paths) == 0 && g.Has("-p", "--patch") {
		paths = []string{":/"}
	}
	if len(paths) > 0 || g.Has("--pathspec-from-file") {
		g.discardPaths(paths, revision)
	} else {
		g.enter(g.Value("-b", "-B", "--orphan"), revision)
	}
}

// namesRevision reports whether git checkout would take its first word for a revision, not a path.
func (g *command) namesRevision(word string) bool {
	if g.Has("-b", "-B", "--orphan") || !view.Known(word) && len(g.Operands) == 1 {
		return true
	}
	if _, err := g.View.Lstat(word); err != nil {
		return !strings.ContainsAny(word, "*?:")
	}
	return g.repo.HasRef(git.Heads+word) || g.repo.HasRef(git.Tags+word)
}

func (g *command) switchBranch() {
	g.enter(g.Value("-c", "-C", "--create", "--force-create", "--orphan"), g.Operand(0))
}

// enter judges switching to a revision, on a new branch if one is named.
func (g *command) enter(created, revision string) {
	mayBePath := g.Verb == "checkout" && created == "" && !view.Known(revision)
	if revision == "-" {
		revision = g.repo.PreviousBranch()
	}
	switch {
	case g.forced() || g.Has("--discard-changes"):
		g.discardAll(revision)
	case g.settlesConflict(), mayBePath:
		g.keepChanges(git.Pathspec{})
		fallthrough
	case revision != "":
		g.arrive(cmp.Or(revision, "HEAD"))
	}
	branch := cmp.Or(created, revision)
	switch {
	case branch == "" || branch == "HEAD":
		return
	case created != "":
	case g.Has("-t", "--track"):
		_, branch, _ = strings.Cut(revision, "/")
	case g.Has("-d", "--detach"):
		branch = ""
	}
	g.View = g.repo.WithBranch(g.View, branch)
}

func (g *command) readTree() {
	if g.Has("-u") && g.Has("--reset") {
		g.discardAll(g.Operand(0))
	} else if g.Has("-u") {
		g.arrive(g.Operands...)
	}
}

func (g *command) checkoutIndex() {
	switch prefix := g.Value("--prefix"); {
	case !g.forced():
	case prefix != "":
		local.Of(g.Call).Fill(g.View.Chdir(g.repo.Root).Abs(filepath.Dir(prefix+"x")), "")
	default:
		g.discard(g.pathsHere(), "")
	}
}

func (g *command) remove() {
	if g.Has("--pathspec-from-file") {
		g.Operands = []string{":/" + view.Unknown}
	}
	if g.Has("--cached", "-n", "--dry-run") || len(g.Operands) == 0 {
		return
	}
	spec, known := g.pathsHere(), view.Known(strings.Join(g.Operands, ""))
	var paths []string
	for entry := range g.tracked(spec) {
		paths = append(paths, g.repo.Abs(entry.Path))
	}
	// Without -f, git refuses if any file is changed, so nothing is ever lost.
	switch disk := local.Of(g.Call); {
	case !g.forced() && !known:
	case len(paths) > local.MaxRemembered:
		if disk.GuardFiles("deletes", paths...); g.forced() {
			disk.Delete(true, append(g.changed(spec, true), g.submodules(g.Operands)...)...)
		}
	case g.forced():
		disk.Delete(true, paths...)
	case len(g.changed(spec, true)) == 0:
		disk.Trash(paths...)
	}
}

func (g *command) forgetHistory() {
	now := slices.Contains([]string{"now", "all"}, g.Value("--expire", "--expire-unreachable"))
	if g.Verb == "filter-repo" { // on its first run it refuses all but a fresh clone, unless forced
		now = g.forced() || g.View.IsFile(filepath.Join(g.repo.GitDir, "filter-repo", "already_ran"))
	}
	if now && !g.Has("-n", "--dry-run", "--analyze") {
		g.Emit(effect.Effect{
			Kind: effect.Loss, Impact: effect.Destructive, Does: "erases git's record of stashes and of commits that no branch holds",
		})
	}
}

// pruneObjects sees the weeks of grace waived in which git keeps what nothing refers to.
func (g *command) pruneObjects() {
	expiry := g.Value("--prune", "--expire")
	if (expiry == "now" || expiry == "all" || g.Verb == "prune" && expiry == "") && !g.Has("-n", "--dry-run") {
		g.mayLose("erases any commits that nothing refers to, such as a dropped stash",
			"a plain git gc passes, as it keeps them for two weeks")
	}
}
