package library

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/lazy"
)

// databases is what a program has done with database libraries.
type databases struct {
	// last is the newest connection, which stands in for one that was lost track of.
	last *connection
	// hidden reports code that may send SQL which was not read.
	hidden bool
	// mayBeHidden reports a call into an import that was not found, which may be the project's own.
	mayBeHidden bool
	// inModules reports a driver in the project's modules. It hides SQL once some call is not followed.
	inModules bool
	// used reports that some SQL was read.
	used bool
	// unexplained reports a call on a connection that is not known to be harmless.
	unexplained bool
	// active are the connections on which statements were sent.
	active []*connection
}

// The drivers by the protocol that they speak, and the libraries that build SQL themselves.
const (
	postgresDrivers = "psycopg psycopg2 psycopg_pool asyncpg pg8000 pg postgres pg-promise @neondatabase/serverless @vercel/postgres"
	mysqlDrivers    = "pymysql MySQLdb mysql aiomysql mysql2 mariadb"
	sqliteDrivers   = "sqlite3 aiosqlite better-sqlite3 sqlite bun:sqlite duckdb"
	otherDrivers    = `sqlalchemy sqlmodel pyodbc pymssql mssql snowflake snowflake-sdk redshift_connector trino oracledb
		databases knex sequelize @prisma/client drizzle-orm`
	mappers = "django peewee tortoise flask_sqlalchemy alembic mongoengine typeorm kysely"
)

func driverFor(scheme string) handler { return func(c *Call) value { return c.driver(scheme) } }

// mapper evaluates a call of a library whose statements are not worked out.
func mapper(c *Call) value {
	if startsWithAny(c.Callee.Name, "django.get_version django.utils. django.core.management.utils.") {
		return unknown
	}
	c.databases.hidden = true
	return c.unreadLibrary()
}

// noteImport notes a driver in an imported module, since much of an application is reached in ways that are not followed.
func (d *databases) noteImport(library *external, inMain bool) {
	const drivers = postgresDrivers + " " + mysqlDrivers + " " + otherDrivers + " " + mappers + " mongoose"
	d.inModules = d.inModules || !inMain && lexicon.Set(drivers).Has(libraryOf(library))
}

const (
	statementMethods lexicon.Set = `execute executemany executescript exec_driver_sql query exec prepare raw unsafe run
		fetch fetchrow fetchval copy copy_expert scalar scalars none one any $queryRaw $executeRaw $queryRawUnsafe $executeRawUnsafe`
	connectingMethods lexicon.Set = `connect Connection create_pool ConnectionPool AsyncConnectionPool SimpleConnectionPool
		ThreadedConnectionPool create_engine create_async_engine Client Pool createConnection createPool Database DatabaseSync
		neon PrismaClient Sequelize drizzle`
	// bulkMethods change rows with SQL that the library writes.
	bulkMethods lexicon.Set = `add add_all merge insert update delete del create_all sync copy_from copy_records_to_table
		callproc latest migrate upsert bulkCreate bulk_save_objects bulk_insert_mappings bulk_update_mappings`
	// harmlessVerbs begin the names of methods that only connect or look.
	harmlessVerbs lexicon.Set = `connect cursor close end destroy disconnect dispose ping authenticate $connect $disconnect
		count describe find get has inspect lean limit list order reflect sort`
)

