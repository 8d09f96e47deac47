package library

import (
	"cmp"
	"slices"

	"prodgate/classifier/language/script"
	"prodgate/classifier/language/sql"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/reach"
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
func (c *Call) connectedTo(on *connection) *external {
	made := c.Callee.Called(c.Arguments)
	made.Through = on
	return made
}

// openedOn returns the connection that x was reached through, or nil.
func openedOn(x *external) *connection {
	on, _ := x.Through.(*connection)
	return on
}

// connectionOf returns the connection behind v, or else the likeliest one.
func (c *Call) connectionOf(v value) *connection {
	if x, ok := v.(*external); ok && openedOn(x) != nil {
		return openedOn(x)
	}
	if script.Is[string](v) && database.IsConnectionString(script.Text(v)) {
		return c.given(script.Positional(v)).connect("")
	}
	return cmp.Or(c.databases.last, c.applicationConnection())
}

// connect reads the arguments that open a connection.
func (c *Call) connect(scheme string) *connection {
	args := c.Arguments
	if nested := cmp.Or(c.Option("connection"), script.Field(c.Option("datasources"), "db")); nested != nil { // Knex, Prisma
		args = script.Positional(nested)
	} else if adapter, ok := c.Option("adapter").(*external); ok { // Prisma's, which takes a pool or its settings
		args = adapter.FirstCall()
		if pool, ok := args.Arg(0).(*external); ok {
			return c.connectionOf(pool)
		}
	}
	address := c.sourced(connectionString(args))
	host, port := c.connectionSetting(args, "host", "server", "account"), c.connectionSetting(args, "port")
	name := c.connectionSetting(args, "dbname", "database", "db")
	var found database.Connection
	switch {
	case scheme == "sqlite":
		found = database.Connection{Scheme: scheme, File: cmp.Or(address.Value, ":memory:"), Source: address.Source}
	case scheme == "postgres":
		found = database.Postgres(c.View, database.Parameters{Host: host, Port: port, Database: address.Or(name)})
	case address.Value != "" && host.Value == "":
		found = database.Resolve(c.View, address)
	case scheme == "" && host.Value == "":
		return c.applicationConnection()
	default:
		found = database.At(scheme, host, port.Value, name.Value)
	}
	scene := c.Walk.Scene(c.View)
	return &connection{dialect: sql.DialectOf(found.Scheme), file: found.File, locate: func() target.Target {
		t := found.Target(scene)
		if !view.Known(address.Value+host.Value) && len(c.applicationDatabases(scene)) > 0 {
			return target.All(t, reach.Either(scene, c.applicationDatabases(scene)))
		}
		return t
	}}
}

func connectionString(args *arguments) string {
	if named := args.Option("dsn", "conninfo", "url", "uri", "connectionString", "datasourceUrl", "filename"); named != nil {
		return script.Text(named)
	}
	first := args.Arg(slices.IndexFunc(args.Positional, func(v value) bool { return !script.Is[int](v) })) // a pool's sizes come before it
	if script.Is[*object](first) {
		return ""
	}
	return script.Text(first)
}

// connectionSetting is unknown if it may be among arguments that were not worked out.
func (c *Call) connectionSetting(args *arguments, names ...string) envdetect.Setting {
	given := script.Text(args.Option(names...))
	if options, _ := args.Arg(0).(*object); given == "" && (args.Named.Open || options != nil && options.Open) {
		given = unknown
	}
	return c.sourced(given)
}
