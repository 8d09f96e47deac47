package hosting

import (
	"cmp"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/ssh"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var drush = &tool.Tool{
	Names:  "drush",
	About:  "The host of the @alias in drush/sites, or else the site here.",
	Flags:  tool.Flags{Help: "-h", Values: "-l --uri -r --root -c --config --alias-path --format --fields --file"},
	Target: func(c *tool.Call) target.Target { return drushSite(c, drushAlias(c)) },
	DryRun: tool.Flag("-s", "--simulate"),
	Judge: func(c *tool.Call) {
		if drushAlias(c) != "" {
			c.Operands = c.Operands[1:]
		}
		c.ApplyRules()
	},
	Rules: []tool.Rule{
		{Verbs: "sql:sync|sql-sync", Impact: tool.Destructive, Does: "replaces the database", Erases: target.Database,
			Target: drushDestination, Resources: provider.None},
		{Verbs: "rsync|core:rsync|core-rsync|config:pull|cpull", Impact: tool.Write, Does: "copies files",
			Target: drushDestination, Resources: provider.None},
		{Verbs: "sql:drop|sql-drop|sql:create|sql-create|site:install|site-install|si|sin|sql:sanitize|sql-sanitize|sqlsan",
			Impact: tool.Destructive, Does: "replaces what the database holds", Erases: target.Database, Resources: provider.None},
		{Verbs: "sql:query|sql-query|sqlq|sql:cli|sql-cli|sqlc", Then: func(c *tool.Call) { provider.Console(c, c.Object(0), sql.MySQL) }},
		{Verbs: "ssh|site:ssh|site-ssh", Then: provider.ShellFromObjects},
		{Verbs: "status|st|sa|site:alias|rq|*requirements|cget|cst|sget|pml|ws|wt|updbst|ms|uinf|rls|vl|sec|pm:security", Impact: tool.Read},
	},
	Examples: tool.Examples{
		Read:    []string{"drush @shop.prod cget system.site", "drush -y @live sqlq 'SELECT 1'"},
		NonProd: []string{"drush updb -y", "drush @stage updb -y", "drush sql:sync @prod @stage"},
		Write:   []string{"drush @prod cr", "drush rsync @stage:%files @shop.prod:%files"},
		Destructive: []string{
			"drush @shop.prod sql:drop -y", "drush sql-sync @self @live", "ssh app1 drush si -y", "drush me@app1/srv/site sql-drop",
		},
		Unknown: []string{"drush @blue cr"},
		Ask:     []string{"drush sql:sync @prod @self"},
	},
}

// drushAlias returns the @alias, or the user@host/path, that stands before the verb.
func drushAlias(c *tool.Call) string {
	whole := *c
	if whole.Parse(c.Args[1:]); strings.Contains(whole.Operand(0), "@") {
		return whole.Operand(0)
	}
	return ""
}

func drushDestination(c *tool.Call) target.Target {
	alias, _, _ := strings.Cut(c.Object(1), ":")
	return drushSite(c, alias)
}

type drushEntry struct {
	Host, URI string
	Kubectl   any
}

var drushSites = view.Decoded[map[string]drushEntry](yaml.Unmarshal)

func drushSite(c *tool.Call, alias string) target.Target {
	user, name, isRemote := strings.Cut(alias, "@")
	switch {
	case !view.Known(alias):
		return target.Of(target.Alias, alias, "the alias")
	case !isRemote || name == "self" || name == "none":
		return c.Scene().Here()
	case user != "":
		return ssh.Target(c.Scene(), "ssh://"+alias)
	}
	parts := append([]string{"self"}, strings.Split(name, ".")...)
	site, environment := parts[len(parts)-2], parts[len(parts)-1]
	file := c.View.FindUp(filepath.Join("drush", "sites", site+".site.yml"), filepath.Join(".drush", "sites", site+".site.yml"))
	entries, _ := drushSites.Load(c.View, file) // without it, the alias's name is all that is known
	entry, listed := entries[environment]
	if !listed {
		entry, listed = entries["*"]
	}
	var t target.Target
	if host := strings.ReplaceAll(entry.Host, "${env-name}", environment); host != "" && !strings.Contains(host, "${") {
		t = ssh.Target(c.Scene(), host)
	} else if listed && host == "" && entry.Kubectl == nil {
		return c.Scene().Here()
	}
	t.Label = cmp.Or(t.Label, alias)
	t = t.With(target.Alias, name, "the alias").With(target.Stage, environment, "the alias")
	return t.Perhaps(target.Of(target.Host, envdetect.SplitURL(entry.URI, "https").Host, c.View.Short(file)))
}
