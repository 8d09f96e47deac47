package forge

import (
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/target"
)

const glabGroups = "ci|pipe|pipeline|cluster|deploy-key|gpg-key|incident|issue|iteration|job|label|milestone|mr|opentofu|release|" +
	"repo|project|runner|runner-controller|schedule|securefile|snippet|ssh-key|stack|token|variable|var|work-items"

var glab = &tool.Tool{
	Names: "glab",
	About: "A pipeline's branch and variables, a job's name, a release's tag, a merge's target branch, or a variable's --scope. " +
		"Work on issues and merge requests passes.",
	Flags: tool.Flags{Values: `-R --repo --hostname -X --method -f --raw-field -F --field -H --header --input -i -b --branch --variables
		--variables-env --pipeline-id -s --scope -v --value -g --group -t --type --description -n --name -N --notes --notes-file -r --ref`},
	Target: provider.Repository,
	Rules: []tool.Rule{
		{Verbs: "api", Then: callAPI},
		{Verbs: "repo|project archive|clone, ci|pipe|pipeline|job artifact, release download", Impact: tool.Read, Builds: true},
		{Verbs: "variable|var get|export", Impact: tool.Read, PrintsSecret: true, Does: "prints the variable",
			Target: tool.From(target.Stage, "-s", "--scope")},
		{Verbs: `auth|config|alias|attestation|changelog|check-update|duo|user,
			ci|pipe|pipeline config|lint|trace, mr approvers|checkout|diff|issues,
			repo|project contributors|search,
			cluster graph, cluster agent list|get-token|update-kubeconfig, opentofu init, opentofu state list|download`, Impact: tool.Read},
		{Verbs: glabGroups + " list|ls|view|show|get|status|help|download", Impact: tool.Read},
		helpOnly(glabGroups),
		{Verbs: "ci|pipe|pipeline run|create|run-trig", Then: startPipeline},
		{Verbs: "ci|pipe|pipeline trigger|retry", Then: startJob},
		{Verbs: "mr merge|accept", Then: merge},
		{Verbs: "mr create|new|update", Impact: tool.Write, OnlyProduction: true, Resources: provider.None, Then: openMergeRequest},
		{Verbs: "release create|upload|delete", Then: changeRelease},
		inEnvironment("variable|var set|new|create|update|delete|remove", "-s", "--scope"),
		{Verbs: "repo|project delete", Impact: tool.Destructive, Does: "deletes the project"},
		{Verbs: "opentofu state delete", Impact: tool.Destructive, Does: "deletes the state"},
		{Verbs: "repo|project transfer|mirror, opentofu state lock|unlock, token revoke|rotate, runner delete, cluster agent bootstrap",
			Impact: tool.Write},
		everyday(`issue|incident|label|milestone|snippet|stack|work-items|schedule|securefile|ssh-key|gpg-key|deploy-key, token create,
			mr approve|close|delete|for|note|comment|rebase|reopen|revoke|subscribe|todo|unsubscribe, ci|pipe|pipeline cancel|delete,
			repo|project create|fork|members|publish|update`),
	},
	Examples: tool.Examples{
		Read: []string{"glab ci status -b shipping", "glab api projects/:id/pipelines", "glab repo archive"},
		NonProd: []string{
			"glab mr create -f -b shipping", "glab ci run -b topic --variables ENV:staging", "glab ci retry unit",
			"glab issue note 3 -m prod",
		},
		Write: []string{
			"glab ci run -b shipping",
			"glab ci run -b topic --variables DEBUG:1,DEPLOY_ENV:prod",
			"glab ci trigger deploy-production",
			"glab mr create -b shipping --auto-merge",
			"glab variable set TOKEN value --scope production",
			"glab release create release-7",
		},
		Destructive: []string{"glab api -X DELETE projects/:id/repository/branches/shipping"},
		Unknown:     []string{"glab repo delete corp/store -y", "glab api -X DELETE projects/corp%2Fstore"},
	},
}

func startPipeline(c *tool.Call) {
	variables := fields{}
	variables.add(":", provider.Items(c, "--variables", "--variables-env", "-i", "--input")...)
	runPipeline(c, c.Setting("-b", "--branch").Or(currentBranch(c)), variables)
}

func startJob(c *tool.Call) {
	change(c, tool.Write, tool.Phrase("starts the job", c.Object(0)), target.Of(target.Workflow, c.Object(0), ""))
}

func openMergeRequest(c *tool.Call) {
	rememberBase(c, "-b", "--target-branch")
	if c.On("--auto-merge") {
		merge(c)
	}
}
