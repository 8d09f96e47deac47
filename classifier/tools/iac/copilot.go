package iac

import (
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/target"
)

var copilot = &tool.Tool{
	Names: "copilot",
	About: "AWS Copilot: the environment's name, and the AWS account of the shell.",
	Flags: tool.Flags{Help: "-h", Values: `-a --app -e --env -n --name --profile --tag -c --command --container --task-id --image
		--resource-tags -t --type -d --dockerfile -p --prompt --model --allow-tool --deny-tool --add-dir --resume --agent --log-level
		-i`},
	Target: copilotTarget,
	Judge: func(c *tool.Call) {
		// GitHub's coding agent has the same name, and no such verbs.
		if c.Has("-p", "--prompt") || len(c.Operands) == 0 {
			c.Opaque()
		} else {
			c.ApplyRules()
		}
	},
	ResourceFlags: "-n --name",
	Rules: []tool.Rule{
		{Verbs: "docs|login|logout|update|mcp|plugin, * ls|show|status|logs|package|override", Impact: tool.Read},
		{Verbs: "svc|task exec", Then: provider.ShellFrom("-c", "--command")},
		{Verbs: "app|env|svc|job delete", Impact: tool.Destructive, Does: "deletes the stack, with its storage, of"},
		{Verbs: "deploy, * deploy", Impact: tool.Write, MayDestroy: true},
		{Verbs: "init, * init|run|pause|resume|upgrade|delete, run local", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:        []string{"copilot svc logs -n web -e prod", "copilot svc exec -e prod -c 'ls /srv'"},
		NonProd:     []string{"copilot svc delete -n web -e test --yes"},
		Write:       []string{"copilot deploy --env production", "copilot svc exec -e prod", "copilot env deploy --name prod"},
		Destructive: []string{"copilot env delete -n prod --yes", "AWS_PROFILE=oncall copilot app delete"},
		Unknown:     []string{"copilot svc delete -n web"},
		Allow:       []string{"AWS_PROFILE=stranger copilot -p 'explain this'"},
	},
}

func copilotTarget(c *tool.Call) target.Target {
	environment := c.Setting("-e", "--env")
	if c.Operand(0) == "env" {
		environment = c.Setting("-n", "--name")
	}
	t := staged(account(c, c.Setting("--profile")), environment)
	if environment.Value == "" && c.Operand(1) == "delete" {
		t.Doubt = "it names no environment, so it reaches them all"
	}
	return t
}
