package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// A state is one way in which the shell can be at a point of a script. It is a
// value whose parts are never changed in place, so a branch is a copy.
type state struct {
	// view holds the exported variables, and vars the others.
	view      view.View
	vars      view.Table[*variable]
	functions view.Table[*function]
	aliases   view.Table[snippet]
	traps     view.Table[snippet] // by signal
	args      *[]string
	options   options
	pushed    *stack[string]
	shadowed  *stack[shadow]
	stdin     input
	out       *output
	status    effect.Status
	jump      jump
}

// A variable is one of a few values. A nil *variable defers to the view.
type variable struct {
	choices []expand.Variable
	// exports says that a value, once given, goes to the view. With perhaps, it does so only on some branches.
	exports, perhaps bool
}

// A shadow is the value that a local variable hides.
type shadow struct {
	name     string
	own      *variable
	value    string
	exported bool
	// perhaps says that on some branches the variable is not local, so that its new value may last.
	perhaps bool
}

type input struct {
	text    string
	present bool
}

// A jump is a break, continue or return on its way out.
type jump struct {
	kind  jumpKind
	loops int16
}

type jumpKind uint8

const (
	breaking jumpKind = iota + 1
	continuing
	returning
)

type stack[T any] struct {
	top  T
	rest *stack[T]
}

func (s *stack[T]) push(value T) *stack[T] { return &stack[T]{value, s} }

// sharedWith returns the part that two stacks have in common.
func (s *stack[T]) sharedWith(other *stack[T]) *stack[T] {
	mine := map[*stack[T]]bool{}
	for ; s != nil; s = s.rest {
		mine[s] = true
	}
	for other != nil && !mine[other] {
		other = other.rest
	}
	return other
}

// An output is the text printed so far, newest piece first.
type output struct {
	piece  string
	before *output
	size   int
}

// maxOutput bounds the text that is followed through a pipe or a substitution.
const maxOutput = view.MaxFileSize + 1<<20

func (o *output) add(piece string) *output {
	switch {
	case piece == "":
		return o
	case o == nil:
		return &output{piece: piece, size: len(piece)}
	case o.size+len(piece) > maxOutput:
		piece = view.Unknown
	}
	if piece == view.Unknown && o.piece == view.Unknown {
		return o
	}
	return &output{piece, o, o.size + len(piece)}
}

func (o *output) String() string {
	if o != nil && o.before == nil {
		return o.piece
	}
	var pieces []string
	for ; o != nil; o = o.before {
		pieces = append(pieces, o.piece)
	}
	slices.Reverse(pieces)
	return strings.Join(pieces, "")
}

func (s state) with(status effect.Status) []state {
	s.status = status
	return []state{s}
}

// print adds to the output, where anything reads it.
func (s *state) print(f frame, text string) {
	if f.output != effect.Shown {
		s.out = s.out.add(text)
	}
}

func text(value string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

func array(values []string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.Indexed, List: values}
}

// inherited returns a variable that the script has not set as its own.
func (s *state) inherited(name string) expand.Variable {
	if name == "PWD" {
		return text(s.view.Dir())
	}
	if value, ok := s.view.LookupEnv(name); ok && name != "OLDPWD" {
		return expand.Variable{Set: true, Exported: true, Kind: expand.String, Str: value}
	}
	switch name {
	case "IFS":
		return text(" \t\n")
	case "OPTIND":
		return text("1")
	case "HOME":
		return text(s.view.Home())
	case "RANDOM", "SRANDOM", "SECONDS", "EPOCHSECONDS", "EPOCHREALTIME", "UID", "EUID", "PPID", "BASHPID", "HOSTNAME", "HOST",
		"OSTYPE", "MACHTYPE", "HOSTTYPE", "BASH", "BASH_VERSION", "BASH_VERSINFO", "BASH_REMATCH", "BASH_SUBSHELL", "BASH_LINENO",
		"BASH_COMMAND", "SHLVL", "GROUPS", "PIPESTATUS", "FUNCNAME", "OLDPWD", "_":
		return text(view.Unknown)
	}
	if s.options.has(clouded) || s.view.Remote() != nil || s.view.UnreadVariables() != "" {
		return text(view.Unknown)
	}
	return expand.Variable{}
}

func (s *state) choices(name string) []expand.Variable {
	if own, _ := s.vars.Get(name); own != nil {
		return own.choices
	}
	if blurred := s.view.Choices(name); blurred != nil {
		values := make([]expand.Variable, len(blurred))
		for i, value := range blurred {
			values[i] = text(value)
		}
		return values
	}
	return []expand.Variable{s.inherited(name)}
}

// set assigns a variable, which stays exported if it was.
func (s *state) set(name string, value expand.Variable) {
	own, _ := s.vars.Get(name)
	if own != nil && own.choices[0].Kind == expand.NameRef && value.Kind != expand.NameRef {
		name = own.choices[0].Str
		own, _ = s.vars.Get(name)
	}
	_, exported := s.view.LookupEnv(name)
	if value.Set && value.Kind == expand.String && (exported || own != nil && own.exports || s.options.has(allExport)) {
		kept := *s
		s.export(name, value.Str)
		if own != nil && own.perhaps {
			kept.vars = kept.vars.Set(name, &variable{choices: []expand.Variable{value}})
			*s = s.blur(kept)
		}
		return
	}
	if own == nil || len(own.choices) > 1 || !sameValue(own.choices[0], value) {
		s.vars = s.vars.Set(name, &variable{choices: []expand.Variable{value}})
	}
}

func (s *state) export(name, value string) {
	if own, _ := s.vars.Get(name); own != nil {
		s.vars = s.vars.Set(name, nil)
	}
	s.view = s.view.Setenv(name, value)
}

func (s *state) unset(name string) {
	s.view = s.view.Unsetenv(name)
	s.vars = s.vars.Set(name, &variable{choices: []expand.Variable{{}}})
}

// shadow remembers a variable, for restore to bring back.
func (s *state) shadow(name string) {
	own, _ := s.vars.Get(name)
	value, exported := s.view.LookupEnv(name)
	s.shadowed = s.shadowed.push(shadow{name: name, own: own, value: value, exported: exported})
}

// restore brings back the variables that were shadowed since mark.
func (s *state) restore(mark *stack[shadow]) {
	for ; s.shadowed != mark && s.shadowed != nil; s.shadowed = s.shadowed.rest {
		old, now := s.shadowed.top, *s
		s.vars = s.vars.Set(old.name, old.own)
		if !old.exported {
			s.view = s.view.Unsetenv(old.name)
		} else if s.view.Getenv(old.name) != old.value {
			s.view = s.view.Setenv(old.name, old.value)
		}
		if old.perhaps {
			*s = s.blur(now)
		}
	}
}

// mayHaveMoreArgs reports that the last argument is unknown, and so may be many.
func (s *state) mayHaveMoreArgs() bool {
	args := *s.args
	return len(args) > 0 && args[len(args)-1] == view.Unknown
}

// positional returns $1 and its kin.
func (s *state) positional(name string) (expand.Variable, bool) {
	args := *s.args
	if name == "@" || name == "*" {
		return array(args), true
	}
	if name[0] < '1' || name[0] > '9' {
		return expand.Variable{}, false
	}
	n, _ := strconv.Atoi(name)
	switch {
	case n > 0 && n <= len(args):
		return text(args[n-1]), true
	case s.mayHaveMoreArgs():
		return text(view.Unknown), true
	}
	return expand.Variable{}, true
}
