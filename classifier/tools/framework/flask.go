package framework

import (
	"prodgate/classifier/tool"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/reach"
)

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
