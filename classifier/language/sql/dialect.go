package sql

import "strings"

// A Dialect is one server's way of writing SQL.
type Dialect uint8

// The dialects. PostgreSQL also serves for Redshift, CockroachDB, DuckDB, Trino
// and a server that is not known.
const (
	PostgreSQL Dialect = iota
	MySQL
	SQLite
	TSQL
	BigQuery
	Snowflake
	ClickHouse
	CQL
	dialectCount
)

// DialectOf returns the dialect behind a connection string, or a driver's name.
func DialectOf(connection string) Dialect {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(connection), "jdbc:"), ":")
	for dialect := range dialectCount {
		for word := range strings.FieldsSeq(grammars[dialect].drivers) {
			if strings.Contains(name, word) && !strings.Contains(name, "=") {
				return dialect
			}
		}
	}
	return PostgreSQL
}

// A grammar is what sets a dialect apart.
type grammar struct {
	drivers string
	// nameQuotes open a quoted name. Any other quote opens a string.
	nameQuotes string
	// escapes says that a backslash escapes a quote in every string.
	escapes                                   bool
	dollarQuotes, tripleQuotes                bool
	hashComments, slashComments, nestComments bool
	// commandMark begins a client's own command at the start of a statement.
	commandMark byte
	// undoesSchema says that ROLLBACK takes back DROP and TRUNCATE too.
	undoesSchema bool
	// functionsWrite says that a function called by a query can change data.
	functionsWrite bool
	// databaseParts is how many parts a table's name has when the first is its database.
	databaseParts int
}

var grammars = [dialectCount]grammar{
	PostgreSQL: {
		nameQuotes: "\"`", dollarQuotes: true, nestComments: true, commandMark: '.', undoesSchema: true, functionsWrite: true,
		databaseParts: 3,
	},
	MySQL: {
		drivers: "mysql maria tidb trilogy planetscale", nameQuotes: "`", escapes: true, hashComments: true, functionsWrite: true,
		databaseParts: 2,
	},
	SQLite: {drivers: "sqlite libsql turso file", nameQuotes: "\"`[", commandMark: '.', undoesSchema: true},
	TSQL: {
		drivers: "sqlserver mssql sqlsrv", nameQuotes: `"[`, nestComments: true, commandMark: ':', undoesSchema: true,
		databaseParts: 3,
	},
	BigQuery: {drivers: "bigquery spanner", nameQuotes: "`", escapes: true, tripleQuotes: true, hashComments: true},
	Snowflake: {
		drivers: "snowflake", nameQuotes: `"`, escapes: true, dollarQuotes: true, slashComments: true, commandMark: '!',
		databaseParts: 3,
	},
	ClickHouse: {
		drivers: "clickhouse", nameQuotes: "\"`", escapes: true, dollarQuotes: true, hashComments: true, nestComments: true,
		databaseParts: 2,
	},
	CQL: {drivers: "cassandra scylla", nameQuotes: `"`, dollarQuotes: true, slashComments: true, databaseParts: 2},
}
