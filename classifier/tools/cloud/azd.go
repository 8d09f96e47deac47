package cloud

import (
	"cmp"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/azure"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/target"
)

var azd = &tool.Tool{
	Names:  "azd",
	About:  "The environment in --environment, AZURE_ENV_NAME or .azure/config.json, and its subscription.",
	Flags:  tool.Flags{Help: "-h", Values: "-e --environment -C --cwd -o --output --from-package"},
	Target: azdTarget,
	DryRun: tool.Flag("--preview", "--docs"),
	Rules: []tool.Rule{
		{Verbs: "env select|new", Then: func(c *tool.Call) { provider.Switch(c, "azd", c.Object(0)) }},
		{Verbs: "env set-secret", Impact: tool.Write, Does: "may create in a key vault the secret"},
		{Verbs: "add|auth|build|config|env|extension|init|monitor|package|restore|show|template, infra generate|synth", Impact: tool.Read},
		{Verbs: "up|deploy|provision|publish", Impact: tool.Write, Does: "deploys"},
		{Verbs: "down", Impact: tool.Destructive, Does: "deletes the application's resources"},
	},
	Examples: tool.Examples{
		Read:    []string{"azd provision --preview -e prod", "azd env get-values"},
		NonProd: []string{"azd env select dev && azd down --purge"},
		Write:   []string{"azd up -e prod"},
		Destructive: []string{
			`mkdir -p .azure/eu; echo 'AZURE_SUBSCRIPTION_ID="50000000-0000-0000-0000-000000000001"' > .azure/eu/.env; azd down -e eu`,
		},
		Unknown: []string{"azd deploy"},
	},
}

func azdTarget(c *tool.Call) target.Target {
	v := c.View.Chdir(cmp.Or(c.Value("-C", "--cwd"), "."))
	name := c.Setting("-e", "--environment", "$AZURE_ENV_NAME").Or(provider.Switched(c, "azd")).
		Or(provider.JSONKey(v, ".azure/config.json", "defaultEnvironment"))
	path := ".azure/" + name.Value + "/.env"
	var t target.Target
	if id := dotenv.Override(v, cmp.Or(v.FindUp(path), path)).Getenv("AZURE_SUBSCRIPTION_ID"); id != "" {
		t = azure.CLI(c.Scene(), envdetect.Setting{Value: id, Source: path})
	}
	return provider.Require(t.With(target.Stage, name.Value, name.Source), "environment", "--environment", nil)
}
