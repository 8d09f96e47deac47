package cloud

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var wrangler = &tool.Tool{
	Names: "wrangler",
	About: "The Worker that --name, or its configuration and --env, name; or the database, bucket or Pages project. --local stays on this machine.",
	Flags: tool.Flags{Values: `-e --env -c --config --name --command --file -f --branch --project-name --binding --namespace-id --cwd
		--var --persist-to --output --message -m --outdir --format --path --timestamp --bookmark --commit-hash --commit-message`},
	Target: wranglerTarget,
	DryRun: tool.Flag("--dry-run"),
	Judge: func(c *tool.Call) {
		if group, sub, ok := strings.Cut(c.Operand(0), ":"); ok { // kv:key, as earlier versions spell it
			c.Operands = append([]string{group, sub}, c.Operands[1:]...)
		}
		c.ApplyRules()
	},
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "dev", When: tool.Flag("--remote", "-r"), Impact: tool.CannotTell, Does: "runs the Worker with its real bindings",
			Resources: provider.None},
		{Verbs: "dev, pages dev", Then: provider.RunsWith(".dev.vars")},
		{Verbs: "init|complete|generate|setup|login|logout|whoami|auth|docs|types|tail|check|build|telemetry|help|version, " +
			"pages functions|download, pages project validate, d1 migrations create, ai models, containers build, " +
			"tunnel run|quick-start", Impact: tool.Read},
		{Verbs: "deploy|publish|rollback", Impact: tool.Write, Does: "deploys the Worker", Resources: provider.None},
		{Verbs: "delete", Impact: tool.Destructive, Does: "deletes the Worker, with its Durable Objects and secrets,", Resources: provider.None},
		{Verbs: "pages deploy|publish", Impact: tool.Write, Does: "deploys the site", Resources: provider.None, Target: pagesTarget},
		{Verbs: "d1 execute", Then: func(c *tool.Call) {
			provider.SQL(c, cmp.Or(c.Value("--command"), c.Input(c.Value("--file"))), sql.SQLite, c.Object(0))
		}},
		{Verbs: "d1 time-travel restore", Impact: tool.Write, Does: "rolls back the database"},
		{Verbs: "r2 bucket lock remove", Impact: tool.Destructive, Does: "removes a protection from", Resources: provider.First},
		{Verbs: "kv bulk delete", Impact: tool.Destructive, Does: "deletes keys in bulk", Resources: provider.None},
		{Verbs: "*", Then: wranglerGrammar.judge},
	},
	Examples: tool.Examples{
		Read: []string{
			"wrangler tail --env production",
			"wrangler deploy --env production --dry-run",
			"wrangler d1 execute store-main --remote --command 'SELECT 1'",
		},
		NonProd: []string{
			"mkdir -p node_modules/wrangler; echo '{\"version\": \"4.1.0\"}' > node_modules/wrangler/package.json; " +
				"wrangler kv key delete a -e production",
			"wrangler deploy -e staging",
			"wrangler d1 execute store-main --command 'DROP TABLE carts'",
			"wrangler pages deploy dist --branch fix-cart",
			"wrangler d1 migrations apply DB --local",
		},
		Write: []string{
			"wrangler versions secret delete TOKEN -e production",
			"wrangler deploy --env production", "wrangler deploy --env production --dry-run false",
			"wrangler kv key delete a -e production --preview false --remote",
			"wrangler secret put TOKEN --name store-main",
			"wrangler kv:key delete a -e production",
			"wrangler pages deploy dist --branch main",
		},
		Destructive: []string{
			"wrangler d1 execute store-main --remote --command 'DROP TABLE carts'",
			"wrangler r2 bucket delete uploads-prod",
			"wrangler d1 delete store-main",
		},
		Unknown: []string{"wrangler deploy", "wrangler dev --remote"},
	},
}

var wranglerGrammar = &grammar{
	reads:       "describe export get info get-* insights list list-* query search settings stats status tail view",
	writes:      "bulk deploy duplicate setup trigger upload",
	destroys:    "purge",
	groups:      "kv:bulk",
	holders:     "d1 vectorize",
	replaceable: "secret pages:secret preview:secret versions:secret kv:key containers:registries",
}

// A worker is a configuration, or the part of it for one environment.
type worker struct {
	Name string
	Env  map[string]worker
}

var workerTOML, workerJSON = view.Decoded[worker](toml.Unmarshal), view.Decoded[worker](view.UnmarshalJSONC)

func wranglerTarget(c *tool.Call) target.Target {
	group := c.Operand(0)
	if c.On("--local") || !c.On("--remote") && wranglerStaysLocal(c) {
		return target.Target{Label: "local state", Local: "it acts on wrangler's state on this machine"}
	}
	if c.On("--preview") {
		return provider.Preview("--preview")
	}
	env := c.Setting("-e", "--env", "$CLOUDFLARE_ENV")
	name := c.Setting("--name", "--project-name")
	// An upper-case name is a binding, which the Worker's environment resolves.
	if store, _, _ := strings.Cut(c.Object(0), "/"); lexicon.Set("d1 r2 delete queues vectorize").Has(group) && store != strings.ToUpper(store) {
		name = envdetect.Setting{Value: store, Source: "named in the command"}
	}
	var err error
	if name.Value == "" {
		name, err = configuredWorker(c, env.Value)
	}
	return provider.Require(provider.Named(name).With(target.Stage, env.Value, env.Source).With(target.Alias, env.Value, env.Source),
		"Worker", "--name", err)
}

func configuredWorker(c *tool.Call, env string) (envdetect.Setting, error) {
	v := c.View.Chdir(cmp.Or(c.Value("--cwd"), "."))
	path := cmp.Or(c.Value("-c", "--config"), v.FindUp("wrangler.json", "wrangler.jsonc", "wrangler.toml"), "wrangler.toml")
	format := workerJSON
	if filepath.Ext(path) == ".toml" {
		format = workerTOML
	}
	config, err := format.Load(v, path)
	name := config.Name
	if env != "" && name != "" {
		name += "-" + env
	}
	name = cmp.Or(config.Env[env].Name, name)
	return envdetect.Setting{Value: name, Source: filepath.Base(path)}, err
}

// wranglerStaysLocal knows that keys and objects were remote by default before version 4.
func wranglerStaysLocal(c *tool.Call) bool {
	switch c.Operand(0) + " " + c.Operand(1) {
	case "d1 execute", "d1 migrations":
		return true
	case "kv key", "kv bulk", "r2 object":
		return provider.InstalledMajor(c, "wrangler") >= 4
	}
	return false
}

// pagesTarget takes a branch other than the usual production ones for a preview.
func pagesTarget(c *tool.Call) target.Target {
	branch := c.Setting("--branch")
	return provider.Branch(wranglerTarget(c), branch, provider.Preview("--branch "+branch.Value))
}
