package framework

import (
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
)

var migrateDatabase finder = func(c *tool.Call) setup {
	return setup{exact: true, connections: given(c.View, c.Setting("-database"))}
}

var migrate = &tool.Tool{
	Names:  "migrate golang-migrate",
	About:  "-database",
	Flags:  tool.Flags{Values: "-database -path -source -prefetch -lock-timeout -ext -dir -digits -format", SingleDash: true},
	Target: migrateDatabase.target,
	Rules: []tool.Rule{
		{Verbs: "*,", When: tool.Lacks("-database"), Then: namesake},
		reads("version"),
		generates("create"),
		empties("drop", nil),
		empties("down", provider.NoObjects),
		migrates("up|down|goto|force"),
	},
	Examples: tool.Examples{
		Allow:       []string{"migrate create -ext sql -dir db -seq drop_carts", "./migrate down"},
		Write:       []string{"migrate -path db -database postgres://db.main.corp.example/store down 1"},
		Destructive: []string{"migrate -path db -database 'mysql://app:pw@tcp(db.main.corp.example)/store' down -all"},
	},
}
