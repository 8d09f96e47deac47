package hosting

import (
	"cmp"
	"path/filepath"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
)

var supabase = &tool.Tool{
	Names: "supabase",
	About: "--db-url, --project-ref, the linked project, or the local stack, as each command defaults. List a project's ref under apps.",
	Flags: tool.Flags{Values: `--db-url --project-ref --project-id --workdir -p --password -f --file -s --schema -o --output --env-file
		--status --version --last --profile -j --jobs`},
	Target: supabaseTarget,
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "stop", When: tool.Flag("--no-backup"), Then: func(c *tool.Call) {
			c.Emit(effect.Effect{Impact: tool.Destructive, Does: "deletes the local stack's volumes", Erases: target.Clue{Kind: target.Database}})
		}},
		{Verbs: "link", Then: func(c *tool.Call) { provider.Switch(c, "supabase", c.Value("--project-ref")) }},
		{Verbs: "projects api-keys", Impact: tool.Read, PrintsSecret: true, Does: "prints the API keys"},
		{Verbs: "functions serve", Then: provider.RunsWith("supabase/functions/.env")},
		{Verbs: "init|start|stop|status|login|logout|unlink|gen|inspect|services|test|bootstrap|logs|whoami|telemetry|skill|pull, " +
			"config diff|pull|validate|convert, db diff|dump|pull|lint|start|advisors, migration|migrations new|fetch, " +
			"functions new|download, * list|ls|get", Impact: tool.Read},
		{Verbs: "db reset", Impact: tool.Destructive, Does: "drops and remakes the database", Erases: target.Database},
		{Verbs: "migration|migrations down", Impact: tool.Destructive, Does: "drops the database's data to undo migrations",
			Erases: target.Database},
		{Verbs: "backups restore", Impact: tool.Destructive, Does: "overwrites the database with a backup"},
		{Verbs: "db query", When: tool.Flag("--read-only"), Impact: tool.Read},
		{Verbs: "db query", Then: func(c *tool.Call) {
			provider.SQL(c, cmp.Or(c.Object(0), c.Input(cmp.Or(c.Value("-f", "--file"), "-"))), sql.PostgreSQL)
		}},
		{Verbs: "projects|branches delete", Impact: tool.Destructive, Does: "deletes, with its data,", Target: func(c *tool.Call) target.Target {
			return supabaseProject(c, provider.Object(c, 0))
		}},
		{Verbs: "branches create", Impact: tool.Write, Target: provider.NewBranch},
		{Verbs: "storage rm", When: tool.Flag("-r", "--recursive"), Impact: tool.Destructive, Does: "deletes every object under"},
		{Verbs: "storage cp", When: func(c *tool.Call) bool {
			return provider.Downloads(c, func(operand string) bool { return strings.HasPrefix(operand, "ss:") })
		}, Impact: tool.Read},
		{Verbs: "db push", Impact: tool.Write, Does: "applies migrations"},
		{Verbs: "migration|migrations up|repair|squash, functions|secrets|storage|config|seed|branches|projects|domains|sso|backups|" +
			"network-*|ssl-enforcement|postgres-config *", Impact: tool.Write, Resources: provider.None},
	},
	Examples: tool.Examples{
		Read: []string{"supabase db diff --linked", "supabase db push --dry-run", "supabase migration new carts", "supabase stop"},
		NonProd: []string{
			"supabase migration up", "supabase db push --local", "supabase link --project-ref store-trial && supabase db reset --linked",
		},
		Write: []string{
			"supabase functions deploy resize --project-ref store-main",
			"supabase db push --db-url postgres://db.main.corp.example/store",
		},
		Destructive: []string{
			"supabase db reset --remote=store-main",
			"supabase link --project-ref store-main && supabase db query --remote 'DROP TABLE carts'",
			"supabase link --project-ref store-main && supabase db reset --linked",
			"supabase projects delete store-main",
		},
		Unknown: []string{"supabase db push"},
		Ask:     []string{"supabase db reset", "supabase stop --no-backup"},
	},
}

var supabaseConfig = provider.TOMLKey("project_id")

// supabaseFolder returns the project's "supabase" folder.
func supabaseFolder(c *tool.Call) string {
	v := c.View.Chdir(cmp.Or(c.Setting("--workdir", "$SUPABASE_WORKDIR").Value, "."))
	return filepath.Dir(cmp.Or(v.FindUp("supabase/config.toml"), v.Abs("supabase/config.toml")))
}

func supabaseTarget(c *tool.Call) target.Target {
	remote := c.Setting("--db-url", "--remote")
	if remote.Source == "--db-url" || strings.Contains(remote.Value, "://") {
		return database.Target(c.Scene(), remote.Value, remote.Source)
	}
	if c.On("--local") || !c.On("--linked") && !c.Has("--project-ref", "--remote") && supabaseStaysLocal(c) {
		name, _ := supabaseConfig.Load(c.View, filepath.Join(supabaseFolder(c), "config.toml"))
		stack := target.Target{Label: "the local stack", Local: "Supabase's local stack is on this machine"}
		return stack.With(target.Database, cmp.Or(name, "postgres"), "supabase/config.toml")
	}
	return supabaseProject(c, remote.Or(c.Setting("--project-ref", "$SUPABASE_PROJECT_ID")))
}

// supabaseStaysLocal knows that some commands went to the linked project by default before version 3.
func supabaseStaysLocal(c *tool.Call) bool {
	switch strings.Replace(c.Verb, "migrations", "migration", 1) {
	case "stop", "db reset", "db query", "seed buckets", "migration up", "migration down", "migration squash":
		return true
	case "db push", "migration repair", "storage rm":
		return provider.InstalledMajor(c, "supabase") >= 3
	}
	return false
}

func supabaseProject(c *tool.Call, ref envdetect.Setting) target.Target {
	file, _ := c.View.ReadFile(filepath.Join(supabaseFolder(c), ".temp", "project-ref"))
	ref = ref.Or(provider.Switched(c, "supabase")).Or(envdetect.Setting{Value: strings.TrimSpace(file), Source: "the linked project"})
	if ref.Value == "" {
		return provider.Require(target.Target{}, "project", "supabase link", nil)
	}
	host := ref.Value + ".supabase.co"
	return provider.Named(ref).WithEach(target.Host, []string{"db." + host, host}, ref.Source)
}
