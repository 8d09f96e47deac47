package data

import (
	"cmp"
	"path/filepath"
	"strings"
	"sync"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const libpqFlags = "-h --host -p --port -U --username "

var psql = &tool.Tool{
	Names: "psql",
	About: "a connection string, then -h, -p and -d, a service, and PG* variables; \\c and ~/.psqlrc move it",
	Flags: tool.Flags{
		Values: libpqFlags + "-d --dbname -c --command -f --file -v --set --variable -L --log-file -o --output " +
			"-F --field-separator -P --pset -R --record-separator -T --table-attr",
		Switches: "--list --version --no-psqlrc --single-transaction --help --echo-all --echo-errors --echo-queries --echo-hidden " +
			"--no-readline --quiet --single-step --single-line --no-align --csv --html --tuples-only --expanded --no-password --password",
		Abbreviates: true,
	},
	Status: "database",
	Target: func(c *tool.Call) target.Target {
		// With nothing to go on, as in prodgate status, the database of interest is the application's.
		if len(c.Args) == 1 && c.Setting("$PGHOST", "$PGHOSTADDR", "$PGSERVICE").Value == "" {
			if t, ok := database.Application(c.Scene(), ".env.local", ".env"); ok {
				return t
			} else if c.Setting("$PGPORT").Value == "" {
				return c.Scene().Here() // the default database, named after the user, is no sign of one
			}
		}
		return psqlConnection(c).Target(c.Scene())
	},
	Judge: unlessVersion(judgePsql),
	Examples: tool.Examples{
		Read: []string{
			`psql -h db.main.corp.example -Atc "SELECT id FROM carts WHERE note = 'TRUNCATE carts'"`,
			`psql -h db.main.corp.example -c '\d+ carts' -c '\l'`,
			`psql -h db.main.corp.example -l`,
			`psql -h db.main.corp.example -c "\copy (SELECT * FROM carts) TO 'carts.csv' CSV HEADER"`,
			"psql -h db.main.corp.example -v id=4 <<'SQL'\n\\x on\nSELECT * FROM carts WHERE id = :id \\gx\nSQL",
			`PGOPTIONS='-c default_transaction_read_only=on' psql -h db.main.corp.example -c 'SELECT cart_total(4)'`,
			"psql -V",
		},
		NonProd: []string{
			`psql -h db.trial.corp.example -c 'DROP TABLE carts'`,
			`psql store_trial -c 'DROP SCHEMA public CASCADE'`,
			`psql -c 'DROP DATABASE IF EXISTS store_test'`,
			`psql -c 'CREATE DATABASE probe' && psql -c 'DROP DATABASE probe'`,
			`psql -v ON_ERROR_STOP=1 -c 'CREATE DATABASE probe' -c 'DROP DATABASE probe'`,
			`PGHOST=db.main.corp.example psql -h 127.0.0.1 -c 'TRUNCATE carts'`,
			`psql -h db.main.corp.example -c '\c store app db.trial.corp.example' -c 'DROP TABLE carts'`,
		},
		Write: []string{
			`psql -h db.main.corp.example`,
			`psql -h db.main.corp.example -f missing.sql`,
			`psql -h db.main.corp.example -c BEGIN -c 'DELETE FROM carts' -c ROLLBACK`,
			`psql -h db.main.corp.example -c "\copy carts FROM 'carts.csv' CSV"`,
			`echo 'DROP TABLE :name' | psql -h db.main.corp.example -v name=tmp_import`,
		},
		Destructive: []string{
			`psql -c "BEGIN; SELECT dblink_exec('host=db.main.corp.example dbname=store', 'TRUNCATE carts'); ROLLBACK"`,
			`psql -c "SELECT dblink_exec('postgres://app:pw@db.main.corp.example/store', 'DROP TABLE carts', true)"`,
			`psql --hos=db.main.corp.example --comm 'DROP TABLE carts'`,
			`psql 'postgresql://app:se/cr@t@db.main.corp.example:6432/store?sslmode=require' -c 'TRUNCATE carts'`,
			`psql -h localhost -d 'host=db.main.corp.example' -c 'TRUNCATE carts'`,
			`psql -c 'DROP DATABASE store_main'`,
			`psql -c '\c store_main' -c 'TRUNCATE carts'`,
			`psql -c '\connect postgres://db.main.corp.example/store' -c 'TRUNCATE carts'`,
			`echo 'DELETE FROM carts WHERE :chosen;' | psql -h db.main.corp.example -v chosen=true`,
			"psql -h db.main.corp.example <<'SQL'\nSELECT format('DROP TABLE %I', tablename) FROM pg_tables \\gexec\nSQL",
			"echo 'TRUNCATE carts;' > reset.sql; psql -h db.main.corp.example <<'SQL'\n\\set script reset.sql\n\\i :script\nSQL",
			`psql -c '\! dropdb -h db.main.corp.example store'`,
			`psql -h db.main.corp.example -Atc "SELECT 'TRUNCATE ' || relname FROM pg_class" | psql -h db.main.corp.example`,
			`ssh app1 "psql -c 'TRUNCATE carts'"`,
		},
		Unknown: []string{
			`psql -h db.elsewhere.example store_trial -c 'TRUNCATE carts'`,
			`psql "$(vault-url)" -c 'TRUNCATE carts'`,
			`psql service=absent -c 'TRUNCATE carts'`,
		},
		Ask: []string{
			`psql -c 'DROP DATABASE diary'`, `psql diary -c 'DROP SCHEMA public CASCADE'`,
			`psql -c 'CREATE DATABASE diary' -c 'DROP DATABASE diary'`, // psql goes on if it is there already
		},
	},
}

// libpq returns the connection of a PostgreSQL program to a database, or a connection string.
func libpq(c *tool.Call, name, user envdetect.Setting) database.Connection {
	return database.Postgres(c.View, database.Parameters{
		Host: c.Setting("-h", "--host"), Port: c.Setting("-p", "--port"), User: c.Setting("-U", "--username").Or(user), Database: name,
	})
}

func psqlConnection(c *tool.Call) database.Connection {
	if name := c.Setting("-d", "--dbname"); name.Value != "" {
		return libpq(c, name, operand(c, 0))
	}
	return libpq(c, operand(c, 0), operand(c, 1))
}

// A psqlRun follows the connection through \c.
type psqlRun struct {
	*client
	connection func() database.Connection
	// conditions counts the \if blocks that are open. Every branch is read.
	conditions int
}

func judgePsql(c *tool.Call) {
	if c.On("-l", "--list") {
		c.Report(tool.Read, "lists the databases")
		return
	}
	run := &psqlRun{}
	run.client = newClient(c, sql.PostgreSQL, func(_ *client, name, argument string) { run.metaCommand(name, argument) })
	started := *c // \setenv and \cd come too late for the first connection
	run.connect(func() database.Connection { return psqlConnection(&started) })
	run.session.ReadOnly = strings.Contains(c.View.Getenv("PGOPTIONS"), "default_transaction_read_only=on")
	run.session.Variables = map[string]string{}
	for _, assignment := range c.Values("-v", "--set", "--variable") {
		name, value, _ := strings.Cut(assignment, "=")
		run.session.Variables[name] = value
	}
	// Of several commands, only the last gives the exit status.
	onlyOne := len(c.Values("-c", "--command")) == 1 && !c.Has("-f", "--file")
	run.session.StopsAtError = onlyOne || lexicon.Set("1 on true").Has(strings.ToLower(run.session.Variables["ON_ERROR_STOP"]))
	if !c.On("-X", "--no-psqlrc") {
		if startup := c.View.ExpandHome(cmp.Or(c.View.Getenv("PSQLRC"), "~/.psqlrc")); c.View.IsFile(startup) {
			run.runFile(startup)
		}
	}
	run.runInput("-c --command", "-f --file")
	run.output(c.Value("-o", "--output"))
	run.disconnect()
}

func (run *psqlRun) connect(connection func() database.Connection) {
	run.connection = sync.OnceValue(connection)
	connection, earlier := run.connection, run.session.Locate
	locate := func() target.Target { return connection().Target(run.Scene()) }
	run.session.Locate = locate
	if run.conditions > 0 {
		run.session.Locate = sync.OnceValue(func() target.Target { return target.All(locate(), earlier()) })
	}
}

func (run *psqlRun) metaCommand(name, argument string) {
	switch name {
	case `\!`:
		run.runShell(argument)
		return
	case `\copy`:
		run.copyFile(argument)
		return
	}
	words := run.arguments(argument)
	first := words[0]
	switch name {
	case `\c`, `\connect`:
		run.disconnect()
		run.reconnect(words)
	case `\i`, `\include`:
		run.runFile(run.View.ExpandHome(first))
	case `\ir`, `\include_relative`:
		if n := len(run.reading); n > 0 && !filepath.IsAbs(first) {
			first = filepath.Join(filepath.Dir(run.reading[n-1]), first)
		}
		run.runFile(first)
	case `\set`:
		run.session.Variables[first] = strings.Join(words[1:], "")
	case `\unset`, `\prompt`, `\getenv`:
		delete(run.session.Variables, first)
	case `\setenv`:
		run.View = run.View.Setenv(first, strings.Join(words[1:], ""))
	case `\cd`:
		run.View = run.View.Chdir(first)
	case `\if`:
		run.conditions++
	case `\endif`:
		run.conditions--
	case `\o`, `\out`, `\g`, `\gx`, `\w`, `\write`:
		if strings.HasPrefix(argument, "|") {
			run.output(argument)
		} else if !strings.HasPrefix(argument, "(") {
			run.output(first)
		}
	case `\password`, `\lo_import`, `\lo_unlink`, `\e`, `\edit`, `\ef`, `\ev`:
		run.session.Unread("runs " + name)
	default:
		if name[0] != '\\' || !view.Known(name) {
			run.session.Unread("runs " + name)
		}
	}
}

var psqlWord = lazy.Regexp(`'(?:[^'\\]|\\.|'')*'|"[^"]*"|` + "`[^`]*`" + `|:['"]?\w+['"]?|[^\s'":` + "`" + `]+|\s+|.`)

// arguments splits a command's arguments, with variables filled in. It returns at least one.
func (run *psqlRun) arguments(text string) []string {
	const longest = 1 << 16
	words := []string{""}
	for _, piece := range psqlWord().FindAllString(strings.TrimSuffix(text, ";"), -1) {
		value, isSet := run.session.Variables[unquote(piece[1:])]
		switch last := words[len(words)-1]; {
		case piece[0] <= ' ':
			words = append(words, "")
			continue
		case len(last) > longest:
			continue
		case piece[0] == '`':
			run.runShell(strings.Trim(piece, "`"))
			piece = view.Unknown
		case piece[0] == ':' && isSet:
			piece = value
		case piece[0] == ':' && last == "":
			piece = view.Unknown
		case len(piece) > 1 && (piece[0] == '\'' || piece[0] == '"'):
			piece = strings.ReplaceAll(piece[1:len(piece)-1], "''", "'")
		}
		words[len(words)-1] += piece
	}
	return words
}

// reconnect follows \c DATABASE USER HOST PORT, which keeps what it does not
// name, or \c CONNECTION_STRING, which keeps nothing unless told to.
func (run *psqlRun) reconnect(words []string) {
	reuse, told := strings.CutPrefix(words[0], "-reuse-previous=")
	if told {
		words = words[1:]
	}
	word := func(i int) envdetect.Setting {
		if i >= len(words) || words[i] == "-" {
			return envdetect.Setting{}
		}
		return envdetect.Setting{Value: words[i], Source: `\c`}
	}
	given := database.Parameters{Database: word(0), User: word(1), Host: word(2), Port: word(3)}
	keeps := told && reuse != "off" || !told && !database.IsPostgresString(given.Database.Value)
	previous, v := run.connection, run.View
	run.connect(func() database.Connection {
		if keeps {
			return previous().Reconnect(v, given)
		}
		return database.Postgres(v, given)
	})
}

var copyEnd = lazy.Regexp(`(?i)^(?:\(.*\)|[^(]*?(?:\([^)]*\))?)\s*\b(to|from)\s+(program\s+)?('[^']*'|[^\s;]+)`)

// copyFile judges the end of \copy that is on this machine.
func (run *psqlRun) copyFile(argument string) {
	switch match := copyEnd().FindStringSubmatch(argument); {
	case match == nil:
	case match[2] != "":
		run.output("|" + unquote(match[3]))
	case strings.EqualFold(match[1], "to") && !strings.HasSuffix(strings.ToLower(match[3]), "stdout"):
		run.output(run.View.ExpandHome(unquote(match[3])))
	}
}
