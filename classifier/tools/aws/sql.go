package aws

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// sqlOption returns the option that carries an operation's statements, or "".
func sqlOption(verb string) string {
	switch verb {
	case "athena start-query-execution", "timestream-query query":
		return "--query-string"
	case "rds-data execute-statement", "rds-data batch-execute-statement", "redshift-data execute-statement":
		return "--sql"
	case "redshift-data batch-execute-statement":
		return "--sqls"
	case "dynamodb execute-statement":
		return "--statement"
	case "dynamodb batch-execute-statement":
		return "--statements"
	case "dynamodb execute-transaction":
		return "--transact-statements"
	}
	return ""
}

// judgeSQL judges an operation by the statements that it carries, and reports whether it carries any.
func (r *request) judgeSQL() bool {
	option := sqlOption(r.Verb)
	if option == "" {
		return false
	}
	statements := r.values(option)
	for i, statement := range statements {
		if strings.HasPrefix(statement, "{") { // PartiQL in a batch
			statements[i] = cmp.Or(gjson.Get(statement, "Statement").String(), view.Unknown)
		}
	}
	text := cmp.Or(strings.Join(statements, ";\n"), view.Unknown)
	dialect := sql.PostgreSQL
	if strings.Contains(text, "`") { // Aurora MySQL, or Athena's DDL
		dialect = sql.MySQL
	}
	subject := r.subject()
	database := cmp.Or(r.value("--database"), field(r.text("--query-execution-context"), "Database"))
	locate := func() target.Target {
		return r.locate(subject.owners).With(target.Database, database, "the statement's database")
	}
	for _, e := range sql.Effects(dialect, text, locate) {
		if e.Impact != tool.Read {
			e.Resources = append(e.Resources, subject.all...)
		}
		r.Emit(e)
	}
	return true
}
