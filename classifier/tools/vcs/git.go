package vcs

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/shell"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/git"
	"prodgate/envdetect/view"
)

const (
	reads = "status|diff|log|show|blame|grep|describe|shortlog|annotate|archive|bugreport|bundle|cat-file|check-attr|check-ignore|" +
		"check-mailmap|check-ref-format|cherry|column|count-objects|diagnose|diff-files|diff-index|diff-pairs|diff-tree|difftool|fast-export|" +
		"fetch-pack|fmt-merge-msg|for-each-ref|format-patch|fsck|fsck-objects|get-tar-commit-id|help|interpret-trailers|last-modified|" +
		"ls-remote|ls-tree|mailinfo|merge-base|merge-tree|name-rev|pack-redundant|patch-id|pickaxe|range-diff|repo|request-pull|rev-list|" +
		"show-branch|show-index|show-ref|stripspace|upload-archive|upload-pack|var|verify-commit|verify-pack|verify-tag|version|whatchanged"
	// writes change the repository, but lose nothing that it cannot give back.
	writes = "backfill|commit-graph|commit-tree|config|credential|credential-*|daemon|fast-import|" +
		"filter-branch|for-each-repo|hash-object|history|hook|http-backend|http-fetch|http-push|imap-send|index-pack|init-db|instaweb|lfs|" +
		"mailsplit|maintenance|merge-*|mktag|mktree|multi-pack-index|notes|pack-objects|pack-refs|prune-packed|quiltimport|" +
		"receive-pack|reflog|refs|remote|remote-*|repack|replace|replay|send-email|send-pack|shell|sparse-checkout|submodule|subtree|" +
		"unpack-file|unpack-objects|update-index|update-server-info|worktree|write-tree|" +
		"*--helper|*--worker|*--daemon|*--interactive|*--envsubst|*--writer|*--browse"
)

// The options that bear on a verb's effects. As in git's own completion, "=" marks those that take a value.
const (
	pushOptions = "--repo= -o= --push-option= --receive-pack= --exec= --dry-run --mirror --all --branches --tags --follow-tags " +
		"--delete --force --force-with-lease --prune"
	addOptions    = "--chmod= --pathspec-from-file= --update --all --force --dry-run --intent-to-add --patch --interactive"
	commitOptions = "-m= --message= -F= --file= -C= --reuse-message= -c= --reedit-message= --author= --date= --fixup= --squash= " +
		"-t= --template= --trailer= --cleanup= --pathspec-from-file= --all --dry-run --patch --interactive"
	checkoutOptions = "--force --ours --theirs --merge --conflict= --patch --pathspec-from-file= --recurse-submodules"
	switchOptions   = "-c= -C= --create= --force-create= --orphan= --force --discard-changes --merge --conflict= --track --detach " +
		"--recurse-submodules"
	applyOptions  = "-p= --directory= --exclude= --include= --cached --check --stat --numstat --summary --apply"
	stashOptions  = "-m= --message= --pathspec-from-file= --all --include-untracked --staged --patch"
	mergeOptions  = "-m= --message= --mainline= -F= --file= -s= --strategy= -X= --strategy-option= --abort --continue --quit"
	rebaseOptions = "-x= --exec= --onto= -s= --strategy= -X= --strategy-option= --abort --skip --quit --edit-todo --show-current-patch"
	cloneOptions  = "-b= --branch= --depth= -o= --origin= -c= --config= --reference= --filter= -j= --jobs= --template="
)

