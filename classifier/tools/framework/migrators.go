package framework

import (
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/database"
	"prodgate/envdetect/reach"
)

var migratorDatabase finder = func(c *tool.Call) setup {
	stage := c.Setting("-e", "--env", "--environment", "$NODE_ENV")
	if c.Name == "phinx" {
		stage = c.Setting("-e", "--environment", "$PHINX_ENVIRONMENT")
	}
	if url := c.Setting("-d", "--database", "--connection"); database.IsConnectionString(url.Value) {
		return setup{connections: given(c.View, url)}
	}
	variables := database.LoadVariables(c.View, c.Value("--envPath"), ".env")
	if name := c.Value("-d", "--database-url-var"); name != "" && c.Name == "node-pg-migrate" {
		return required(variables.View, variables.Get(name), stage)
	}
	if c.Name == "graphile-migrate" && c.On("--shadow") {
		return setup{connections: given(variables.View, variables.Get("SHADOW_DATABASE_URL"))}
	}
	if c.Has("--envPath") {
		return setup{connections: found(variables.Connection()), stage: stage}
	}
	return setup{stage: stage, run: reach.Run{Program: c.Name, Arguments: c.Values("-c", "--config")}}
}

// migratorDryRun knows which of the tools have a dry run. Some others ignore the flag, and go ahead.
func migratorDryRun(c *tool.Call) bool {
	switch c.Name {
	case "node-pg-migrate", "db-migrate":
		return c.On("--dry-run") && !lexicon.Set("db:create db:drop").Has(c.Verb)
	case "phinx":
		return c.On("--dry-run", "-x")
	case "mikro-orm", "mikro-orm-esm":
		return c.Has("--dump", "-d") && lexicon.Set("schema:create schema:update schema:drop").Has(c.Verb)
	}
	return false
}

func onlyIn(program string, rule tool.Rule) tool.Rule {
	rule.When = func(c *tool.Call) bool { return c.Name == program }
	return rule
}

// migrators are the smaller migration tools, which agree on their verbs and on the usual variables.
var migrators = &tool.Tool{
	Names: "mikro-orm mikro-orm-esm node-pg-migrate db-migrate graphile-migrate migrate-mongo kysely payload medusa aerich yoyo phinx",
	About: "--database, or what the project's configuration names",
	Flags: tool.Flags{Values: `-e --env --environment --envPath -c --config -d --database --database-url-var --connection
		-m --migrations-dir -t --target`, Help: "-h"},
	Target: migratorDatabase.target,
	DryRun: migratorDryRun,
	Rules: []tool.Rule{
		onlyIn("yoyo", generates("new")),
		onlyIn("aerich", generates("migrate")),
		generates("init|create|build|generate*|db:generate|*:make, migrate|seed make"),
		generates("migration:create|migrate:create|seeder:create|seed:create"),
		reads("status|check|list|history|heads|inspectdb|debug|*:list|*:status|*:pending|*:check, migrate|seed list"),
		empties("reset|reset:*|db:drop|schema:drop|*:fresh|migrate:reset|migrate:refresh", nil),
		empties("rollback|migrate:rollback, migrate rollback", func(c *tool.Call) bool {
			return c.On("--all") || lexicon.Set("0 all").Has(c.Value("-t", "--target"))
		}),
		migrates("up|down|redo|upgrade|downgrade|apply|reapply|develop|rollback|migrate|migrate:*|migration:*|schema:*|db:migrate|db:rollback"),
		{Verbs: "*", Then: migratorDatabase.runs("an application command")},
	},
	Examples: tool.Examples{
		Read:    []string{"export $(cat .env.main); aerich migrate", "export $(cat .env.main); mikro-orm schema:drop --dump"},
		NonProd: []string{"node-pg-migrate up"},
		Write: []string{"cp .env.main .env; node-pg-migrate up", "yoyo apply --database postgres://db.main.corp.example/store",
			"echo '{adapter: mysql, host: db.main.corp.example}' > phinx.yml; phinx migrate",
			"phinx rollback -f -e production", "cp .env.main .env; payload migrate --dry-run",
			"MAIN=postgres://db.main.corp.example/store node-pg-migrate up -d MAIN",
		},
		Destructive: []string{
			"cp .env.main .env; mikro-orm schema:fresh --run", "db-migrate db:drop store --dry-run -e production",
			"phinx rollback -e production -t 0",
		},
	},
}
