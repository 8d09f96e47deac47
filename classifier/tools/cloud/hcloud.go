package cloud

import (
	"cmp"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
)

var hcloud = &tool.Tool{
	Names: "hcloud",
	About: "The name of its context: --context, HCLOUD_CONTEXT or cli.toml. List it under apps.",
	Flags: tool.Flags{Values: `--context --config -o --output -l --selector --name --type --image --location --server --port --protocol
		--source-ips --direction -u --user`},
	Target: func(c *tool.Call) target.Target {
		if c.View.Getenv("HCLOUD_TOKEN") != "" {
			return target.Target{Doubt: "HCLOUD_TOKEN does not say which project it belongs to"}
		}
		file := cmp.Or(c.Setting("--config", "$HCLOUD_CONFIG").Value, c.View.Home(".config", "hcloud", "cli.toml"))
		configured, err := hcloudConfig.Load(c.View, file)
		chosen := c.Setting("--context", "$HCLOUD_CONTEXT").Or(provider.Switched(c, "hcloud"))
		chosen = chosen.Or(envdetect.Setting{Value: configured, Source: "hcloud's context"})
		return provider.Require(provider.Named(chosen), "context", "--context", err)
	},
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "context use", Then: func(c *tool.Call) { provider.Switch(c, "hcloud", c.Object(0)) }},
		{Verbs: "context|config|version|help|completion", Impact: tool.Read},
		{Verbs: "server ssh *", Then: provider.ShellFromObjects},
		{Verbs: "firewall add-rule", When: func(c *tool.Call) bool {
			return provider.Everyone(c.Value("--source-ips")) && provider.BeyondWeb(c.Value("--protocol"), c.Value("--port"))
		}, Impact: tool.Destructive, Does: provider.OpensPort},
		{Verbs: "*", Then: hcloudGrammar.judge},
	},
	Examples: tool.Examples{
		Read:        []string{"hcloud --context prod server describe web"},
		NonProd:     []string{"HCLOUD_CONTEXT=staging hcloud server delete web"},
		Write:       []string{"hcloud --context prod server reboot web"},
		Destructive: []string{"hcloud context use prod; hcloud volume delete data", "hcloud --context prod server disable-protection web delete"},
		Unknown:     []string{"HCLOUD_TOKEN=x hcloud --context staging server delete web"},
	},
}

var hcloudGrammar = &grammar{
	reads:    "folders ip metrics",
	writes:   "expose-* import-* request-console",
	destroys: "rebuild disable-protection disable-backup disable-snapshot-plan rollback-snapshot remove-from-resource",
	holders:  "image storage-box",
}

var hcloudConfig = provider.TOMLKey("active_context")
