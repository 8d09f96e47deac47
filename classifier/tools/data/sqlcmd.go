package data

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var sqlcmd = &tool.Tool{
	Names: "sqlcmd mssql-cli",
	About: "-S, then SQLCMDSERVER; :connect moves it; sqlcmd query goes by ~/.sqlcmd/sqlconfig",
	Flags: tool.Flags{Values: "-S --server -d --database-name -U --user-name -P --password -Q --query -q --initial-query -i --input-file " +
		"-o --output-file -v --variables --text --database -a -c -f -h -H -K -l -m -s -t -V -w -y -Y -z -Z"},
	Target: func(c *tool.Call) target.Target {
		if c.Operand(0) == "query" {
			return sqlServer(c, c.Setting("-S", "--server").Or(sqlcmdContext(c.View)))
		}
		return sqlServer(c, c.Setting("-S", "--server", "$SQLCMDSERVER"))
	},
	Judge: func(c *tool.Call) {
		if c.Has("-?", "-L") {
			c.Report(tool.Read, "prints help, or lists servers")
			return
		}
		if c.Operand(0) == "query" && len(c.Operands) > 1 {
			c.Options = append(c.Options, tool.Option{Name: "--query", Value: c.Operand(1), HasValue: true})
		}
		cl := newClient(c, sql.TSQL, sqlcmdCommand)
		cl.runInput("-Q --query -q --initial-query --text", "-i --input-file")
		cl.output(c.Value("-o", "--output-file"))
		cl.disconnect()
	},
	Examples: tool.Examples{
		Read: []string{
			`sqlcmd -S tcp:db.main.corp.example,1433 -h -1 -Q 'SET NOCOUNT ON SELECT TOP 5 [drop] INTO #few FROM carts DROP TABLE #few'`,
		},
		NonProd: []string{`sqlcmd -S '(localdb)\one' -Q 'DROP TABLE carts'`},
		Write: []string{
			`sqlcmd -S db.main.corp.example -Q 'EXEC dbo.close_day'`,
			`sqlcmd -S db.main.corp.example -Q 'DELETE TOP (10) FROM carts'`,
		},
		Destructive: []string{
			`SQLCMDSERVER='db.main.corp.example\one' sqlcmd -Q "IF OBJECT_ID('carts') IS NOT NULL DROP TABLE carts"`,
			"mkdir -p ~/.sqlcmd; echo '{currentcontext: a, contexts: [{name: a, context: {endpoint: b}}], " +
				"endpoints: [{name: b, endpoint: {address: db.main.corp.example, port: 1433}}]}' > ~/.sqlcmd/sqlconfig; " +
				"sqlcmd query 'TRUNCATE TABLE carts'",
			"sqlcmd <<'SQL'\n:connect db.main.corp.example\nSELECT 1\nGO\nTRUNCATE TABLE carts\nGO\nSQL",
		},
	},
}

func sqlServer(c *tool.Call, address envdetect.Setting) target.Target {
	return database.SQLServer(address, c.Setting("-d", "--database-name", "--database", "$SQLCMDDBNAME").Value).Target(c.Scene())
}

var sqlconfig = view.Decoded[struct {
	CurrentContext string
	Contexts       []struct {
		Name    string
		Context struct{ Endpoint string }
	}
	Endpoints []struct {
		Name     string
		Endpoint struct{ Address, Port string }
	}
}](yaml.Unmarshal)

// sqlcmdContext returns the address of the current context, which is unknown if there is none.
func sqlcmdContext(v view.View) envdetect.Setting {
	path := v.Home(".sqlcmd", "sqlconfig")
	config, _ := sqlconfig.Load(v, path)
	address := envdetect.Setting{Value: view.Unknown, Source: v.Short(path)}
	for _, context := range config.Contexts {
		for _, listed := range config.Endpoints {
			if context.Name == config.CurrentContext && listed.Name == context.Context.Endpoint {
				address.Value = listed.Endpoint.Address + "," + listed.Endpoint.Port
			}
		}
	}
	return address
}

func sqlcmdCommand(cl *client, name, argument string) {
	if name != ":connect" {
		cl.command(name, argument)
		return
	}
	cl.disconnect()
	address, _, _ := strings.Cut(argument, " ")
	cl.session.Locate = func() target.Target { return sqlServer(cl.Call, envdetect.Setting{Value: address, Source: name}) }
}
