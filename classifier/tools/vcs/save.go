package vcs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/envdetect/git"
	"prodgate/envdetect/view"
)

// named returns the files that some paths name for sure: none, if one is not known.
func (g *command) named(paths []string, files git.Selection) git.Selection {
	if !view.Known(strings.Join(paths, "")) || g.Has("-p", "--patch", "-i", "--interactive", "--pathspec-from-file") {
		return git.Selection{Staged: files.Staged}
	}
	files.Paths = g.repo.Pathspec(paths)
	return files
}

func (g *command) add() {
	updates := g.Has("-u", "--update")
	if g.Has("-n", "--dry-run", "-N", "--intent-to-add") || len(g.Operands) == 0 && !updates && !g.Has("-A", "--all") {
		return
	}
	g.View = g.repo.WithAdded(g.View, g.named(g.Operands, git.Selection{Tracked: true, Untracked: !updates, Ignored: g.forced()}))
}

func (g *command) commit() {
	if !g.Has("--dry-run") {
		files := git.Selection{Tracked: g.Has("-a", "--all") || len(g.Operands) > 0, Staged: len(g.Operands) == 0}
		g.View = g.repo.WithCommitted(g.View, g.named(g.Operands, files))
	}
}

var appliedStash = view.TextFact("applied stash")

func (g *command) stash() {
	action, paths := "push", g.Operands
	if len(g.Operands) > len(g.Rest) {
		action, paths = g.Operands[0], g.Operands[1:]
	}
	switch action {
	case "push", "save":
		if action == "save" {
			paths = nil // its words are the message
		}
		all := g.Has("-a", "--all")
		g.View = g.repo.WithStashed(g.View, g.named(paths, git.Selection{
			Tracked: !g.Has("-S", "--staged"), Untracked: all || g.Has("-u", "--include-untracked"), Ignored: all, Staged: len(paths) == 0,
		}))
	case "pop", "apply", "branch":
		if number := stashNumber(g.Operand(1)); number != 0 {
			g.keepStrays(false)
		} else if g.repo.HasRef("refs/stash") {
			g.arrive("refs/stash")
		}
		var held []git.Selection
		if g.View, held = g.repo.Unstashed(g.View, action != "apply"); held == nil && action == "apply" {
			g.View = appliedStash.Set(g.View, "", strconv.Itoa(stashNumber(g.Operand(1))))
		}
	case "drop":
		if number := stashNumber(g.Operand(1)); number != 0 || !g.dropOwnStash() {
			g.dropStashes(func(i int) bool { return i == number || number < 0 })
		}
	case "clear":
		g.clearStashes()
	}
}

func (g *command) clearStashes() {
	for g.dropOwnStash() {
	}
	g.dropStashes(func(int) bool { return true })
}

// updateRef sees refs/stash deleted, which takes with it the log that holds every stash.
func (g *command) updateRef() {
	if g.Has("-d") && g.Operand(0) == "refs/stash" {
		g.clearStashes()
	}
}

// stashNumber returns the N of "stash@{N}", or -1 if it cannot be told.
func stashNumber(name string) int {
	number, err := strconv.Atoi(cmp.Or(strings.TrimSuffix(strings.TrimPrefix(name, "stash@{"), "}"), "0"))
	if err != nil {
		return -1
	}
	return number
}

// dropOwnStash judges dropping a stash that this very line made, if there is one.
func (g *command) dropOwnStash() bool {
	after, held := g.repo.Unstashed(g.View, true)
	if held == nil {
		return false
	}
	g.View, g.repo = after, git.Find(after)
	for _, files := range held {
		var paths []string
		if files.Tracked {
			paths = g.changed(files.Paths, true)
		}
		if files.Untracked {
			paths = append(paths, g.untracked(cleaning{Selection: files, folders: true})...)
		}
		local.Of(g.Call).Discard(paths...)
	}
	return true
}

func (g *command) dropStashes(dropped func(number int) bool) {
	applied, _ := appliedStash.Get(g.View, "")
	var names, details []string
	for i, stash := range g.repo.Stashes() {
		if dropped(i) && applied != strconv.Itoa(i) && g.Walk.Spend(1) && !stash.Redundant() {
			name := "stash@{" + strconv.Itoa(i) + "}"
			names, details = append(names, name), append(details, name+": "+stash.Message)
		}
	}
	if len(names) > 0 {
		const shown = 5
		g.Emit(effect.Effect{
			Kind: effect.Loss, Impact: effect.Destructive, Does: "drops stashed work of which there is no other copy",
			Resources: names, Details: slices.Clip(details[:min(len(details), shown)]),
		})
	}
}
