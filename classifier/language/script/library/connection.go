package library

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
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
	// A pool's sizes come before it.
	first := args.Arg(slices.IndexFunc(args.Positional, func(v value) bool { return !script.Is[int](v) }))
	if script.Is[*object](first) {
		return ""
	}
	return script.Text(first)
}

// connectionSetting is unknown if it may be among arguments that were not worked out.
func (c *Call) connectionSetting(args *arguments, names ...string) envdetect.Setting {
	given := args.OptionText(names...)
	if options, _ := args.Arg(0).(*object); given == "" && (args.Named.Open || options != nil && options.Open) {
		given = unknown
	}
	return c.sourced(given)
}

// A statement is SQL that a program sends. It is judged when the program ends,
// since a later call may roll it back or give it a condition.
type statement struct {
	text   string
	inv    effect.Invocation
	sentAt script.Moment
	// builder are the arguments of the call that began it, if a query builder writes it.
	builder *arguments
}

func (c *Call) execute(on *connection, text string) value {
	c.databases.used = true
	c.Walk.Spend(len(text) / 500)
	if len(on.sent) == 0 {
		c.databases.active = append(c.databases.active, on)
	}
	// A rollback in an error handler, say, takes nothing back when all goes well.
	mayBeSkipped := len(on.sent) > 0 && c.Moment().IsMoreDoubtful(on.sent[len(on.sent)-1].sentAt)
	if !mayBeSkipped || !strings.EqualFold(strings.Trim(text, "; \n"), "ROLLBACK") {
		on.sent = append(on.sent, statement{text: text, inv: c.Invocation(c.Node, c.Inv.Args...), sentAt: c.Moment()})
	}
	return c.finished()
}

// endTransaction evaluates commit() and rollback(). Python's drivers begin a
// transaction by themselves unless they are told to commit each statement.
func (c *Call) endTransaction(method string) value {
	on := c.connectionOf(c.Callee)
	if on.begun == len(on.sent) {
		return unknown
	}
	if autocommit := c.Setting(c.Callee.Root(), "autocommit"); method == "rollback" && !script.MayHold(autocommit) {
		on.sent = slices.Insert(on.sent, on.begun, statement{text: "BEGIN"})
	}
	c.execute(on, method)
	on.begun = len(on.sent)
	return unknown
}

// noteAutocommit records the ways, besides an assignment, of turning transactions off.
func (c *Call) noteAutocommit() {
	if script.MayHold(c.Option("autocommit")) || c.Option("isolation_level") != nil ||
		lexicon.Set("autocommit set_autocommit set_isolation_level").Has(c.method()) {
		c.Configure(c.Callee.Root(), "autocommit", true)
	}
}

// reportStatements judges all that was sent on a connection as one session.
func (s *Session) reportStatements(on *connection) {
	session := sql.Session{Dialect: on.dialect, Locate: on.locate}
	for _, sent := range on.sent {
		session.Run(sent.text)
	}
	effects := session.Close()
	// Each effect is shown at the first call that has its operation when judged alone.
	senders := map[string]effect.Invocation{}
	if len(on.sent) > 1 && effects[0].Impact != effect.Read {
		for _, sent := range slices.Backward(on.sent) {
			for _, alone := range sql.Effects(on.dialect, sent.text, nil) {
				senders[alone.Operation], senders[alone.Does] = sent.inv, sent.inv
			}
		}
	}
	last := on.sent[len(on.sent)-1].inv
	local.BackUpBeforeLoss((&tool.Tool{}).NewCall(s.Walk, last), on.file, effects)
	for _, found := range effects {
		inv := last
		if slices.Contains(found.Resources, everyTable) {
			found.Does, found.Resources = "drops every table", nil
		}
		if found.Impact == effect.Destructive && reach.IsGuess(on.locate()) {
			found.Impact, found.MayDestroy = effect.Write, true
		}
		for _, key := range []string{found.Operation, found.Does} {
			if sender := senders[key]; sender.Origin != nil {
				inv = sender
			}
		}
		s.Walk.Report(inv, found)
	}
}
