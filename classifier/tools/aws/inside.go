package aws

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	awsenv "prodgate/envdetect/aws"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// judgeInside judges the operations whose impact is that of what they carry, or
// that change what the rest of the line reaches. It reports whether this is one.
func (r *request) judgeInside() bool {
	switch r.Verb {
	case "ssm send-command":
		if r.value("--document-name") != "AWS-RunShellScript" {
			return false
		}
		provider.Shell(r.Call, cmp.Or(commands(r.text("--parameters"), "commands"), view.Unknown))
	case "ssm start-session":
		startSession(r.Call, r.value("--document-name"), r.text("--parameters"))
	case "ecs execute-command", "ec2-instance-connect ssh", "emr ssh":
		provider.Shell(r.Call, r.value("--command"))
	case "mwaa invoke-rest-api", "apigateway test-invoke-method":
		if !strings.EqualFold(cmp.Or(r.value("--method"), r.value("--http-method")), "GET") {
			return false
		}
		r.Report(tool.Read, "")
	case "ecs run-task":
		r.runOverride(r.text("--overrides"))
		return false
	case "batch submit-job":
		r.runOverride(r.text("--container-overrides"))
		return false
	case "ec2-instance-connect open-tunnel":
		provider.Forward(r.Call, r.value("--local-port"), "")
	case "eks update-kubeconfig":
		if cluster := r.value("--name"); !r.on("--dry-run") {
			provider.SwitchContext(r.Call, r.value("--kubeconfig"),
				cmp.Or(r.value("--alias"), "arn:aws:eks:"+view.Unknown+":cluster/"+cluster), cluster)
		}
	case "sts assume-role", "sts assume-role-with-web-identity", "sts assume-role-with-saml":
		r.Report(tool.Read, "")
		_, r.View = awsenv.Issue(r.View, r.value("--role-arn"))
	default:
		return r.judgeSQL()
	}
	return true
}

// runOverride judges the commands that replace those of a task's containers.
func (r *request) runOverride(overrides string) {
	for _, command := range append(gjson.Get(overrides, "containerOverrides.#.command").Array(), gjson.Get(overrides, "command")) {
		if args := texts(command); len(args) > 0 {
			provider.Exec(r.Call, args...)
		}
	}
}

// sqlOptions carry the statements of the operations that run SQL or PartiQL.
var sqlOptions = map[string]string{
	"athena start-query-execution":          "--query-string",
	"timestream-query query":                "--query-string",
	"rds-data execute-statement":            "--sql",
	"rds-data batch-execute-statement":      "--sql",
	"redshift-data execute-statement":       "--sql",
	"redshift-data batch-execute-statement": "--sqls",
	"dynamodb execute-statement":            "--statement",
	"dynamodb batch-execute-statement":      "--statements",
	"dynamodb execute-transaction":          "--transact-statements",
}

// judgeSQL judges an operation by the statements that it carries, and reports whether it carries any.
func (r *request) judgeSQL() bool {
	option := sqlOptions[r.Verb]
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
