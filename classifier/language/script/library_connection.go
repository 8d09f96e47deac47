package script

import (
	"cmp"
	"slices"

	"prodgate/classifier/language/sql"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

type connection struct {
	dialect sql.Dialect
	locate  func() target.Target
	// file is the database, if that is a file.
	file string
	sent []statement
	// begun is the index in sent of the first statement since commit() or rollback().
	begun int
}

// connectedTo returns the call's result, through which statements go to on.
func (c *call) connectedTo(on *connection) *external {
	made := c.callee.called(c.arguments)
	made.through = on
	return made
}

// openedOn returns the connection that x was reached through, or nil.
func openedOn(x *external) *connection {
	on, _ := x.through.(*connection)
	return on
}

// connectionOf returns the connection behind v, or else the likeliest one.
func (c *call) connectionOf(v value) *connection {
	if x, ok := v.(*external); ok && openedOn(x) != nil {
		return openedOn(x)
	}
	if isA[string](v) && database.IsConnectionString(textOf(v)) {
		return c.given(positional(v)).connect("")
	}
	return cmp.Or(c.databases.last, c.applicationConnection())
}

func (c *call) applicationConnection() *connection {
	scene := c.walk.Scene(c.view)
	return &connection{dialect: sql.PostgreSQL, locate: func() target.Target {
		t, _ := database.Application(scene, ".env")
		return t
	}}
}

// connect reads the arguments that open a connection.
func (c *call) connect(scheme string) *connection {
	args := c.arguments
	if nested := cmp.Or(c.option("connection"), field(c.option("datasources"), "db")); nested != nil { // Knex, Prisma
		args = positional(nested)
	} else if adapter, ok := c.option("adapter").(*external); ok { // Prisma's, which takes a pool or its settings
		args = adapter.firstCall()
		if pool, ok := args.arg(0).(*external); ok {
			return c.connectionOf(pool)
		}
	}
	address := c.sourced(connectionString(args))
	host, port, name := c.connectionSetting(args, "host", "server"), c.connectionSetting(args, "port"), c.connectionSetting(args, "dbname", "database", "db")
	var found database.Connection
	switch {
	case scheme == "sqlite":
		found = database.Connection{Scheme: scheme, File: cmp.Or(address.Value, ":memory:"), Source: address.Source}
	case scheme == "postgres":
		found = database.Postgres(c.view, database.Parameters{Host: host, Port: port, Database: address.Or(name)})
	case address.Value != "" && host.Value == "":
		found = database.Resolve(c.view, address)
	case scheme == "" && host.Value == "":
		return c.applicationConnection()
	default:
		found = database.At(scheme, host, port.Value, name.Value)
	}
	scene := c.walk.Scene(c.view)
	return &connection{dialect: sql.DialectOf(found.Scheme), file: found.File, locate: func() target.Target {
		t := found.Target(scene)
		if application, isNamed := database.Application(scene); isNamed && !view.Known(address.Value+host.Value) {
			return target.All(t, application)
		}
		return t
	}}
}

func connectionString(args *arguments) string {
	if named := args.option("dsn", "conninfo", "url", "uri", "connectionString", "datasourceUrl", "filename"); named != nil {
		return textOf(named)
	}
	first := args.arg(slices.IndexFunc(args.positional, func(v value) bool { return !isA[int](v) })) // a pool's sizes come before it
	if isA[*object](first) {
		return ""
	}
	return textOf(first)
}

// connectionSetting is unknown if it may be among arguments that were not worked out.
func (c *call) connectionSetting(args *arguments, names ...string) envdetect.Setting {
	given := textOf(args.option(names...))
	if options, _ := args.arg(0).(*object); given == "" && (args.named.open || options != nil && options.open) {
		given = unknown
	}
	return c.sourced(given)
}
