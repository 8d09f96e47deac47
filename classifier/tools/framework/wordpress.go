package framework

import (
	"cmp"
	"maps"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/ssh"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var wp = &tool.Tool{
	Names:  "wp wp-cli.phar",
	About:  "the host of --ssh, or of an @alias in wp-cli.yml; or else DB_HOST in wp-config.php",
	Target: wpTarget,
	DryRun: func(c *tool.Call) bool {
		// A command that takes any field, as post update does, takes --dry-run for one.
		hasDryRun := lexicon.Set("search-replace plugin theme language core media").Has(c.Operand(0))
		return hasDryRun && c.On("--dry-run") || c.Verb == "search-replace" && c.Has("--export")
	},
	Judge: func(c *tool.Call) {
		if alias := c.Operand(0); strings.HasPrefix(alias, "@") {
			c.Options, c.Operands = append(c.Options, tool.Option{Name: "@", Value: alias}), c.Operands[1:]
		}
		c.ApplyRules()
	},
	Rules: []tool.Rule{
		{Verbs: "cli|package|scaffold|i18n, core download", Impact: tool.Read, When: func(c *tool.Call) bool {
			// These change files, not the database.
			return c.View.Remote() == nil && !c.Has("--ssh", "@")
		}},
		reads("export, cli info|version|check-update, db check|columns|dump|export|prefix|search|size|tables"),
		empties("db drop|reset|clean, site empty", nil),
		{
			Verbs: "db import", Impact: tool.Destructive, Does: "replaces the database's tables with a dump",
			Erases: target.Database, Resources: provider.None,
		},
		{Verbs: "db query", When: provider.HasObjects, Then: func(c *tool.Call) { wordpressDatabase.sendsSQL(c, c.Object(0)) }},
		{Verbs: "db query|cli|connect", Then: wordpressDatabase.sqlConsole},
		{Verbs: "site delete", Impact: tool.Destructive, Does: "deletes the site"},
		writes("core download", "replaces WordPress's files"),
		writes("search-replace", "replaces text throughout the database"),
		{Verbs: "eval|eval-file|shell", Impact: tool.CannotTell, Does: "runs PHP inside the site", Resources: provider.None},
		reads("** list|get|pluck|status|search|version|path|type|has|exists|is-*|check-update|verify-checksums"),
		writes("** add|add-*|create|update|update-db|upgrade|set|set-*|patch|edit|replace|incr|decr|delete|remove|remove-*|"+
			"reset|reset-*|install|uninstall|activate|deactivate|toggle|enable|disable|flush|flush-*|run|schedule|unschedule|"+
			"import|generate|regenerate|assign|move|migrate|clean-*", "changes the site"),
	},
	Examples: tool.Examples{
		Read:    []string{"wp --ssh=app1 plugin list", "wp @prod search-replace old new --dry-run", "ssh app1 wp option get home"},
		NonProd: []string{"wp plugin update --all", "wp --ssh=docker:prod_copy cache flush", "wp --ssh=trial1 db reset --yes"},
		Write: []string{
			"export WORDPRESS_DB_HOST=db.main.corp.example; wp option update home /",
			"wp --ssh=me@app1:2222~/site plugin update --all", "wp @prod user delete 4", "wp @prod scaffold plugin shop",
			"wp @prod post update 4 --post_status=draft --dry-run", "wp @prod post meta patch insert 4 layout type wide",
			`echo "define( 'DB_HOST', 'db.main.corp.example' );" > wp-config.php; wp search-replace old new`,
		},
		Destructive: []string{
			"wp --ssh=prod db reset --yes", "wp --ssh=app1 db query 'TRUNCATE wp_posts'",
			`printf '@blue:\n  ssh: app1/srv/site\n@both:\n  - @blue\n' > wp-cli.yml; wp @both site empty --yes`,
		},
	},
}

var (
	// bareAlias matches an alias that is a key or an item, which WP-CLI allows without the quotes that YAML wants.
	bareAlias = lazy.Regexp(`(?m)^([ \t-]*)(@[\w.-]+)`)
	wpDefine  = lazy.Regexp(`(?m)^\s*define\(\s*['"](DB_HOST|DB_NAME)['"]\s*,\s*(?:['"]([^'"]*)['"]\s*\))?`)
)

var wpSettingsFile = view.Format[map[string]any]{Parse: func(_, text string) (settings map[string]any, err error) {
	err = yaml.Unmarshal([]byte(bareAlias().ReplaceAllString(text, `$1"$2"`)), &settings)
	return settings, err
}}

func wpTarget(c *tool.Call) target.Target {
	settings := map[string]any{}
	global := cmp.Or(c.View.Getenv("WP_CLI_CONFIG_PATH"), c.View.Home(".wp-cli", "config.yml"))
	for _, path := range []string{global, c.View.FindUp("wp-cli.local.yml", "wp-cli.yml")} {
		file, _ := wpSettingsFile.Load(c.View, path)
		maps.Copy(settings, file)
	}
	alias := c.Value("@")
	if alias == "" {
		address, _ := settings["ssh"].(string)
		return wpSite(c, cmp.Or(c.Value("--ssh"), address))
	}
	members, isGroup := settings[alias].([]any)
	if !isGroup {
		members = []any{alias}
	}
	var sites []target.Target
	for _, member := range members {
		name, _ := member.(string)
		var site target.Target
		if entry, ok := settings[name].(map[string]any); ok {
			address, _ := entry["ssh"].(string)
			site = wpSite(c, address)
		}
		sites = append(sites, site.With(target.Alias, name, "WP-CLI's alias"))
	}
	return target.All(sites...)
}

// wpSite returns the site at [scheme:][user@]host[:port][path], or the one here for "".
func wpSite(c *tool.Call, address string) target.Target {
	switch scheme, _, _ := strings.Cut(address, ":"); {
	case address == "":
		return wordpressDatabase.target(c)
	case lexicon.Set("docker docker-compose docker-compose-run vagrant").Has(scheme):
		return c.Scene().Here()
	}
	host := strings.TrimPrefix(address, "ssh:")
	return ssh.Target(c.Scene(), strings.TrimSuffix(host[:strings.IndexAny(host+"/", "/~")], ":"))
}

var wordpressDatabase finder = func(c *tool.Call) setup {
	v := c.View.Chdir(c.Value("--path"))
	path := v.FindUp("wp-config.php")
	text, _ := v.ReadFile(path)
	// What is not a literal most often comes from the variable of the same name.
	variables, defined := database.LoadVariables(v, v.FindUp(".env")), map[string]envdetect.Setting{}
	for _, match := range wpDefine().FindAllStringSubmatch(text, -1) {
		defined[match[1]] = defined[match[1]].Or(envdetect.Setting{Value: match[2], Source: v.Short(path)})
	}
	host, name := defined["DB_HOST"].Or(variables.Get("DB_HOST")), defined["DB_NAME"].Or(variables.Get("DB_NAME"))
	connections := []database.Connection{database.At("mysql", host, "", name.Value)}
	return setup{run: reach.Run{Language: reach.PHP}, connections: connections, routed: host.Value == ""}
}
