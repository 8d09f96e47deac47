package wrapper

import (
	"cmp"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var secretManagers = tool.Tool{
	Names: "op teller sops envchain berglas summon",
	About: "runs a command with secrets that prodgate cannot see, from the configuration that its flags name",
	Flags: tool.Flags{Values: "-c --config -p --project -e --env --env-file --path --command -t --token --account", Leading: true},
	Judge: func(c *tool.Call) {
		if c.Name != "summon" {
			if verb := c.Operand(0); verb != "run" && verb != "exec" && verb != "exec-env" && c.Name != "envchain" {
				return
			}
			c.Descend()
		}
		v, command := c.View, c.Operands
		if c.Name != "op" {
			v = provider.WithSecretsOf(c, c.Setting("-c", "--config", "-e", "--env"))
		}
		v = dotenv.Override(v, c.Values("--env-file")...)
		for _, name := range v.Names() {
			if reference := v.Getenv(name); strings.HasPrefix(reference, "op://") {
				clue := target.Clue{Kind: target.Stage, Value: reference, Source: name}
				v = v.Setenv(name, view.Unknown).WithUnreadSet("op fills in "+name, clue)
			}
		}
		if c.Name == "sops" || c.Has("--command") {
			c.Shell(v, cmp.Or(c.Value("--command"), c.Operand(1)))
		} else {
			run(c, v, command)
		}
	},
	Examples: tool.Examples{
		Destructive: []string{"op run -- " + danger, "op run --env-file=.env.main -- " + truncates},
		NonProd:     []string{"op run -- kubectl delete ns store"},
		Unknown:     []string{"DATABASE_URL=op://shared/db/url op run -- " + truncates},
	},
}
