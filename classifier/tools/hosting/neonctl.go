package hosting

import (
	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/target"
)

var neonctl = &tool.Tool{
	Names:  "neonctl neon",
	About:  "The branch, and for the main one the project in --project-id or .neon.",
	Flags:  tool.Flags{Values: "--project-id --branch --api-key -o --output --name --parent --database-name --role-name --org-id --context-file"},
	Target: neonTarget,
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "connection-string|cs", When: tool.Flag("--psql"), Then: func(c *tool.Call) {
			c.Parse(append([]string{"--branch=" + c.Object(0), "--project-id=" + c.Value("--project-id")}, c.Rest...))
			provider.Console(c, c.Operand(0), sql.PostgreSQL)
		}},
		{Verbs: "connection-string|cs", Impact: tool.Read, PrintsSecret: true, Does: "prints a connection string"},
		{Verbs: "auth|login|me|set-context|init|link|status|diff|inspect|profile, env pull, config status|plan|init, " +
			"* list|get|schema-diff|sd", Impact: tool.Read},
		{Verbs: "branches|branch|projects|project create", Impact: tool.Write, Target: provider.NewBranch},
		{Verbs: "branches|branch|projects|project|databases|database|db|snapshots|bucket delete", Impact: tool.Destructive,
			Does: "deletes, with its data,"},
		{Verbs: "branches|branch reset|restore", When: tool.Lacks("--preserve-under-name"),
			Impact: tool.Destructive, Does: "overwrites the data of the branch", Resources: provider.First},
		{Verbs: "branches|branch|projects|project|databases|database|db|roles|role|ip-allow|vpc|snapshots|functions|data-api|" +
			"api-keys *, deploy, config apply", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:    []string{"neonctl branches list --project-id store-main"},
		NonProd: []string{"neonctl branches create --project-id store-main", "neon branches delete preview/pr-7 --project-id store-main"},
		Write:   []string{"neonctl roles create --name app --project-id store-main"},
		Destructive: []string{
			"neonctl branches reset main --parent", "neonctl projects delete store-main",
			"neonctl cs main --psql -- -c 'DROP TABLE carts'",
		},
		Unknown: []string{"neonctl branches delete br-calm-sun-12"},
	},
}

func neonTarget(c *tool.Call) target.Target {
	project, branch := c.Setting("--project-id").Or(provider.JSONKey(c.View, ".neon", "projectId")), c.Setting("--branch")
	switch c.Operand(0) {
	case "projects", "project":
		project = provider.Object(c, 0).Or(project)
	case "branches", "branch":
		branch = provider.Object(c, 0)
	}
	return provider.Branch(provider.Named(project), branch, provider.Named(branch))
}
