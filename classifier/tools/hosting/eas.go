package hosting

import (
	"cmp"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var eas = &tool.Tool{
	Names: "eas",
	About: "Expo's services: the channel, branch or environment that the command names, a submission's profile, " +
		"or for deploy production with --prod.",
	Flags: tool.Flags{Values: `--branch --channel --destination-branch --destination-channel --group --environment
		--variable-environment -e --profile --auto-submit-with-profile -m --message -p --platform --name --value --variable-name --type
		--visibility --scope --path --action --percent --alias --id`},
	Target: easTarget,
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "env:get|env:list", Impact: tool.Read, PrintsSecret: true, Does: "prints variables"},
		{Verbs: "env:pull", Impact: tool.Read, Then: func(c *tool.Call) { c.WriteFile(cmp.Or(c.Value("--path"), ".env.local"), view.Unknown) }},
		{Verbs: "env:exec", Impact: tool.Read, Then: func(c *tool.Call) {
			c.Shell(withVariablesOf(c, envdetect.Setting{Value: c.Object(0), Source: c.Verb}), c.Object(1))
		}},
		{Verbs: "login|logout|whoami|account:*|analytics|autocomplete|browse|config|diagnostics|fingerprint:*|observe:*|testflight:*|" +
			"workflow:runs|workflow:create|*:list|*:view|*:get|*:info|*:status|*:logs|*:insights|*:validate|*:lint|*:pull|*:download|" +
			"*:inspect|*:configure", Impact: tool.Read},
		{Verbs: "channel:rollout", When: provider.Is("view", "--action"), Impact: tool.Read},
		{Verbs: "submit|build:submit", Impact: tool.Write, Does: submits, Target: easSubmission},
		{Verbs: "build", When: tool.Given("-s", "--auto-submit", "--auto-submit-with-profile"), Impact: tool.Write, Does: submits,
			Target: easSubmission},
		{Verbs: "build|build:*|init|new|project:init|project:new|device:*|sim|sim:*|upload|branch:create|channel:create", Impact: tool.Write,
			Target: provider.Always(provider.Preview("nothing is published"))},
		{Verbs: easDeploys, When: tool.Flag("--prod", "--production"), Impact: tool.Write, Does: "deploys", Resources: provider.None,
			Target: provider.Always(target.Of(target.Stage, "production", "--prod"))},
		{Verbs: easDeploys, Impact: tool.Write, Does: "deploys", Resources: provider.None, Target: preview},
		{Verbs: "update", Impact: tool.Write, Does: "publishes an update to installed apps", Resources: provider.None},
		{Verbs: "branch:delete|channel:delete|project:delete", Impact: tool.Destructive, Does: "deletes, with its updates,"},
		{Verbs: "update:*|branch:*|channel:*|env:*|webhook:*|deploy:*|metadata:push|workflow:run|workflow:cancel", Impact: tool.Write,
			Resources: provider.None},
	},
	Examples: tool.Examples{
		Read:    []string{"eas update:list --branch production", "eas channel:rollout production --action view"},
		NonProd: []string{"eas update --channel preview -m 'ready for production'", "eas build --profile production", "eas deploy"},
		Write: []string{
			"npx eas-cli update --channel production",
			"eas update:republish --channel staging --destination-channel production",
			"eas channel:edit production --branch staging",
			"eas env:set --environment preview --environment production --name A --value 1",
			"eas build -p ios --auto-submit",
			"eas deploy --prod",
		},
		Destructive: []string{"eas branch:delete production", "eas env:exec production 'prisma migrate reset'"},
		Unknown:     []string{"eas update --auto"},
	},
}

const (
	easDeploys = "deploy|deploy:alias|deploy:promote|worker:deploy|worker:alias"
	submits    = "submits the app to a store"
)

func easSubmission(c *tool.Call) target.Target {
	return provider.Named(c.Setting("--auto-submit-with-profile").Or(c.Setting("-e", "--profile")).
		Or(envdetect.Setting{Value: "production", Source: "the default profile"}))
}

func easTarget(c *tool.Call) target.Target {
	named := c.Setting("--destination-channel", "--destination-branch").Or(c.Setting("--channel", "--branch"))
	switch group, _, _ := strings.Cut(c.Verb, ":"); group {
	case "env":
		var environments []target.Target
		for _, name := range append(c.Values("--environment", "--variable-environment"), provider.First(c)...) {
			environments = append(environments, target.Of(target.Stage, name, c.Operation()))
		}
		return target.All(environments...)
	case "channel", "branch", "project": // here --branch is what a channel is pointed at
		named = provider.Object(c, 0)
	}
	if named.Value == "" {
		return target.Target{Doubt: "the command names no channel or branch"}
	}
	return provider.Named(named)
}
