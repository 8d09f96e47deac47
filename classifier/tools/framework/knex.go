package framework

import "prodgate/classifier/tool"

var knexDatabase finder = func(c *tool.Call) setup {
	moved := *c
	moved.View = c.View.Chdir(c.Value("--cwd"))
	return nodeSetup(&moved, c.Setting("--env", "$NODE_ENV"), c.Value("--knexfile"), "knexfile")
}

var knex = &tool.Tool{
	Names:  "knex",
	About:  "the knexfile's connection for --env or NODE_ENV, with .env",
	Flags:  tool.Flags{Values: "--env --knexfile --cwd --client --connection --migrations-directory --migrations-table-name --knexpath -x --specific", Help: "-h"},
	Target: knexDatabase.target,
	Rules: []tool.Rule{
		reads("migrate:list|migrate:status|migrate:currentVersion"),
		generates("init|migrate:make|seed:make"),
		empties("migrate:rollback", tool.Flag("--all")),
		migrates("migrate:latest|migrate:up|migrate:down|migrate:to|migrate:before|migrate:rollback|migrate:unlock"),
		writes("seed:run", "seeds the database"),
	},
	Examples: tool.Examples{
		Read:    []string{"knex migrate:status --env production"},
		NonProd: []string{"knex migrate:rollback --all", "NODE_ENV=production DATABASE_URL=postgres://localhost/store knex migrate:latest"},
		Write: []string{
			"knex migrate:latest --env production",
			`echo "module.exports = { blue: { client: 'pg', connection: { host: process.env.HOST || 'db.main.corp.example' } } }" > knexfile.js; knex --env blue seed:run`,
		},
		Destructive: []string{"NODE_ENV=production knex migrate:rollback --all"},
	},
}
