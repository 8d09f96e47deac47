package iac

import (
	"path/filepath"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/git"
	"prodgate/envdetect/target"
)

var eb = &tool.Tool{
	Names: "eb",
	About: "Elastic Beanstalk: the named environment or the branch's, and the AWS account of --profile or .elasticbeanstalk/config.yml.",
	Flags: tool.Flags{Help: "-h", Values: `--profile -r --region -e --environment -l --label -m --message --version --timeout -c
		--command --cname -n --number --destination_name -i --instance -p --platform --cfg -g --log-group -cw --cloudwatch-logs -cls
		--cloudwatch-log-source`},
	Target: ebTarget,
	Rules: []tool.Rule{
		{Verbs: "use", Then: func(c *tool.Call) { provider.Switch(c, "eb", c.Object(0)) }},
		{Verbs: "printenv", Impact: tool.Read, PrintsSecret: true, Does: "prints the variables"},
		{Verbs: "tags", When: tool.Flag("-a", "--add", "-d", "--delete", "-u", "--update"), Impact: tool.Write},
		{Verbs: "appversion", When: changesVersions, Impact: tool.Write},
		{Verbs: "logs", When: tool.Given("-cw", "--cloudwatch-logs"), Impact: tool.Write, Does: "changes the streaming of logs"},
		{Verbs: "config", When: tool.Flag("-d", "--display"), Impact: tool.Read},
		{Verbs: "ssh", When: tool.Flag("--setup"), Impact: tool.Write, Does: "replaces every instance of"},
		{Verbs: "status|health|events|logs|list|open|console|init|local|appversion|tags, config list|get, " +
			"platform list|show|status|events|logs", Impact: tool.Read},
		{Verbs: "ssh", Then: provider.ShellFrom("-c", "--command")},
		{Verbs: "terminate", Impact: tool.Destructive, Does: "terminates the environment"},
		{Verbs: "setenv", Impact: tool.Write, Does: "changes the environment's variables", Resources: provider.None},
		{Verbs: "deploy|create|scale|config|swap|clone|abort|upgrade|restore|platform|codesource|migrate", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:    []string{"eb logs web-prod", "eb ssh web-prod -c uptime", "eb config web-prod --display"},
		NonProd: []string{"eb terminate web-dev --force"},
		Write: []string{
			"eb deploy web-prod", "eb setenv A=b -e web-production", "eb scale 3 web-prod", "eb swap web-dev -n web-prod",
			"eb logs web-prod -cw disable",
		},
		Unknown: []string{"eb terminate web-dev --all"},
		Destructive: []string{
			"eb use web-prod && eb terminate", "eb terminate web --profile oncall",
			"eb ssh web-prod -e 'ssh -i key' -c 'rm -rf /srv/uploads'",
		},
	},
}

func changesVersions(c *tool.Call) bool {
	return c.Has("-d", "--delete", "-c", "--create") || c.Object(0) == "lifecycle" && !c.Has("-p", "--print")
}

func ebTarget(c *tool.Call) target.Target {
	config := loadSettings(c, c.View.FindUp(filepath.Join(".elasticbeanstalk", "config.yml")))
	environment, operand := c.Setting("-e", "--environment"), envdetect.Setting{Value: c.Object(0), Source: c.Operation()}
	switch c.Verb {
	case "setenv":
		operand.Value = ""
	case "ssh": // where -e is the SSH command
		environment.Value = ""
	case "scale":
		operand.Value = c.Object(1)
	}
	environment = environment.Or(operand).Or(provider.Switched(c, "eb"))
	for _, branch := range []string{currentBranch(c), "default"} {
		environment = environment.Or(config.at("branch-defaults", branch, "environment"))
	}
	profile := c.Setting("--profile", "$AWS_EB_PROFILE").Or(config.at("global", "profile"))
	t := config.unlessUnread(staged(account(c, profile), environment))
	if c.Verb == "terminate" && c.On("--all") {
		t.Doubt = "--all reaches every environment of the application"
	}
	if c.Verb == "swap" {
		t = t.With(target.Stage, c.Value("-n", "--destination_name"), "the other environment")
	}
	return t
}

func currentBranch(c *tool.Call) string {
	if repo := git.Find(c.View); repo != nil {
		return repo.Branch()
	}
	return ""
}
