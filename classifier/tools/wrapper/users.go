package wrapper

import (
	"slices"

	"prodgate/classifier/tool"
)

var sudo = tool.Tool{
	Names: "sudo doas run0 pkexec",
	About: "runs a command as another user, taken to keep the caller's variables",
	Flags: tool.Flags{Values: "-u --user -g --group -C -D --chdir -h --host -p --prompt -R -r -t -T -U", Leading: true},
	Judge: func(c *tool.Call) {
		v, words := assignments(c.View.Chdir(c.Value("-D", "--chdir")), c.Operands)
		switch {
		case c.Has("-l", "--list", "-v", "--validate"):
			c.Report(tool.Read, "")
		case len(words) == 0 && c.Has("-i", "-s", "--login", "--shell"):
			run(c, v, []string{"sh"})
		default:
			run(c, v, words)
		}
	},
	Examples: tool.Examples{
		Destructive: []string{"sudo -u deploy AWS_PROFILE=prod aws s3 rb s3://carts", "ssh app1 sudo -iu postgres dropdb store"},
		Read:        []string{"ssh app1 sudo -l", "ssh app1 sudo tail /var/log/secure"},
		Write:       []string{"ssh -t app1 sudo -i"},
	},
}

var su = tool.Tool{
	Names: "su runuser sg script", About: "runs a command, or a shell, as another user or in a terminal",
	Flags: tool.Flags{Values: "-c --command -u --user -s --shell -g --group"},
	Judge: func(c *tool.Call) {
		switch {
		case c.Has("-c", "--command"):
			c.Shell(c.View, c.Value("-c", "--command"))
		case len(c.Rest) > 0:
			run(c, c.View, c.Rest)
		case c.Name == "script" && len(c.Operands) > 1: // BSD: script FILE COMMAND
			run(c, c.View, c.Args[slices.Index(c.Args, c.Operands[0])+1:])
		default:
			run(c, c.View, []string{"sh"})
		}
	},
	Examples: tool.Examples{
		Destructive: []string{"su - deploy -c '" + danger + "'", "runuser -u deploy -- " + danger, "script -q /dev/null " + danger},
	},
}
