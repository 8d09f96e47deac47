package hosting

import (
	"cmp"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var doppler = &tool.Tool{
	Names: "doppler",
	About: "The config in --config, in a service token, or the one set up for the folder in ~/.doppler. run has its secrets.",
	Flags: tool.Flags{Help: "-h", Values: "-c --config -p --project -t --token -e --environment --command " +
		"--scope --config-dir --name --format --mount"},
	Target: dopplerTarget,
	Rules: []tool.Rule{
		{Verbs: "run", Then: func(c *tool.Call) { runWithSecrets(c, dopplerConfig, "--command") }},
		{Verbs: "setup", When: tool.Given("-c", "--config"),
			Then: func(c *tool.Call) { provider.Switch(c, "doppler", c.Value("-c", "--config")) }},
		{Verbs: "projects|environments|configs delete", Impact: tool.Destructive, Does: "deletes every secret of"},
		{Verbs: "secrets set|upload|delete|notes, configs logs rollback", Impact: tool.Write, Does: "changes secrets", Resources: provider.None},
		{Verbs: "secrets", Impact: tool.Read, PrintsSecret: true, Does: "prints secrets"},
		{Verbs: "setup|configure|me|open|update|activity|flags, configs|projects|environments get", Impact: tool.Read},
		{Verbs: "configs logs|tokens, configs|projects|environments", When: provider.NoObjects, Impact: tool.Read},
	},
	Examples: tool.Examples{
		Read:    []string{"doppler secrets get A -c prd"},
		NonProd: []string{"doppler secrets set A=1 -c dev_mine", `doppler run --config dev -- psql -c 'TRUNCATE carts'`},
		Write: []string{
			"doppler secrets set A=1 -c prd", "DOPPLER_TOKEN=dp.st.prd.x doppler secrets delete A",
			"doppler setup -c prd; doppler secrets upload a",
		},
		Destructive: []string{
			"doppler configs delete prd_eu -c dev", `doppler run -c prd -- psql -c 'TRUNCATE carts'`,
			`doppler run -c prd --command "psql -c 'TRUNCATE carts'"`,
		},
		Unknown: []string{"doppler secrets set A=1", "doppler projects delete shop -c dev", `doppler run -- psql -c 'TRUNCATE carts'`},
	},
}

// runWithSecrets judges the command that a secret manager starts with the secrets of an environment.
func runWithSecrets(c *tool.Call, environment func(*tool.Call) envdetect.Setting, shellFlags ...string) {
	command := takeCommand(c)
	v := provider.WithSecretsOf(c, environment(c))
	c.Shell(v, c.Value(shellFlags...))
	c.RunIn(v, command...)
}

type dopplerScope struct {
	Config string `yaml:"enclave.config"`
}

var dopplerSettings = view.Decoded[struct{ Scoped map[string]dopplerScope }](yaml.Unmarshal)

func dopplerConfig(c *tool.Call) envdetect.Setting {
	token := c.Setting("-t", "--token", "$DOPPLER_TOKEN")
	if parts := strings.Split(token.Value, "."); len(parts) == 4 && parts[1] == "st" { // dp.st.CONFIG.SECRET
		return envdetect.Setting{Value: parts[2], Source: token.Source}
	}
	config := c.Setting("-c", "--config", "$DOPPLER_CONFIG").Or(provider.Switched(c, "doppler"))
	if config.Value != "" || token.Value != "" {
		return config
	}
	folder := cmp.Or(c.Setting("--config-dir", "$DOPPLER_CONFIG_DIR").Value, c.View.Home(".doppler"))
	settings, _ := dopplerSettings.Load(c.View, filepath.Join(folder, ".doppler.yaml"))
	return envdetect.Setting{Value: nearest(settings.Scoped, c.View.Abs(c.Value("--scope"))).Config, Source: "setup"}
}

func dopplerTarget(c *tool.Call) target.Target {
	config := dopplerConfig(c)
	switch c.Verb {
	case "projects delete":
		return provider.Named(provider.Object(c, 0).Or(c.Setting("-p", "--project")))
	case "environments delete", "configs delete":
		config = provider.Object(c, 0).Or(config)
	}
	return provider.Require(provider.Stage(config), "config", "--config", nil)
}
