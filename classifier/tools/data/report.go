package data

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// unlessVersion returns judge, but for a call that only asks for the version or for help.
func unlessVersion(judge func(*tool.Call)) func(*tool.Call) {
	return func(c *tool.Call) {
		if c.Has("-V", "--version", "-version", "-?") {
			c.Report(tool.Read, "prints its version or help")
		} else {
			judge(c)
		}
	}
}

// deletion returns the impact of deleting whole stores, such as topics or collections.
func deletion(names ...string) effect.Impact {
	if len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !target.PlainlyTemporary(name) }) {
		return tool.Write
	}
	return tool.Destructive
}

// reportOn adds an effect on the named resources.
func reportOn(c *tool.Call, impact effect.Impact, does string, names ...string) {
	c.Report(impact, tool.Phrase(does, names...), names...)
}

func operand(c *tool.Call, i int) envdetect.Setting {
	return envdetect.Setting{Value: c.Operand(i), Source: "argument"}
}

func unquote(text string) string { return strings.Trim(text, `'"`) }

// dumpText stands for a dump's text, so that a client that is fed it knows whether it drops tables.
func dumpText(dropsTables bool) string {
	if dropsTables {
		return "DROP TABLE " + view.Unknown + ";\n" + view.Unknown
	}
	return view.Unknown
}

// localhost is where most clients go when nothing names a server.
var localhost = envdetect.Setting{Value: "localhost"}

func writeOutput(c *tool.Call, path, text string) {
	if path != "" && path != "-" {
		c.WriteFile(path, text)
	}
}
