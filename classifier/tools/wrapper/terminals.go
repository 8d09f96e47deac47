package wrapper

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/tool"
)

var tmux = tool.Tool{
	Names: "tmux", About: "runs a command in another terminal",
	Flags: tool.Flags{Values: "-t -s -n -c -S -L -x -y -e -f -F"},
	Judge: func(c *tool.Call) {
		switch c.Operand(0) {
		case "ls", "list-sessions", "list-windows", "list-panes", "capture-pane", "has-session":
			c.Report(tool.Read, "")
		case "send-keys", "send":
			// The pane's own shell may point anywhere, but the keys show what would be done.
			isControl := func(key string) bool { return key == "Enter" || strings.HasPrefix(key, "C-") }
			if line := strings.Join(slices.DeleteFunc(slices.Clone(c.Operands[1:]), isControl), " "); isCommand(c, line) {
				c.Shell(c.View, line)
			}
		case "new", "new-session", "new-window", "neww", "split-window", "splitw", "run-shell":
			if len(c.Operands) > 1 {
				command := c.Args[slices.Index(c.Args[2:], c.Operands[1])+2:]
				c.Shell(c.View.Chdir(cmp.Or(c.Value("-c"), ".")), strings.Join(command, " "))
			}
		}
	},
	Examples: tool.Examples{
		Destructive: []string{
			"tmux new -d -s job '" + danger + "'", "tmux send-keys -t job '" + danger + "' Enter",
			"tmux send-keys 'AWS_PROFILE=prod aws s3 rb s3://carts' C-m", "tmux send-keys 'cd drafts && " + danger + "' Enter",
		},
		Read: []string{"tmux send-keys -t job \"it's done\" Enter", "ssh app1 tmux capture-pane -p -t job"},
	},
}

// isCommand tells a line for a shell from one for whatever else may be running in a pane.
func isCommand(c *tool.Call, line string) bool {
	_, words := assignments(c.View, strings.Fields(line))
	return len(words) > 0 && strings.HasPrefix(words[0], "./") ||
		len(words) > 1 && (words[0] == "cd" || words[0] == "export" || c.Walk.Declares(c.Child(words...)))
}

var screen = tool.Tool{
	Names: "screen", About: "runs a command in another terminal",
	Flags: tool.Flags{Values: "-t -s -c -S -e -X -r -Logfile", Switches: "-ls -list", Leading: true},
	Judge: func(c *tool.Call) {
		if c.Has("-ls", "-list") {
			c.Report(tool.Read, "")
		} else if !c.Has("-X") {
			run(c, c.View, c.Operands)
		}
	},
	Examples: tool.Examples{Destructive: []string{"screen -L -dmS job " + danger}, Read: []string{"ssh app1 screen -ls"}},
}

var at = tool.Tool{
	Names: "at batch", About: "runs its input as a script, later", Flags: tool.Flags{Values: "-f -t -q"},
	Judge:    func(c *tool.Call) { c.Shell(c.View, c.Input(cmp.Or(c.Value("-f"), "-"))) },
	Examples: tool.Examples{Destructive: []string{"echo '" + danger + "' | at now"}},
}
