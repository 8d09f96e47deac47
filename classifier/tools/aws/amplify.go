package aws

import (
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	awsenv "prodgate/envdetect/aws"
	"prodgate/envdetect/target"
)

var amplify = &tool.Tool{
	Names: "amplify",
	About: "The environment that is checked out, and the account of its stack in amplify/team-provider-info.json.",
	Flags: tool.Flags{Help: "-h"},
	Target: func(c *tool.Call) target.Target {
		name := provider.Switched(c, "amplify").Or(provider.JSONKey(c.View, "amplify/.config/local-env-info.json", "envName"))
		if c.Verb == "env remove" {
			name = provider.Object(c, 0)
		}
		if c.Verb == "delete" {
			return target.Target{Doubt: "it reaches every environment of the project"}.With(target.Stage, name.Value, name.Source)
		}
		stack := provider.JSONKey(c.View, "amplify/team-provider-info.json", name.Value+".awscloudformation.StackId")
		t := awsenv.Account(c.Scene(), awsenv.AccountOfARN(stack.Value), stack.Source).With(target.Stage, name.Value, name.Source)
		return provider.Require(t, "environment", "amplify env checkout", nil)
	},
	Rules: []tool.Rule{
		{Verbs: "env checkout", Then: func(c *tool.Call) { provider.Switch(c, "amplify", c.Object(0)) }},
		{Verbs: "delete, env remove", Impact: tool.Destructive, Does: "deletes, with its data, the backend"},
		{Verbs: "push|publish, * push", When: tool.Flag("--allow-destructive-graphql-schema-updates"), Impact: tool.Destructive,
			Does: "replaces tables of the backend"},
		{Verbs: "push|publish|serve|run, * push|publish, env update", Impact: tool.Write, Does: "deploys the backend"},
		// Most of these edit the project's files, for the next push.
		{Verbs: "status|pull|init|configure|console|codegen|mock|build|diagnose|export|upgrade|add|update|remove|import|override|env," +
			" * add|update|remove|import|override|status|console|build|gql-compile", Impact: tool.Read},
	},
	Examples: tool.Examples{
		Read:        []string{"amplify remove storage", "amplify status"},
		NonProd:     []string{"amplify env checkout dev && amplify push -y"},
		Write:       []string{`mkdir -p amplify/.config; echo '{"envName": "prod"}' > amplify/.config/local-env-info.json; amplify publish`},
		Destructive: []string{"amplify env remove prod"},
		Unknown:     []string{"amplify push", "amplify env checkout dev && amplify delete"},
	},
}
