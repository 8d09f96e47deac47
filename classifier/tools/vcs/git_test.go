package vcs_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/testbed"
)

func TestDiscarding(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Shell(`git branch other && git config alias.wipe 'reset --hard' && git config alias.scrub '!git clean -fd'
		git checkout -q -b drafting && git add drafts && git commit -q -m drafts && git checkout -q topic
		mkdir -p drafts && echo different > drafts/idea.txt`)
	m.Expect(effect.Allow,
		"git reset", "git reset --soft HEAD~1", "git reset --keep other", "git checkout other", "git checkout -b next",
		"git checkout -- docs", "git restore docs", "git restore --staged .", "git checkout . ':!lib'", "git -C docs checkout .",
		"git switch other", "git clean -d", "git clean -f", "git clean -fd docs", "git clean -fd -e drafts",
		"git clean -fdX dist", "git rm lib/edited.go", "git rm -rf docs", "git rm -f --cached lib/edited.go", "git stash drop",
		"git mv lib/edited.go lib/moved.go", "git merge --abort", `git checkout "$(pick)"`, "git filter-repo --path lib",
		"git stash && git reset --hard", "git stash -u && git clean -fd",
		"git add -A && git commit -m all && git reset --hard HEAD~1", "git commit -am all && git checkout .",
		"git add . && git checkout . && git clean -fd", "git stash && git stash apply && git stash drop",
		"git clone https://git.elsewhere.example/kit.git && cd kit && git reset --hard && git clean -fdx && cd .. && rm -rf kit",
	)
	m.Expect(effect.Ask,
		"git reset --hard", "git reset -q --hard other", "git checkout .", "git checkout lib/edited.go", "git checkout HEAD lib",
		"git checkout -- '*.go'", "git checkout -f other", "git switch --discard-changes other", "git restore .",
		"git restore -SW :/", "git -C docs restore ../lib", "git clean -fd", "git clean -f drafts", "git clean -fX",
		"git clean -xf", "git rm -f lib/edited.go", "git wipe", "git scrub", `git checkout -- "$(pick)"`,
		"git checkout drafting -- drafts", "git stash && git reset --hard drafting", "git reflog expire --expire=now --all",
		"git stash && git clean -fd", "git stash && git stash pop && git reset --hard", "git stash && git stash drop",
		"git stash -- docs && git reset --hard", "git commit -m nothing && git reset --hard",
		"git commit -am some && git add . && git reset --hard", "git add docs && git commit -m docs && git restore .",
		`cd "$(git rev-parse --show-toplevel)" && rm -r lib`, "git filter-repo --force --path lib",
	)
	m.Expect(effect.Allow, `cd docs && rm -r "$(git rev-parse --show-toplevel)/docs"`, "rm $(git ls-files docs)", "rm -r docs; git restore $(git ls-files -d)")
	m.Expect(effect.Ask, "rm $(git ls-files -o --exclude-standard)", "rm $(git ls-files -m)")
}

