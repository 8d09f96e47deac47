package framework

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/database"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/reach"
)

var symfonyDatabase finder = func(c *tool.Call) setup {
	v, stage := fromRoot(c.View, "composer.json"), c.Setting("-e", "--env", "$APP_ENV")
	name := cmp.Or(stage.Value, database.LoadVariables(v, ".env.local", ".env").Get("APP_ENV").Value, "dev")
	files := []string{".env." + name + ".local", ".env." + name, ".env.local", ".env"}
	if name == "test" {
		files = slices.Delete(files, 2, 3)
	}
	dumpedFor := database.LoadVariables(v.ClearEnv(), dotenv.Dumped).Get("APP_ENV").Value
	if v.IsFile(dotenv.Dumped) && (stage.Value == "" || dumpedFor == "" || stage.Value == dumpedFor) {
		files = []string{dotenv.Dumped}
	}
	connections := found(database.LoadVariables(v, files...).Connection())
	return setup{connections: connections, stage: stage, folder: v.Dir(), run: reach.Run{Language: reach.PHP}}
}

var symfony = &tool.Tool{
	Names:  "console",
	About:  "Symfony's Doctrine commands: DATABASE_URL for --env or APP_ENV, with Symfony's order of files",
	Flags:  tool.Flags{Values: "-e --env --em -c --connection --group", Help: "-h"},
	Target: symfonyDatabase.target,
	DryRun: func(c *tool.Call) bool { return c.On("--dry-run") || c.On("--dump-sql") && !c.On("--force", "-f") },
	Rules: []tool.Rule{
		reads("list|about|debug:*|lint:*|cache:pool:list|doctrine:schema:validate|doctrine:mapping:*"),
		reads("doctrine:migrations:status|doctrine:migrations:list|doctrine:migrations:current|doctrine:migrations:up-to-date"),
		builds("cache:*|assets:*"),
		generates("make:*|doctrine:migrations:diff|doctrine:migrations:generate"),
		empties("doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d", tool.Flag("-f", "--force")),
		empties("doctrine:fixtures:load|d:f:l", func(c *tool.Call) bool { return !c.On("--append") }),
		empties("doctrine:migrations:migrate|d:m:m first|0", nil),
		{Verbs: "dbal:run-sql|doctrine:query:sql", Then: func(c *tool.Call) { symfonyDatabase.sendsSQL(c, c.Object(0)) }},
		migrates("doctrine:*|d:*"),
		{
			Verbs: "*", When: func(c *tool.Call) bool { return strings.Contains(c.Verb, ":") },
			Then: symfonyDatabase.runs("an application command"),
		},
		{Verbs: "*,", Then: namesake},
	},
	Examples: tool.Examples{
		Read:        []string{"cp .env.main .env.local; php bin/console doctrine:schema:update --dump-sql"},
		Allow:       []string{"cp .env.main .env.local; php bin/console doctrine:fixtures:load --env=test", "bin/console"},
		Write:       []string{"php bin/console doctrine:migrations:migrate --env=main", "AWS_PROFILE=prod bin/console"},
		Destructive: []string{"cp .env.main .env.local; php bin/console doctrine:fixtures:load -n"},
	},
}

var symfonyCLI = &tool.Tool{
	Names: "symfony",
	About: "runs bin/console, PHP, Composer or another command, and serves the application",
	Flags: tool.Flags{Raw: true},
	Judge: func(c *tool.Call) {
		switch verb := c.Operand(0); {
		case verb == "console":
			c.Run(c.Child(append([]string{"php", "bin/console"}, c.Operands[1:]...)...))
		case verb == "php" || verb == "composer":
			c.Run(c.Child(c.Operands...))
		case verb == "run" || verb == "local:run":
			command := c.Operands[1:]
			for len(command) > 0 && strings.HasPrefix(command[0], "-") { // -d, --watch=FOLDERS
				command = command[1:]
			}
			c.Run(c.Child(command...))
		case lexicon.Set("serve server:start local:server:start").Has(verb):
			symfonyDatabase.runs("the application")(c)
		default: // under its package's name, which has no declaration
			c.Run(c.Child(append([]string{"symfony-cli"}, c.Operands...)...))
		}
	},
	Examples: tool.Examples{
		Allow: []string{"symfony serve -d", "cp .env.main .env.local; symfony console doctrine:fixtures:load --env=test"},
		Read:  []string{"cp .env.main .env.local; symfony console lint:twig templates"},
		Write: []string{
			"cp .env.main .env.local; symfony server:start",
			"cp .env.main .env.local; symfony run -d --watch=src symfony console messenger:consume async",
		},
		Ask:         []string{"symfony deploy", "symfony cloud:sql -e production 'DELETE FROM carts'"},
		Destructive: []string{"cp .env.main .env.local; symfony console doctrine:database:drop --force"},
	},
}
