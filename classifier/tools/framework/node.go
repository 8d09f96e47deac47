package framework

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/view"
)

var dotenvName = lazy.Regexp(`['"]([\w./-]*\.env[\w.-]*)['"]`)

// dotenvFilesOf returns the .env files that a program loads: those that it
// names, or .env if it only uses a loader.
func dotenvFilesOf(v view.View, path string) []string {
	text, _ := v.ReadFile(path)
	var files []string
	for _, match := range dotenvName().FindAllStringSubmatch(text, -1) {
		files = append(files, match[1])
	}
	switch {
	case strings.Contains(text, "loadEnvConfig"):
		return stageFiles("development")
	case strings.Contains(text, "dotenv/config"), len(files) == 0 && mentions(v, path, "dotenv", "loadEnvFile"):
		return slices.Insert(files, 0, cmp.Or(v.Getenv("DOTENV_CONFIG_PATH"), ".env"))
	}
	return files
}

// nodeSetup reads a JavaScript tool's config file: the one chosen, or the first with one of the stems.
func nodeSetup(c *tool.Call, stage envdetect.Setting, chosen string, stems ...string) setup {
	if url := c.Setting("--url", "--connection"); url.Value != "" {
		return setup{connections: given(c.View, url)}
	}
	candidates := []string{chosen}
	for _, stem := range stems {
		candidates = append(candidates, stem+".ts", stem+".js", stem+".json", stem+".cjs", stem+".mjs")
	}
	path := c.View.FirstFile(candidates...)
	variables := database.LoadVariables(c.View, append(dotenvFilesOf(c.View, path), ".env")...)
	file := loadSettings(c, c.View, variables, path)
	configured := file.connectionsFor(cmp.Or(stage.Value, "development"))
	if loaded := file.EnvFiles(); loaded != nil { // also by way of its imports
		variables = database.LoadVariables(c.View, append(loaded, ".env")...)
	}
	return setup{connections: orApplication(configured, variables), stage: stage, run: reach.Run{Language: reach.Node}}
}

var drizzleDatabase finder = func(c *tool.Call) setup {
	if host := c.Setting("--host"); host.Value != "" && c.Operand(0) != "studio" { // studio's is where it listens
		return setup{connections: fromParts(c.Value("--dialect"), host, c.Value("--port"), c.Value("--database"))}
	}
	return nodeSetup(c, envdetect.Setting{}, c.Value("--config"), "drizzle.config")
}

var drizzle = &tool.Tool{
	Names: "drizzle-kit",
	About: "--url or --host, or dbCredentials in drizzle.config.ts, with .env",
	Flags: tool.Flags{Values: `--config --url --dialect --schema --out --name --host --port --user --password --database
		--driver --casing`, Help: "-h"},
	Target: drizzleDatabase.target,
	DryRun: tool.Flag("--explain"),
	Rules: []tool.Rule{
		reads("check*|export"),
		generates("generate*|up|up:*|drop|pull|introspect*"),
		forcesSchema("push*", "--force"),
		migrates("push*|migrate"),
		opensConsole("studio"),
	},
	Examples: tool.Examples{
		Read:    []string{"export $(cat .env.main); drizzle-kit generate"},
		NonProd: []string{"drizzle-kit push --force"},
		Write: []string{
			"drizzle-kit push --dialect postgresql --host db.main.corp.example --database store",
			`echo "config({ path: '.env.main' }); export default defineConfig({ dbCredentials: { url: process.env.DATABASE_URL! } })" > drizzle.config.ts; drizzle-kit migrate`,
		},
		Destructive: []string{"drizzle-kit push --force --url postgres://db.main.corp.example/store"},
	},
}

var knexDatabase finder = func(c *tool.Call) setup {
	moved := *c
	moved.View = c.View.Chdir(c.Value("--cwd"))
	return nodeSetup(&moved, c.Setting("--env", "$NODE_ENV"), c.Value("--knexfile"), "knexfile")
}

var knex = &tool.Tool{
	Names: "knex",
	About: "the knexfile's connection for --env or NODE_ENV, with .env",
	Flags: tool.Flags{Values: `--env --knexfile --cwd --client --connection --migrations-directory --migrations-table-name
		--knexpath -x --specific`, Help: "-h"},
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

var sequelizeDatabase finder = func(c *tool.Call) setup {
	rc := loadSettings(c, c.View, database.LoadVariables(c.View), cmp.Or(c.Value("--options-path"), ".sequelizerc"))
	chosen := cmp.Or(c.Value("--config"), rc.Exported("config").Get("config").Text().Value)
	return nodeSetup(c, c.Setting("--env", "$NODE_ENV"), chosen, "config/config", "config/database", "src/config/config", "src/config/database")
}

var sequelize = &tool.Tool{
	Names:  "sequelize sequelize-cli",
	About:  "--url, or the file that .sequelizerc names (config/config.json) for --env or NODE_ENV, with .env",
	Flags:  tool.Flags{Values: "--env --config --options-path --url --to --name --seed --migrations-path --attributes", Help: "-h"},
	Target: sequelizeDatabase.target,
	Rules: []tool.Rule{
		reads("db:migrate:status"),
		generates("init*|migration:*|model:*|seed:*"),
		empties("db:drop", nil),
		empties("db:migrate:undo:all", tool.Lacks("--to")),
		migrates("db:migrate*|db:create"),
		writes("db:seed*", "changes the seeded rows"),
	},
	Examples: tool.Examples{
		Read:  []string{"sequelize db:migrate:status --env production"},
		Write: []string{"sequelize-cli db:migrate:undo --env production"},
		Destructive: []string{
			`echo "module.exports = {config: path.resolve(__dirname, 'db.js')}" > .sequelizerc; ` +
				`echo "module.exports = {development: {host: 'db.main.corp.example'}}" > db.js; sequelize db:drop`,
			`mkdir -p config; echo '{"development": {"host": "db.main.corp.example", "dialect": "mysql"}}' > config/config.json; sequelize db:drop`,
		},
	},
}

var typeormDatabase finder = func(c *tool.Call) setup {
	return nodeSetup(c, envdetect.Setting{}, c.Value("-d", "--dataSource"), "ormconfig")
}

var typeorm = &tool.Tool{
	Names:  "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm",
	About:  "the data source that -d names, with .env",
	Flags:  tool.Flags{Values: "-d --dataSource -t --transaction", Help: "-h"},
	Target: typeormDatabase.target,
	Rules: []tool.Rule{
		reads("migration:show|schema:log"),
		generates("init|*:create|migration:generate"),
		empties("schema:drop", nil),
		migrates("migration:run|migration:revert|schema:sync|cache:clear"),
		{Verbs: "query", Then: func(c *tool.Call) { typeormDatabase.sendsSQL(c, c.Object(0)) }},
	},
	Examples: tool.Examples{
		Read:  []string{"export $(cat .env.main); typeorm query 'SELECT 1' -d source.ts"},
		Write: []string{"cp .env.main .env; typeorm-ts-node-commonjs -d source.ts migration:run"},
		Destructive: []string{
			`echo "export const source = new DataSource({ type: 'postgres', host: 'db.main.corp.example' })" > source.ts; typeorm schema:drop -d source.ts`,
		},
	},
}
