package provider

import (
	"errors"
	"io/fs"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
)

// Named returns the target of a provider that knows deployments, or accounts, only by name.
func Named(name envdetect.Setting) target.Target {
	return target.Of(target.App, name.Value, name.Source)
}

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

// MainBranch reports whether a branch has the name of a default one.
func MainBranch(branch string) bool { return branch == "main" || branch == "master" }

// OnBranch returns t, the deployment of another branch, which the map or the branch's name may still mark as production.
func OnBranch(t target.Target, branch envdetect.Setting) target.Target {
	return t.Perhaps(target.Of(target.GitBranch, branch.Value, branch.Source))
}
