// Package argv splits a command line into flags and operands.
package argv

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"prodgate/envdetect/view"
)

// Flags describes a program's command line. By default it is read as getopt
// and pflag do: flags stand anywhere, short ones cluster, and "--" ends them.
type Flags struct {
	// Values are the flags, separated by spaces, that take a value. Any other
	// is a switch, unless it is written --name=value.
	Values string
	// Attached are short flags whose optional value must touch them, as mysql's -pSECRET.
	Attached string
	// Switches are needed only with Abbreviates, to complete their prefixes.
	Switches string
	// Help is a switch beside --help, such as -h, that only prints help.
	Help string
	// Abbreviates accepts any unique prefix of a long flag.
	Abbreviates bool
	// SingleDash reads -name and --name alike, as -name, and clusters nothing.
	SingleDash bool
	// Leading ends the flags at the first operand, as wrappers do.
	Leading bool
	// Raw parses nothing: every argument is an operand.
	Raw bool
}

// An Option is one flag as it was given.
type Option struct {
	Name, Value string
	HasValue    bool
}

type arity uint8

const (
	takesNothing arity = iota
	takesValue
	takesAttached
)

// A Syntax is Flags made ready for parsing.
type Syntax struct {
	Flags
	arity map[string]arity
}

// Compile returns the syntax that f describes.
func (f Flags) Compile() *Syntax {
	s := &Syntax{f, map[string]arity{}}
	for takes, names := range [...]string{takesNothing: f.Switches, takesValue: f.Values, takesAttached: f.Attached} {
		for name := range strings.FieldsSeq(names) {
			s.arity[name] = arity(takes)
		}
	}
	return s
}

func (s *Syntax) complete(prefix string) string {
	if _, exact := s.arity[prefix]; exact || !s.Abbreviates {
		return prefix
	}
	found := ""
	for name := range s.arity {
		if strings.HasPrefix(name, prefix) {
			if found != "" {
				return prefix
			}
			found = name
		}
	}
	return cmp.Or(found, prefix)
}

// A Line is a program's arguments, taken apart.
type Line struct {
	Options []Option
	// Operands are the arguments that are not flags. Rest is their tail after "--".
	Operands, Rest []string
}

// Parse reads args, which exclude the program's name.
func (s *Syntax) Parse(args []string) (l Line) {
	if s.Raw {
		return Line{Operands: args}
	}
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			l.Rest = args[i+1:]
			l.Operands = append(l.Operands, l.Rest...)
			return l
		case len(arg) > 1 && arg[0] == '-':
			// Some parsers, such as yargs, let a word of its own turn a switch off.
			isTurnedOff := i+1 < len(args) && args[i+1] == "false" && strings.HasPrefix(arg, "--") && !strings.Contains(arg, "=")
			if wantsValue := l.parseFlag(s, arg); wantsValue && i+1 < len(args) || isTurnedOff {
				i++
				last := &l.Options[len(l.Options)-1]
				last.Value, last.HasValue = args[i], true
			}
		case s.Leading:
			l.Operands = args[i:]
			return l
		default:
			l.Operands = append(l.Operands, arg)
		}
	}
	return l
}

// parseFlag adds the options in arg, and reports whether the last wants the next argument.
func (l *Line) parseFlag(s *Syntax, arg string) bool {
	name, value, hasValue := strings.Cut(arg, "=")
	if _, listed := s.arity[name]; listed && len(name) > 2 || s.SingleDash || arg[1] == '-' {
		if s.SingleDash && arg[1] == '-' {
			name = name[1:]
		}
		name = s.complete(name)
		l.Options = append(l.Options, Option{name, value, hasValue})
		return !hasValue && s.arity[name] == takesValue
	}
	for i, letter := range arg[1:] {
		name, rest := arg[:2], arg[min(1+i+len(string(letter)), len(arg)):]
		if i > 0 || letter >= utf8.RuneSelf {
			name = "-" + string(letter)
		}
		if takes := s.arity[name]; takes != takesNothing || strings.HasPrefix(rest, "=") {
			if value = strings.TrimPrefix(rest, "="); value == "" && takes == takesValue {
				value = rest // as in cut -d=
			}
			l.Options = append(l.Options, Option{name, value, rest != ""})
			return rest == "" && takes == takesValue
		}
		l.Options = append(l.Options, Option{Name: name})
	}
	return false
}

// Last returns the last option given under any of names.
func (l *Line) Last(names ...string) (Option, bool) {
	for _, option := range slices.Backward(l.Options) {
		if slices.Contains(names, option.Name) {
			return option, true
		}
	}
	return Option{}, false
}

// Has reports whether any of the flags was given.
func (l *Line) Has(names ...string) bool {
	_, ok := l.Last(names...)
	return ok
}

// On reports whether a switch was given, and the last mention did not turn it
// off. One whose value is unknown is not on.
func (l *Line) On(names ...string) bool {
	option, ok := l.Last(names...)
	off := slices.Contains([]string{"false", "f", "0", "no", "none"}, strings.ToLower(option.Value))
	return ok && !off && view.Known(option.Value)
}

// Value returns the last value given to any of the flags, or "".
func (l *Line) Value(names ...string) string {
	option, _ := l.Last(names...)
	return option.Value
}

// Values returns every value given to any of the flags, in order.
func (l *Line) Values(names ...string) []string {
	var values []string
	for _, option := range l.Options {
		if option.HasValue && slices.Contains(names, option.Name) {
			values = append(values, option.Value)
		}
	}
	return values
}

// Operand returns the operand at index i, or "".
func (l *Line) Operand(i int) string {
	if i < len(l.Operands) {
		return l.Operands[i]
	}
	return ""
}

// Declares reports whether a flag is listed, or is a cluster of short flags in which one takes a value.
func (s *Syntax) Declares(flag string) bool {
	if s.SingleDash && strings.HasPrefix(flag, "--") {
		flag = flag[1:]
	}
	_, listed := s.arity[s.complete(flag)]
	if !listed && !s.SingleDash && !strings.HasPrefix(flag, "--") {
		return slices.ContainsFunc([]rune(flag[1:]), func(letter rune) bool { return s.arity["-"+string(letter)] != takesNothing })
	}
	return listed
}
