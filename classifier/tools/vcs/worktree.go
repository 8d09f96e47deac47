package vcs

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/envdetect/git"
	"prodgate/envdetect/view"
)

// create leaves a new repository in the view, so that what the line goes on to
// do there is not taken for a change to the one around it.
func (g *command) create() {
	dir, branch := g.Operand(0), g.Value("-b", "-B", "--branch", "--initial-branch")
	switch g.Verb {
	case "clone":
		dir = cmp.Or(g.Operand(1), strings.TrimSuffix(path.Base(strings.ReplaceAll(dir, ":", "/")), ".git"))
	case "worktree add":
		branch = cmp.Or(branch, g.Operand(1), filepath.Base(dir))
	}
	gitDir := filepath.Join(g.View.Abs(dir), ".git")
	if _, err := g.View.Lstat(gitDir); view.Absent(err) {
		g.View = g.View.WithDir(gitDir).WithFile(filepath.Join(gitDir, "HEAD"), "ref: "+git.Heads+cmp.Or(branch, view.Unknown))
	}
}

func (g *command) removeWorktree() {
	name := g.Operand(0)
	root := g.View.Abs(name)
	for _, known := range g.repo.Worktrees() {
		if !g.View.IsDir(root) && strings.HasSuffix(known, string(filepath.Separator)+name) {
			root = known
		}
	}
	linked := git.At(g.View, root)
	switch {
	case name == "" || linked != nil && linked.HoldsHistory(): // git never removes the main one
	case g.forced():
		local.Of(g.Call).Delete(true, root)
	case linked != nil:
		// Git refuses if anything is modified or untracked, but takes ignored files without a word.
		g.repo = linked
		local.Of(g.Call).Delete(true, g.untracked(cleaning{Selection: git.Selection{Ignored: true}, folders: true})...)
	}
}

// submodules returns the absolute paths of the submodules that the operands name, or of all.
func (g *command) submodules(paths []string) []string {
	var roots []string
	for entry := range g.tracked(g.repo.Pathspec(paths)) {
		if entry.Submodule {
			roots = append(roots, g.repo.Abs(entry.Path))
		}
	}
	return roots
}

func (g *command) deinitSubmodules() {
	if g.forced() {
		local.Of(g.Call).Delete(true, g.submodules(g.Operands)...)
	}
}

func (g *command) updateSubmodules() {
	if g.forced() {
		g.discardInSubmodules(g.Operands)
	}
}

func (g *command) discardInSubmodules(paths []string) {
	for _, root := range g.submodules(paths) {
		if git.At(g.View, root) != nil {
			g.Run(g.Child("git", "-C", root, "checkout", "--force", "--recurse-submodules"))
		}
	}
}

func foreachSubmodule(c *tool.Call) {
	g := &command{Call: c, git: c, repo: git.Find(c.View)}
	words := c.Objects[slices.IndexFunc(append(slices.Clip(c.Objects), ""), func(word string) bool { return !strings.HasPrefix(word, "-") }):]
	if g.repo == nil {
		c.Shell(c.View, strings.Join(words, " "))
		return
	}
	for _, root := range g.submodules(nil) {
		c.Shell(c.View.Chdir(root), strings.Join(words, " "))
	}
}

func (g *command) renameBranch() {
	renamesCurrent := len(g.Operands) == 1 || len(g.Operands) == 2 && g.Operands[0] == g.repo.Branch()
	if g.Verb == "branch" && g.Has("-m", "-M", "--move") && renamesCurrent {
		g.View = g.repo.WithBranch(g.View, g.Operands[len(g.Operands)-1])
	} else if g.Verb == "symbolic-ref" && g.Operand(0) == "HEAD" {
		g.View = g.repo.WithBranch(g.View, strings.TrimPrefix(g.Operand(1), git.Heads))
	}
}

func (g *command) move() {
	if g.Has("-n", "--dry-run") {
		return
	}
	clobbering := "-n"
	if g.forced() {
		clobbering = "-f"
	}
	g.Run(g.Child(append([]string{"mv", clobbering, "--"}, g.Operands...)...))
}

func (g *command) apply() {
	if g.Has("--cached", "--check", "--stat", "--numstat", "--summary") && !g.Has("--apply") {
		return
	}
	strip, _ := strconv.Atoi(cmp.Or(g.Value("-p"), "1"))
	diff := g.Input(cmp.Or(g.Operand(0), "-"))
	g.View = g.View.Chdir(filepath.Join(g.repo.Root, g.Value("--directory")))
	if complete := local.Of(g.Call).Patch(diff, strip); !complete { // as in git diff | git apply -R
		g.keepChanges(git.Pathspec{})
		g.keepStrays(true)
	}
}
