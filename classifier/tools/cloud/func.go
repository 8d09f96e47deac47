package cloud

import (
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/azure"
	"prodgate/envdetect/target"
)

var azureFunctions = &tool.Tool{
	Names: "func",
	About: "The function app that is published, and --subscription. Without that flag it looks in every subscription, so the app's name decides.",
	Flags: tool.Flags{Help: "-h", Values: `--subscription --slot --access-token --management-url -b --build --additional-packages
		--dotnet-cli-params --dotnet-version`},
	Target: func(c *tool.Call) target.Target {
		if subscription := c.Setting("--subscription"); subscription.Value != "" {
			return azure.CLI(c.Scene(), subscription).With(target.App, c.Object(0), "named in the command")
		}
		return provider.Named(provider.Object(c, 0))
	},
	DryRun: tool.Flag("--list-ignored-files", "--list-included-files"),
	Rules: []tool.Rule{
		{Verbs: "azure functionapp publish", Impact: tool.Write, Does: "deploys the function app"},
		{Verbs: "azure functionapp fetch|fetch-app-settings|list-functions|logstream", Impact: tool.Read},
		{Verbs: "start, host start", Then: provider.RunsApplication},
		{Verbs: "*", Then: (*tool.Call).Opaque},
	},
	Examples: tool.Examples{
		Read:    []string{"func azure functionapp logstream store-main"},
		NonProd: []string{"func azure functionapp publish store-trial"},
		Write: []string{
			"func azure functionapp publish -b remote store-main",
			"func azure functionapp publish web --subscription 50000000-0000-0000-0000-000000000001",
		},
		Unknown: []string{"func azure functionapp publish web"},
		Allow:   []string{"func start"},
	},
}
