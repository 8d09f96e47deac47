package view

import (
	"iter"
	"slices"
	"strings"

	"prodgate/envdetect/target"
)

type variable struct {
	value string
	set   bool
	// among are the values of the branches that were blurred into this one, if they are few.
	among *[]string
	// source is the file that it was loaded from, with others.
	source string
}

func (v View) variable(name string) variable {
	if changed, ok := v.vars.Get(name); ok {
		return changed
	}
	value, set := v.LookupEnv(name)
	return variable{value: value, set: set}
}

func (a variable) choices() []string {
	if a.among != nil {
		return *a.among
	}
	return []string{a.value}
}

func (a variable) like(b variable) bool {
	return a == b || a.set == b.set && slices.Equal(a.choices(), b.choices())
}

// or returns a variable that stands for both, and whether that is news to a.
func (a variable) or(b variable) (variable, bool) {
	among := slices.Concat(a.choices(), b.choices())
	slices.Sort(among)
	if among = slices.Compact(among); len(among) == len(a.choices()) {
		return a, false
	}
	if len(among) > MaxWays { // Unknown sorts last, and stands for the rest
		among = append(among[:MaxWays-1], Unknown)
	}
	either := variable{value: Unknown, set: true, among: &among}
	return either, !either.like(a)
}

// differingVariables yields the names on which v and other may disagree.
func (v View) differingVariables(other View) iter.Seq[string] {
	if v.bare != other.bare {
		return slices.Values(slices.Concat(v.Names(), other.Names()))
	}
	return v.vars.Differing(other.vars)
}

// Choices returns the values that branches gave a variable which is now unknown, or else nil.
func (v View) Choices(name string) []string {
	if changed, _ := v.vars.Get(name); changed.among != nil {
		return *changed.among
	}
	return nil
}

// LookupEnv returns an exported variable, whose value may be partly unknown.
func (v View) LookupEnv(name string) (string, bool) {
	if changed, ok := v.vars.Get(name); ok {
		return changed.value, changed.set
	}
	if v.bare {
		return "", false
	}
	for _, pair := range slices.Backward(v.caller.environ) {
		if len(pair) > len(name) && pair[len(name)] == '=' && pair[:len(name)] == name {
			return pair[len(name)+1:], true
		}
	}
	return "", false
}

// Getenv returns an exported variable, or "" if it is unset.
func (v View) Getenv(name string) string {
	value, _ := v.LookupEnv(name)
	return value
}

// Setenv returns the view with a variable exported.
func (v View) Setenv(name, value string) View { return v.SetenvFrom(name, value, "") }

// SetenvFrom is Setenv for a variable that is loaded in bulk, and so not handed over. source is its file and line.
func (v View) SetenvFrom(name, value, source string) View {
	loaded := variable{value: value, set: true, source: source}
	return v.inEachWay(func(v View) View {
		if old, ok := v.vars.Get(name); !ok || old != loaded {
			v.vars = v.vars.Set(name, loaded)
		}
		return v
	})
}

// Source returns where a variable was loaded from in bulk, or "".
func (v View) Source(name string) string {
	own, _ := v.vars.Get(name)
	return own.source
}

// Unsetenv returns the view without a variable.
func (v View) Unsetenv(name string) View {
	return v.inEachWay(func(v View) View {
		if _, ok := v.LookupEnv(name); ok {
			v.vars = v.vars.Set(name, variable{})
		}
		return v
	})
}

// ClearEnv returns the view with no variables.
func (v View) ClearEnv() View {
	return v.inEachWay(func(v View) View {
		v.vars, v.bare, v.unread = Table[variable]{}, true, nil
		return v
	})
}

// Handed returns the sorted names of the variables that the command line itself
// exported, as opposed to those that the caller's shell already had.
func (v View) Handed() []string {
	var names []string
	for name, changed := range v.vars.All() {
		if changed.set {
			names = append(names, name)
		}
	}
	return names
}

// HandedSince yields the variables that the line may have exported or unset
// since old. The value is "" for one that it does not export now, or only loaded in bulk.
func (v View) HandedSince(old View) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for name := range v.vars.Differing(old.vars) {
			own, _ := v.vars.Get(name)
			if own.source != "" {
				own.value = ""
			}
			if !yield(name, own.value) {
				return
			}
		}
	}
}

// Names returns the sorted names of all exported variables.
func (v View) Names() []string {
	names := v.Handed()
	if !v.bare {
		for _, pair := range v.caller.environ {
			name, _, _ := strings.Cut(pair, "=")
			if _, changed := v.vars.Get(name); !changed {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Prefixed yields the exported variables whose names begin with prefix.
func (v View) Prefixed(prefix string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for name, changed := range v.vars.Prefixed(prefix) {
			if changed.set && !yield(name, changed.value) {
				return
			}
		}
		for _, pair := range v.caller.environ {
			if v.bare || !strings.HasPrefix(pair, prefix) {
				continue
			}
			name, value, _ := strings.Cut(pair, "=")
			if _, changed := v.vars.Get(name); !changed && !yield(name, value) {
				return
			}
		}
	}
}

// Settled returns the view with its variables and folder as the caller's own.
// The classifier calls it once the agent's shell has loaded its start-up files.
func (v View) Settled() View {
	if v.unread = nil; v.vars.Empty() {
		return v
	}
	names := v.Names()
	environ := make([]string, len(names))
	for i, name := range names {
		environ[i] = name + "=" + v.Getenv(name)
	}
	return v.Process(v.dir, environ)
}

type unreadVariables struct {
	why  string
	name target.Clue
}

// WithUnreadVariables returns the view once something that cannot be read has
// had the chance to set variables. why ends up in the evidence.
func (v View) WithUnreadVariables(why string) View { return v.WithUnreadSet(why, target.Clue{}) }

// WithUnreadSet is WithUnreadVariables for a set with a name, such as a secret manager's "prd".
func (v View) WithUnreadSet(why string, name target.Clue) View {
	return v.inEachWay(func(v View) View {
		v.unread = &unreadVariables{why, name}
		return v
	})
}

// UnreadVariables returns why any variable may differ from what v shows, or "".
func (v View) UnreadVariables() string {
	if v.unread == nil {
		return ""
	}
	return v.unread.why
}

// UnreadSet returns the name of the unread variables, if they have one.
func (v View) UnreadSet() target.Clue {
	if v.unread == nil {
		return target.Clue{}
	}
	return v.unread.name
}
