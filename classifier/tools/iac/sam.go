package iac

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
)

var sam = &tool.Tool{
	Names: "sam",
	About: "The AWS account of --profile, samconfig or the environment, and the name of --config-env.",
	Flags: tool.Flags{Help: "-h", Values: `--profile --region --stack-name --config-env --config-file -t --template --template-file
		--s3-bucket --s3-prefix --capabilities --parameter-overrides --tags --role-arn --image-repository -e --event --event-file`},
	Target: samTarget,
	Rules: []tool.Rule{
		{Verbs: "local invoke|start-api|start-lambda", Then: provider.RunsFunctions},
		{Verbs: "build|validate|init|local|logs|traces|list|docs, pipeline init, remote test-event|execution get|list|history",
			Impact: tool.Read},
		{Verbs: "deploy|sync", Impact: tool.Write, MayDestroy: true, Does: "deploys the stack", Resources: samStack},
		{Verbs: "package|publish, pipeline bootstrap, remote invoke|test-event|execution|callback", Impact: tool.Write},
		{Verbs: "delete", Impact: tool.Destructive, Does: "deletes the stack", Resources: samStack},
	},
	Examples: tool.Examples{
		Read:    []string{"sam logs --profile prod --tail", "sam build --config-env prod"},
		NonProd: []string{"sam delete --no-prompts --stack-name web"},
		Write: []string{
			"sam deploy --config-env prod", "sam remote invoke Resize --profile oncall", "sam local start-api --profile oncall",
		},
		Unknown:     []string{"sam deploy --parameter-overrides Size=2 Environment=prod"},
		Destructive: []string{"sam delete --stack-name corp-main-web", "sam delete --profile prod"},
	},
}

func samConfig(c *tool.Call) settings {
	return loadSettings(c, c.Value("--config-file"), "samconfig.toml", "samconfig.yaml", "samconfig.yml")
}

// samSetting returns a flag, or else its default under ENVIRONMENT.COMMAND.parameters in samconfig.
func samSetting(c *tool.Call, flag string) envdetect.Setting {
	config, setting := samConfig(c), c.Setting(flag)
	environment, key := cmp.Or(c.Value("--config-env"), "default"), strings.ReplaceAll(flag[2:], "-", "_")
	// delete, too, takes the stack from deploy's section.
	for _, command := range []string{strings.ReplaceAll(c.Verb, " ", "_"), "global", "deploy"} {
		setting = setting.Or(config.at(environment, command, "parameters", key))
	}
	return setting
}

func samStack(c *tool.Call) []string { return strings.Fields(samSetting(c, "--stack-name").Value) }

func samTarget(c *tool.Call) target.Target {
	t := samConfig(c).unlessUnread(staged(account(c, samSetting(c, "--profile")), c.Setting("--config-env")))
	// The flag takes several words, of which all but the first are parsed as operands.
	overrides := samSetting(c, "--parameter-overrides")
	for _, assignment := range strings.Fields(strings.ToLower(overrides.Value + " " + strings.Join(c.Objects, " "))) {
		// A production name decides where nothing else does, and casts doubt on anything else.
		name, value, _ := strings.Cut(assignment, "=")
		if slices.Contains(stageParameters, name) && target.TierOfName(value) == target.Production {
			t = t.With(target.Resource, value, overrides.Source).With(target.ValuesFile, value, overrides.Source)
		}
	}
	return t
}
