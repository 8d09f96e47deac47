package vcs

import (
	"slices"
	"strings"

	"prodgate/classifier/tool"
)

// The names are listed, since any other git-NAME is someone's own script, and is read as one.
var dashedGit = &tool.Tool{
	Names: "git-add git-am git-apply git-bisect git-branch git-checkout git-checkout-index git-cherry-pick git-clean git-clone " +
		"git-commit git-fetch git-filter-repo git-merge git-merge-file git-mergetool git-mv git-pull git-push git-read-tree " +
		"git-rebase git-reflog git-reset git-restore git-revert git-rm git-sparse-checkout git-stash git-submodule git-subtree " +
		"git-switch git-tag git-update-ref git-worktree",
	About: "Git's commands under their own names.",
	Flags: tool.Flags{Raw: true},
	Judge: func(c *tool.Call) {
		c.Run(c.Child(slices.Concat([]string{"git", strings.TrimPrefix(c.Name, "git-")}, c.Operands)...))
	},
	Examples: tool.Examples{
		Write: []string{"git-push origin shipping"}, Destructive: []string{"/usr/lib/git-core/git-push origin --del shipping"},
	},
}
