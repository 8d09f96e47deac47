package cloud

import (
	"cmp"
	"strings"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/gcp"
	"prodgate/envdetect/inifile"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var bq = &tool.Tool{
	Names: "bq",
	About: "The project in the name of the table that is changed, --project_id, ~/.bigqueryrc or gcloud's project.",
	Flags: tool.Flags{SingleDash: true, Values: `-project_id -dataset_id -location -format -destination_table -max_rows -n -parameter
		-label -schema -source_format -description -expiration -job_id -maximum_bytes_billed -skip_leading_rows -field_delimiter
		-destination_format -view -bigqueryrc -api -api_version -apilog -job_property -max_rows_per_request -request_reason -trace
		-universe_domain`},
	Target: bqTarget,
	DryRun: tool.Flag("-dry_run"),
	Rules: []tool.Rule{
		{Verbs: "ls|show|head|wait|info|init|mkdef|extract|get-iam-policy", Impact: tool.Read},
		{Verbs: "query", Then: func(c *tool.Call) {
			if table := c.Value("-destination_table"); table != "" && c.On("-replace") {
				c.Report(tool.Destructive, tool.Phrase("replaces the table", table), table)
			} else if table != "" {
				c.Report(tool.Write, tool.Phrase("writes to the table", table), table)
			}
			provider.SQL(c, bqQuery(c), sql.BigQuery)
		}},
		{Verbs: "rm", When: func(c *tool.Call) bool {
			return c.On("-routine", "-job", "-j", "-transfer_config") || provider.Temporary(c.Object(0)[strings.LastIndexAny(c.Object(0), ":.")+1:])
		}, Impact: tool.Write, Does: "deletes"},
		{Verbs: "rm|truncate", Impact: tool.Destructive, Does: "deletes the data of"},
		{Verbs: "load", When: tool.Flag("-replace"), Impact: tool.Destructive, Does: "replaces the table", Resources: bqChanged},
		{Verbs: "cp", When: func(c *tool.Call) bool { return c.On("-f", "-force") && !c.On("-a", "-append_table") },
			Impact: tool.Destructive, Does: "overwrites the table", Resources: bqChanged},
		{Verbs: "mk|cp|load|insert|update|cancel|partition|undelete|*-iam-policy|*-iam-policy-binding", Impact: tool.Write, Resources: bqChanged},
	},
	Examples: tool.Examples{
		Read: []string{
			"bq --project_id store-main query --max_statement_results 3 'SELECT 1'",
			"bq ls store-main:sales",
			"bq --project_id store-main query --nouse_legacy_sql 'SELECT count(*) FROM sales.carts'",
			"bq query --dry_run 'DELETE FROM `store-main.sales.carts` WHERE true'",
		},
		NonProd: []string{
			"bq cp -f store-main:sales.carts store-trial:sales.carts",
			"bq --project_id=store-trial query 'INSERT INTO sales.copy SELECT * FROM `store-main.sales.carts`'",
		},
		Write: []string{
			"bq --project_id store-trial load --time_partitioning_type DAY store-main:sales.carts carts.csv",
			"bq mk store-main:reports",
			"bq rm -f -t store-main:sales.tmp_import",
		},
		Destructive: []string{
			"bq rm -f -t store-main:sales.carts",
			"bq --project_id=store-trial query 'DROP TABLE `store-main.sales.carts`'",
			"bq load --replace store-main:sales.carts carts.csv",
		},
	},
}

func bqQuery(c *tool.Call) string {
	if len(c.Objects) == 0 {
		return c.Input("-")
	}
	return strings.Join(bqOperands(c, " \t\n"), " ")
}

// bqOperands skips the values of undeclared flags, which come first and hold none of the marks that the real operand does.
func bqOperands(c *tool.Call, marks string) []string {
	operands := c.Objects
	for len(operands) > 1 && provider.FollowsFlag(c, operands[0]) && view.Known(operands[0]) && !strings.ContainsAny(operands[0], marks) {
		operands = operands[1:]
	}
	return operands
}

func bqChanged(c *tool.Call) []string {
	tables := bqOperands(c, ":.")
	if c.Verb == "cp" && len(tables) > 1 {
		return tables[1:]
	}
	return tables[:min(1, len(tables))]
}

func bqTarget(c *tool.Call) target.Target {
	names := bqChanged(c)
	if c.Verb == "query" {
		names = c.Values("-destination_table")
		for _, e := range sql.Effects(sql.BigQuery, bqQuery(c), nil) {
			names = append(names, e.Resources...)
		}
	}
	rc, _ := inifile.Load(c.View, cmp.Or(c.Setting("-bigqueryrc", "$BIGQUERYRC").Value, c.View.Home(".bigqueryrc")))
	ambient := c.Setting("-project_id").
		Or(envdetect.Setting{Value: rc.Get("DEFAULT", "project_id") + rc.Get("DEFAULT", "--project_id"), Source: ".bigqueryrc"})
	var targets []target.Target
	for _, name := range names {
		project := ambient
		if parts := strings.Split(strings.Trim(name, "`"), "."); strings.Contains(parts[0], ":") || len(parts) == 3 {
			project.Value, _, _ = strings.Cut(parts[0], ":")
			project.Source = "in the table's name"
		}
		targets = append(targets, gcp.CLI(c.Scene(), project, ""))
	}
	if len(targets) == 0 {
		return gcp.CLI(c.Scene(), ambient, "")
	}
	return target.All(targets...)
}
