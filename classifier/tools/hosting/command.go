package hosting

import (
	"path/filepath"
	"slices"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/view"
)

// runLocally returns a rule's action: judging the command that a tool starts on
// this machine, with the variables of the environment that one of flags names.
func runLocally(flags ...string) func(*tool.Call) {
	return func(c *tool.Call) {
		c.Report(tool.Read, "")
		command := takeCommand(c)
		c.RunIn(withVariablesOf(c, c.Setting(flags...)), command...)
	}
}

// withVariablesOf returns the call's view with the variables that a platform keeps for an environment, if one is named.
func withVariablesOf(c *tool.Call, environment envdetect.Setting) view.View {
	if environment.Value == "" {
		return c.View
	}
	return provider.WithSecretsOf(c, environment)
}

// takeCommand returns the command that follows the verb, and has the call forget that command's flags.
func takeCommand(c *tool.Call) []string {
	command := fromFirstObject(c)
	c.Parse(c.Args[1 : len(c.Args)-len(command)])
	return command
}

// fromFirstObject returns the command that follows the verb, with its own flags.
func fromFirstObject(c *tool.Call) []string {
	if c.Rest != nil || len(c.Objects) == 0 {
		return c.Objects
	}
	return c.Args[slices.Index(c.Args[1:], c.Object(0))+1:]
}

// nearest returns what a tool has saved for a folder, or else for the closest one above it.
func nearest[T comparable](saved map[string]T, dir string) T {
	var nothing T
	for saved[dir] == nothing && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return saved[dir]
}
