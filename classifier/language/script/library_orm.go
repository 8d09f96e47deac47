package script

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/database"
)

// tableName returns the table of a builder such as knex("orders"), or "".
func tableName(x *external) string {
	if made := x.parent; made != nil && made.args != nil && made.parent.args != nil {
		return textOf(made.args.arg(0))
	}
	return ""
}

// conditions are the methods by which query builders narrow a statement.
var conditions = []string{"where", "whereIn", "whereNot", "whereNotIn", "whereNull", "whereRaw", "whereBetween", "filter", "filter_by"}

// someRows stands for a condition that a library writes.
const someRows = " WHERE id = 1"

// buildsStatement says as SQL the deletions and updates of SQLAlchemy, Knex and
// Drizzle. It reports whether the call was part of one.
func (c *call) buildsStatement(method string) bool {
	on := openedOn(c.callee)
	if on == nil {
		return false
	}
	if slices.Contains(conditions, method) { // in JavaScript it may come after the verb
		for x := c.callee; x != nil; x = x.parent {
			if last := len(on.sent) - 1; last >= 0 && x.args != nil && on.sent[last].builder == x.args {
				on.sent[last].text, on.sent[last].builder = on.sent[last].text+someRows, nil
			}
		}
		return true
	}
	built, table := c.callee.called(c.arguments), value(tableName(c.callee))
	isAlchemy := lexicon.Set("sqlalchemy sqlmodel databases").Has(c.callee.root())
	switch query := c.callee.madeBy("query"); {
	case isAlchemy && method == "execute":
		built, _ = c.arg(0).(*external)
		if built == nil {
			return false
		}
		table = built.firstCall().arg(0)
	case isAlchemy && query != nil && !strings.Contains(c.callee.name, "[]"):
		table = query.arg(0)
	case libraryOf(c.callee) == "drizzle-orm":
		table = c.arg(0)
	case c.callee.root() != "knex" || strings.Contains(c.callee.name, "[]"):
		return false
	}
	text := "DELETE FROM " + modelName(table)
	if built.madeBy("update") != nil {
		text = "UPDATE " + modelName(table) + " SET a = 1"
	} else if built.madeBy("delete", "del") == nil {
		return false
	}
	builder := c.arguments
	if built.madeBy(conditions...) != nil {
		text, builder = text+someRows, nil
	}
	c.execute(on, text)
	on.sent[len(on.sent)-1].builder = builder
	return true
}

// sendsEvidentSQL judges a call of an unread library or of the project's models if it
// plainly changes a database that can be named. It reports whether it did.
func (c *call) sendsEvidentSQL() bool {
	name, method := c.callee.name, c.callee.method()
	text := textOf(cmp.Or(c.option("query", "sql"), c.arg(0)))
	switch {
	case strings.HasSuffix(name, ".objects.all().delete"), strings.HasSuffix(name, ".query.delete"):
		text = "DELETE FROM " + unknown
	case strings.HasSuffix(name, ".objects.all().update"), strings.HasSuffix(name, ".objects.update"):
		text = "UPDATE " + unknown + " SET a = 1"
	case method == "drop_all":
		text = "DROP TABLE " + unknown
	case !lexicon.Set(statementMethods+" command").Has(method) || !MentionsSQLChange(text):
		return false
	}
	on := c.databases.last
	if server := c.server(); server != nil && !lexicon.Set(mappers).Has(c.callee.root()) {
		on = &connection{dialect: sql.DialectOf(c.callee.root()), locate: server}
	} else if _, isNamed := database.Application(c.walk.Scene(c.view), ".env"); on == nil && isNamed && (c.databases.hidden || c.hasUnread) {
		on = c.applicationConnection()
	}
	if on != nil {
		c.execute(on, text)
	}
	return on != nil
}

// modelName returns the table that a model, or a table's description, stands for.
func modelName(model value) string {
	if described, ok := model.(*external); ok {
		model = described.firstCall().arg(0)
	}
	return cmp.Or(textOf(cmp.Or(field(model, "__tablename__"), model)), unknown)
}

// prisma says a call of Prisma's client as SQL.
func (c *call) prisma(on *connection, model, method string) value {
	statement := "SELECT * FROM " + model
	switch {
	case strings.HasPrefix(method, "create") || method == "upsert":
		statement = "INSERT INTO " + model + " VALUES (1)"
	case strings.HasPrefix(method, "update"):
		statement = "UPDATE " + model + " SET a = 1"
	case strings.HasPrefix(method, "delete"):
		statement = "DELETE FROM " + model
	}
	filter := c.arg(0)
	if isA[*object](filter) {
		filter = field(filter, "where")
	}
	if filter != nil && jsonOf(filter) != "{}" && !strings.HasPrefix(statement, "INSERT") {
		statement += someRows
	}
	return c.execute(on, statement)
}

func dataFrameFunctions() table {
	return table{
		"pandas.read_sql pandas.read_sql_query polars.read_database": func(c *call) value {
			query := c.arg(0, "sql", "query")
			if built, ok := query.(*external); ok && built.madeBy("select", "query") != nil {
				query = "SELECT 1"
			}
			return c.execute(c.connectionOf(c.arg(1, "con", "connection")), textOf(query))
		},
		"django.core.management.call_command": func(c *call) value {
			c.run(c.node, append([]string{"django-admin"}, c.texts()...)...)
			return unknown
		},
		"alembic.command.upgrade alembic.command.downgrade": func(c *call) value {
			c.run(c.node, "alembic", c.callee.method(), textOf(c.arg(1, "revision")))
			return mapper(c)
		},
	}
}

// writeFrame says pandas' to_sql as SQL.
func (c *call) writeFrame() {
	statement := "INSERT INTO " + textOf(c.arg(0, "name")) + " VALUES (1)"
	if c.option("if_exists") == "replace" {
		statement = "DROP TABLE " + textOf(c.arg(0, "name"))
	}
	c.execute(c.connectionOf(c.arg(1, "con")), statement)
}
