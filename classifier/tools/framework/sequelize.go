package framework

import (
	"cmp"

	"prodgate/classifier/tool"
	"prodgate/envdetect/database"
)

var sequelizeDatabase finder = func(c *tool.Call) setup {
	chosen := cmp.Or(c.Value("--config"), sequelizercConfig(c))
	return nodeSetup(c, c.Setting("--env", "$NODE_ENV"), chosen, "config/config", "config/database", "src/config/config", "src/config/database")
}

// sequelizercConfig returns the file that .sequelizerc names.
func sequelizercConfig(c *tool.Call) string {
	rc := loadSettings(c, c.View, database.LoadVariables(c.View), cmp.Or(c.Value("--options-path"), ".sequelizerc"))
	return rc.Exported("config").Get("config").Text().Value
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
		empties("db:migrate:undo:all", func(c *tool.Call) bool { return !c.Has("--to") }),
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
