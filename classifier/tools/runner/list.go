// Package runner declares project runners.
package runner

import (
	"errors"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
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
