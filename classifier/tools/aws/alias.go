package aws

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/inifile"
	"prodgate/envdetect/view"
)

var aliasFormat = view.Format[inifile.File]{Parse: func(_, text string) (inifile.File, error) { return inifile.ParseMultiline(text) }}

// runAlias judges a command that ~/.aws/cli/alias defines, and reports whether it was one.
func runAlias(c *tool.Call, args []string) bool {
	if len(args) == 0 || c.View.Remote() != nil {
		return false
	}
	aliases, err := aliasFormat.Load(c.View, c.View.Home(".aws", "cli", "alias"))
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, view.ErrUnseen) {
			c.Report(tool.CannotTell, "may run an alias, as ~/.aws/cli/alias cannot be read ("+err.Error()+"),")
		}
		return false
	}
	depth, body := 1, aliases.Get("toplevel", args[0])
	if body == "" && len(args) > 1 {
		depth, body = 2, aliases.Get("command "+args[0], args[1])
	}
	expansion := &effect.Origin{Text: "the alias " + strings.Join(args[:depth], " "), Parent: c.Origin}
	// An alias may well invoke the command that it hides.
	if body = strings.TrimSpace(body); body == "" || c.Origin.Within(expansion.Text) {
		return false
	}
	rest := slices.Clone(args[depth:])
	script, external := strings.CutPrefix(body, "!")
	if !external { // a shell command gets none of the global options
		script = strings.Join(slices.Concat([]string{"aws"}, args[:depth-1], strings.Split(body, "\n")), " ")
		for _, option := range c.Options {
			if option.HasValue {
				rest = slices.Insert(rest, 0, option.Name+"="+option.Value)
			}
		}
	}
	child := c.Child(append([]string{"sh"}, rest...)...)
	child.Origin = expansion
	c.Adopt(c.Walk.Shell(effect.Script{Text: script + ` "$@"`}, child))
	return true
}
