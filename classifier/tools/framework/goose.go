package framework

import (
	"cmp"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/database"
)

const gooseDrivers lexicon.Set = `postgres pgx mysql sqlite3 sqlite mssql sqlserver redshift tidb clickhouse vertica ydb turso
	starrocks`

var gooseDatabase finder = func(c *tool.Call) setup {
	variables := database.LoadVariables(c.View, cmp.Or(c.Value("-env"), ".env"))
	url := c.Setting("argument").Or(variables.Get("GOOSE_DBSTRING"))
	if strings.Contains(url.Value, "@/") && !strings.Contains(url.Value, "://") { // the MySQL driver's way to say localhost
		url.Value = "mysql://" + url.Value
	}
	return setup{exact: true, connections: given(c.View, url)}
}

var goose = &tool.Tool{
	Names:  "goose",
	About:  "the connection string among its operands, or GOOSE_DBSTRING, with .env",
	Flags:  tool.Flags{Values: "-dir -table -env -timeout -certfile", SingleDash: true, Help: "-h"},
	Target: gooseDatabase.target,
	Judge: func(c *tool.Call) {
		if len(c.Operands) > 2 && gooseDrivers.Has(c.Operand(0)) { // DRIVER DBSTRING COMMAND
			c.Options, c.Operands = append(c.Options, tool.Option{Name: "argument", Value: c.Operand(1)}), c.Operands[2:]
		}
		c.ApplyRules()
	},
	Rules: []tool.Rule{
		reads("status|version|validate|env"),
		generates("create|fix|init"),
		empties("reset, down-to 0", nil),
		migrates("up|up-by-one|up-to|down|down-to|redo"),
		{Verbs: "run|session|configure|info|recipe|mcp|update", Then: (*tool.Call).Opaque}, // the coding agent of the same name
	},
	Examples: tool.Examples{
		Read:  []string{"goose postgres postgres://db.main.corp.example/store status"},
		Allow: []string{"goose -dir db sqlite3 store.db reset", "goose run -t 'tidy up' --no-session"},
		Write: []string{
			"goose mysql 'app:pw@tcp(db.main.corp.example:3306)/store?parseTime=true' up",
			"goose postgres host=db.main.corp.example down-to 4",
		},
		Destructive: []string{"GOOSE_DRIVER=postgres GOOSE_DBSTRING='host=db.main.corp.example dbname=store' goose down-to 0"},
	},
}
