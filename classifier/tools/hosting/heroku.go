package hosting

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/git"
	"prodgate/envdetect/target"
)

var heroku = &tool.Tool{
	Names: "heroku",
	About: "The app in --app, HEROKU_APP, or the git remote that --remote or heroku.remote names, or the only Heroku remote.",
	Flags: tool.Flags{Values: `-a --app -r --remote -c --command --confirm -f --file --to -s --size --type -e --env --dyno --team
		--pipeline --credential`},
	Target: herokuTarget,
	Status: "heroku",
	Rules: []tool.Rule{
		{Verbs: "config|config:get|pg:credentials:url|redis:credentials", Impact: tool.Read, PrintsSecret: true, Does: "prints variables",
			Resources: provider.None},
		{Verbs: "ps:scale|scale|ps:type|ps:resize|dyno:scale|dyno:type", When: provider.NoObjects, Impact: tool.Read},
		{Verbs: "auth:2fa:disable|pg:settings:*", Impact: tool.Write},
		{Verbs: "git:remote", Then: func(c *tool.Call) { provider.Switch(c, "heroku", cmp.Or(c.Value("-a", "--app"), c.Object(0))) }},
		{Verbs: "local|local:start", Then: provider.RunsApplication},
		{Verbs: "*:download", Impact: tool.Read, Builds: true},
		{Verbs: "local:run", Then: runLocally()},
		{Verbs: "logs|ps|apps|list|info|addons|releases|domains|certs|certs:auto|drains|features|labs|access|buildpacks|pipelines|" +
			"spaces|teams|orgs|members|regions|stack|status|maintenance|pg|redis|login|logout|whoami|open|dashboard|update|plugins|" +
			"plugins:*|auth:*|git:*|local:*|keys|webhooks|webhooks:deliveries|webhooks:events|ci|ci:last|ci:config|help|version|" +
			"2fa|accounts|accounts:*|authorizations|autocomplete|autocomplete:*|clients|sessions|notifications|telemetry|usage:*|" +
			"container:login|container:logout|container:pull|apps:favorites|ps:copy|spaces:ps|spaces:hosts|spaces:peerings|" +
			"spaces:topology|spaces:trusted-ips|*:info|*:list|*:get|*:wait|*:open|*:errors|*:output|*:diff|*:services|*:plans|*:docs|" +
			"*:url|*:schedules|*:stacks|*:search|*:versions|*:history|*:dryrun|data:maintenances|data:pg:attachments|" +
			"data:pg:credentials|data:pg:levels|data:pg:quotas", Impact: tool.Read},
		{Verbs: "pg:backups|pg:backups:capture|pg:pull|pg:ps|pg:locks|pg:outliers|pg:bloat|pg:blocking|pg:diagnose|pg:settings|" +
			"pg:links|pg:credentials|pg:calls|pg:extensions|pg:*stats|pg:*size|pg:*usage|pg:*hit|pg:*queries|pg:*rank|pg:*scans|" +
			"pg:*indexes|pg:*connections", Impact: tool.Read},
		{Verbs: "rake", Then: func(c *tool.Call) { provider.Shell(c, append([]string{"rake"}, herokuCommand(c)...)...) }},
		{Verbs: "console", Then: func(c *tool.Call) { provider.Shell(c) }},
		{Verbs: "run|run:detached|ps:exec, run:inside *", Then: func(c *tool.Call) { provider.Shell(c, herokuCommand(c)...) }},
		provider.ShortHelp,
		{Verbs: "pg:psql|psql|data:pg:psql", Then: func(c *tool.Call) {
			text := c.Value("-c", "--command")
			if file := c.Value("-f", "--file"); file != "" {
				text = c.Input(file)
			}
			provider.Console(c, text, sql.PostgreSQL)
		}},
		{Verbs: "redis:cli", Then: func(c *tool.Call) { provider.Exec(c, "redis-cli") }},
		{Verbs: "ps:forward", Then: func(c *tool.Call) { provider.Forward(c, c.Object(0), "") }},
		{Verbs: "pg:reset|pg:copy|pg:backups:restore", Impact: tool.Destructive, Does: "replaces all that is in the database",
			Resources: provider.None},
		{Verbs: "addons:destroy|addons:remove", When: holdNoData, Impact: tool.Write, Does: "removes the add-on"},
		{Verbs: "data:pg:destroy|destroy|apps:destroy|apps:delete|addons:destroy|addons:remove|pg:backups:delete|spaces:destroy",
			Impact: tool.Destructive, Does: "deletes, with its data,"},
		{Verbs: "pg:backups:unschedule", Impact: tool.Destructive, Does: "stops the backups of"},
		{Verbs: "pipelines:promote", When: tool.Given("-t", "--to"), Impact: tool.Write, Does: "promotes a release",
			Target: tool.From(target.App, "-t", "--to")},
		{Verbs: "pipelines:promote", Impact: tool.Write, Does: "promotes a release",
			Target: provider.Always(target.Target{Doubt: "a promotion lands on the pipeline's next stage, which is often production"})},
		{Verbs: "restart|rollback|scale|create|stop|kill|*:set|*:unset|*:add|*:remove|*:create|*:clear|*:enable|*:disable|*:on|*:off|" +
			"*:restart|*:stop|*:kill|*:killall|*:scale|*:type|*:resize|*:rollback|*:rename|*:attach|*:detach|*:upgrade|*:promote|" +
			"*:push|*:release|*:update|*:edit|*:schedule|*:rotate|*:transfer|rename|resize|*:destroy|*:rm|*:downgrade|*:revoke|" +
			"*:refresh|*:cancel|*:retry|*:run|*:rerun|*:lock|*:unlock|*:connect|*:fork|*:unfollow|*:prepare|*:stats-reset|" +
			"redis:maxmemory|redis:timeout", Impact: tool.Write, Resources: provider.None},
	},
	Examples: tool.Examples{
		Read: []string{
			"heroku pg:table-size -a store-main",
			"heroku pg:reset -a store-main -h",
			"heroku ps:scale -a store-main",
			"heroku pg:psql -a store-main -c 'SELECT 1'",
			"heroku run -a store-main -- ls -a",
			"heroku pg:backups:download -a store-main",
		},
		NonProd: []string{"heroku pg:copy store-main::DATABASE DATABASE -a store-trial", "HEROKU_APP=store-trial heroku pg:reset"},
		Write: []string{
			"heroku addons:destroy papertrail -a store-main",
			"heroku pg:settings:log-connections on -a store-main",
			"heroku config:set A=1 -a store-main",
			"heroku run bash --app store-main",
			"heroku ps:scale web=2 -r production",
		},
		Destructive: []string{
			"heroku addons:destroy heroku-postgresql -a store-main",
			"heroku git:remote -a store-main && heroku pg:reset",
			"heroku pg:reset store-main::DATABASE -a store-trial",
			"heroku apps:destroy store-main",
			"heroku pg:psql -c 'DROP TABLE carts' -a store-main",
		},
		Unknown: []string{"heroku restart", "heroku pipelines:promote -a store-trial"},
	},
}

