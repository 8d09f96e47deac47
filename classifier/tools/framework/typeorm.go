package framework

import (
	"prodgate/classifier/tool"
	"prodgate/envdetect"
)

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
