package classifier

import (
	"fmt"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/shell"
)

// MaxCommand is the size of the largest command that is read.
const MaxCommand = 4 << 20

func (c Command) walk(w *walk, inv effect.Invocation) {
	switch {
	case len(c.Text) > MaxCommand:
		w.unread(nil, fmt.Sprintf("is longer than the limit of %d MiB for a command", MaxCommand>>20))
	case c.PowerShell:
		inv.Args = []string{"pwsh", "-Command", c.Text}
		w.Run(inv)
	default:
		inv.Args = []string{"bash"}
		shell.RunTyped(w, c.Text, inv, w.request.Shell)
	}
}
