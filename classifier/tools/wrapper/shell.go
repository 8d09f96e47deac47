package wrapper

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	language "prodgate/classifier/language/shell"
	"prodgate/classifier/tool"
)

var shell = tool.Tool{
	Names: "sh bash dash ash ksh mksh zsh fish",
	About: "runs its -c text, a script, or its input",
	Flags: tool.Flags{Values: "-o -O --rcfile --init-file", Leading: true},
	Judge: func(c *tool.Call) {
		for strings.HasPrefix(c.Operand(0), "+") && !c.Has("-c") { // +x turns an option off, and more may follow
			c.Descend()
		}
		script := effect.Script{Zsh: c.Name == "zsh", ErrExit: c.Has("-e")}
		if !c.Has("-f", "--norc", "--noprofile", "--no-rcs") || c.Name == "bash" && c.Has("-f") {
			script.Startup = language.StartupFiles(c.View, c.Name, c.Has("-l", "--login"), c.Has("-i"))
		}
		child := c.Child(c.Operands...)
		switch {
		case c.Has("-n") || slices.Contains(c.Values("-o"), "noexec"):
			c.Report(tool.Read, "")
			return
		case c.Has("-c", "--command"):
			script.Text = c.Operand(0)
			child.Args = []string{c.Name}
			if len(c.Operands) > 1 {
				child.Args = c.Operands[1:]
			}
		case len(c.Operands) > 0 && !c.Has("-s") && c.Operands[0] != "-" && c.Operands[0] != "/dev/stdin":
			script.File = c.Operands[0]
			if len(c.Scene().Map.Tools[tool.ProgramName(script.File)]) > 0 {
				c.Run(child) // the team has said what its script does
				return
			}
		case c.HasStdin:
			script.Text, child.Stdin, child.Args = c.Stdin, "", append([]string{c.Name}, c.Operands...)
		default:
			c.Opaque()
			return
		}
		c.Adopt(c.Walk.Shell(script, child))
	},
	Examples: tool.Examples{
		Read: []string{"bash -n <<< '" + danger + "'", "bash -c 'echo \"$0\"' '" + danger + "'", "curl -s https://get.elsewhere.example | sh"},
		Destructive: []string{
			"bash +x -euo pipefail -c '" + danger + "'", `sh -c 'kubectl --context "$1" delete ns store' _ prod`,
			`echo 'kubectl --context $1 delete ns store' | bash -s prod`, "bash <(echo " + danger + ")",
			"echo '" + danger + "' > go.sh; chmod +x go.sh; ./go.sh", `zsh -c 'c=(staging prod); kubectl --context $c[2] delete ns store'`,
			"echo export AWS_PROFILE=prod > ~/.profile; bash -lc 'aws s3 rb s3://carts'",
			`echo "alias wipe='` + danger + `'" > ~/.zshrc; zsh -ic wipe`,
		},
		Write: []string{"AWS_PROFILE=prod bash", "AWS_PROFILE=prod sh not-there.sh"},
	},
}
