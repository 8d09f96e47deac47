package provider

import (
	"errors"
	"io/fs"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// Named returns the target of a provider that knows deployments, or accounts, only by name.
func Named(name envdetect.Setting) target.Target {
	return target.Of(target.App, name.Value, name.Source)
}

// Stage returns the target that an environment's name describes.
func Stage(name envdetect.Setting) target.Target {
	return target.Of(target.Stage, name.Value, name.Source)
}

// Always returns a Target that is the same for every call.
func Always(t target.Target) func(*tool.Call) target.Target {
	return func(*tool.Call) target.Target { return t }
}

// Repository is the Target of a change to a forge's repository itself.
var Repository = Always(target.Target{Doubt: "a repository may feed any environment"})

// Require returns t if anything is known of it, and otherwise a doubt that says how to name
// the thing. err is that of reading the file that might have, if there is one.
func Require(t target.Target, thing, flag string, err error) target.Target {
	switch {
	case len(t.Clues)+len(t.Via)+len(t.Also) > 0 || t.Local != "" || t.Doubt != "":
		return t
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return target.Target{Doubt: "the file that names the " + thing + " cannot be read (" + err.Error() + ")"}
	}
	return target.Target{Doubt: "nothing names the " + thing + "; give it with " + flag}
}

// Object returns the operand at index i after the verb as a setting.
func Object(c *tool.Call, i int) envdetect.Setting {
	return envdetect.Setting{Value: c.Object(i), Source: "named in the command"}
}

// Preview returns the target of a deployment that takes no production traffic.
func Preview(source string) target.Target { return target.Of(target.Stage, "preview", source) }

// Live returns the target of what a provider calls a site's production. That is
// production, unless the whole site is known not to be.
func Live(site target.Target, source string) target.Target {
	return site.Otherwise(site.With(target.Stage, "production", source))
}

// Environment returns the target of one of a site's environments.
func Environment(site target.Target, name envdetect.Setting) target.Target {
	if name.Value == "production" {
		return Live(site, name.Source)
	}
	return Stage(name)
}

// Branch returns the target of one of a site's branches. The main branch, or none, is the site itself.
// Any other is aside, unless the map or the branch's name marks it as production.
func Branch(site target.Target, branch envdetect.Setting, aside target.Target) target.Target {
	switch {
	case branch.Value == "" || !view.Known(branch.Value):
		return site
	case branch.Value == "main" || branch.Value == "master":
		return Live(site, "the branch "+branch.Value)
	}
	return aside.Perhaps(target.Of(target.GitBranch, branch.Value, branch.Source))
}

// NewBranch is the Target of making a branch, which leaves the others alone.
var NewBranch = Always(Preview("a new branch"))
