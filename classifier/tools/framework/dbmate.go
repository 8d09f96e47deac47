package framework

import (
	"cmp"

	"prodgate/classifier/tool"
	"prodgate/envdetect/database"
)

var dbmateDatabase finder = func(c *tool.Call) setup {
	files := c.Values("--env-file")
	if len(files) == 0 {
		files = []string{".env"}
	}
	variables := database.LoadVariables(c.View, files...)
	url := c.Setting("-u", "--url").Or(variables.Get(cmp.Or(c.Value("-e", "--env"), "DATABASE_URL")))
	return setup{exact: true, connections: given(variables.View, url)}
}

var dbmate = &tool.Tool{
	Names: "dbmate",
	About: "--url, or the variable that --env names (DATABASE_URL), with .env",
	Flags: tool.Flags{Values: `-u --url -e --env --env-file -d --migrations-dir --migrations-table -s --schema-file
		--wait-timeout --wait-interval --driver`, Help: "-h"},
	Target: dbmateDatabase.target,
	Rules:  []tool.Rule{reads("status|dump|wait"), generates("new|n"), empties("drop", nil), migrates("up|create|migrate|rollback|down|load")},
	Examples: tool.Examples{
		Read:        []string{"dbmate --env-file .env.main status", "dbmate --env-file .env.main drop -h"},
		NonProd:     []string{"dbmate drop"},
		Write:       []string{"MAIN=postgres://db.main.corp.example/store dbmate -e MAIN up"},
		Destructive: []string{"dbmate --env-file .env.main drop"},
	},
}
