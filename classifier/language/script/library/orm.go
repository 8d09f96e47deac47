package library

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
)

// tableName returns the table of a builder such as knex("orders"), or "".
func tableName(x *external) string {
	if made := x.Parent; made != nil && made.Args != nil && made.Parent.Args != nil {
		return made.Args.Text(0)
	}
	return ""
}

// conditions are the methods by which query builders narrow a statement.
var conditions = []string{"where", "whereIn", "whereNot", "whereNotIn", "whereNull", "whereRaw", "whereBetween", "filter", "filter_by"}

const alchemies lexicon.Set = "sqlalchemy sqlmodel databases"

// everyTable stands for all that a library knows of.
const everyTable = "every_table"

// someRows stands for a condition that a library writes.
const someRows = " WHERE id = 1"

// buildsStatement says as SQL the deletions and updates of SQLAlchemy, Knex and
// Drizzle. It reports whether the call was part of one.
func (c *Call) buildsStatement(method string) bool {
	on := openedOn(c.Callee)
	if on == nil {
		return false
	}
	if slices.Contains(conditions, method) { // in JavaScript it may come after the verb
		for x := c.Callee; x != nil; x = x.Parent {
			if last := len(on.sent) - 1; last >= 0 && x.Args != nil && on.sent[last].builder == x.Args {
				on.sent[last].text, on.sent[last].builder = on.sent[last].text+someRows, nil
			}
		}
		return true
	}
	built, table := c.Callee.Called(c.Arguments), value(tableName(c.Callee))
	isAlchemy := alchemies.Has(c.Callee.Root())
	switch query := c.Callee.MadeBy("query"); {
	case isAlchemy && method == "execute":
		built, _ = c.Arg(0).(*external)
		if built == nil {
			return false
		}
		table = built.FirstCall().Arg(0)
	case !isAlchemy && c.Callee.MadeBy("update", "delete", "del") != nil: // set or returning, of a statement that is noted
		return true
	case isAlchemy && query != nil && !c.passes("[]"):
		table = query.Arg(0)
	case libraryOf(c.Callee) == "drizzle-orm":
		table = c.Arg(0)
	case c.Callee.Root() != "knex" || c.passes("[]"):
		return false
	}
	text := "DELETE FROM " + modelName(table)
	if built.MadeBy("update") != nil {
		text = "UPDATE " + modelName(table) + " SET a = 1"
	} else if built.MadeBy("delete", "del") == nil {
		return false
	}
	builder := c.Arguments
	if built.MadeBy(conditions...) != nil {
		text, builder = text+someRows, nil
	}
	c.execute(on, text)
	on.sent[len(on.sent)-1].builder = builder
	return true
}

// sendsEvidentSQL judges a call of an unread library or of the project's models if it
// plainly changes a database that can be named. It reports whether it did.
func (c *Call) sendsEvidentSQL() bool {
	name, method := c.Callee.Name, c.method()
	text := script.Text(cmp.Or(c.Option("query", "sql"), c.Arg(0)))
	switch {
	case strings.HasSuffix(name, ".objects.all().delete"), strings.HasSuffix(name, ".query.delete"):
		text = "DELETE FROM " + c.writtenModel()
	case strings.HasSuffix(name, ".objects.all().update"), strings.HasSuffix(name, ".objects.update"):
		text = "UPDATE " + c.writtenModel() + " SET a = 1"
	case method == "drop_all":
		text = "DROP TABLE " + everyTable
	case !statementMethods.Has(method) && method != "command" || !MentionsSQLChange(text):
		return false
	}
	on, isOwn := c.databases.last, c.databases.hidden || c.databases.inModules || c.databases.mayBeHidden || c.HasUnread
	if server := c.server(); server != nil && !lexicon.Set(mappers).Has(c.Callee.Root()) {
		on = &connection{dialect: sql.DialectOf(c.Callee.Root()), locate: server}
	} else if on == nil && isOwn && len(c.applicationDatabases(c.Walk.Scene(c.View))) > 0 {
		on = c.applicationConnection()
	}
	if on != nil {
		c.execute(on, text)
	}
	return on != nil
}

// writtenModel returns the name before the manager in Order.objects.all().delete(), which no value carries.
func (c *Call) writtenModel() string {
	for n := c.Node; n != nil && len(n.Kids) > 0; n = n.Kids[0] {
		if n.Kind == syntax.Member && (n.Text == "objects" || n.Text == "query") {
			return cmp.Or(n.Kids[0].Text, unknown)
		}
	}
	return unknown
}

// modelName returns the table that a model, or a table's description, stands for.
func modelName(model value) string {
	if described, ok := model.(*external); ok {
		model = described.FirstCall().Arg(0)
	}
	return cmp.Or(script.Text(cmp.Or(script.Field(model, "__tablename__"), model)), unknown)
}

// prisma says a call of Prisma's client as SQL.
func (c *Call) prisma(on *connection, model, method string) value {
	statement := "SELECT * FROM " + model
	switch {
	case strings.HasPrefix(method, "create") || method == "upsert":
		statement = "INSERT INTO " + model + " VALUES (1)"
	case strings.HasPrefix(method, "update"):
		statement = "UPDATE " + model + " SET a = 1"
	case strings.HasPrefix(method, "delete"):
		statement = "DELETE FROM " + model
	}
	filter := c.Arg(0)
	if script.Is[*object](filter) {
		filter = script.Field(filter, "where")
	}
	if filter != nil && script.JSON(filter) != "{}" && !strings.HasPrefix(statement, "INSERT") {
		statement += someRows
	}
	return c.execute(on, statement)
}

func databaseFunctions() table {
	return table{
		"pandas.read_sql pandas.read_sql_query polars.read_database": func(c *Call) value {
			query := c.Arg(0, "sql", "query")
			if built, ok := query.(*external); ok && built.MadeBy("select", "query") != nil {
				query = "SELECT 1"
			}
			return c.execute(c.connectionOf(c.Arg(1, "con", "connection")), script.Text(query))
		},
		"django.core.management.call_command": func(c *Call) value {
			return c.runs(append([]string{"django-admin"}, c.Texts()...)...)
		},
		"alembic.command.upgrade alembic.command.downgrade": func(c *Call) value {
			c.runs("alembic", c.method(), c.Text(1, "revision"))
			return mapper(c)
		},
	}
}

// writeFrame says pandas' to_sql as SQL.
func (c *Call) writeFrame() {
	statement := "INSERT INTO " + c.Text(0, "name") + " VALUES (1)"
	if c.Option("if_exists") == "replace" {
		statement = "DROP TABLE " + c.Text(0, "name")
	}
	c.execute(c.connectionOf(c.Arg(1, "con")), statement)
}
