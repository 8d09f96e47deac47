package framework

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/view"
)

var (
	laravelDatabase finder = func(c *tool.Call) setup {
		return laravelSetup(c, c.View.Chdir(filepath.Dir(c.Args[0])), c.Setting("--env", "$APP_ENV"))
	}
	phpunitDatabase finder = func(c *tool.Call) setup {
		v := reach.Variables(c.Scene(), reach.Run{Language: reach.PHP, Tests: true, EnvFiles: []string{}})
		return laravelSetup(c, v, c.Setting("--env").Or(envdetect.Setting{Value: v.Getenv("APP_ENV"), Source: "APP_ENV"}))
	}
)

var artisan = &tool.Tool{
	Names:  "artisan",
	About:  "the cached configuration, or else one file: .env.NAME for --env or APP_ENV if it exists, and otherwise .env",
	Flags:  tool.Flags{Values: "--env --execute --database --class --path", Help: "-h"},
	Target: laravelDatabase.target,
	DryRun: tool.Flag("--pretend"),
	Rules: []tool.Rule{
		{Verbs: "config:clear|optimize:clear", Impact: tool.Read, Then: func(c *tool.Call) { c.View = c.View.Without(configCache) }},
		builds("route:c*|view:*|config:c*|event:c*|optimize*|clear-compiled|key:generate|storage:link"),
		reads("migrate:status|db:show|db:table|db:monitor|model:show|schema:dump|schedule:list|queue:failed"),
		generates("make:*|*:table|queue:*-table|ide-helper:*|event:generate|package:discover"),
		generates("vendor:publish|config:publish|lang:publish|stub:publish"),
		reads("list|help|about|env|inspire|route:*|config:*|event:*"),
		empties("migrate:fresh|migrate:reset|db:wipe", nil),
		empties("migrate:refresh", tool.Lacks("--step")),
		migrates("migrate|migrate:*"),
		writes("db:seed", "seeds the database"),
		{Verbs: "tinker", Then: laravelDatabase.console("--execute")},
		{Verbs: "db", Then: laravelDatabase.sqlConsole},
		{Verbs: "test|dusk", Then: phpunitDatabase.tests},
		{Verbs: "*", Then: laravelDatabase.runs("an application command")},
	},
	Examples: tool.Examples{
		Read:    []string{"./artisan migrate --pretend --env=main", "./artisan migrate:status --env=main"},
		NonProd: []string{"./artisan migrate:fresh --seed", "cp .env .env.testing; cp .env.main .env; ./artisan migrate:fresh --env=testing"},
		Write:   []string{"./artisan migrate --force --env=main", "APP_ENV=production ./artisan queue:flush"},
		Destructive: []string{
			"echo DB_HOST=db.main.corp.example >> .env; ./artisan migrate:fresh",
			"cp .env.main .env; ./artisan db:wipe --env=testing", `./artisan tinker --env=main --execute 'App\Models\Cart::truncate();'`,
		},
	},
}

// Sail's container mounts the project, so what it runs reads the same files.
var sail = &tool.Tool{
	Names:    "sail",
	About:    "runs artisan and the project's other programs; any other verb is Docker Compose's",
	Flags:    tool.Flags{Raw: true},
	Vendored: true,
	Judge: func(c *tool.Call) {
		switch verb, args := c.Operand(0), c.Operands; {
		case lexicon.Set("artisan art a").Has(verb):
			c.Run(c.Child(append([]string{"artisan"}, args[1:]...)...))
		case lexicon.Set("test tinker dusk").Has(verb):
			c.Run(c.Child(append([]string{"artisan"}, args...)...))
		case lexicon.Set("php composer phpunit pest node npm npx pnpm yarn bun").Has(verb):
			c.Run(c.Child(args...))
		default:
			c.Run(c.Child(append([]string{"docker", "compose"}, args...)...))
		}
	},
	Examples: tool.Examples{
		Allow:       []string{"vendor/bin/sail up -d", "sail test"},
		Destructive: []string{"vendor/bin/sail artisan migrate:fresh --env=main"},
		Ask:         []string{"sail down -v"},
	},
}

var phpunit = &tool.Tool{
	Names:  "phpunit pest paratest behat codecept",
	About:  "as artisan, with the variables that phpunit.xml sets",
	Flags:  tool.Flags{Values: "-c --configuration --filter"},
	Target: phpunitDatabase.target,
	Judge:  phpunitDatabase.tests,
	Examples: tool.Examples{
		Allow: []string{
			"vendor/bin/phpunit",
			`echo DB_HOST=db.main.corp.example > .env; echo '<phpunit><php><env name="DB_CONNECTION" value="sqlite"/></php></phpunit>' > phpunit.xml; pest`,
		},
		Write: []string{"echo DB_HOST=db.main.corp.example > .env; phpunit"},
	},
}

const configCache = "bootstrap/cache/config.php"

// cachedConfig reads the default connection's settings out of what var_export wrote.
var cachedConfig = view.Format[map[string]string]{Parse: func(_, text string) (map[string]string, error) {
	settings := map[string]string{}
	if match := regexp.MustCompile(`(?s)'database' =>\s*array \(\s*'default' => '([^']*)'(.*)`).FindStringSubmatch(text); match != nil {
		_, connection, _ := strings.Cut(match[2], "'"+match[1]+"' =>")
		connection, _, _ = strings.Cut(connection, "),")
		for _, pair := range regexp.MustCompile(`'(driver|url|host|port|database)' => '([^']*)'`).FindAllStringSubmatch(connection, -1) {
			settings[pair[1]] = pair[2]
		}
	}
	return settings, nil
}}

func laravelSetup(c *tool.Call, v view.View, stage envdetect.Setting) setup {
	s := setup{stage: stage, folder: v.Dir(), run: reach.Run{Language: reach.PHP}}
	// While the configuration is cached, no variable counts, not even in tests.
	if cached, _ := cachedConfig.Load(v, configCache); len(cached) > 0 {
		host := envdetect.Setting{Value: cached["host"], Source: configCache}
		if s.connections = given(v, envdetect.Setting{Value: cached["url"], Source: configCache}); s.connections == nil {
			s.connections = fromParts(cached["driver"], host, cached["port"], cached["database"])
		}
		return s
	}
	s.run.EnvFiles = []string{v.Abs(".env." + stage.Value)}
	if !v.IsFile(s.run.EnvFiles[0]) {
		s.run.EnvFiles = append(reach.UnusualEnvFiles(c.Scene().In(v), reach.PHP, cmp.Or(stage.Value, "local")), v.Abs(".env"))
	}
	variables := database.LoadVariables(v, s.run.EnvFiles...)
	// A connection that is not named after its driver has settings of its own in config/database.php.
	name := c.Setting("--database").Or(variables.Get("DB_CONNECTION")).Value
	if name != "" && !lexicon.Set("mysql mariadb pgsql sqlsrv sqlite").Has(name) {
		run := s.run
		run.Choice = name
		for _, server := range reach.Of(c.Scene().In(v), run).Chosen(name) {
			s.connections = append(s.connections, server.Connection)
		}
		if s.connections != nil {
			return s
		}
	}
	s.connections = found(variables.Connection())
	if variables.Get("DATABASE_URL").Value != "" && variables.Get("DB_HOST").Value != "" { // Laravel 11 stopped reading the first
		s.connections = append(s.connections, found(variables.Parts("DB_", ""))...)
	}
	return s
}
