package forge

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/git"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const ghGroups = "agent-task|agent-tasks|agent|agents|alias|attestation|at|auth|cache|codespace|cs|config|discussion|extension|" +
	"extensions|ext|gist|gpg-key|issue|label|org|pr|preview|project|release|repo|ruleset|rs|run|search|secret|skill|" +
	"skills|ssh-key|variable|workflow"

var gh = &tool.Tool{
	Names: "gh",
	About: "The workflow with its inputs and its jobs' environments, a release's tag, a merge's base branch, or --env. " +
		"Work on issues and pull requests passes; deleting or exposing a repository is on an unknown target.",
	Flags: tool.Flags{Values: `-R --repo --hostname -X --method -f --raw-field -F --field -H --header --input -q --jq -t --template --cache
		-r --ref -b --body --body-file --subject --title -n --notes --notes-file --notes-start-tag --target --discussion-category --tag
		-e --env --env-file -o --org --app --repos --visibility --branch --source -A --author-email --match-head-commit --default-branch`},
	Target: provider.Repository,
	Rules: []tool.Rule{
		{Verbs: "api", Then: callAPI},
		{Verbs: "run|release download, repo|gist clone", Impact: tool.Read, Builds: true},
		{Verbs: "co, pr checkout|co", Impact: tool.Read, Then: checkOut},
		{Verbs: `browse|status|search|auth|config|alias|attestation|at|licenses|preview|org|ruleset|rs,
			pr checks|diff, run watch, release verify|verify-asset, repo gitignore|license|read-dir|read-file|set-default,
			repo autolink|deploy-key list|ls|view, project field-list|item-list, codespace|cs logs, skill|skills preview|search,
			extension|extensions|ext browse|search`, Impact: tool.Read},
		{Verbs: ghGroups + " list|ls|view|status|get|help", Impact: tool.Read},
		helpOnly(ghGroups),
		{Verbs: "workflow run", Then: dispatch},
		{Verbs: "workflow enable|disable", Then: switchWorkflow},
		{Verbs: "pr merge", When: func(c *tool.Call) bool { return !c.On("--disable-auto") }, Then: merge},
		{Verbs: "pr create|new|edit", Impact: tool.Write, OnlyProduction: true, Resources: provider.None,
			Then: func(c *tool.Call) { rememberBase(c, "-B", "--base") }},
		{Verbs: "release create|new|edit|upload|delete|delete-asset", When: func(c *tool.Call) bool { return !c.On("-d", "--draft") },
			Then: changeRelease},
		inEnvironment("secret|variable set|delete|remove", "-e", "--env"),
		{Verbs: "repo delete", Impact: tool.Destructive, Does: "deletes the repository"},
		{Verbs: "repo archive|rename", Impact: tool.Write},
		{Verbs: "repo edit", When: tool.Given("--visibility", "--default-branch"), Impact: tool.Write,
			Does: "changes the visibility or the default branch of the repository"},
		{Verbs: "repo sync *", Then: syncFork},
		{Verbs: "copilot, extension|extensions|ext exec", Then: (*tool.Call).Opaque},
		everyday(`issue create|new|close|comment|delete|develop|edit|lock|pin|reopen|transfer|unlock|unpin,
			pr close|comment|lock|merge|ready|reopen|revert|review|unlock|update-branch, release create|new|edit,
			repo create|new|edit|fork|sync|unarchive|autolink|deploy-key, run cancel|delete|rerun,
			agent-task|agent-tasks|agent|agents|cache|codespace|cs|discussion|gist|gpg-key|label|project|skill|skills|ssh-key,
			extension|extensions|ext create|install|remove|uninstall|upgrade`),
		{Verbs: "pr|issue *", Impact: tool.CannotTell, OnlyProduction: true, Resources: provider.None}, // mostly a verb that gh lacks
		{Verbs: "*", When: func(c *tool.Call) bool { return aliasOf(c) != "" }, Then: runAlias},
	},
	Examples: tool.Examples{
		Read: []string{
			"gh pr view 8 --json title -R corp/production",
			"gh run list --workflow rollout.yml",
			"gh api repos/corp/store/git/refs/heads/shipping",
			"gh api -X GET search/issues -f q=prod",
			"gh api graphql -f query='{ viewer { login } }'",
			"gh secret list --env production",
			"gh repo delete -h",
		},
		NonProd: []string{
			"gh issue create -R corp/prod-ops --title 'drop the production table'",
			"gh pr create -f -B shipping",
			"gh pr merge 8 --squash --delete-branch",
			"gh pr threads 8",
			"gh workflow run lint.yml --ref shipping",
			"gh workflow run deploy-storybook.yml",
			"gh workflow run deploy.yml -F environment=staging -f note='not prod'",
			"gh release create nightly-7 --notes prod",
			"gh release create release-7 --draft",
			"gh secret set TOKEN --env staging --body x",
			"gh api repos/corp/store/issues/8/comments -f body=done",
			"gh api -X DELETE repos/$(cat name)/issues/comments/8",
			"gh api -X DELETE repos/{owner}/{repo}/git/refs/heads/fix/typo",
		},
		Write: []string{
			"gh workflow run rollout.yml",
			"gh workflow run .github/workflows/migrate-prod.yml",
			`echo '{"stage": "prod"}' | gh workflow run promote.yml --json`,
			"gh workflow run deploy.yml -r shipping",
			"gh workflow disable rollout.yml",
			"gh pr create -f --base shipping && gh pr merge --auto",
			"gh release create -p release-7 --generate-notes",
			"gh variable set REPLICAS -e production -b 3",
			"gh api repos/corp/store/actions/workflows/x.yml/dispatches -f ref=main -f 'inputs[env]=prod'",
			"gh api repos/corp/store/merges -f base=shipping -f head=main",
			`curl -d '{"ref": "main"}' https://api.github.com/repos/corp/store/deployments`,
		},
		Destructive: []string{
			"gh api -X DELETE /repos/corp/store/git/refs/heads/shipping",
			"gh api --method=DELETE repos/corp/store/branches/shipping/protection",
			"gh api -XDELETE repos/corp/store/environments/production",
			"gh repo sync corp/store -b shipping --force",
		},
		Unknown: []string{
			"gh repo delete corp/store --yes",
			"gh repo edit --visibility public",
			"gh api -X DELETE repos/corp/store",
			"gh api -X PATCH repos/corp/store/git/refs/heads/main -f sha=abc -F force=true",
			"gh workflow run deploy.yml",
			"gh workflow run promote.yml -f env=$(cat where)",
		},
	},
}

