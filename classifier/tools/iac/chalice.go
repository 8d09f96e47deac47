package iac

import (
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
)

var chalice = &tool.Tool{
	Names: "chalice",
	About: "--stage, and the AWS account of --profile or the environment.",
	Flags: tool.Flags{Values: "--project-dir --stage --profile --api-gateway-stage --connection-timeout -n --name"},
	Target: func(c *tool.Call) target.Target {
		return staged(account(c, c.Setting("--profile")), c.Setting("--stage").Or(envdetect.Setting{Value: "dev", Source: "the default stage"}))
	},
	Rules: []tool.Rule{
		{Verbs: "logs|url|package|new-project|gen-policy|generate-*, dev plan|appgraph", Impact: tool.Read},
		{Verbs: "local", Then: (*tool.Call).Opaque},
		{Verbs: "deploy", Impact: tool.Write, MayDestroy: true, Does: "deploys the application"},
		{Verbs: "invoke", Impact: tool.Write},
		{Verbs: "delete", Impact: tool.Destructive, Does: "deletes the application's resources"},
	},
	Examples: tool.Examples{
		Read:        []string{"chalice dev plan --stage prod"},
		NonProd:     []string{"chalice deploy"},
		Write:       []string{"chalice deploy --stage prod"},
		Destructive: []string{"chalice delete --profile oncall"},
	},
}
