package hosting

import (
	"github.com/tidwall/gjson"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/git"
	"prodgate/envdetect/target"
)

var infisical = &tool.Tool{
	Names:  "infisical",
	About:  "The environment in --env, or that of the branch or the project in .infisical.json. run has its secrets.",
	Flags:  tool.Flags{Help: "-h", Values: "-e --env -c --command --path --projectId --token --domain --type --file -n --name -t --tags"},
	Target: func(c *tool.Call) target.Target { return provider.Stage(infisicalEnvironment(c)) },
	Rules: []tool.Rule{
		{Verbs: "run", Then: func(c *tool.Call) { runWithSecrets(c, infisicalEnvironment, "-c", "--command") }},
		{Verbs: "secrets folders delete", Impact: tool.Destructive, Does: "deletes a folder of secrets"},
		{Verbs: "secrets set|delete, secrets folders create", Impact: tool.Write, Does: "changes secrets", Resources: provider.None},
		{Verbs: "secrets|export", Impact: tool.Read, PrintsSecret: true, Does: "prints secrets"},
		{Verbs: "init|user|vault|reset|scan", Impact: tool.Read},
	},
	Examples: tool.Examples{
		Read:    []string{"infisical export --env prod"},
		NonProd: []string{"infisical secrets set A=1"},
		Write: []string{
			"infisical secrets delete A --env=prod",
			`echo '{"defaultEnvironment": "prod"}' > .infisical.json; infisical secrets set A=1`,
		},
		Destructive: []string{`infisical run --env prod -- psql -c 'TRUNCATE carts'`},
	},
}

func infisicalEnvironment(c *tool.Call) envdetect.Setting {
	const file = ".infisical.json"
	environment := c.Setting("-e", "--env", "$INFISICAL_ENVIRONMENT")
	if repo := git.Find(c.View); repo != nil && environment.Value == "" {
		environment = provider.JSONKey(c.View, file, "gitBranchToEnvironmentMapping."+gjson.Escape(repo.Branch()))
	}
	return environment.Or(provider.JSONKey(c.View, file, "defaultEnvironment")).Or(envdetect.Setting{Value: "dev", Source: "by default"})
}
