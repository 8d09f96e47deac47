package data

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
)

var sqlite = &tool.Tool{
	Names:  "sqlite3 sqlite litecli",
	About:  "a file on the machine that it runs on",
	Flags:  tool.Flags{Values: "-cmd -init -separator -newline -nullvalue -vfs -mmap -maxsize -nonce -e -execute", SingleDash: true},
	Target: fileTarget,
	Judge:  unlessVersion(func(c *tool.Call) { judgeFileClient(c, sql.SQLite) }),
	Examples: tool.Examples{
		Read: []string{
			`ssh app1 "sqlite3 -header /srv/store.db .tables 'SELECT count(*) FROM carts'"`,
			`ssh app1 sqlite3 -readonly /srv/store.db`,
		},
		NonProd:     []string{`sqlite3 prod.db 'DROP TABLE carts'`, "sqlite3 store.db < schema.sql", "sqlite3 store.db"},
		Write:       []string{`ssh app1 "sqlite3 /srv/store.db '.import carts.csv carts'"`},
		Destructive: []string{`ssh app1 "sqlite3 /srv/store.db 'DELETE FROM carts'"`, `sqlite3 store.db '.shell dropdb store_main'`},
		Ask:         []string{`touch diary.db; sqlite3 diary.db '.restore old.db'`, `touch diary.db; sqlite3 :memory: '.open --new diary.db'`},
	},
}

var duckdb = &tool.Tool{
	Names: "duckdb",
	About: "a file on the machine that it runs on, or a MotherDuck database by its name",
	Flags: tool.Flags{Values: "-c -s -f -cmd -init -separator -newline -nullvalue", SingleDash: true},
	Target: func(c *tool.Call) target.Target {
		if service, name, _ := strings.Cut(c.Operand(0), ":"); service == "md" || service == "motherduck" {
			name, _, _ = strings.Cut(name, "?")
			return target.Of(target.App, cmp.Or(name, service), "MotherDuck")
		}
		return fileTarget(c)
	},
	Judge: unlessVersion(func(c *tool.Call) { judgeFileClient(c, sql.PostgreSQL) }),
	Examples: tool.Examples{
		Read: []string{`duckdb md:sales_prod -c "FROM 'carts.parquet' LIMIT 5"`},
		NonProd: []string{
			`duckdb sales.duckdb -c "ATTACH 'host=db.main.corp.example' AS pg (TYPE postgres); CREATE OR REPLACE TABLE carts AS FROM pg.carts"`,
		},
		Destructive: []string{
			`duckdb md:sales_prod 'DROP TABLE carts'`,
			`duckdb -c "ATTACH 'dbname=store_main' AS pg (TYPE postgres); DELETE FROM pg.public.carts"`,
			`duckdb -c "ATTACH 'postgres://db.main.corp.example/store' AS pg (TYPE postgres); USE pg; DROP TABLE carts"`,
		},
	},
}

func fileTarget(c *tool.Call) target.Target {
	return databaseFile(c.Operand(0)).Target(c.Scene())
}

// databaseFile reads a path, or a file: URI.
func databaseFile(name string) database.Connection {
	if uri, ok := strings.CutPrefix(name, "file:"); ok {
		name, _, _ = strings.Cut(uri, "?")
	}
	return database.Connection{File: cmp.Or(name, ":memory:")}
}

func judgeFileClient(c *tool.Call, dialect sql.Dialect) {
	cl := newClient(c, dialect, dotCommand)
	cl.file, cl.attached = databaseFile(c.Operand(0)).File, map[string]string{}
	for _, file := range c.Values("-init") {
		cl.runFile(file)
	}
	statements := c.Operands[min(len(c.Operands), 1):]
	for _, text := range append(c.Values("-cmd"), statements...) {
		cl.session.Run(text)
	}
	if len(statements) == 0 {
		cl.runInput("-c -s -e -execute", "-f")
	}
	if c.On("-readonly") {
		c.Report(tool.Read, "opens the database read-only")
	} else {
		cl.disconnect()
	}
}

// onAttached adds to an effect's target the attached servers that it names, or that USE has chosen.
func (cl *client) onAttached(e effect.Effect) effect.Effect {
	if len(cl.attached) == 0 {
		return e
	}
	names, targets := slices.Clone(e.Resources), []target.Target{e.Locate()}
	for _, clue := range targets[0].Clues {
		names = append(names, clue.Value)
	}
	for _, name := range names {
		if alias, _, _ := strings.Cut(strings.ToLower(name), "."); cl.attached[alias] != "" {
			targets = append(targets, database.Target(cl.Scene(), cl.attached[alias], "ATTACH"))
		}
	}
	e.Locate = func() target.Target { return target.All(targets...) }
	return e
}

func dotCommand(cl *client, name, argument string) {
	last := unquote(argument[strings.LastIndexByte(argument, ' ')+1:])
	switch name {
	case "attach":
		if alias, address, _ := strings.Cut(argument, " "); database.IsConnectionString(address) {
			cl.attached[strings.ToLower(alias)] = address
		}
	case ".output", ".once", ".backup", ".save":
		if argument = unquote(argument); strings.HasPrefix(argument, "|") {
			cl.output(argument)
		} else if last != "stdout" && !strings.HasPrefix(last, "-") {
			cl.output(last)
		}
	case ".open":
		cl.disconnect()
		opened := databaseFile(last)
		cl.file, cl.session.Locate = opened.File, func() target.Target { return opened.Target(cl.Scene()) }
		if strings.Contains(argument, "-new ") && cl.View.IsFile(cl.file) {
			eraseDatabase(cl.Call, "empties the database", cl.file)
		}
	case ".import":
		reportOn(cl.Call, tool.Write, "loads rows into", last)
	case ".restore":
		if cl.View.Remote() != nil || cl.View.IsFile(cl.file) {
			eraseDatabase(cl.Call, "restores a backup over", cl.file)
		}
	default:
		cl.command(name, argument)
	}
}
