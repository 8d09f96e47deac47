package data

import (
	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
)

var cockroach = &tool.Tool{
	Names: "cockroach",
	About: "--url or --host, then COCKROACH_URL or COCKROACH_HOST",
	Flags: tool.Flags{Values: "--url --host -p --port -d --database -u --user -e --execute -f --file --certs-dir --format"},
	Target: func(c *tool.Call) target.Target {
		if url := c.Setting("--url", "$COCKROACH_URL"); url.Value != "" && !c.Has("--host") {
			return database.Target(c.Scene(), url.Value, url.Source)
		}
		host := c.Setting("--host", "$COCKROACH_HOST").Or(localhost)
		return database.At("cockroachdb", host, c.Value("-p", "--port"), c.Value("-d", "--database")).Target(c.Scene())
	},
	Rules: []tool.Rule{
		{Verbs: "sql", Then: sendsSQL(sql.PostgreSQL, nil, "-e --execute", "-f --file")},
		{Verbs: "gen, cert create-*", Impact: tool.Read, Builds: true},
		{Verbs: "node ls|status, demo, cert, debug zip, sqlfmt", Impact: tool.Read},
		{Verbs: "init, node decommission|recommission|drain, workload, import", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:        []string{"cockroach sql --host db.main.corp.example -e 'SHOW TABLES'"},
		Destructive: []string{"cockroach sql --url postgresql://db.main.corp.example:26257/store -e 'DROP TABLE carts'"},
	},
}
