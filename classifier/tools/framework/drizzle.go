package framework

import (
	"prodgate/classifier/tool"
	"prodgate/envdetect"
)

var drizzleDatabase finder = func(c *tool.Call) setup {
	if host := c.Setting("--host"); host.Value != "" && c.Operand(0) != "studio" { // studio's is where it listens
		return setup{connections: fromParts(c.Value("--dialect"), host, c.Value("--port"), c.Value("--database"))}
	}
	return nodeSetup(c, envdetect.Setting{}, c.Value("--config"), "drizzle.config")
}

var drizzle = &tool.Tool{
	Names:  "drizzle-kit",
	About:  "--url or --host, or dbCredentials in drizzle.config.ts, with .env",
	Flags:  tool.Flags{Values: "--config --url --dialect --schema --out --name --host --port --user --password --database --driver --casing", Help: "-h"},
	Target: drizzleDatabase.target,
	DryRun: tool.Flag("--explain"),
	Rules: []tool.Rule{
		reads("check*|export"),
		generates("generate*|up|up:*|drop|pull|introspect*"),
		{Verbs: "push*", When: tool.Flag("--force"), Impact: tool.Destructive, Does: "pushes the schema, dropping whatever data does not fit it,"},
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
