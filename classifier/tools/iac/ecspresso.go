package iac

import (
	"cmp"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
)

var ecspresso = &tool.Tool{
	Names: "ecspresso",
	About: "The cluster in ecspresso.yml, and the AWS account of --assume-role-arn or the environment, with --envfile.",
	Flags: tool.Flags{Help: "-h", Values: `--config --envfile --ext-str --ext-code --assume-role-arn --timeout --filter-command --id
		--command --container --output`},
	Target: ecspressoTarget,
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		{Verbs: "tasks", When: func(c *tool.Call) bool { return c.On("--stop") || c.Object(0) == "stop" }, Impact: tool.Write,
			Does: "stops a task", Resources: provider.None},
		{Verbs: "appspec|diff|init|render|revisions|status|tasks|verify|wait", Impact: tool.Read},
		{Verbs: "exec", Then: provider.ShellFrom("--command")},
		{Verbs: "deploy|refresh|rollback|scale", Impact: tool.Write, Does: "deploys the service", Resources: provider.None},
		{Verbs: "run|register|deregister|delete", Impact: tool.Write, Resources: provider.None},
	},
	Examples: tool.Examples{
		Read:    []string{"AWS_PROFILE=prod ecspresso deploy --dry-run"},
		NonProd: []string{"ecspresso deploy"},
		Write:   []string{"echo AWS_PROFILE=oncall > eu.env; ecspresso --envfile eu.env deploy", "AWS_PROFILE=prod ecspresso tasks --stop"},
		Unknown: []string{"ecspresso deploy --config production/ecspresso.yml"},
	},
}

func ecspressoTarget(c *tool.Call) target.Target {
	v := c.View
	for _, file := range append([]string{v.Getenv("ECSPRESSO_ENVFILE")}, c.Values("--envfile")...) {
		if file != "" {
			v = dotenv.Override(v, file)
		}
	}
	credentials := aws.Target(c.Walk.Scene(v), aws.Query{Role: c.Setting("--assume-role-arn", "$ECSPRESSO_ASSUME_ROLE_ARN")})
	file := cmp.Or(c.Setting("--config", "$ECSPRESSO_CONFIG").Value, c.View.FirstFile("ecspresso.yml", "ecspresso.yaml", "ecspresso.json"))
	cluster := envdetect.Setting{Source: file}
	if match := clusterKey().FindStringSubmatch(c.View.Text(file)); match != nil {
		cluster.Value = match[1]
	}
	return staged(credentials, cluster).With(target.ValuesFile, file, "--config")
}

// clusterKey reads YAML, JSON and Jsonnet alike, also where a template makes them invalid.
var clusterKey = lazy.Regexp(`\bcluster["']?:\s*["']?([\w-]+)`)
