// Package wrapper declares programs that run another.
package wrapper

import (
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// Tools lists the family's declarations.
var Tools = append([]*tool.Tool{
	&shell, &env, &sudo, &su, &timeout, &locks, &watch, &hyperfine, &tmux, &screen, &at,
	&xargs, &parallel, &concurrently, &npx, &pythonEnvironments, &bundle, &composer,
	&versionManagers, &nix, &dotenvTool, &direnv, &secretManagers, &builders, &compilers,
	&pageReaders, &nodemon, &createVite, &vite, &virtualenv, &machines, &orb,
	&arch, &xcrun, &osascript, &packageEnvironments,
}, prefixes...)

// runs returns a Judge that runs the operands, after the first skip, as a command.
func runs(skip int) func(*tool.Call) {
	return func(c *tool.Call) { run(c, c.View, c.Operands[min(skip, len(c.Operands)):]) }
}

func run(c *tool.Call, v view.View, command []string) {
	if len(command) > 0 && command[0] == "--" {
		command = command[1:]
	}
	c.RunIn(v, command...)
}

// assignments exports the leading NAME=value words, and returns the rest.
func assignments(v view.View, words []string) (view.View, []string) {
	for ; len(words) > 0; words = words[1:] {
		name, value, ok := strings.Cut(words[0], "=")
		if !ok || strings.ContainsAny(name, " /") {
			break
		}
		v = v.Setenv(name, value)
	}
	return v, words
}

// danger is the command that the examples wrap.
const danger = "kubectl --context prod delete ns store"
