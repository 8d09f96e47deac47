package framework

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/language/script/library"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/view"
)

var django = &tool.Tool{
	Names:  "manage.py django-admin django-admin.py django",
	About:  "DATABASES in the settings that --settings, DJANGO_SETTINGS_MODULE or manage.py names, with .env",
	Flags:  tool.Flags{Values: "--settings --database --pythonpath -c --command -v --verbosity -i --interface", Help: "-h"},
	Target: djangoDatabase.target,
	Rules: []tool.Rule{
		{Verbs: "sqlflush", Impact: tool.Read, Then: func(c *tool.Call) { c.Stdout = "TRUNCATE " + view.Unknown + ";\n" }},
		reads("help|version|check|showmigrations|sql*|dumpdata|inspectdb|diffsettings"),
		reads("findstatic|show_urls|graph_models|spectacular|generateschema"),
		builds("compilemessages|collectstatic"),
		generates("makemigrations|squashmigrations|optimizemigration|makemessages|startapp|startproject"),
		{Verbs: "migrate", When: tool.Flag("--plan", "--check"), Impact: tool.Read},
		empties("flush|reset_db|reset_schema", nil),
		{
			Verbs: "migrate", When: func(c *tool.Call) bool { return c.Object(1) == "zero" && !c.On("--fake") },
			Impact: tool.Destructive, Does: "drops every table of the app", Resources: func(c *tool.Call) []string { return c.Objects[:1] },
		},
		migrates("migrate|createcachetable"),
		writes("loaddata|createsuperuser|changepassword|clearsessions|remove_stale_contenttypes", "changes rows"),
		{Verbs: "shell|shell_plus", Then: djangoDatabase.console("-c", "--command")},
		{Verbs: "dbshell", Then: djangoDatabase.sqlConsole},
		{Verbs: "test|testserver", Then: djangoTestDatabase.tests},
		{Verbs: "*", Then: djangoDatabase.runs("an application command")},
	},
	Examples: tool.Examples{
		Read:  []string{"export $(cat .env.main); ./manage.py showmigrations", "./manage.py migrate --plan --settings site.settings.production"},
		Allow: []string{"./manage.py flush --noinput", "./manage.py test carts", "./manage.py runserver"},
		Write: []string{
			"DJANGO_SETTINGS_MODULE=site.settings.prod django-admin migrate", "cp .env.main .env; ./manage.py resend_mail",
			`cp .env.main .env; ./manage.py shell -c 'Cart.objects.filter(id=4).delete()'`,
		},
		Destructive: []string{
			"cp .env.main .env; ./manage.py migrate carts zero", `cp .env.main .env; ./manage.py shell -c 'Cart.objects.all().delete()'`,
			"cp .env.main .env; ./manage.py sqlflush | ./manage.py dbshell",
			`cp .env.main .env; ./manage.py dbshell -- -c 'DROP TABLE carts'`,
		},
	},
}

var defaultSettings = lazy.Regexp(`DJANGO_SETTINGS_MODULE['"]\s*,\s*['"]([\w.]+)`)

// onDefaultDatabase are the commands that no router sends elsewhere.
const onDefaultDatabase lexicon.Set = "migrate createcachetable flush reset_db reset_schema loaddata dbshell test testserver"

var djangoSettings view.Memo[setup]

var djangoDatabase finder = func(c *tool.Call) setup {
	v, module := c.View, c.Setting("--settings", "$DJANGO_SETTINGS_MODULE")
	loadsFor := "" // the verb, if manage.py loads variables itself
	if c.Name == "manage.py" {
		if mentions(v, c.Args[0], "dotenv", "read_env") {
			loadsFor = c.Verb
		}
		text, _ := v.ReadFile(c.Args[0])
		if match := defaultSettings().FindStringSubmatch(text); match != nil {
			module = module.Or(envdetect.Setting{Value: match[1], Source: c.Name})
		}
		v = v.Chdir(filepath.Dir(c.Args[0]))
	}
	path := strings.ReplaceAll(module.Value, ".", "/")
	s := setup{folder: v.Dir(), run: reach.Run{Language: reach.Python}}
	if module.Source != c.Name && module.Value != "" { // manage.py's own default is no switch
		s.stage = envdetect.Setting{Value: filepath.Base(path), Source: module.Source}
	}
	alias := cmp.Or(c.Value("--database"), "default")
	found := envdetect.Recall(c.Scene(), &djangoSettings, []string{v.Dir(), path, alias, loadsFor}, func() setup {
		if loadsFor != "" {
			v = library.VariablesAfter(c.Walk, v, c.Name, loadsFor)
		}
		variables := database.LoadVariables(v, filepath.Join(filepath.Dir(path), ".env"), ".env", c.View.Abs(".env"))
		file := loadSettings(c, v, variables, v.FirstFile(path+".py", path+"/__init__.py", "src/"+path+".py", "src/"+path+"/__init__.py"))
		configured := file.connections(file.Get("DATABASES").Get(alias), "", 0)
		return setup{connections: orApplication(configured, variables), routed: file.Get("DATABASE_ROUTERS").IsSet()}
	})
	s.connections = slices.Clone(found.connections)
	s.routed = found.routed && !c.Has("--database") && !onDefaultDatabase.Has(c.Verb)
	return s
}

// Django's tests make a database of their own, on the same server.
var djangoTestDatabase finder = func(c *tool.Call) setup {
	s := djangoDatabase(c)
	for i := range s.connections {
		s.connections[i].Name = "test_" + s.connections[i].Name
	}
	return s
}
