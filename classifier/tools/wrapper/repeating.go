package wrapper

import (
	"cmp"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/shellword"
)

var watch = tool.Tool{
	Names: "watch viddy watchexec", About: "runs a shell command again and again",
	Flags: tool.Flags{Values: "-n --interval -w --watch --exts", Leading: true},
	Judge: func(c *tool.Call) {
		repeat(c)
		if c.Has("-x", "--exec") {
			run(c, c.View, c.Operands)
		} else {
			c.Shell(c.View, strings.Join(c.Operands, " "))
		}
	},
	Examples: tool.Examples{Destructive: []string{"watch -n 5 '" + danger + "'"}, Read: []string{"watch -n5 kubectl --context prod get pods"}},
}

var hyperfine = tool.Tool{
	Names: "hyperfine", About: "runs each operand as a shell command, many times",
	Flags: tool.Flags{Values: "-w --warmup -r --runs -n --command-name --export-json --export-markdown -p --prepare -s --setup -c --cleanup"},
	Judge: func(c *tool.Call) {
		repeat(c)
		for _, command := range append(c.Values("-s", "--setup", "-p", "--prepare", "-c", "--cleanup"), c.Operands...) {
			c.Shell(c.View, command)
		}
	},
	Examples: tool.Examples{Destructive: []string{"hyperfine --runs 3 '" + danger + "'", "hyperfine true --prepare '" + danger + "'"}},
}

var nodemon = tool.Tool{
	Names: "nodemon", About: "runs a script, or the command in --exec, whenever files change",
	Flags: tool.Flags{Values: "-x --exec -w --watch -e --ext -i --ignore -d --delay --config --signal -r --require", Leading: true},
	Judge: func(c *tool.Call) {
		v := withJSONVariables(c.View, cmp.Or(c.Value("--config"), "nodemon.json"), "env")
		if len(c.Operands) > 0 || c.Has("-x", "--exec") {
			c.Shell(v, cmp.Or(c.Value("-x", "--exec"), "node")+" "+shellword.Quote(c.Operands...))
		} else { // its own settings, or package.json, name the script
			run := reach.Run{Language: reach.Node, Program: c.Name}
			owncode.Judge(c.Walk, c.Invocation, owncode.Code{Run: run, Operation: c.Name, What: "the application"})
		}
	},
	Examples: tool.Examples{
		Write:       []string{"cp .env.main .env; nodemon"},
		Destructive: []string{"npx nodemon -e sql --exec '" + danger + "'"},
		Ask:         []string{`echo "require('fs').rmSync('drafts', {recursive: true})" > tidy.js; nodemon -w src tidy.js`},
	},
}

// repeat marks what the call runs as running an unknown number of times.
func repeat(c *tool.Call) { c.Origin = &effect.Origin{Times: effect.Unbounded, Parent: c.Origin} }
