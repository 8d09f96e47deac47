package classifier

import (
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/redact"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var fileValues = view.Format[[]redact.Value]{MaxSize: 64 << 10, Head: true, Parse: func(path, text string) ([]redact.Value, error) {
	return redact.ValuesIn(filepath.Base(path), text), nil
}}

// describeOnly are the endings of files that are read for what they declare, and lend a command no value.
const describeOnly lexicon.Set = ".tf .hcl .go .mod .lock .idx .pack"

// untyped are the values that a command may have got without the agent's typing them.
type untyped struct {
	typed  string
	start  view.View
	values []redact.Value
}

// untypedValues gathers those of the shell's variables and of the files that the walk has read.
func (w *walk) untypedValues() *untyped {
	u := &untyped{start: w.start, values: w.expanded}
	if command, ok := w.request.Action.(Command); ok {
		u.typed = command.Text
	} else if call, ok := w.request.Action.(MCPCall); ok {
		u.typed = call.Arguments
	}
	for _, pair := range w.request.Environ {
		name, text, _ := strings.Cut(pair, "=")
		if value, ok := redact.VariableValue(name, text); ok {
			u.values = append(u.values, value)
		}
	}
	seen := map[string]bool{}
	for _, reading := range w.start.Readings() {
		path := reading.Path
		if !seen[path] && !describeOnly.Has(filepath.Ext(path)) && !inGitFolder(path) {
			seen[path] = true
			values, _ := fileValues.Load(w.start, path)
			u.values = append(u.values, values...)
		}
	}
	return u
}

func inGitFolder(path string) bool { return strings.Contains(filepath.ToSlash(path), "/.git/") }

// inWords names the secrets in what prodgate says of e. A plain word there is prodgate's own, or a resource's name.
func (u *untyped) inWords(e *effect.Effect, text string) string {
	return redact.Name(text, u.values, func(value redact.Value) bool {
		return value.Secret && !strings.Contains(u.typed, value.Text) && !namesTarget(e, value.Text)
	})
}

// inCommand names every value that has been expanded into a command on the way to e.
func (u *untyped) inCommand(e *effect.Effect, origin *effect.Origin) string {
	if strings.Contains(u.typed, origin.Text) {
		return origin.Text
	}
	mayShow := func(word string) bool {
		inResource := func(name string) bool { return strings.Contains(name, word) }
		return strings.Contains(u.typed, word) || namesTarget(e, word) || slices.ContainsFunc(e.Resources, inResource) ||
			origin.File != "" && strings.Contains(u.start.Text(origin.File), word)
	}
	text := redact.Name(u.inWords(e, origin.Text), u.values, func(value redact.Value) bool { return !mayShow(value.Text) })
	return redact.MaskScrambled(text, mayShow) // what was encoded or cut on its way
}

func namesTarget(e *effect.Effect, text string) bool {
	return slices.ContainsFunc(e.Place.Clues, func(clue target.Clue) bool {
		return clue.Kind != target.Resource && strings.Contains(clue.Value, text)
	})
}