// driver evaluates a call of a library for SQL.
func (c *Call) driver(scheme string) value {
	c.noteAutocommit()
	if result := c.sqlHelper(); result != nil {
		return result
	}
	method, first, opened := c.method(), c.Arg(0, "query", "sql", "statement"), openedOn(c.Callee)
	switch {
	case opened != nil && lexicon.Set("commit rollback").Has(method) && !strings.HasSuffix(c.Callee.Name, ".migrate.rollback"):
		return c.endTransaction(method)
	case lexicon.Set("execute_values execute_batch").Has(method):
		return c.execute(c.connectionOf(first), c.Text(1, "sql"))
	case c.IsTagged():
		return c.execute(c.connectionOf(c.Callee), c.taggedSQL())
	case opened == nil && (connectingMethods.Has(method) || !c.passes(".")):
		c.databases.last = c.connect(scheme)
		made := c.connectedTo(c.databases.last)
		c.callBack(made)
		return made
	case opened != nil && c.Callee.Root() == "@prisma/client" && !strings.HasPrefix(method, "$"):
		return c.prisma(opened, c.Callee.Parent.Method(), method)
	case statementMethods.Has(method) && first != nil && !script.Is[*external](first) &&
		!script.Is[*function](first) && !script.HasRole(first, script.Class):
		return c.execute(c.connectionOf(c.Callee), script.Text(cmp.Or(script.Field(first, "text", "sql", "sqlText"), first)))
	case lexicon.Set("drop drop_all truncate dropTable dropTableIfExists dropAllTables dropSchema").Has(method),
		method == "sync" && c.Option("force") == true, method == "destroy" && c.Option("truncate") == true:
		table := cmp.Or(tableName(c.Callee), script.Text(first), unknown)
		if lexicon.Set("drop_all dropAllTables sync").Has(method) {
			table = everyTable
		}
		return c.execute(c.connectionOf(cmp.Or[value](c.Arg(0, "bind"), c.Callee)), "DROP TABLE "+table)
	case c.buildsStatement(method):
	case bulkMethods.Has(method), method == "destroy" && first != nil:
		c.databases.hidden = true
	case lexicon.Set("select query count first").Has(method), opened != nil && method == "knex()":
		c.databases.used = true
	case !onlyLooks(method):
		c.databases.unexplained = true
	}
	return c.handle()
}

// onlyLooks is false for findOrCreate and findOneAndDelete.
func onlyLooks(method string) bool {
	words := strings.Split(Kebab(method), "-")
	return harmlessVerbs.Has(words[0]) && !slices.Contains(words, "or") && !slices.Contains(words, "and")
}

// sqlHelper evaluates a call that only builds text or wraps a connection. It returns nil for any other.
func (c *Call) sqlHelper() value {
	first := c.Arg(0, "query", "sql", "statement")
	switch method := c.method(); {
	case c.IsTagged() && (libraryOf(c.Callee) == "drizzle-orm" || strings.HasSuffix(c.Callee.Name, ".Prisma.sql")):
		return c.taggedSQL()
	case method == "drizzle" && script.Is[*external](first):
		return c.connectedTo(c.connectionOf(first))
	case strings.HasSuffix(c.Callee.Name, ".URL.create"):
		return c.Text(0, "drivername") + "://" + c.Text(3, "host") + "/" + c.Text(5, "database")
	case lexicon.Set("text SQL").Has(method), strings.HasSuffix(c.Callee.Name, ".sql.raw"):
		return script.OrUnknown(first)
	case lexicon.Set("Identifier Literal").Has(method):
		return script.Text(first)
	case lexicon.Set("Session AsyncSession sessionmaker async_sessionmaker").Has(method):
		return cmp.Or(c.Arg(0, "bind"), c.handle())
	case method == "run_sync":
		return c.apply(first, c.Callee.Parent)
	}
	return nil
}

// seemsToSendSQL guesses at a method of something that was lost track of. Most of
// the names are not the drivers' alone: a pattern has exec, and a data frame query.
func (c *Call) seemsToSendSQL() bool {
	method := c.Callee.Name
	if c.databases.last == nil || !statementMethods.Has(method) {
		return false
	}
	return strings.HasPrefix(method, "execute") || method[0] == '$' || c.language.sqlMethods.Has(method) ||
		MentionsSQLChange(c.Text(0))
}

// MentionsSQLChange reports whether text, which need not be SQL, holds the words that begin a change.
func MentionsSQLChange(text string) bool {
	const searched = 4 << 10
	return strings.ContainsAny(text, " \t\r\n\f") && sqlChange().MatchString(text[:min(len(text), searched)])
}

var sqlChange = lazy.Regexp(`(?i)\b(insert\s+into|delete\s+from|update\s+\S+\s+set|truncate\s|` +
	`(drop|alter|create)\s+(table|schema|database|keyspace|index|view))`)

// taggedSQL returns the text of sql`…`, whose holes are parameters.
func (c *Call) taggedSQL() string { return c.TaggedText(func(value) string { return "$1" }) }
