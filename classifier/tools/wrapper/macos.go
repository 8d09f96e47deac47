package wrapper

import (
	"cmp"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

var arch = tool.Tool{
	Names: "arch", About: "prints the processor's kind, or runs a command for another", Harmless: true,
	Flags: tool.Flags{Values: "-arch -d -e", SingleDash: true, Leading: true},
	Judge: func(c *tool.Call) {
		v := c.View
		if c.Has("-c") {
			v = v.ClearEnv()
		}
		for _, name := range c.Values("-d") {
			v = v.Unsetenv(name)
		}
		v, _ = assignments(v, c.Values("-e"))
		run(c, v, c.Operands)
	},
	Examples: tool.Examples{
		Read:        []string{"ssh app1 arch"},
		Destructive: []string{"arch -arm64 " + danger, "arch -arch x86_64 -e AWS_PROFILE=prod aws s3 rb s3://carts"},
	},
}

var xcrun = tool.Tool{
	Names: "xcrun", About: "finds a developer tool, and runs it",
	Flags: tool.Flags{Values: "--sdk -sdk --toolchain -toolchain", SingleDash: true, Leading: true},
	Judge: func(c *tool.Call) {
		if c.Has("-f", "--find", "-find") {
			run(c, c.View, append([]string{"which"}, c.Operands...))
		} else {
			run(c, c.View, c.Operands)
		}
	},
	Examples: tool.Examples{Read: []string{"xcrun --find psql"}, Destructive: []string{"xcrun --sdk macosx " + danger}},
}

var osascript = tool.Tool{
	Names: "osascript", About: "runs an AppleScript, of which the commands for a shell or a terminal are read",
	Flags: tool.Flags{Values: "-e -l -s", Leading: true},
	Judge: func(c *tool.Call) {
		script := strings.Join(c.Values("-e"), "\n")
		if script == "" && (len(c.Operands) > 0 || c.HasStdin) {
			script = c.Input(cmp.Or(c.Operand(0), "-"))
		}
		if !view.Known(script) {
			c.Opaque()
		}
		for _, found := range scriptedCommand().FindAllStringSubmatch(script, -1) {
			child := c.Child("sh")
			child.Origin = &effect.Origin{Text: c.Name, Parent: c.Origin, Printers: []effect.Invocation{c.Invocation}}
			c.Adopt(c.Walk.Shell(effect.Script{Text: joinedStrings(found[1])}, child))
		}
	},
	Examples: tool.Examples{
		Read: []string{`AWS_PROFILE=prod osascript -e 'display notification "` + danger + `"'`},
		Destructive: []string{
			`osascript -e 'do shell script "` + danger + `" with administrator privileges'`,
			`osascript -e 'tell app "Terminal" to do script "kubectl --context \"prod\" delete ns " & name'`,
		},
		Ask: []string{`osascript -e 'set c to "` + danger + `"' -e 'do shell script c'`},
	},
}

const appleString = `"((?:\\.|[^"\\])*)"`

var (
	scriptedCommand = lazy.Regexp(`(?:do (?:shell )?script|write text|doShellScript)[ (]+((?:` + appleString + `|[^"\n])*)`)
	// scriptedPiece is a string, or something else that & or + joins on.
	scriptedPiece = lazy.Regexp(appleString + `|(?:^|[&+])\s*[^"\s]`)
)

func joinedStrings(expression string) string {
	text := ""
	for _, piece := range scriptedPiece().FindAllStringSubmatch(expression, -1) {
		if piece[0][0] != '"' {
			piece[1] = view.Unknown
		}
		text += strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n").Replace(piece[1])
	}
	return text
}
