package hosting

import (
	"cmp"
	"path/filepath"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
)

var fly = &tool.Tool{
	Names: "fly flyctl",
	About: "The app in --app, FLY_APP or fly.toml. For Concourse's fly, the server of -t in ~/.flyrc, and the pipeline.",
	Flags: tool.Flags{Values: `-a --app -c --config -t --access-token -C --command -o --org -r --region -i --image -e --env -d
		--database -u --user -p --password --strategy --machine --dockerfile --build-arg --build-secret --image-label --name --vm-size
		--process-group -g --wait-timeout`},
	Target: flyTarget,
	Status: "fly",
	DryRun: tool.Flag("--build-only"),
	Rules: []tool.Rule{
		{Verbs: "**", When: isConcourse, Then: func(c *tool.Call) { c.Adopt(concourse.Run(c.Walk, c.Invocation)) }},
		provider.ShortHelp,
		{Verbs: "destroy, apps|app destroy|delete|remove|rm", Impact: tool.Destructive, Does: "deletes, with its volumes, the app"},
		{Verbs: "volumes|volume|vol|v|redis|storage|tigris|mpg|orgs destroy|delete|remove|rm", Impact: tool.Destructive,
			Does: "deletes the data of"},
		{Verbs: "deploy", Impact: tool.Write, Does: "deploys", Resources: provider.None},
		{Verbs: "launch|restart|resume|suspend|move", Impact: tool.Write, Resources: provider.None},
		{Verbs: "status|logs|info|auth|version|doctor|dashboard|dash|incidents|open|docs|platform|ping|dig|curl|agent|settings|" +
			"releases|history|help, config env|save|validate|display, ssh sftp get|find, sftp get|find, ssh log, " +
			"registry files|sbom|vulns|vulnsummary, postgres|pg backup config show, " +
			"* list|ls|show|status|open|releases|check|private|errors|wait|dashboard|plans, ext|extensions * list|ls|show|view|status, " +
			"postgres|pg|mpg|volumes|volume|vol|v|machine|machines|m|secrets backup*|config|db|database*|user*|events|snap*|lease*|" +
			"egress-ip|keys list|ls|show|view|status", Impact: tool.Read},
		{Verbs: "ssh console, console", Then: provider.ShellFrom("-C", "--command")},
		{Verbs: "machine|machines|m exec", Then: func(c *tool.Call) { provider.Shell(c, provider.Last(c)) }},
		{Verbs: "postgres|pg|mpg connect", Then: func(c *tool.Call) { provider.Console(c, "", sql.PostgreSQL) }},
		{Verbs: "proxy", Then: func(c *tool.Call) { provider.Forward(c, c.Object(0), c.Object(1)) }},
		{Verbs: "mpg|redis proxy", Then: func(c *tool.Call) { provider.Forward(c, "", "") }},
		{Verbs: "ext|extensions|tigris|ip|img|wg|apps|app|secrets|scale|machine|machines|m|volumes|volume|vol|v|postgres|pg|mpg|redis|" +
			"storage|certs|ips|image|tokens|wireguard|ssh|sftp|regions|consul|orgs *", Impact: tool.Write, Resources: provider.None},
	},
	Examples: tool.Examples{
		Read: []string{
			"fly logs -a store-main",
			"fly secrets list -a store-main",
			"fly volumes snapshots list vol_1 -a store-main",
			"fly ssh console -a store-main -C 'ls /data'",
			"echo 'SELECT 1' | fly pg connect -a store-main",
		},
		NonProd: []string{"FLY_APP=store-main fly deploy -a store-trial", `echo 'app = "store-trial"' > fly.toml; fly deploy`},
		Write: []string{
			"fly secrets set A=1 -a store-main",
			"fly secrets unset list -a store-main",
			"fly deploy dashboard -a store-main",
			"fly machine destroy 12ab -a store-main",
			"fly ssh console -a store-main",
			"fly -t ci trigger-job -j shop/deploy-production",
			"fly -t prod sp -p shop -c pipeline.yml",
			`echo 'app = "store-main"' > fly.main.toml; fly deploy -c fly.main.toml`,
		},
		Destructive: []string{
			"FLY_APP=store-trial fly storage destroy uploads-prod",
			"FLY_APP=store-trial fly apps destroy store-main",
			"fly volumes destroy vol_1 -a store-main",
			"fly proxy 7432:5432 -a store-main & psql -h localhost -p 7432 -c 'TRUNCATE carts'",
		},
		Unknown: []string{"fly deploy"},
	},
}

var flyConfig = provider.TOMLKey("app")

func flyTarget(c *tool.Call) target.Target {
	if lexicon.Set("destroy apps app redis storage tigris mpg orgs").Has(c.Operand(0)) && provider.HasObjects(c) {
		apps := make([]target.Target, len(c.Objects))
		for i := range apps {
			apps[i] = provider.Named(provider.Object(c, i))
		}
		return target.All(apps...)
	}
	if app := c.Setting("-a", "--app", "$FLY_APP"); app.Value != "" {
		return provider.Named(app)
	}
	v := c.View
	if c.Verb == "deploy" {
		v = v.Chdir(cmp.Or(c.Object(0), "."))
	}
	path := cmp.Or(c.Value("-c", "--config"), "fly.toml")
	if v.IsDir(path) {
		path = filepath.Join(path, "fly.toml")
	}
	app, err := flyConfig.Load(v, path)
	return provider.Require(provider.Named(envdetect.Setting{Value: app, Source: path}), "app", "--app", err).
		With(target.ValuesFile, c.Value("-c", "--config"), "")
}
