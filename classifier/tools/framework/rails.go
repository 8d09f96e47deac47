package framework

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/view"
)

var (
	railsDatabase finder = func(c *tool.Call) setup {
		stage := c.Setting("-e", "--environment", "$RAILS_ENV", "$RACK_ENV")
		if strings.HasPrefix(c.Verb, "db:test:") {
			stage = envdetect.Setting{Value: "test"}
		}
		return railsSetup(c, stage, "development")
	}
	railsTestDatabase finder = func(c *tool.Call) setup { return railsSetup(c, c.Setting("$RAILS_ENV"), "test") }
)

var rails = &tool.Tool{
	Names:  "rails rake",
	About:  "config/database.yml and DATABASE_URL for RAILS_ENV, with dotenv's order of files",
	Flags:  tool.Flags{Values: "-e --environment -f --rakefile -r --require -I -b -p --port --database --db"},
	Target: railsDatabase.target,
	Judge:  judgeRails,
	Rules: []tool.Rule{
		reads("help|version|routes|about|stats|notes|middleware|initializers|secret|lint|webpacker:info|webpacker:check*"),
		builds("assets:precompile|assets:clean|assets:clobber|tmp:*|log:*"),
		generates("new|generate|g|destroy|d|plugin|build|install|doc|yard|clean|compile|rubocop:auto*|standard:fix*"),
		generates("app:*|importmap:*|tailwindcss:*|css:*|javascript:*|webpacker:*|yarn:*|*:install"),
		generates("credentials:edit|db:schema:cache:*|db:system:change"),
		reads("assets:*|credentials:*|zeitwerk:*|time:*|rubocop*|standard*"),
		reads("db:migrate:status*|db:version*|db:schema:dump*|db:structure:dump*|db:abort_if_pending_migrations*"),
		reads("db:charset|db:collation|db:check_protected_environments|db:fixtures:identify|db:encryption:init"),
		{Verbs: "test|t|test:*|spec|spec:*|cucumber|default", Then: railsTestDatabase.tests},
		empties("db:drop*|db:reset*|db:purge*|db:setup*|db:schema:load*|db:structure:load*|db:migrate:reset*", nil),
		empties("db:truncate_all|db:seed:replant|db:fixtures:load|db:test:*", nil),
		empties("db:migrate", func(c *tool.Call) bool { return c.View.Getenv("VERSION") == "0" }),
		migrates("db:migrate*|db:rollback*|db:forward|db:create*|db:prepare|db:environment:set"),
		writes("db:seed", "seeds the database"),
		{Verbs: "console|c", When: tool.Flag("--sandbox", "-s"), Impact: tool.Write, Does: "opens a console whose changes are rolled back"},
		{Verbs: "console|c", Then: railsDatabase.console()},
		{Verbs: "dbconsole|db", Then: railsDatabase.sqlConsole},
		{Verbs: "runner|r", Then: func(c *tool.Call) {
			code := c.Object(0)
			if code == "-" || strings.HasSuffix(code, ".rb") {
				code = c.Input(code)
			}
			railsDatabase.runsSnippet(c, code)
		}},
		{Verbs: "*", Then: railsDatabase.runs("an application task")},
	},
	Examples: tool.Examples{
		Read:  []string{"RAILS_ENV=production rails db:migrate:status routes", "rails g model Cart state:string"},
		Allow: []string{"rails db:drop db:create db:migrate", "rake -T", "cp .env .env.test; cp .env.main .env; rails db:test:prepare test"},
		Write: []string{
			"rails db:migrate RAILS_ENV=production", "rails c -e production", "RAILS_ENV=production rake 'mail:resend[4]'",
			`rails runner -e production 'Cart.where(state: "old").delete_all'`, "cp .env.main .env; rails test",
		},
		Destructive: []string{
			"RAILS_ENV=production rails assets:precompile db:schema:load", "rake db:migrate VERSION=0 RAILS_ENV=production",
			`rails r -e production 'Cart.update_all(state: "old")'`, "cp .env.main .env.local; rails db:reset",
			`echo 'TRUNCATE carts' | rails dbconsole -e production`,
		},
	},
}

