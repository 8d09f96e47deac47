package library

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/view"
)

// A Setting is what a settings file makes of a name: nothing, or any of a few
// candidates. What was not followed is a candidate whose text is unknown.
type Setting struct {
	file  *Session
	value value
}

// ReadSettings evaluates a file of Python, JavaScript or JSON for its values, and reports none
// of its effects. fallback gives the variables that neither v nor the file itself sets.
func ReadSettings(walk effect.Walk, v view.View, fallback database.Variables, file string) Setting {
	if _, err := v.Stat(file); file == "" || view.Absent(err) {
		return Setting{}
	}
	language := JavaScript
	if strings.EqualFold(filepath.Ext(file), ".py") {
		language = Python
	}
	inv := effect.Invocation{Args: []string{file}, View: v, Output: effect.Kept}
	s := script.New(quietWalk{walk}, inv, language.semantics, language.newSession)
	s.fallback, s.Unit.File = &fallback, v.Abs(file)
	s.setArguments(Source{File: file})
	return Setting{s, script.OrUnknown(s.importFile(strings.TrimSuffix(v.Abs(file), ".py")))}
}

// VariablesAfter returns v with the variables that a Python program, such as manage.py, sets or loads when it is given args.
func VariablesAfter(walk effect.Walk, v view.View, file string, args ...string) view.View {
	inv := effect.Invocation{Args: []string{file}, View: v, Output: effect.Kept}
	s := script.New(quietWalk{walk}, inv, Python.semantics, Python.newSession)
	s.loadMain(file)
	s.setArguments(Source{File: file, Args: args})
	s.runRead(s.Unit, Python.modules.newScope(s, s.Unit))
	return s.View.Chdir(v.Dir())
}

// A quietWalk charges the budget, and judges nothing.
type quietWalk struct{ effect.Walk }

func (quietWalk) Report(effect.Invocation, effect.Effect) {}
func (quietWalk) Opaque(effect.Invocation)                {}

func (quietWalk) Run(inv effect.Invocation) effect.Result {
	return effect.Result{View: inv.View, Stdout: unknown}
}

func (w quietWalk) Shell(_ effect.Script, inv effect.Invocation) effect.Result { return w.Run(inv) }

func (quietWalk) WriteFile(inv effect.Invocation, _, _ string, _ bool) view.View { return inv.View }

// EnvFiles returns the files of variables that s's file loads, in that order.
func (s Setting) EnvFiles() []string {
	if s.file == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.file.dotenvsRead), func(path string) bool { return !view.Known(path) })
}

// IsSet reports whether s has any candidate.
func (s Setting) IsSet() bool { return slices.ContainsFunc(script.OptionsOf(s.value), script.IsGiven) }

// Candidates returns each value that s may have. One of them may be unset.
func (s Setting) Candidates() []Setting {
	var all []Setting
	for _, option := range script.OptionsOf(s.value) {
		all = append(all, Setting{s.file, option})
	}
	return all
}

// IsTable reports a lone candidate that has keys.
func (s Setting) IsTable() bool { return script.Is[*object](s.table()) }

// Text returns a lone candidate's text, with the variable or the line that gave it.
func (s Setting) Text() envdetect.Setting {
	if !s.IsSet() {
		return envdetect.Setting{}
	}
	return s.file.sourced(script.Text(s.value))
}

// table returns the settings that a function gives, or that a wrapper such as defineConfig(…) was given.
func (s Setting) table() value {
	return script.EachOption(s.value, func(v value) value {
		if x, isWrapped := v.(*external); isWrapped && x.Args.Arg(0) != nil {
			v = x.Args.Arg(0)
		}
		if f, isFunction := v.(*function); isFunction {
			return s.file.CallFunction(f, &arguments{Named: &object{Open: true}})
		}
		return v
	})
}

// Get returns what stands under the first of keys that is there, in any case.
func (s Setting) Get(keys ...string) Setting {
	return Setting{s.file, script.EachOption(s.table(), func(v value) value {
		o, isTable := v.(*object)
		if !isTable {
			return unknownIf(script.IsGiven(v))
		}
		return cmp.Or(o.InAnyCase(keys...), unknownIf(o.Open))
	})}
}

// Has reports whether a lone candidate spells out any of keys.
func (s Setting) Has(keys ...string) bool {
	o, isTable := s.table().(*object)
	return isTable && o.InAnyCase(keys...) != nil
}

func unknownIf(isDoubtful bool) value {
	if isDoubtful {
		return unknown
	}
	return null{}
}

// Exported returns what a JavaScript module exports by default, or else the first of its tables that has any of keys.
func (s Setting) Exported(keys ...string) Setting {
	scope, _ := s.value.(*object)
	if scope == nil || scope.Role != script.Module {
		return s
	}
	if exported := scope.Get("default"); exported != nil {
		return Setting{s.file, exported}
	}
	exports, _ := scope.Get("exports").(*object)
	for _, owner := range []*object{scope, exports} {
		for _, v := range owner.Entries {
			if named := (Setting{s.file, v}); !script.Is[*function](v) && named.Has(keys...) {
				return named
			}
		}
	}
	return Setting{s.file, unknownIf(scope.Open)}
}
