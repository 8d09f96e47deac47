package framework

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/view"
)

var mix = &tool.Tool{
	Names:  "mix",
	About:  "what the project's configuration names for MIX_ENV, after the aliases of mix.exs",
	Flags:  tool.Flags{Values: "-e --eval -r --repo -n --step --to"},
	Target: ectoDatabase.target,
	Judge:  judgeMix,
	Rules: []tool.Rule{
		builds("compile*|deps.get|deps.update|deps.clean|clean|release*|assets.*"),
		generates("new|deps.compile|deps.unlock|format|docs|local.*|archive.*|gettext.*|tailwind*|esbuild*"),
		generates("phx.new|phx.gen.*|phx.digest*|ecto.gen.*"),
		reads("help|deps*|credo|dialyzer|xref|sobelow|archive*|hex.info|hex.outdated|phx.routes|ecto.migrations|ecto.dump"),
		empties("ecto.drop|ecto.reset", nil),
		empties("ecto.rollback", func(c *tool.Call) bool { return c.On("--all") || c.Value("--to") == "0" }),
		migrates("ecto.migrate|ecto.rollback|ecto.create|ecto.setup|ecto.load"),
		{Verbs: "run|eval", Then: func(c *tool.Call) { ectoDatabase.runsSnippet(c, cmp.Or(c.Value("-e", "--eval"), c.Input(c.Object(0)))) }},
		{Verbs: "test", Then: ectoDatabase.tests},
		{Verbs: "*", Then: ectoDatabase.runs("an application task")},
	},
	Examples: tool.Examples{
		Read: []string{"MIX_ENV=prod mix do deps.get, compile, release"},
		Allow: []string{
			"mix test",
			`mkdir -p config; echo 'config :store, Store.Repo, hostname: "localhost", database: "store_test#{n}"' > config/test.exs; MIX_ENV=test mix ecto.reset`,
		},
		Write: []string{"MIX_ENV=prod mix ecto.migrate"},
		Destructive: []string{
			"DATABASE_URL=ecto://db.main.corp.example/store mix do ecto.drop + ecto.create",
			"MIX_ENV=prod mix run -e 'Repo.delete_all(Store.Cart)'",
		},
	},
}

var ectoDatabase finder = func(c *tool.Call) setup {
	return setup{stage: c.Setting("$MIX_ENV"), run: reach.Run{Language: reach.Elixir, Choice: c.Value("-r", "--repo")}}
}

func judgeMix(c *tool.Call) {
	aliases, _ := mixAliases.Load(c.View, "mix.exs")
	tasks := aliases[c.Operand(0)]
	if c.Operand(0) == "do" {
		tasks = strings.Split(strings.ReplaceAll(strings.Join(c.Args[2:], " "), " + ", ","), ",")
	} else if tasks == nil {
		c.ApplyRules()
	} else if c.Operand(0) == "test" && c.View.Getenv("MIX_ENV") == "" {
		c.View = c.View.Setenv("MIX_ENV", "test")
	}
	for _, task := range tasks {
		words := strings.Fields(task)
		switch {
		case len(words) > 0 && words[0] == c.Operand(0): // within its alias, a task's name is the task itself
			c.ApplyRules()
		case len(words) > 1 && words[0] == "cmd":
			runMixCommand(c, words[1:])
		default:
			c.Run(c.Child(append([]string{"mix"}, words...)...))
		}
	}
}

// runMixCommand judges mix cmd, whose own flags come before the command.
func runMixCommand(c *tool.Call, words []string) {
	v := c.View
	for len(words) > 2 && lexicon.Set("--cd --app").Has(words[0]) {
		if words[0] == "--cd" {
			v = v.Chdir(words[1])
		}
		words = words[2:]
	}
	c.Shell(v, strings.Join(words, " "))
}

// mixAliases holds the tasks of each alias in mix.exs.
var mixAliases = view.Format[map[string][]string]{Parse: func(_, text string) (map[string][]string, error) {
	aliases := map[string][]string{}
	_, text, _ = strings.Cut(strings.ReplaceAll(text, "def aliases", "defp aliases"), "defp aliases")
	text, _, _ = strings.Cut(text, "\n  end")
	task := regexp.MustCompile(`"([^"]*)"`)
	for _, alias := range regexp.MustCompile(`"?([\w.]+)"?:\s*(\[[^\]]*\]|"[^"]*")`).FindAllStringSubmatch(text, -1) {
		for _, match := range task.FindAllStringSubmatch(alias[2], -1) {
			aliases[alias[1]] = append(aliases[alias[1]], match[1])
		}
	}
	return aliases, nil
}}

var iex = &tool.Tool{
	Names: "iex elixir",
	About: "with -S mix, a console in the application",
	Flags: tool.Flags{Raw: true},
	Judge: func(c *tool.Call) {
		switch at := slices.Index(c.Operands, "mix"); {
		case at < 0:
			c.Opaque()
		case at+1 < len(c.Operands):
			c.Run(c.Child(c.Operands[at:]...))
		default:
			ectoDatabase.runs("a console")(c)
		}
	},
	Examples: tool.Examples{Allow: []string{"iex -S mix phx.server"}, Write: []string{"MIX_ENV=prod iex -S mix"}},
}
