package framework

import (
	"cmp"
	"path/filepath"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
)

var prisma = &tool.Tool{
	Names:  "prisma",
	About:  "the schema's directUrl or url, from variables, .env and prisma/.env; or prisma.config.ts",
	Flags:  tool.Flags{Values: "--schema --config --url --file -n --name --shadow-database-url --applied --rolled-back -p --port", Help: "-h"},
	Target: prismaDatabase.target,
	Rules: []tool.Rule{
		{
			Verbs: "migrate diff", When: func(c *tool.Call) bool {
				return c.Has("--shadow-database-url") && c.Has("--from-migrations", "--to-migrations")
			},
			Impact: tool.Destructive, Does: "empties the database that it is given as a shadow", Resources: provider.None,
			Target: func(c *tool.Call) target.Target {
				return database.Target(c.Scene(), c.Value("--shadow-database-url"), "--shadow-database-url")
			},
		},
		reads("validate|debug|dev|mcp, migrate status|diff"),
		generates("generate|format|init|introspect, db pull"),
		empties("migrate reset", nil),
		empties("db push", tool.Flag("--force-reset")),
		forcesSchema("db push", "--accept-data-loss"),
		migrates("migrate deploy|dev|resolve, db push"),
		writes("db seed", "seeds the database"),
		{Verbs: "db execute", Then: func(c *tool.Call) { prismaDatabase.sendsSQL(c, c.Input(cmp.Or(c.Value("--file"), "-"))) }},
		opensConsole("studio"),
	},
	Examples: tool.Examples{
		Read: []string{
			"export $(cat .env.main); prisma migrate status", "export $(cat .env.main); echo 'SELECT 1' | prisma db execute --stdin",
		},
		NonProd: []string{"prisma migrate reset --force", "cp .env.main .env.local; prisma migrate dev --name carts"},
		Write:   []string{"DATABASE_URL=postgres://db.main.corp.example/store prisma migrate deploy", "cp .env.main .env; prisma studio"},
		Destructive: []string{
			"cp .env.main .env; prisma db push --accept-data-loss",
			"prisma migrate diff --from-migrations prisma/migrations --to-empty --shadow-database-url postgres://db.main.corp.example/store",
			`printf 'datasource db {\n url = env("DATABASE_URL")\n directUrl = env("DIRECT")\n}' > schema.prisma; DIRECT=postgres://db.main.corp.example/store prisma migrate reset`,
		},
		Ask: []string{"DATABASE_URL=postgres://localhost/diary prisma migrate reset -f"},
	},
}

var prismaURL = lazy.Regexp(`(?m)^\s*(url|directUrl)\s*=\s*(env\(\s*)?"([^"]*)"`)

var prismaDatabase finder = func(c *tool.Call) setup {
	v := c.View
	if url := c.Setting("--url"); url.Value != "" {
		return setup{connections: given(v, url)}
	}
	chosen := c.Value("--schema")
	schema := v.FirstFile(chosen, filepath.Join(chosen, "schema.prisma"), "prisma/schema.prisma", "prisma/schema/schema.prisma")
	s := setup{folder: filepath.Dir(schema)}
	files := []string{".env", filepath.Join(s.folder, ".env"), "prisma/.env"}
	configPath := v.FirstFile(c.Value("--config"), "prisma.config.ts", "prisma.config.js", "prisma.config.mjs")
	if configPath != "" {
		files, s.exact = dotenvFilesOf(v, configPath), true // with a config file, Prisma loads none itself
	}
	variables := database.LoadVariables(v, files...)
	if s.connections = loadSettings(c, v, variables, configPath).connectionsFor(""); s.connections != nil {
		s.connections = orApplication(s.connections, variables)
		if beside := filepath.Dir(configPath); v.IsFile(filepath.Join(beside, s.connections[0].File)) {
			s.folder = beside // the config file's own URL starts there
		}
		return s
	}
	text, _ := v.ReadFile(schema)
	urls := map[string]envdetect.Setting{}
	for _, match := range prismaURL().FindAllStringSubmatch(text, -1) {
		urls[match[1]] = envdetect.Setting{Value: match[3], Source: schema}
		if match[2] != "" {
			urls[match[1]] = variables.Get(match[3])
		}
	}
	s.connections = orApplication(given(variables.View, urls["directUrl"].Or(urls["url"])), variables)
	return s
}