func judgeRails(c *tool.Call) {
	c.Operands = slices.DeleteFunc(c.Operands, func(word string) bool {
		name, value, assigns := strings.Cut(word, "=")
		assigns = assigns && name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
		if assigns {
			c.View = c.View.Setenv(name, value)
		}
		return assigns
	})
	switch first := c.Operand(0); {
	case c.On("-T", "--tasks", "-D", "--describe", "-P", "--prereqs", "-h", "-V") || c.Name == "rake" && c.On("-n", "--dry-run"):
		c.Report(tool.Read, "lists tasks")
	case first == "" && c.Name == "rake":
		c.Operands = []string{"default"}
		c.ApplyRules()
	case c.Name == "rake" || strings.Contains(first, ":") && !strings.HasPrefix(first, "test"):
		eachOperand(c)
	default:
		c.ApplyRules()
	}
}

var rspec = &tool.Tool{
	Names:  "rspec parallel_rspec cucumber",
	About:  "the Rails test database: config/database.yml and DATABASE_URL, with .env.test and .env",
	Target: railsTestDatabase.target,
	DryRun: tool.Flag("--dry-run"),
	Judge:  railsTestDatabase.tests,
	Examples: tool.Examples{
		Allow: []string{"rspec spec/models", "cp .env.main .env.local; rspec", "cp .env.main .env; rspec --dry-run"},
		Write: []string{"cp .env.main .env; rspec"},
	},
}

type railsEntry struct{ URL, Adapter, Host, Port, Database string }

// railsEntries returns a stage's databases in database.yml, the primary first.
func railsEntries(text, stage string) ([]railsEntry, error) {
	var stages map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(text), &stages); err != nil {
		return nil, err
	}
	node, ok := stages[stage]
	if !ok {
		return nil, nil
	}
	var several map[string]railsEntry
	if node.Decode(&several) != nil {
		var only railsEntry
		err := node.Decode(&only)
		return []railsEntry{only}, err
	}
	var entries []railsEntry
	for _, name := range slices.Sorted(maps.Keys(several)) {
		if name == "primary" {
			entries = slices.Insert(entries, 0, several[name])
		} else {
			entries = append(entries, several[name])
		}
	}
	return entries, nil
}

func railsSetup(c *tool.Call, stage envdetect.Setting, usual string) setup {
	const path = "config/database.yml"
	v, name := fromRoot(c.View, "Gemfile"), cmp.Or(stage.Value, usual)
	variables := database.LoadVariables(v, append(stageFiles(name), reach.UnusualEnvFiles(c.Scene().In(v), reach.Ruby, name)...)...)
	s := setup{stage: stage, folder: v.Dir(), run: reach.Run{Language: reach.Ruby}}
	if mentions(v, "Gemfile", "figaro") {
		run := reach.Run{Language: reach.Ruby, Stage: stage.Or(envdetect.Setting{Value: name})}
		variables.View = reach.Variables(c.Scene().In(variables.View), run)
	}
	text, _ := v.ReadFile(path)
	entries, err := railsEntries(reach.Render(variables.View, text), name)
	if err != nil {
		s.connections = given(v, envdetect.Setting{Value: view.Unknown, Source: path})
	}
	for i, entry := range entries {
		// DATABASE_URL is merged over the primary's settings, unless those have a url.
		url := envdetect.Setting{Value: entry.URL, Source: path}
		if exported := variables.Get("DATABASE_URL"); i == 0 && (url.Value == "" || url.Value == exported.Value) {
			url = exported
		}
		if url.Value != "" {
			s.connections = append(s.connections, given(variables.View, url)...)
			continue
		}
		host := envdetect.Setting{Value: entry.Host, Source: path}
		if entry.Adapter == "postgresql" {
			host = host.Or(variables.Get("PGHOST"))
		}
		s.connections = append(s.connections, fromParts(entry.Adapter, host, entry.Port, entry.Database)...)
	}
	for i := range s.connections {
		s.connections[i] = pinpointed(variables.View, s.connections[i])
	}
	s.connections = orApplication(s.connections, variables)
	return s
}
