package vcs

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/git"
)

// maxListedIndex is the largest index that is read only to know what ls-files prints.
const maxListedIndex = 512 << 10

// whenKept runs work only if another command gets the output.
func whenKept(work func(*tool.Call)) func(*tool.Call) {
	return func(c *tool.Call) {
		if c.NeedsStdout() {
			work(c)
		}
	}
}

// printRevParse answers the ways in which scripts ask for the root or the current branch.
var printRevParse = whenKept(func(c *tool.Call) {
	question := strings.Join(slices.DeleteFunc(slices.Clone(c.Operands), func(arg string) bool { return arg == "-q" || arg == "--quiet" }), " ")
	var answer func(*git.Repo) string
	switch question {
	case "rev-parse --show-toplevel":
		answer = func(repo *git.Repo) string { return repo.Root }
	case "rev-parse --abbrev-ref HEAD":
		answer = func(repo *git.Repo) string { return cmp.Or(repo.Branch(), "HEAD") }
	case "branch --show-current", "symbolic-ref --short HEAD":
		answer = (*git.Repo).Branch
	default:
		return
	}
	if repo := git.Find(c.View); repo != nil {
		c.Stdout, c.Status = answer(repo)+"\n", effect.Succeeds
	}
})

func (g *command) printFiles() {
	known := []string{"-z", "-c", "--cached", "-m", "--modified", "-d", "--deleted", "-o", "--others", "--exclude-standard"}
	index, _ := g.View.Stat(filepath.Join(g.repo.GitDir, "index"))
	if index.Size > maxListedIndex || slices.ContainsFunc(g.Options, func(o tool.Option) bool { return !slices.Contains(known, o.Name) }) {
		return
	}
	if _, err := g.repo.Index(); err != nil {
		return
	}
	spec := g.pathsHere()
	others, modified, deleted := g.Has("-o", "--others"), g.Has("-m", "--modified"), g.Has("-d", "--deleted")
	if others && !g.Has("--exclude-standard") {
		return // it would list all of node_modules
	}
	var paths []string
	if others {
		paths = g.untracked(cleaning{Selection: git.Selection{Paths: spec, Untracked: true}, folders: true, byFile: true})
	}
	if modified {
		paths = append(paths, g.changed(spec, false)...)
	}
	if all := g.Has("-c", "--cached") || !others && !modified && !deleted; all || deleted {
		for entry := range g.tracked(spec) {
			if path := g.repo.Abs(entry.Path); all || !entry.Submodule && !g.View.IsFile(path) {
				paths = append(paths, path)
			}
		}
	}
	end := "\n"
	if g.Has("-z") {
		end = "\x00"
	}
	var out strings.Builder
	for _, path := range paths {
		rel, _ := filepath.Rel(g.View.Dir(), path)
		out.WriteString(rel + end)
	}
	g.Stdout = out.String()
}
