package framework

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/git"
)

var sqitch = &tool.Tool{
	Names: "sqitch",
	About: "--target or an operand, SQITCH_TARGET, then the default in sqitch.conf; a name is looked up there, and --db-host replaces the host",
	Flags: tool.Flags{Values: `-C --chdir --cd -t --target --to --to-change --change --onto --onto-change --upto --upto-change
		--mode -s --set -e --set-deploy -r --set-revert --lock-timeout --registry --client --db-client -d --db-name -u --db-user
		--db-username -h --db-host -p --db-port -f --plan-file --top-dir`},
	Target: sqitchDatabase.target,
	Rules: []tool.Rule{
		generates("add|bundle|init|rework, tag *, config * *, engine|target add|alter|remove|rm|rename"),
		reads("check|config|engine|log|plan|show|status|tag|target"),
		empties("revert|rebase", revertsEverything),
		migrates("deploy|revert|rebase|checkout|upgrade"),
		{Verbs: "verify", Then: sqitchDatabase.runs("verify scripts")},
	},
	Examples: tool.Examples{
		Read:    []string{"sqitch status db:pg://db.main.corp.example/store"},
		NonProd: []string{"sqitch deploy db:pg:store"},
		Write: []string{
			"sqitch deploy db:pg://db.main.corp.example/store", "sqitch deploy production",
			"PGHOST=db.main.corp.example sqitch revert @HEAD^ db:pg:store",
			`printf '[core]\nengine = pg\n[engine "pg"]\ntarget = blue\n[target "blue"]\nuri = db:pg://db.main.corp.example/store\n' > sqitch.conf; sqitch deploy`,
		},
		Destructive: []string{
			"sqitch revert -y -t db:pg:store -h db.main.corp.example", "sqitch revert -y db:mysql://db.main.corp.example/store",
		},
	},
}

func sqitchConfig(c *tool.Call) git.Config {
	v := c.View.Chdir(c.Value("-C", "--chdir", "--cd"))
	personal := cmp.Or(v.Getenv("SQITCH_USER_CONFIG"), v.Home(".sqitch", "sqitch.conf"))
	return git.ConfigIn(v, nil, personal, cmp.Or(v.Getenv("SQITCH_CONFIG"), "sqitch.conf"))
}

// sqitchOperands tells the target from the changes, which may come in any order.
func sqitchOperands(c *tool.Call, config git.Config) (name string, changes []string) {
	i := slices.IndexFunc(c.Objects, func(word string) bool {
		return strings.HasPrefix(word, "db:") || config.Get("target."+word+".uri") != ""
	})
	if i < 0 {
		return "", c.Objects
	}
	return c.Objects[i], slices.Concat(c.Objects[:i], c.Objects[i+1:])
}

func revertsEverything(c *tool.Call) bool {
	_, changes := sqitchOperands(c, sqitchConfig(c))
	return len(changes) == 0 && !c.Has("--to", "--to-change", "--change", "--onto", "--onto-change", "-m", "--modified", "--log-only")
}

var sqitchDatabase finder = func(c *tool.Call) setup {
	config := sqitchConfig(c)
	operand, others := sqitchOperands(c, config)
	name := cmp.Or(c.Value("-t", "--target"), operand, c.View.Getenv("SQITCH_TARGET"), config.Get("core.target"))
	if engine := config.Get("core.engine"); name == "" && engine != "" {
		name = cmp.Or(config.Get("engine."+engine+".target"), "db:"+engine+":")
	}
	uri := envdetect.Setting{Value: name, Source: "Sqitch's target"}
	if !strings.Contains(name, ":") {
		uri.Value = config.Get("target." + name + ".uri")
	}
	if uri.Value == "" { // its configuration was not found, so any operand may be the target
		return required(c.View, uri, envdetect.Setting{Value: cmp.Or(name, strings.Join(others, " ")), Source: uri.Source})
	}
	engine, rest, _ := strings.Cut(strings.TrimPrefix(uri.Value, "db:"), ":")
	if !strings.HasPrefix(rest, "//") { // only a database's name
		rest = "///" + rest
	}
	uri.Value = engine + ":" + rest
	connection := database.Resolve(c.View, uri)
	if host := c.Setting("-h", "--db-host"); host.Value != "" {
		connection = database.At(engine, host, c.Value("-p", "--db-port"), connection.Name)
	}
	connection.Name = cmp.Or(c.Value("-d", "--db-name"), connection.Name)
	return setup{connections: []database.Connection{connection}}
}
