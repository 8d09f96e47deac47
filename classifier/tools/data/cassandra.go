package data

import (
	"cmp"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/inifile"
	"prodgate/envdetect/target"
)

var cqlsh = &tool.Tool{
	Names: "cqlsh",
	About: "its operands, then CQLSH_HOST, then ~/.cassandra/cqlshrc",
	Flags: tool.Flags{Values: "-u --username -p --password -k --keyspace -f --file -e --execute --cqlshrc --credentials --cqlversion " +
		"--protocol-version --connect-timeout --request-timeout --encoding --browser", Help: "-h", Abbreviates: true},
	Target: func(c *tool.Call) target.Target {
		path := cmp.Or(c.Value("--cqlshrc"), c.View.Home(".cassandra", "cqlshrc"))
		config, _ := inifile.Load(c.View, path)
		host := operand(c, 0).Or(c.Setting("$CQLSH_HOST")).
			Or(envdetect.Setting{Value: config.Get("connection", "hostname"), Source: c.View.Short(path)})
		port := cmp.Or(c.Operand(1), c.View.Getenv("CQLSH_PORT"), config.Get("connection", "port"))
		keyspace := cmp.Or(c.Value("-k", "--keyspace"), config.Get("authentication", "keyspace"))
		return database.At("cassandra", host.Or(localhost), port, keyspace).Target(c.Scene())
	},
	Judge: unlessVersion(sendsSQL(sql.CQL, (*client).command, "-e --execute", "-f --file")),
	Examples: tool.Examples{
		Read:  []string{"cqlsh db.main.corp.example -e 'DESCRIBE KEYSPACES'", "cqlsh db.main.corp.example --version"},
		Write: []string{"cqlsh db.main.corp.example 9042 -e 'BEGIN BATCH DELETE FROM store.carts WHERE id = 4; APPLY BATCH'"},
		Destructive: []string{
			"cqlsh --credentials keys db.main.corp.example -e 'TRUNCATE store.carts'",
			"CQLSH_HOST=db.main.corp.example cqlsh -e 'DROP KEYSPACE store'", "cqlsh -k store_main -e 'TRUNCATE carts'",
		},
	},
}

var nodetool = &tool.Tool{
	Names: "nodetool",
	About: "-h, or else the machine that it runs on",
	Flags: tool.Flags{Values: "-h -host -p -port -u -username -pw -password -pwf -password-file", SingleDash: true},
	Target: func(c *tool.Call) target.Target {
		host := c.Setting("-h", "-host").Or(localhost)
		return c.Scene().Host(host.Value, cmp.Or(c.Value("-p", "-port"), "7199"), host.Source)
	},
	Rules: []tool.Rule{
		{Verbs: "help|version|ring|status*|*info|*stats|*histograms|*history|describe*|get*|list*", Impact: tool.Read},
		{Verbs: "clearsnapshot", Impact: tool.Destructive, Does: "deletes snapshots"},
		{Verbs: "disableauditlog|disablebackup", Impact: tool.Destructive, Does: "stops the audit log or the backups"},
	},
	Examples: tool.Examples{
		Read:        []string{"nodetool -h 10.50.0.9 status"},
		Write:       []string{"ssh app1 nodetool drain"},
		Destructive: []string{"nodetool --host 10.50.0.9 clearsnapshot --all"},
	},
}