func backups(j classifier.Judgement) (names []string) {
	for _, e := range j.Effects {
		for _, path := range e.Backups {
			names = append(names, filepath.Base(path))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// inConflict returns a repository where docs/guide.md is resolved by hand after a merge, and "other" tracks the ignored .env.
func inConflict(t *testing.T) *testbed.Machine {
	m := testbed.New(t).WithRepository()
	m.Shell(`git checkout -q -b side && echo theirs | tee docs/guide.md > docs/new.md && git add docs && git commit -q -m theirs
		git checkout -q -b other && git add -f .env && git commit -q -m env && git checkout -q topic && echo mine > .env
		echo ours > docs/guide.md && git commit -q -m ours docs && ! git merge side
		echo resolved > docs/guide.md`)
	return m
}

func TestWhatGitOverwritesSilentlyIsBackedUp(t *testing.T) {
	m := inConflict(t)
	for command, want := range map[string]string{
		"git merge --abort": "edited.go guide.md", "git reset --merge": "edited.go guide.md", "git checkout --theirs docs": "guide.md",
		"git checkout other": ".env", "git merge other": ".env", "git checkout side": "", "git checkout -b next": "",
		`git checkout "$(pick)"`:              ".env .env.main edited.go guide.md idea.txt orders.csv",
		"git fetch && git merge origin/topic": ".env .env.main idea.txt orders.csv", "git merge-file .env a b": ".env",
	} {
		if j := m.Judge(command); j.Verdict != effect.Allow || strings.Join(backups(j), " ") != want {
			t.Errorf("%s: got %v with the backups %q, want %q", command, j.Verdict, backups(j), want)
		}
	}
}

// Git lists each verb's options, and takes the shortest prefix of one that is no other's.
func TestAbbreviatedOptionsReadAsTheirWhole(t *testing.T) {
	m := inConflict(t)
	for _, line := range []string{
		"reset %s", "checkout %s other", "checkout %s docs", "switch %s other", "restore %s .", "clean -d %s", "clean -fd %s",
		"rm %s lib/edited.go", "rm -f %s lib/edited.go", "mv %s docs/new.md .env", "merge %s", "rebase %s", "cherry-pick %s",
		"revert %s", "am %s", "read-tree -u %s HEAD", "checkout-index -a %s", "push %s origin shipping",
		"add %s && git commit -m a && rm -r drafts", "commit %s -m a && rm lib/edited.go",
	} {
		verb, _, _ := strings.Cut(line, " ")
		options := strings.Fields(strings.ReplaceAll(m.Shell("git "+verb+" --git-completion-helper-all"), "=", ""))
		for _, option := range options {
			short := option
			for len(short) > 3 && !slices.ContainsFunc(options, func(other string) bool {
				return other != option && strings.HasPrefix(other, short[:len(short)-1])
			}) {
				short = short[:len(short)-1]
			}
			if strings.HasPrefix(option, "--no-") || short == option {
				continue
			}
			whole, cut := m.Judge(fmt.Sprintf("git "+line, option)), m.Judge(fmt.Sprintf("git-"+line, short))
			if whole.Verdict != cut.Verdict || !slices.Equal(backups(whole), backups(cut)) {
				t.Errorf("git %s: %v with %s, but %v with %s", line, whole.Verdict, option, cut.Verdict, short)
			}
		}
	}
}

func TestDroppingAStash(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Shell("git stash -q -u")
	m.Expect(effect.Ask, "git stash drop", "git stash clear", "git stash drop 'stash@{0}'", "git update-ref -d refs/stash")
	m.Expect(effect.Allow, "git stash pop", "git stash drop 1", "git update-ref -d refs/heads/old", "git stash apply && git stash drop")
	m.Shell("git stash apply -q")
	m.Expect(effect.Allow, "git stash drop")
	m.Shell("rm -r drafts")
	m.Expect(effect.Ask, "git stash drop")
}

func TestWorktreesAndSubmodules(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Shell(`for name in tidy dirty secret; do git worktree add -q ../$name; done
		echo x > ../dirty/lib/kept.go && echo x > ../secret/.env
		git clone -q -b tidy . ~/kit && git -c protocol.file.allow=always submodule add -q ~/kit kit && git commit -q -m kit`)
	m.Expect(effect.Allow,
		"git worktree remove --force ../tidy", "rm -rf ../tidy", "git worktree remove dirty", "git -C ../tidy reset --hard",
		"rm -rf kit/lib", "git submodule foreach git reset --hard",
	)
	m.Expect(effect.Ask, "git worktree remove -f dirty", "git worktree remove ../secret", "git -C ../dirty reset --hard")
	m.Write("kit/lib/kept.go", "changed")
	m.Expect(effect.Ask, "rm -rf kit/lib", "git submodule deinit -f kit", "git submodule update --init --force", "git submodule foreach --recursive 'git checkout .'")
	m.Expect(effect.Ask, "git checkout --recurse-submodules kit", "git -c submodule.recurse=true restore kit")
}

func TestRemovingMoreFilesThanAreRemembered(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Shell(fmt.Sprintf("mkdir many && seq %d | split -l1 -a4 - many/ && git add many && git commit -q -m many", local.MaxRemembered+1))
	m.Expect(effect.Allow, "git rm -r many", "git rm -rf many", "git rm -r many lib")
	m.Expect(effect.Ask, "git rm -rf many lib", "git rm -r many .prodgate.yaml", "git rm -r many lib; rm lib/edited.go")
}

func TestPushFindsItsBranch(t *testing.T) {
	m := testbed.New(t).WithRepository()
	m.Shell(`git remote add origin git@git.main.corp.example:store.git && git remote add box ssh://app.main.corp.example/store.git
		git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/develop
		git checkout -q -b shipping && git checkout -q topic && git tag v1`)
	m.Expect(effect.Allow,
		"git push", "git push -f", "git push --tags", "git push origin develop", `git push -f origin "$(git branch --show-current)"`,
		"git checkout shipping && git checkout - && git push -f", "git push --follow-tags",
	)
	m.Expect(effect.Ask,
		"git checkout shipping && git merge topic && git push", "git switch - && git push origin HEAD", "git push --all",
		"git push box topic", "git tag release-2 && git push --tags", "git tag -a release-2 -m two && git push --follow-tags",
		"git push -f origin develop", "git branch -M main && git push -f", "git push origin 'refs/heads/*:refs/heads/*'",
		"git -c remote.origin.push=HEAD:shipping push",
	)
	m.Expect(effect.Deny, "git switch shipping && git push --force-with-lease", "git push --all -f")
	m.Shell("git config branch.topic.remote origin && git config branch.topic.merge refs/heads/shipping")
	m.Expect(effect.Allow, "git push")
	m.Expect(effect.Ask, "git -c push.default=upstream push")
}

func TestEveryRealCommandIsClassified(t *testing.T) {
	m := testbed.New(t)
	verbs := func(group string) []string { return strings.Fields(m.Shell("git --list-cmds=" + group)) }
	onProduction := func(verb string) classifier.Judgement { return m.Judge("ssh app1 git " + verb + " one two") }
	for _, verb := range verbs("main") {
		if j := onProduction(verb); len(j.Effects) > 0 && j.Effects[0].Impact == effect.CannotTell {
			t.Errorf("git %s is not classified", verb)
		}
	}
	// Git's own grouping says which commands only look, and which change things.
	for _, verb := range verbs("list-info,list-plumbinginterrogators") {
		if verb != "for-each-repo" && verb != "unpack-file" && verb != "bisect" && onProduction(verb).Verdict != effect.Allow {
			t.Errorf("git %s only reads, but is stopped", verb)
		}
	}
	for _, verb := range verbs("list-worktree,list-history,list-plumbingmanipulators,list-ancillarymanipulators") {
		if verb != "fast-export" && onProduction(verb).Verdict == effect.Allow {
			t.Errorf("git %s changes the repository, but passes", verb)
		}
	}
}

func TestPruningAtOnceMayLoseCommits(t *testing.T) {
	m := testbed.New(t)
	m.Shell("git init -q .")
	m.Expect(effect.Ask, "git gc --aggressive --prune=now", "git prune")
	m.Expect(effect.Allow, "git gc", "git gc --prune", "git prune -n", "git prune --expire 2.weeks.ago", "git remote prune origin")
}