// holdNoData reports whether every add-on named is one that only sends, schedules or watches.
func holdNoData(c *tool.Call) bool {
	const stateless lexicon.Set = `scheduler papertrail logentries logtail coralogix newrelic scout librato sentry rollbar bugsnag
		airbrake honeybadger sendgrid mailgun postmark fixie quotaguardstatic`
	return provider.HasObjects(c) && !slices.ContainsFunc(c.Objects, func(addon string) bool {
		return !stateless.HasAny(target.Words(addon)...)
	})
}

// herokuCommand returns the words of the remote command, among which heroku's own flags may stand.
func herokuCommand(c *tool.Call) []string {
	if c.Rest != nil {
		return c.Objects
	}
	var words []string
	for rest := fromFirstObject(c); len(rest) > 0; rest = rest[1:] {
		switch name, _, attached := strings.Cut(rest[0], "="); {
		case lexicon.Set("-x --exit-code --no-tty --no-notify --no-launcher").Has(name):
		case !lexicon.Set("-a --app -r --remote -s --size -e --env --type").Has(name):
			words = append(words, rest[0])
		case !attached && len(rest) > 1:
			rest = rest[1:]
		}
	}
	return words
}

func herokuTarget(c *tool.Call) target.Target {
	changed := c.Objects
	if lexicon.Set("pg:copy pg:push pg:backups:restore").Has(c.Verb) {
		changed = changed[min(1, len(changed)):] // the first is the source
	}
	for _, object := range changed {
		app, _, attachment := strings.Cut(object, "::")
		if attachment && strings.HasPrefix(c.Verb, "pg:") ||
			lexicon.Set("destroy apps:destroy apps:delete create apps:create").Has(c.Verb) {
			return provider.Named(envdetect.Setting{Value: app, Source: "named in the command"})
		}
	}
	if app := c.Setting("-a", "--app", "$HEROKU_APP").Or(provider.Switched(c, "heroku")); app.Value != "" {
		return provider.Named(app)
	}
	config := git.LoadConfig(c.View, git.Find(c.View))
	remote := cmp.Or(c.Value("-r", "--remote"), config.Get("heroku.remote"))
	remotes := slices.DeleteFunc(config.Remotes(), func(name string) bool {
		return !strings.Contains(config.RemoteURL(name), "heroku.com") || remote != "" && name != remote
	})
	if len(remotes) != 1 {
		return provider.Require(target.Of(target.Alias, remote, "the git remote"), "app", "--app", nil)
	}
	url := config.RemoteURL(remotes[0])
	app := strings.TrimSuffix(path.Base(url[strings.LastIndexByte(url, ':')+1:]), ".git")
	return target.Of(target.App, app, `the git remote "`+remotes[0]+`"`).With(target.Alias, remotes[0], "the git remote")
}
