package classifier

import (
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/redact"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var fileValues = view.Format[[]redact.Value]{MaxSize: 64 << 10, Head: true, Parse: func(path, text string) ([]redact.Value, error) {
	return redact.ValuesIn(filepath.Base(path), text), nil
}}

// untyped are the values that a command may have got without the agent's typing them.
type untyped struct {
	typed  string
	start  view.View
	values []redact.Value
	// found holds the values in each text, since a script's effects repeat theirs.
	found map[string][]redact.Value
}

// untypedValues gathers those of the shell's variables and of the files that the walk has read.
func (w *walk) untypedValues() *untyped {
	u := &untyped{start: w.start, values: w.expanded, found: map[string][]redact.Value{}}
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
		if !reading.Describes && !seen[path] && !inGitFolder(path) {
			seen[path] = true
			values, _ := fileValues.Load(w.start, path)
			u.values = append(u.values, values...)
		}
	}
	listed := map[redact.Value]bool{}
	u.values = slices.DeleteFunc(u.values, func(value redact.Value) bool {
		isRepeat := listed[value]
		listed[value] = true
		return isRepeat
	})
	return u
}

func (u *untyped) in(text string) []redact.Value {
	found, seen := u.found[text]
	if seen || text == "" || len(u.values) == 0 {
		return found
	}
	for _, value := range u.values {
		if strings.Contains(text, value.Text) {
			found = append(found, value)
		}
	}
	u.found[text] = found
	return found
}

func inGitFolder(path string) bool { return strings.Contains(filepath.ToSlash(path), "/.git/") }

// mayShow reports whether text names e's target or resources, or is written in the line or in a script on the way to e.
func (u *untyped) mayShow(e *effect.Effect, text string) bool {
	inResource := func(name string) bool { return strings.Contains(name, text) }
	if strings.Contains(u.typed, text) || namesTarget(e, text) || slices.ContainsFunc(e.Resources, inResource) {
		return true
	}
	for origin := e.Origin; origin != nil; origin = origin.Parent {
		if origin.File != "" && strings.Contains(u.start.Text(origin.File), text) {
			return true
		}
	}
	return false
}

// inWords names the secrets in what prodgate says of e. A plain word there is prodgate's own, unless it is in a URL's path.
func (u *untyped) inWords(e *effect.Effect, text string) string {
	text = redact.Name(text, u.in(text), func(value redact.Value) bool {
		return value.Secret && !strings.Contains(u.typed, value.Text) && !namesTarget(e, value.Text)
	})
	for word := range strings.FieldsSeq(text) {
		if host, path, ok := strings.Cut(word, "/"); ok && strings.Contains(host, ".") && namesTarget(e, host) {
			text = strings.Replace(text, word, host+"/"+u.inExpanded(e, path), 1)
		}
	}
	return text
}

// inCommand names every value that has been expanded into a command on the way to e.
func (u *untyped) inCommand(e *effect.Effect, text string) string {
	if strings.Contains(u.typed, text) {
		return text
	}
	return u.inExpanded(e, u.inWords(e, text))
}

func (u *untyped) inExpanded(e *effect.Effect, text string) string {
	// A value with spaces that no name calls a secret is a command, as an alias or a package's script is.
	isData := func(value redact.Value) bool { return value.Secret || !strings.Contains(value.Text, " ") }
	text = redact.Name(text, u.in(text), func(value redact.Value) bool { return isData(value) && !u.mayShow(e, value.Text) })
	// What was encoded or cut on its way has no name.
	return redact.MaskWords(text, func(word string) bool {
		isPart := func(value redact.Value) bool { return value.Secret && strings.Contains(value.Text, word) }
		return (redact.IsScrambled(word) || slices.ContainsFunc(u.values, isPart)) && !u.mayShow(e, word)
	})
}

func namesTarget(e *effect.Effect, text string) bool {
	return slices.ContainsFunc(e.Place.Clues, func(clue target.Clue) bool {
		return clue.Kind != target.Resource && strings.Contains(clue.Value, text)
	})
}
