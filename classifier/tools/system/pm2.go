package system

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/target"
)

var pm2 = &tool.Tool{
	Names: "pm2",
	About: "Manages Node processes" + where + " pm2 deploy lands in the environment that it names.",
	Flags: tool.Flags{Values: `--lines --name -n -i --instances --env --only --namespace --cwd --sort -u --user --hp --interpreter --log
		-l -o -e --cron --node-args`},
	Rules: []tool.Rule{
		{
			Verbs: "list|ls|l|ps|status|jlist|slist|sysinfos|prettylist|show|describe|desc|info|logs|log|monit|imonit|dash|dashboard|" +
				"env|pid|id|ping|report|get|examples",
			Impact: tool.Read,
		},
		{Verbs: "conf", When: func(c *tool.Call) bool { return len(c.Objects) < 2 }, Impact: tool.Read},
		{Verbs: "deploy help, deploy ** curr|current|prev|previous|list",
			When: func(c *tool.Call) bool { return !mentions("exec run ref revert setup")(c) }, Impact: tool.Read},
		{Verbs: "deploy", Impact: tool.Write, Does: "deploys the application", Target: pm2Environment, Resources: provider.None},
		{Verbs: "start|startOr*", Impact: tool.Write, Then: pm2Start},
		{Verbs: "stop|delete|del|kill", Impact: tool.Write, Does: "stops the processes"},
		{
			Verbs: "restart|reload|scale|reset|flush|reloadLogs|save|dump|cleardump|resurrect|startup|unstartup|update|updatePM2|deepUpdate|" +
				"install|uninstall|module:*|set|multiset|unset|conf|config|send|sendSignal|trigger|pull|forward|backward|serve|logrotate",
			Impact: tool.Write,
		},
	},
	Examples: tool.Examples{
		Allow: []string{"pm2 delete all"}, Read: []string{"ssh app1 pm2 logs store --lines 20 --nostream", "pm2 deploy production list"},
		NonProd:     []string{"pm2 deploy ecosystem.config.js staging"},
		Destructive: []string{`pm2 start "psql -h db.main.corp.example -c 'DROP TABLE carts'"`},
		Write: []string{
			"AWS_PROFILE=prod pm2 start worker.js", "AWS_PROFILE=prod pm2 start npm -- start",
			"ssh app1 pm2 reload all", "ssh app1 pm2 delete store", "pm2 deploy production revert 1", "pm2 deploy production exec rm -r current",
		},
	},
}

// pm2Start judges what is started: a command line, a script, a program, or the applications of a file or a name.
func pm2Start(c *tool.Call) {
	started := c.Object(0)
	byExtension := map[string]string{".js": "node", ".mjs": "node", ".cjs": "node", ".ts": "tsx", ".py": "python3", ".sh": "bash"}
	switch interpreter := cmp.Or(c.Value("--interpreter"), byExtension[path.Ext(started)]); {
	case strings.Contains(started, " "):
		c.Shell(c.View, started)
	case interpreter != "" && interpreter != "none" && !strings.Contains(started, ".config."):
		c.Run(c.Child(slices.Concat([]string{interpreter, started}, c.Rest)...))
	case c.Rest != nil:
		c.Run(c.Child(append([]string{started}, c.Rest...)...))
	default: // an ecosystem file, whose variables are settings too
		code := owncode.Program(reach.Node, []string{started})
		code.Arguments, code.Stage, code.Operation = []string{started}, c.Setting("--env"), c.Operation()
		if c.View.Remote() != nil || !owncode.Judge(c.Walk, c.Invocation, code) {
			c.Opaque()
		}
	}
}

// pm2Environment reads "pm2 deploy [FILE] ENVIRONMENT".
func pm2Environment(c *tool.Call) target.Target {
	name := c.Object(0)
	if path.Ext(name) != "" {
		name = c.Object(1)
	}
	return target.Of(target.Stage, name, "pm2 deploy")
}
