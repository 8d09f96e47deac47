package data

import (
	"cmp"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var dbt = &tool.Tool{
	Names: "dbt",
	About: "the output of profiles.yml that --target, DBT_TARGET or the profile chooses",
	Flags: tool.Flags{Values: `-t --target --profile --profiles-dir --project-dir -s --select -m --models --exclude --vars --args
		--state --threads --log-format --log-level`, Help: "-h"},
	Target: dbtTarget,
	Rules: []tool.Rule{
		{
			Verbs: "test", When: tool.Flag("--store-failures"), Impact: tool.Write, Does: "stores failing rows in tables",
			Resources: provider.None,
		},
		{Verbs: "compile|parse|deps|clean|init, docs generate", Impact: tool.Read, Builds: true},
		{Verbs: "ls|list|debug|docs|show|test|source", Impact: tool.Read},
		{Verbs: "run|build|seed|snapshot|clone|retry", Impact: tool.Write, Does: "rebuilds tables", Resources: provider.None},
		{Verbs: "run-operation", Impact: tool.CannotTell, Does: "runs the macro"},
	},
	Examples: tool.Examples{
		Read:    []string{"dbt test --target prod", "dbt docs generate -t prod"},
		NonProd: []string{"dbt run --target dev --select live_carts"},
		Write: []string{
			"dbt build --target prod --full-refresh", "dbt test -t prod --store-failures", "DBT_TARGET=prod dbt run-operation drop_old",
			`echo 'profile: store' > dbt_project.yml; echo "store: {target: blue, outputs: {blue: {type: postgres, ` +
				`host: \"{{ env_var('WAREHOUSE') }}\"}}}" > profiles.yml; WAREHOUSE=db.main.corp.example dbt run`,
		},
	},
}

type dbtOutput struct{ Type, Host, Server, Port, Account, Project, Database, DBName, Path string }

type dbtProfile struct {
	Target  string
	Outputs map[string]dbtOutput
}

var (
	dbtProject  = view.Decoded[struct{ Profile string }](yaml.Unmarshal)
	dbtProfiles = view.Decoded[map[string]dbtProfile](yaml.Unmarshal)
	jinjaBlock  = lazy.Regexp(`\{\{(?:\s*env_var\(\s*['"](\w+)['"]\s*(?:,\s*['"]([^'"]*)['"]\s*)?\))?.*?\}\}`)
)

// renderJinja fills in {{ env_var('NAME', 'default') }}. Any other expression is unknown.
func renderJinja(v view.View, text string) string {
	return jinjaBlock().ReplaceAllStringFunc(text, func(block string) string {
		match := jinjaBlock().FindStringSubmatch(block)
		return cmp.Or(v.Getenv(match[1]), match[2], view.Unknown)
	})
}

func dbtTarget(c *tool.Call) target.Target {
	folder := c.Setting("--project-dir", "$DBT_PROJECT_DIR").Value
	project, _ := dbtProject.Load(c.View, c.View.Chdir(folder).FindUp("dbt_project.yml"))
	path := filepath.Join(c.Setting("--profiles-dir", "$DBT_PROFILES_DIR").Value, "profiles.yml")
	if !c.View.IsFile(path) {
		path = c.View.Home(".dbt", "profiles.yml")
	}
	profiles, _ := dbtProfiles.Load(c.View, path)
	profile := profiles[cmp.Or(c.Setting("--profile", "$DBT_PROFILE").Value, project.Profile)]
	from := func(text string) envdetect.Setting {
		return envdetect.Setting{Value: renderJinja(c.View, text), Source: c.View.Short(path)}
	}
	chosen := c.Setting("-t", "--target", "$DBT_TARGET").Or(from(profile.Target))
	output := profile.Outputs[chosen.Value]
	name := from(cmp.Or(output.DBName, output.Database)).Value
	var t target.Target
	switch host := from(cmp.Or(output.Host, output.Server)); {
	case output.Type == "duckdb" || output.Type == "sqlite":
		t = database.Connection{File: cmp.Or(from(output.Path).Value, ":memory:")}.Target(c.Scene())
	case output.Type == "bigquery":
		project := from(cmp.Or(output.Project, output.Database))
		t = target.Of(target.GCPProject, project.Value, project.Source)
	case output.Account != "":
		t = snowflakeTarget(from(output.Account), envdetect.Setting{}, name)
	case host.Value != "":
		t = database.At(output.Type, host, from(output.Port).Value, name).Target(c.Scene())
	}
	// Developers share the warehouse's server, so the target's own name may clear it.
	return t.With(target.Alias, chosen.Value, chosen.Source).With(target.Stage, chosen.Value, chosen.Source)
}
