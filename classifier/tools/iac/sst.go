package iac

import (
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var sst = &tool.Tool{
	Names: "sst",
	About: "The stage (--stage, SST_STAGE, .env or .sst/stage), and the AWS account of the environment.",
	Flags: tool.Flags{Help: "-h", Values: "--stage --profile --region --target --config --mode"},
	Target: func(c *tool.Call) target.Target {
		const file = ".sst/stage"
		typed := c.Setting("--stage", "$SST_STAGE")
		inDotenv := envdetect.Setting{Value: dotenv.Load(c.View, ".env").Getenv("SST_STAGE"), Source: ".env"}
		saved, _ := c.View.ReadFile(file)
		stage := typed.Or(inDotenv).Or(envdetect.Setting{Value: strings.TrimSpace(saved), Source: file})
		return staged(account(c, c.Setting("--profile")), stage)
	},
	Rules: []tool.Rule{
		{Verbs: "secret|secrets list|get", Impact: tool.Read, PrintsSecret: true, Does: "prints secrets"},
		{Verbs: "diff|build|init|install|add|upgrade|types|telemetry|tunnel|diagnostic|cert, state export|list", Impact: tool.Read},
		{Verbs: "deploy|dev|start", Impact: tool.Write, MayDestroy: true, Does: "deploys the app", Resources: provider.None},
		{Verbs: "secret|secrets set|remove|load", Impact: tool.Write, Does: "changes a secret", Resources: provider.None},
		{Verbs: "refresh|unlock|bootstrap, state remove|repair|edit", Impact: tool.Write},
		{Verbs: "remove", Impact: tool.Destructive, Does: "deletes all the resources of the app"},
		{Verbs: "shell|bind", Impact: tool.CannotTell, Does: "runs a command with the app's resources", Resources: provider.None,
			Then: func(c *tool.Call) {
				c.RunIn(c.View.On(&view.Remote{Locate: c.Locate}), c.Objects...) // its variables point at the stage's resources
			}},
	},
	Examples: tool.Examples{
		Read:        []string{"sst diff --stage production"},
		NonProd:     []string{"sst remove --stage pr-12", "sst dev"},
		Write:       []string{"SST_STAGE=prod sst deploy", "sst secret set Key value --stage production", "sst shell --stage production"},
		Destructive: []string{"sst remove --stage=production"},
	},
}
