package framework

import (
	"cmp"
	"path/filepath"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/inifile"
	"prodgate/envdetect/reach"
)

// alembicRules are Alembic's verbs, after a prefix such as Flask-Migrate's "db ".
func alembicRules(prefix string) []tool.Rule {
	return []tool.Rule{
		reads(prefix + "current|history|heads|branches|show|check|list*"),
		generates(prefix + "revision|migrate|merge|init|edit"),
		empties(prefix+"downgrade base", nil),
		migrates(prefix + "upgrade|downgrade|stamp|ensure_version"),
	}
}

var alembic = &tool.Tool{
	Names:  "alembic",
	About:  "sqlalchemy.url in alembic.ini, or the application's database if env.py sets its own",
	Flags:  tool.Flags{Values: "-c --config -n --name -x -m --message --tag", Help: "-h"},
	Target: alembicDatabase.target,
	DryRun: tool.Flag("--sql"),
	Rules:  alembicRules(""),
	Examples: tool.Examples{
		Read: []string{
			"export $(cat .env.main); alembic upgrade head --sql",
			"export $(cat .env.main); alembic revision --autogenerate -m 'downgrade base'",
		},
		NonProd: []string{"alembic downgrade base"},
		Write: []string{
			"cp .env.main .env; alembic downgrade -1", "DB_HOST=db.main.corp.example alembic upgrade head",
			"alembic -x url=postgresql+asyncpg://db.main.corp.example/store upgrade head",
		},
		Destructive: []string{
			`printf '[alembic]\nsqlalchemy.url = postgresql://db.main.corp.example/store\n' > alembic.ini; alembic downgrade base`,
		},
	},
}

var alembicDatabase finder = func(c *tool.Call) setup {
	var s setup
	for _, argument := range c.Values("-x") {
		if _, value, _ := strings.Cut(argument, "="); database.IsConnectionString(value) {
			return setup{connections: given(c.View, envdetect.Setting{Value: value, Source: "-x"})}
		} else if s.stage.Value == "" {
			s.stage = envdetect.Setting{Value: value, Source: "-x"}
		}
	}
	path, section := cmp.Or(c.Setting("-c", "--config", "$ALEMBIC_CONFIG").Value, "alembic.ini"), cmp.Or(c.Value("-n", "--name"), "alembic")
	file, _ := inifile.Load(c.View, path)
	variables := database.LoadVariables(c.View, ".env", c.View.FindUp(".env"))
	// A url with %(name)s in it, or the template's own, is filled in by env.py.
	if url := file.Get(section, "sqlalchemy.url"); !strings.Contains(url, "%(") && !strings.HasPrefix(url, "driver:") {
		s.connections = given(c.View, envdetect.Setting{Value: url, Source: path})
	}
	script := filepath.Join(strings.ReplaceAll(file.Get(section, "script_location"), "%(here)s", filepath.Dir(path)), "env.py")
	switch application := found(variables.Connection()); {
	case s.connections == nil, !c.View.IsFile(script):
		s.connections, s.byConvention = append(s.connections, application...), s.connections == nil
	case mentions(c.View, script, "set_main_option", "environ[", "environ.", "getenv", "create_engine", "settings"):
		s.connections, s.byConvention = application, true
		s.run = reach.Run{Language: reach.Python, Arguments: []string{path}}
	}
	return s
}

var flaskDatabase finder = func(c *tool.Call) setup {
	return setup{stage: c.Setting("$FLASK_ENV", "$FLASK_CONFIG"), folder: "instance", run: reach.Run{Language: reach.Python, Entry: "."}}
}

var flask = &tool.Tool{
	Names:  "flask",
	About:  "what the project's configuration names, with --env-file",
	Flags:  tool.Flags{Values: "-A --app -e --env-file -d --directory -m --message -p --port -h --host"},
	Target: flaskDatabase.target,
	Judge: func(c *tool.Call) {
		c.View = dotenv.Load(c.View, c.Values("-e", "--env-file")...)
		c.ApplyRules()
	},
	DryRun: tool.Flag("--sql"),
	Rules: append(alembicRules("db "),
		reads("routes"),
		tool.Rule{Verbs: "shell", Then: flaskDatabase.console()},
		tool.Rule{Verbs: "*", Then: flaskDatabase.runs("an application command")},
	),
	Examples: tool.Examples{
		Read:        []string{"flask -e .env.main db migrate -m carts"},
		Allow:       []string{"flask --app site run", "flask db upgrade"},
		Write:       []string{"flask --env-file .env.main db upgrade"},
		Destructive: []string{"echo 'db.drop_all()' | flask -e .env.main shell"},
	},
}