var gitTool = &tool.Tool{
	Names: "git",
	About: "A push lands on the branches and tags that it names, or on the current branch. Discarding is judged by what would be lost.",
	Flags: tool.Flags{Values: "-C -c --git-dir --work-tree --namespace --config-env", Leading: true},
	Judge: judgeGit,
	Rules: []tool.Rule{
		{Verbs: "archive|diff|log|show", When: namesOutput, Impact: tool.Read, Then: anywhere("-o= --output=", (*command).saveOutput)},
		{Verbs: "fetch", When: namesLocalRef, Impact: tool.Write, Does: "moves a branch or a tag", Resources: provider.None, Then: noteFetch},
		{Verbs: "fetch, remote update", Impact: tool.Read, Then: noteFetch},
		{Verbs: "format-patch", When: func(c *tool.Call) bool { return !slices.Contains(c.Objects, "--stdout") }, Impact: tool.Write,
			Resources: provider.None},
		changes("bundle create", anywhere("", func(g *command) { g.WriteFile(g.Operand(0), view.Unknown) })),
		{Verbs: reads, Impact: tool.Read},
		{Verbs: "rev-parse", Impact: tool.Read, Then: printRevParse},
		{Verbs: "ls-files", Impact: tool.Read, Then: whenKept(inRepo("-x= --exclude=", (*command).printFiles))},
		{Verbs: "branch|tag|config|remote|symbolic-ref|reflog|notes|submodule", When: onlyLists, Impact: tool.Read, Then: printRevParse},
		{
			Verbs: "stash list|show, worktree list, remote show|get-url, reflog show|list|exists|HEAD, notes list|show, config get|list," +
				"submodule status|summary, bisect log|visualize|view, sparse-checkout list, lfs ls-files|status|env|fetch|version",
			Impact: tool.Read,
		},
		{Verbs: "push", Then: anywhere(pushOptions, (*command).push)},
		{Verbs: "subtree push", Then: anywhere("-P= --prefix=", (*command).push)},

		{Verbs: "clean", When: func(c *tool.Call) bool { return hasShort(c, 'n') || slices.Contains(c.Objects, "--dry-run") }, Impact: tool.Read},
		{
			Verbs: "clean", Impact: tool.Destructive, Does: "deletes untracked files", Resources: provider.None,
			Then: inRepo("-e= --exclude= --force --interactive --dry-run", (*command).clean),
		},
		changes("add|stage", inRepo(addOptions, (*command).add)),
		changes("commit", inRepo(commitOptions, (*command).commit)),
		changes("reset", inRepo("--hard --soft --merge --keep --recurse-submodules", (*command).reset)),
		changes("checkout", inRepo(checkoutOptions+" -b= -B= --orphan= --track --detach", (*command).checkout)),
		changes("switch", inRepo(switchOptions, (*command).switchBranch)),
		changes("restore", inRepo(checkoutOptions+" -s= --source= --staged --worktree", (*command).restore)),
		changes("checkout-index", inRepo("--force --prefix= --stdin", (*command).checkoutIndex)),
		changes("read-tree", inRepo("--reset --recurse-submodules", (*command).readTree)),
		changes("rm", inRepo("--force --cached --dry-run --pathspec-from-file=", (*command).remove)),
		changes("mv", inRepo("--force --dry-run", (*command).move)),
		changes("apply", inRepo(applyOptions, (*command).apply)),
		changes("stash", inRepo(stashOptions, (*command).stash)),
		changes("merge", inRepo(mergeOptions, (*command).merge)),
		changes("pull", inRepo(mergeOptions, (*command).pull)),
		changes("cherry-pick|revert|am", inRepo(mergeOptions+" --skip --show-current-patch", (*command).replay)),
		changes("rebase", anywhere(rebaseOptions, (*command).rebase)),
		changes("mergetool|rerere", inRepo("", (*command).resolveConflicts)),
		changes("merge-file", anywhere("-L= --marker-size= --stdout", (*command).mergeFile)),
		changes("sparse-checkout set|init|reapply|clean", inRepo("", (*command).thinOut)),
		changes("update-ref", inRepo("-m=", (*command).updateRef)),
		changes("branch|symbolic-ref", inRepo("--move", (*command).renameBranch)),
		changes("tag", inRepo("-m= --message= -F= --file= -u= --local-user= --delete --verify", (*command).tag)),
		changes("init", anywhere("-b= --initial-branch= --template= --separate-git-dir=", (*command).create)),
		changes("clone", anywhere(cloneOptions, (*command).create)),
		changes("worktree add", inRepo("-b= -B= --reason=", (*command).create)),
		changes("worktree remove", inRepo("--force", (*command).removeWorktree)),
		changes("submodule deinit", inRepo("--force", (*command).deinitSubmodules)),
		changes("submodule update", inRepo("--depth= -j= --jobs= --reference= --force", (*command).updateSubmodules)),
		changes("submodule foreach", foreachSubmodule),
		changes("bisect run", func(c *tool.Call) { c.Run(c.Child(c.Objects...)) }),
		changes("bisect", inRepo("", func(g *command) { g.keepStrays(false) })),
		changes("reflog expire, filter-repo", inRepo("--expire= --expire-unreachable= --force --dry-run", (*command).forgetHistory)),
		changes("gc|prune", inRepo("--expire= --dry-run", (*command).pruneObjects)),
		changes(writes, nil),
		{Verbs: "*", Then: expandAlias},
	},
	Examples: tool.Examples{
		Read: []string{
			"git status", "git log --grep 'push --force'", "git push --dry-run -f origin shipping", "git push --help",
			"ssh app1 git -C /srv/store log -3", "ssh app1 git branch -avv", "ssh app1 git stash list", "ssh app1 git config --get user.name",
			"ssh app1 git remote -v", "ssh app1 git clean -nd", "ssh app1 git tag --contains HEAD",
			"ssh app1 git archive HEAD", "ssh app1 git fetch git@git.elsewhere.example:store main",
		},
		NonProd: []string{
			"git push origin topic", "git push -f origin fix/prod-timeout", "git push origin main", "git push origin shipping:topic",
			"git push --force-with-lease origin live-reload", "git push origin v3",
		},
		Write: []string{
			"git push origin shipping", "git push -u origin HEAD:refs/heads/shipping", "git push origin release-7",
			"git push origin tag release-7", "git push origin production", "git push production main",
			"git push dokku@apps.main.corp.example:store main", "git push git@beta.aptible.com:corp/store-prod.git HEAD:master",
			"git push https://git.heroku.com/store-main.git main", "ssh app1 git pull", "ssh app1 git reset --hard", "ssh app1 git branch -D old",
			"ssh app1 git archive -o store.tar HEAD", "ssh app1 git fetch origin main:main",
		},
		Destructive: []string{
			"git push -f origin shipping", "git push origin +topic:shipping", "git push origin :shipping", "git push origin --delete shipping",
			"git -c alias.up='push --force' up origin shipping", "git push --mirror origin", "ssh app1 git clean -fdx",
		},
		Unknown: []string{"git push --force origin main", "git push -d origin master", `git push -f origin "$(pick)"`},
		Allow:   []string{"git commit -m 'git reset --hard'", "git branch -D shipping", "git frobnicate", `git -C "$(pick)" checkout main`},
		Ask:     []string{`git -C "$(pick)" reset --hard`, `cd "$(pick)" && git clean -fd`},
	},
}

