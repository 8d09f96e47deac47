package data

import (
	"strings"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
)

var pgcli = &tool.Tool{
	Names: "pgcli usql",
	About: "a connection string of any scheme, or as psql",
	Flags: tool.Flags{Values: libpqFlags + "-u --user -d --dbname -D --dsn -c --command -f --file --pgclirc --row-limit"},
	Target: func(c *tool.Call) target.Target {
		if alias := c.Setting("-D", "--dsn"); alias.Value != "" {
			return target.Of(target.Alias, alias.Value, alias.Source)
		}
		if database.IsConnectionString(c.Operand(0)) {
			return database.Target(c.Scene(), c.Operand(0), "argument")
		}
		return psqlConnection(c).Target(c.Scene())
	},
	Judge: unlessVersion(func(c *tool.Call) {
		if c.On("-l", "--list", "--list-dsn", "-v", "--ping") {
			c.Report(tool.Read, "lists what there is")
			return
		}
		cl := newClient(c, sql.DialectOf(c.Operand(0)), func(cl *client, name, _ string) {
			if !strings.HasPrefix(name, `\d`) && !strings.HasPrefix(name, `\l`) {
				cl.session.Unread("runs " + name)
			}
		})
		cl.runInput("-c --command", "-f --file")
		cl.disconnect()
	}),
	Examples: tool.Examples{
		Read:        []string{"pgcli -h db.main.corp.example --list", `usql pg://db.main.corp.example/store -c '\dt'`},
		Write:       []string{"pgcli postgres://db.main.corp.example/store", "pgcli -D prod"},
		Destructive: []string{"usql mysql://db.main.corp.example/store -c 'TRUNCATE carts'"},
	},
}
