// Package runner declares project runners.
package runner

import (
	"errors"
	"iter"
	"path/filepath"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// Tools lists the family's declarations.
var Tools = []*tool.Tool{&makeTool, &npm, &runAll, &monorepo, &nx, &moon, &just, &task, &poe, &procfile}

// finish ends a call whose runner has left the view after, or failed to read its file.
func finish(c *tool.Call, after view.View, err error) {
	switch {
	case err == nil:
		c.Adopt(effect.Result{View: after, Stdout: view.Unknown})
	case view.Absent(err) || errors.Is(err, view.ErrUnseen):
		c.Opaque()
	default:
		c.Emit(effect.Effect{Kind: effect.Unread, Impact: tool.CannotTell,
			Does: "runs " + c.Name + " on a file that cannot be read (" + err.Error() + ")"})
	}
}

// runScript judges a recipe with the folder and variables of v, and the files as the call has left them so far.
func runScript(c *tool.Call, v view.View, script effect.Script) {
	child := c.Child("sh")
	child.View = v.After(c.View)
	c.Adopt(c.Walk.Shell(script, child))
}

// upFrom yields a folder, and then each above it.
func upFrom(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != filepath.Dir(at); {
			at = filepath.Dir(at)
		}
	}
}

// ownOperands returns those before "--".
func ownOperands(c *tool.Call) []string { return c.Operands[:max(len(c.Operands)-len(c.Rest), 0)] }

// unreadTask accounts for a task of the project in dir that is not spelt out.
// If its name says that it runs the project, it has the project's reach.
func unreadTask(c *tool.Call, dir, name string) {
	const running lexicon.Set = "serve server dev start run worker test tests e2e seed migrate"
	c.Opaque()
	if running.HasAny(target.Words(name)...) && !strings.Contains(name, "storybook") {
		inv, code := c.Invocation, owncode.Program(reach.Any, []string{name})
		inv.View, code.Entry, code.Operation = inv.View.Chdir(dir), "", c.Name+" "+name
		owncode.Judge(c.Walk, inv, code)
	}
}

// undoUnreadEdit takes the nearest of the files to read as it did before, if the
// line has rewritten it with text that cannot be worked out. Such an edit mostly
// sets a version, and leaves the commands alone, but the call no longer counts as read.
func undoUnreadEdit(c *tool.Call, v view.View, names ...string) view.View {
	path := v.FindUp(names...)
	if text, _ := v.ReadFile(path); strings.TrimSpace(text) == view.Unknown {
		if before, err := v.Original().ReadFile(path); err == nil {
			c.Opaque()
			return v.WithEdit(path, before)
		}
	}
	return v
}

// given returns an example that first writes a file.
func given(file, text string, commands ...string) []string {
	examples := make([]string, len(commands))
	for i, command := range commands {
		examples[i] = "cat > " + file + " <<'END'\n" + text + "\nEND\n" + command
	}
	return examples
}
