package framework

import (
	"cmp"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
)

var liquibaseDatabase finder = func(c *tool.Call) setup {
	path := cmp.Or(c.Setting("--defaults-file", "--defaultsFile", "$LIQUIBASE_DEFAULTS_FILE").Value, "liquibase.properties")
	return required(c.View, c.Setting("--url", "$LIQUIBASE_COMMAND_URL").Or(property(c.View, path, "url", "liquibase.command.url")), envdetect.Setting{})
}

var liquibase = &tool.Tool{
	Names: "liquibase",
	About: "--url, then LIQUIBASE_COMMAND_URL, then liquibase.properties",
	Flags: tool.Flags{Values: "--url --username --password --defaults-file --defaultsFile --changelog-file --changeLogFile --sql --sql-file --sqlFile " +
		"--classpath --driver --contexts --log-level --tag --count", Help: "-h"},
	Target: liquibaseDatabase.target,
	Rules: []tool.Rule{
		{Verbs: "execute-sql|executeSql", Then: func(c *tool.Call) {
			liquibaseDatabase.sendsSQL(c, cmp.Or(c.Value("--sql"), c.Input(c.Value("--sql-file", "--sqlFile"))))
		}},
		reads("*-sql|*SQL|*Sql|status|history|validate|diff*|snapshot*|generate*|list*"),
		reads("tag-exists|tagExists|unexpected*|calculate*|checks|connect"),
		generates("init|db-doc|dbDoc|lpm"),
		empties("drop-all|dropAll", nil),
		migrates("update*|rollback*|migrate|tag|changelog*|clear*|release*|mark*"),
	},
	Examples: tool.Examples{
		Read:        []string{"liquibase --url jdbc:postgresql://db.main.corp.example/store update-sql"},
		Write:       []string{"LIQUIBASE_COMMAND_URL=jdbc:postgresql://db.main.corp.example/store liquibase rollback-count 1"},
		Destructive: []string{"echo 'url: jdbc:postgresql://db.main.corp.example/store' > liquibase.properties; liquibase dropAll"},
	},
}
