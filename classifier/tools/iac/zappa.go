package iac

import (
	"maps"
	"slices"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
)

var zappa = &tool.Tool{
	Names: "zappa",
	About: "The stage, and the AWS account of its profile_name in zappa_settings or of the environment.",
	Flags: tool.Flags{Help: "-h", Values: "-s --settings_file -a --app_function -z --zip -d --docker-image-uri -n --num-rollback -o --output " +
		"--color --client-context --qualifier --payload --since --filter"},
	Target: zappaTarget,
	Rules: []tool.Rule{
		{Verbs: "init|settings|package|template|status|tail|save-python-settings-file", Impact: tool.Read},
		{Verbs: "deploy|update|rollback", Impact: tool.Write, Does: "deploys the application", Resources: provider.None},
		{Verbs: "certify|schedule|unschedule", Impact: tool.Write, Resources: provider.None},
		{Verbs: "invoke|manage", Impact: tool.CannotTell, Does: "runs code in the deployed application", Resources: provider.None},
		{Verbs: "undeploy", Impact: tool.Destructive, Does: "deletes the application's stack", Resources: provider.None},
	},
	Examples: tool.Examples{
		Read:    []string{"zappa tail production --since 1h"},
		NonProd: []string{"zappa update dev"},
		Write:   []string{"zappa rollback -n 2 production", "zappa manage production migrate"},
		Destructive: []string{
			`echo '{"base": {"profile_name": "oncall"}, "blue": {"extends": "base"}}' > zappa_settings.json; zappa undeploy blue -y`,
			`echo '{"dev": {}, "production": {}}' > zappa_settings.json; zappa undeploy --all`,
		},
	},
}

func zappaTarget(c *tool.Call) target.Target {
	config := loadSettings(c, c.Value("-s", "--settings_file"),
		"zappa_settings.json", "zappa_settings.toml", "zappa_settings.yml", "zappa_settings.yaml")
	stages := []string{c.Object(0)}
	if (c.On("--all") || c.Object(0) == "") && len(config.values) > 0 {
		stages = slices.Sorted(maps.Keys(config.values))
	}
	var targets []target.Target
	for _, stage := range stages {
		targets = append(targets, staged(account(c, zappaProfile(config, stage)), envdetect.Setting{Value: stage, Source: "Zappa's stage"}))
	}
	return config.unlessUnread(target.All(targets...))
}

func zappaProfile(config settings, stage string) (profile envdetect.Setting) {
	for range config.values { // a longer chain is a cycle
		profile, stage = config.at(stage, "profile_name"), config.at(stage, "extends").Value
		if profile.Value != "" || stage == "" {
			break
		}
	}
	return profile
}