// changes declares verbs that write to the repository where git runs.
func changes(verbs string, then func(*tool.Call)) tool.Rule {
	return tool.Rule{Verbs: verbs, Impact: tool.Write, Resources: provider.None, Then: then}
}

func judgeGit(c *tool.Call) {
	for _, dir := range c.Values("-C") {
		c.View = c.View.Chdir(dir)
	}
	if dir := c.Value("--git-dir"); dir != "" {
		c.View = c.View.Setenv("GIT_DIR", dir)
	}
	if dir := c.Value("--work-tree"); dir != "" {
		c.View = c.View.Setenv("GIT_WORK_TREE", dir)
	}
	c.ApplyRules()
}

// expandAlias judges a verb that git does not have as the alias of that name, if there is one.
func expandAlias(c *tool.Call) {
	alias := configOf(c, git.Find(c.View)).Get("alias." + c.Verb)
	if script, isShell := strings.CutPrefix(alias, "!"); isShell {
		child := c.Child(append([]string{"sh"}, c.Objects...)...)
		if repo := git.Find(c.View); repo != nil {
			child.View = c.View.Chdir(repo.Root)
		}
		c.Adopt(c.Walk.Shell(effect.Script{Text: script + ` "$@"`}, child))
		return
	}
	words, _ := shell.Fields(alias, func(string) string { return "" })
	if len(words) == 0 || words[0] == c.Verb {
		c.ReportUnknownVerb()
		return
	}
	args := []string{"git"}
	for _, setting := range c.Values("-c") {
		args = append(args, "-c", setting)
	}
	c.Run(c.Child(slices.Concat(args, words, c.Objects)...))
}

func configOf(c *tool.Call, repo *git.Repo) git.Config {
	config := git.LoadConfig(c.View, repo)
	for _, setting := range c.Values("-c") {
		config = config.With(setting)
	}
	return config
}

