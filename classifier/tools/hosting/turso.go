package hosting

import (
	"strings"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/target"
)

var turso = &tool.Tool{
	Names: "turso",
	About: "The database that the command names, or the host in its URL.",
	Flags: tool.Flags{Values: "--group --location --instance --from-db --from-file --from-dump --proxy -c --config-path -e --expiration"},
	Target: func(c *tool.Call) target.Target {
		if strings.Contains(c.Object(0), "://") {
			return c.Scene().URL(provider.Object(c, 0))
		}
		return provider.Named(provider.Object(c, 0))
	},
	Rules: []tool.Rule{
		provider.ShortHelp,
		{Verbs: "auth|dev|update|config, org switch, * list|show|inspect|locations|export|usage|audit-logs, db tokens create, " +
			"db|group config * show, group locations list, org members list", Impact: tool.Read},
		{Verbs: "db shell", When: func(c *tool.Call) bool { return lexicon.Set(".tables .schema .dump .indexes").Has(c.Object(1)) },
			Impact: tool.Read},
		{Verbs: "db shell", Then: func(c *tool.Call) { provider.Console(c, c.Object(1), sql.SQLite) }},
		{Verbs: "db|group config delete-protection disable", Impact: tool.Destructive, Does: "removes deletion protection from"},
		{Verbs: "db|group|org destroy", Impact: tool.Destructive, Does: "deletes, with its data,"},
		{Verbs: "db|group tokens invalidate, db|group config * *, db|group|org *", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:    []string{"turso db show store-main", "turso db shell store-main .schema", "turso db shell store-main 'SELECT 1'"},
		NonProd: []string{"turso db shell http://127.0.0.1:8080 'DROP TABLE carts'", "turso db create store-trial --from-db store-main"},
		Write:   []string{"turso db shell store-main"},
		Destructive: []string{
			"turso db config delete-protection disable store-main",
			"turso db destroy store-main --yes",
			"turso db shell store-main 'DELETE FROM carts'",
		},
	},
}
