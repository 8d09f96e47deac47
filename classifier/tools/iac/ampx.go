package iac

import (
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
)

var ampx = &tool.Tool{
	Names: "ampx",
	About: "Amplify Gen 2: --branch, and the AWS account of --profile or the environment.",
	Flags: tool.Flags{Help: "-h", Values: `--profile --branch --app-id --identifier --dir-to-watch --exclude --outputs-format
		--outputs-version --outputs-out-dir`},
	Target: func(c *tool.Call) target.Target {
		return staged(account(c, c.Setting("--profile")), c.Setting("--branch"))
	},
	Rules: []tool.Rule{
		{Verbs: "generate|configure|info|notices, sandbox secret list, sandbox seed generate-policy", Impact: tool.Read},
		{Verbs: "sandbox secret get", Impact: tool.Read, PrintsSecret: true, Does: "prints the secret"},
		{Verbs: "sandbox delete", Impact: tool.Destructive, Does: "deletes, with its data, the sandbox's backend"},
		{Verbs: "sandbox secret|seed", Impact: tool.Write},
		{Verbs: "pipeline-deploy|sandbox", Impact: tool.Write, MayDestroy: true, Does: "deploys the backend"},
	},
	Examples: tool.Examples{
		Read:        []string{"ampx generate outputs --branch production --app-id d1"},
		NonProd:     []string{"ampx sandbox --once"},
		Write:       []string{"CI=1 npx ampx pipeline-deploy --branch production --app-id d1"},
		Destructive: []string{"ampx sandbox delete -y --profile oncall"},
	},
}