// hasShort reports whether a short flag, alone or in a cluster, follows the verb.
func hasShort(c *tool.Call, letter rune) bool {
	return slices.ContainsFunc(c.Objects, func(arg string) bool {
		flags, _, _ := strings.Cut(arg, "e") // the rest of -ePATTERN is a value
		return len(flags) > 1 && flags[0] == '-' && flags[1] != '-' && strings.ContainsRune(flags, letter)
	})
}

func namesOutput(c *tool.Call) bool {
	return slices.ContainsFunc(c.Objects, func(arg string) bool { return strings.HasPrefix(arg, "-o") || strings.HasPrefix(arg, "--output") })
}

func (g *command) saveOutput() { local.Of(g.Call).Write(g.Value("-o", "--output"), view.Unknown) }

// namesLocalRef reports a refspec such as main:main, with which a fetch changes more than its record of the remote.
func namesLocalRef(c *tool.Call) bool {
	words := slices.DeleteFunc(slices.Clone(c.Objects), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	return len(words) > 1 && slices.ContainsFunc(words[1:], func(refspec string) bool {
		_, destination, _ := strings.Cut(refspec, ":")
		return destination != "" && !strings.HasPrefix(destination, git.Remotes)
	})
}

// onlyLists reports whether a verb that both shows and changes is only showing.
func onlyLists(c *tool.Call) bool {
	words, listing := 0, false
	for _, arg := range c.Objects {
		switch flag, _, _ := strings.Cut(arg, "="); {
		case lexicon.Set("-d -D --delete -m -M --move --unset --unset-all --unset-upstream --set-upstream-to -e --edit").Has(flag):
			return false
		case lexicon.Set("-l --list --contains --no-contains --merged --no-merged --points-at --sort --format").Has(flag),
			strings.HasPrefix(flag, "--get"), flag == "-n" && c.Verb == "reflog":
			listing = true
		case !strings.HasPrefix(arg, "-"):
			words++
		}
	}
	return listing || words == 0 || words == 1 && (c.Verb == "config" || c.Verb == "symbolic-ref")
}

// A command is one of git's verbs, with the arguments after it parsed.
type command struct {
	*tool.Call
	// git is the whole call, with the options before the verb.
	git *tool.Call
	// repo is nil outside a repository and on another machine.
	repo *git.Repo
}

// anywhere returns a rule's Then, for a verb with those options. Git takes any unique prefix of a long one.
func anywhere(options string, judge func(*command)) func(*tool.Call) {
	syntax := sync.OnceValue(func() *tool.Tool {
		flags := tool.Flags{Abbreviates: true}
		for option := range strings.FieldsSeq(options) {
			if name, takesValue := strings.CutSuffix(option, "="); takesValue {
				flags.Values += name + " "
			} else {
				flags.Switches += name + " "
			}
		}
		return &tool.Tool{Flags: flags}
	})
	return func(c *tool.Call) {
		verb := syntax().NewCall(c.Walk, c.Child(append([]string{"git"}, c.Objects...)...))
		if verb.Verb = c.Verb; !verb.Has("--help", "-h") {
			judge(&command{verb, c, git.Find(c.View)})
		}
		c.Adopt(effect.Result{View: verb.View, Stdout: verb.Stdout})
	}
}

// inRepo is anywhere, for a verb that matters only in a repository that can be seen,
// as one that is mounted in a container can.
func inRepo(options string, judge func(*command)) func(*tool.Call) {
	then := anywhere(options, func(g *command) {
		_, err := g.View.Lstat(".git")
		switch seen := err == nil || view.Absent(err); {
		case g.repo != nil && seen:
			judge(g)
		case seen || g.View.Remote() != nil:
		case g.givesUp():
			local.Of(g.Call).Fill(".", "")
		case g.discards():
			g.mayLose("may discard work in a folder that prodgate cannot work out or look into")
		}
	})
	return func(c *tool.Call) { local.ThroughMount(&c.Invocation, func() { then(c) }) }
}

func (g *command) mayLose(does string, details ...string) {
	g.Emit(effect.Effect{Kind: effect.Loss, Impact: effect.CannotTell, Does: does, Details: details})
}

func (g *command) forced() bool { return g.Has("-f", "--force") }
