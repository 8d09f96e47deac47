package hosting

import (
	"cmp"
	"encoding/json"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var railway = &tool.Tool{
	Names:  "railway",
	About:  "The environment in --environment, or the one that the folder is linked to in ~/.railway/config.json.",
	Flags:  tool.Flags{Values: "-e --environment -s --service -p --project --set -v --volume -w --workspace"},
	Target: railwayTarget,
	Rules: []tool.Rule{
		{Verbs: "run|local", Then: railwayRun},
		{Verbs: "ssh", Then: func(c *tool.Call) { provider.Shell(c, takeCommand(c)...) }},
		provider.ShortHelp,
		{Verbs: "variables|variable|vars|var", When: func(c *tool.Call) bool {
			return !c.Has("--set", "--set-from-stdin") && (provider.NoObjects(c) || c.Object(0) == "list" || c.Object(0) == "ls")
		}, Impact: tool.Read, PrintsSecret: true, Does: "prints variables"},
		{Verbs: "status|logs|list|whoami|login|logout|open|docs|unlink|upgrade|metrics|autoupdate|telemetry|skills|setup, " +
			"config plan|pull|init, api schema|search|describe, environment|env config|show|info, service|project link, " +
			"bucket info|show|get, * list|ls|status|logs", Impact: tool.Read},
		{Verbs: "link", Then: func(c *tool.Call) { provider.Switch(c, "railway", c.Value("-e", "--environment")) }},
		{Verbs: "environment|env delete|rm|remove", Impact: tool.Destructive, Does: "deletes, with its data, the environment",
			Target: func(c *tool.Call) target.Target { return provider.Stage(provider.Object(c, 0)) }},
		{Verbs: "environment|env new|create|add", Impact: tool.Write, Target: provider.NewBranch},
		{Verbs: "environment|env edit|update|copy", Impact: tool.Write},
		{Verbs: "environment|env link, environment|env", Then: func(c *tool.Call) { provider.Switch(c, "railway", c.Object(0)) }},
		{Verbs: "shell", Then: func(c *tool.Call) { provider.Shell(c) }},
		{Verbs: "connect", Then: func(c *tool.Call) { provider.Console(c, "", sql.DialectOf(c.Object(0))) }},
		{Verbs: "delete|rm|remove, volume|volumes|project|service|bucket delete|rm|remove", Impact: tool.Destructive,
			Does: "deletes, with its data, the project, service or volume"},
		{Verbs: "service redeploy|restart|scale|source|files|file", Impact: tool.Write, Resources: provider.None},
		{Verbs: "service, service *", When: provider.NoObjects, Impact: tool.Read}, // links the folder to a service
		{Verbs: "up|down|redeploy|restart|deploy|deployment|add|init|domain|scale|variables|variable|vars|var|volume|volumes|bucket|" +
			"cdn|tcp-proxy|functions|function, config apply", Impact: tool.Write, Resources: provider.None},
	},
	Examples: tool.Examples{
		Read: []string{
			"railway service",
			"railway environment config -e production",
			"railway service web",
			"railway logs -e production",
			"railway variables -e production",
		},
		NonProd: []string{
			"railway run -e staging npx prisma migrate reset --force", "railway up -e staging",
			"railway environment staging && railway redeploy",
		},
		Write: []string{
			"railway run -e production ./backfill -e staging",
			"railway up --environment production",
			"railway variables --set A=1 -e production",
			"railway run -e production ./backfill",
		},
		Destructive: []string{"railway volume delete -v data -e production", "railway environment delete production"},
		Ask:         []string{"railway run -e staging rm -r drafts"},
		Unknown:     []string{"railway up"},
	},
}

// railwayRun judges a command that starts here, but with the environment's variables, which lead to its databases.
// So it is judged both as on that environment and as on this machine.
func railwayRun(c *tool.Call) {
	command, here := takeCommand(c), c.View
	provider.Exec(c, command...)
	environment := cmp.Or(c.Locate().Clues...)
	here = here.Setenv("DATABASE_URL", view.Unknown)
	c.RunIn(here.WithUnreadSet("railway sets variables that cannot be read", environment), command...)
}

type railwayLink struct{ Name, EnvironmentName string }

var railwayConfig = view.Decoded[struct{ Projects map[string]railwayLink }](json.Unmarshal)

func railwayTarget(c *tool.Call) target.Target {
	const source = "~/.railway/config.json"
	config, _ := railwayConfig.Load(c.View, c.View.ExpandHome(source))
	link := nearest(config.Projects, c.View.Dir())
	project := provider.Named(c.Setting("-p", "--project").Or(envdetect.Setting{Value: link.Name, Source: source}))
	environment := c.Setting("-e", "--environment").Or(provider.Switched(c, "railway"))
	if environment.Value == "" && c.View.Getenv("RAILWAY_TOKEN") != "" {
		return target.Target{Doubt: "RAILWAY_TOKEN does not say which environment it belongs to"}
	}
	if id := c.Setting("$RAILWAY_ENVIRONMENT_ID"); id.Value != "" && !c.Has("-e", "--environment") {
		return provider.Named(id)
	}
	environment = environment.Or(envdetect.Setting{Value: link.EnvironmentName, Source: source})
	switch wholeProject := lexicon.Set("delete rm remove project").Has(c.Operand(0)); {
	case wholeProject:
		return provider.Require(project, "project", "--project", nil)
	case environment.Value == "":
		return provider.Require(project, "environment", "--environment", nil)
	}
	return provider.Environment(project, environment)
}
