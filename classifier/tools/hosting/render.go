package hosting

import (
	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/target"
)

var render = &tool.Tool{
	Names:  "render",
	About:  "The service or database that the command names, by id or name. List it under apps.",
	Flags:  tool.Flags{Values: "-o --output -c --command --commit --image --start-command -r --resources -e --environment-ids"},
	Target: func(c *tool.Call) target.Target { return provider.Named(provider.Object(c, 0)) },
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "deploys create|cancel, restart, jobs cancel, services|service|postgres|pg|keyvalues|kv create|update|suspend|resume",
			Impact: tool.Write},
		{Verbs: "services|service|postgres|pg|keyvalues|kv delete", Impact: tool.Destructive, Does: "deletes, with its data,"},
		{Verbs: "jobs create", Then: provider.ShellFrom("--start-command")},
		{Verbs: "psql|pgcli", Then: func(c *tool.Call) { provider.Console(c, c.Value("-c", "--command"), sql.PostgreSQL) }},
		{Verbs: "kv-cli", Then: func(c *tool.Call) { provider.Exec(c, append([]string{"redis-cli"}, c.Rest...)...) }},
		{Verbs: "ssh", Then: func(c *tool.Call) { provider.Shell(c, c.Rest...) }},
		{Verbs: "login|logout|whoami|logs|workspace|workspaces|projects|environments|docs|skills, * list|ls|get|validate|instances",
			Impact: tool.Read},
		{Verbs: "services", When: provider.NoObjects, Impact: tool.Read},
	},
	Examples: tool.Examples{
		Read:        []string{"render services -o json", "render deploys list store-main", "render psql store-main -c 'SELECT 1'"},
		Write:       []string{"render deploys create store-main --confirm"},
		Destructive: []string{"render psql store-main -c 'DROP TABLE carts'"},
		Unknown:     []string{"render restart srv-12ab"},
	},
}
