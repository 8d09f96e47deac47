package hosting

import (
	"cmp"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/target"
)

var pscale = &tool.Tool{
	Names: "pscale",
	About: "The branch that the command names, and for the main one the database.",
	Flags: tool.Flags{Values: `--org --format -f --service-token --service-token-id --api-token --port --host --from --into --dir
		--output --role --execute --region --query --keyspace --dbname`},
	Target: func(c *tool.Call) target.Target {
		branch := provider.Object(c, 1)
		return provider.Branch(provider.Named(provider.Object(c, 0)), branch, provider.Named(branch))
	},
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "auth|org|region|size|audit-log|ping|insights|inspect, * list|ls|show|show-access|get|diff|schema|lint|dump|switch|" +
			"infra|settings|rollout-status, " +
			"branch|keyspace connections|processlist|resize|routing-rules|vschema show|get|status", Impact: tool.Read},
		{Verbs: "shell|sql", Then: func(c *tool.Call) { provider.Console(c, c.Value("--query"), sql.MySQL) }},
		{Verbs: "connect", Then: func(c *tool.Call) {
			provider.Forward(c, cmp.Or(c.Value("--port"), "3306"), "")
			c.Shell(c.View.Setenv("DATABASE_URL", "mysql://root@127.0.0.1:"+cmp.Or(c.Value("--port"), "3306")), c.Value("--execute"))
		}},
		{Verbs: "branch|database|db create, deploy-request|dr create|close|review|edit", Impact: tool.Write, Target: provider.NewBranch},
		{Verbs: "deploy-request|dr *", Impact: tool.Write, Does: "changes the schema of", Resources: provider.First,
			Target: func(c *tool.Call) target.Target {
				return provider.Live(provider.Named(provider.Object(c, 0)), "a deploy request")
			}},
		{Verbs: "database|db|branch|backup|keyspace delete|rm", Impact: tool.Destructive, Does: "deletes, with its data,"},
		{Verbs: "database|db restore-dump", When: tool.Flag("--overwrite-tables"), Impact: tool.Destructive, Does: "overwrites the tables of"},
		{Verbs: "branch safe-migrations disable", Impact: tool.Destructive, Does: "removes the protection of"},
		{Verbs: "branch safe-migrations *, database|db|branch|backup|password|role|keyspace|service-token|webhook|workflow *", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read: []string{
			"pscale sql store main --query 'SELECT 1'", "pscale branch list store-main",
			"echo 'SELECT 1' | pscale shell store-main main",
		},
		NonProd: []string{"pscale branch delete store-main dev", "pscale deploy-request create store-main add-index"},
		Write:   []string{"pscale deploy-request deploy store 7", "pscale shell store main"},
		Destructive: []string{
			"pscale sql store main --query 'DROP TABLE carts'",
			"pscale database delete store-main --force",
			"pscale shell store main <<< 'DROP TABLE carts'",
		},
	},
}