func dispatch(c *tool.Call) {
	inputs := fields{}
	if c.On("--json") {
		inputs.addJSON(c.Input("-"))
	}
	inputs.add("=", c.Values("-f", "--raw-field", "-F", "--field")...)
	runWorkflow(c, c.Object(0), c.Setting("-r", "--ref").Or(defaultBranch(c)), inputs)
}

func switchWorkflow(c *tool.Call) {
	file, _, _ := findWorkflow(c.View, c.Object(0))
	change(c, tool.Write, tool.Phrase(c.Operand(1)+"s the workflow", file), target.Of(target.Workflow, file, ""))
}

// checkOut leaves the branch that was current, so that a later push is not taken for one to it.
func checkOut(c *tool.Call) {
	branch := c.Object(0)
	if _, err := strconv.Atoi(branch); err == nil {
		branch = "pull/" + branch
	}
	if repo := git.Find(c.View); repo != nil {
		c.View = repo.WithBranch(c.View, cmp.Or(c.Value("-b", "--branch"), branch))
	}
}

func syncFork(c *tool.Call) {
	branch := c.Setting("-b", "--branch").Or(defaultBranch(c))
	if c.On("--force") {
		ruinBranch(c, "resets the branch", cmp.Or(branch.Value, view.Unknown))
	} else {
		changeBranch(c, "updates the branch", branch)
	}
}

var ghConfigFormat = view.Decoded[struct{ Aliases map[string]string }](yaml.Unmarshal)

func aliasOf(c *tool.Call) string {
	folder := cmp.Or(c.View.Getenv("GH_CONFIG_DIR"), c.View.ConfigHome("gh"))
	config, _ := ghConfigFormat.Load(c.View, folder+"/config.yml")
	return config.Aliases[c.Verb]
}

// runAlias has a shell fill in the alias's $1 and so on, as gh itself does.
func runAlias(c *tool.Call) {
	text, isShell := strings.CutPrefix(aliasOf(c), "!")
	if !isShell {
		text = "gh " + text + ` "${@:` + strconv.Itoa(strings.Count(text, "$")+1) + `}"`
	}
	c.Adopt(c.Walk.Shell(effect.Script{Text: text}, c.Child(c.Args[slices.Index(c.Args, c.Verb):]...)))
}
