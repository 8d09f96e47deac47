package iac

import (
	"cmp"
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
	file := cmp.Or(c.Value("-s", "--settings_file"),
		firstFile(c, "zappa_settings.json", "zappa_settings.toml", "zappa_settings.yml", "zappa_settings.yaml"))
	config, err := loadSettings(c, file)
	stages := []string{c.Object(0)}
	if (c.On("--all") || c.Object(0) == "") && len(config) > 0 {
		stages = slices.Sorted(maps.Keys(config))
	}
	var targets []target.Target
	for _, stage := range stages {
		profile := envdetect.Setting{Value: zappaProfile(config, stage), Source: file}
		targets = append(targets, staged(account(c, profile), envdetect.Setting{Value: stage, Source: "Zappa's stage"}))
	}
	return unlessUnread(c, target.All(targets...), file, err)
}

func zappaProfile(config map[string]any, stage string) string {
	for range config { // a longer chain is a cycle
		if profile := textAt(config, stage, "profile_name"); profile != "" {
			return profile
		}
		if stage = textAt(config, stage, "extends"); stage == "" {
			break
		}
	}
	return ""
}
