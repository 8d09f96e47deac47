package shell

import (
	"cmp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// flagValues are a builtin's flags, each with its value.
type flagValues map[byte]string

func (f flagValues) has(letter byte) bool {
	_, ok := f[letter]
	return ok
}

// readFlags returns a builtin's flags, and the words after them.
func readFlags(args []string, valued string) (flagValues, []string) {
	flags := flagValues{}
	for ; len(args) > 0 && strings.HasPrefix(args[0], "-"); args = args[1:] {
		if args[0] == "--" || args[0] == "-" {
			return flags, args[1:]
		}
		for i, cluster := 1, args[0]; i < len(cluster); i++ {
			letter := cluster[i]
			if flags[letter] = ""; strings.IndexByte(valued, letter) < 0 {
				continue
			}
			if flags[letter] = cluster[i+1:]; flags[letter] == "" && len(args) > 1 {
				args = args[1:]
				flags[letter] = args[0]
			}
			break
		}
	}
	return flags, args
}

func (x *expander) read(_ *effect.Origin, args []string) []state {
	flags, names := readFlags(args, "adnNptui")
	if x.e.zsh {
		flags, names = zshReadFlags(args)
	}
	has := flags.has
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	delimiter := "\n"
	if has('d') {
		delimiter = (flags['d'] + "\x00")[:1]
	}
	line, rest, found := strings.Cut(x.stdin.text, delimiter)
	status := statusOf(found, true)
	if !x.stdin.present || has('u') || has('n') || has('N') {
		line, status = view.Unknown, effect.Either
	} else if view.Known(line) {
		x.stdin.text = rest
	} else if strings.HasPrefix(line, view.Unknown) || !found { // which may be any number of lines
		line, status = view.Unknown, effect.Either
		x.stdin.text = view.Unknown
	} else {
		x.stdin.text = rest
	}
	if has('a') {
		items := expand.ReadFields(x.configured(false), line, -1, has('r'))
		if x.e.zsh && (line == "" || strings.HasSuffix(line, " ")) {
			items = append(items, "")
		}
		x.set(flags['a'], array(items))
		return x.with(status)
	}
	values := expand.ReadFields(x.configured(false), line, len(names), has('r'))
	for i, name := range names {
		switch {
		case i < len(values):
			x.set(name, text(values[i]))
		case view.Known(line):
			x.set(name, text(""))
		default:
			x.set(name, text(view.Unknown))
		}
	}
	return x.with(status)
}

// zshReadFlags respells the arguments of zsh's read as bash has them.
func zshReadFlags(args []string) (flagValues, []string) {
	flags, names := readFlags(args, "du")
	if len(names) > 0 {
		name, _, _ := strings.Cut(names[0], "?") // a prompt follows
		names = append([]string{cmp.Or(name, "REPLY")}, names[1:]...)
	}
	if flags.has('A') {
		flags['a'] = append(names, "reply")[0]
	}
	if flags.has('k') || flags.has('q') || flags.has('t') {
		flags['n'] = ""
	}
	return flags, names
}

func (x *expander) mapfile(_ *effect.Origin, args []string) []state {
	flags, names := readFlags(args, "dnOsuCc")
	lines := []string{view.Unknown}
	if x.stdin.present && flags.has('t') && len(flags) == 1 {
		lines = nil
		for line := range strings.Lines(x.stdin.text) {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
	}
	x.e.spend(len(lines) / itemsPerStep)
	x.set(append(names, "MAPFILE")[0], array(lines))
	return x.with(effect.Succeeds)
}

func (x *expander) getopts(_ *effect.Origin, args []string) []state {
	if len(args) < 2 {
		return x.with(effect.Fails)
	}
	letters, name, params := args[0], args[1], *x.args
	if len(args) > 2 {
		params = args[2:]
	}
	found := func(letter, value string, next int, status effect.Status) []state {
		x.set(name, text(letter))
		x.set("OPTARG", text(value))
		if x.set("OPTIND", text(strconv.Itoa(next))); status == effect.Either {
			x.set("OPTIND", text(view.Unknown))
		}
		return x.with(status)
	}
	index, err := strconv.Atoi(x.lookUp("OPTIND").Str)
	if err != nil || index < 1 {
		return found(view.Unknown, view.Unknown, 0, effect.Either)
	}
	if index > len(params) {
		return found("?", "", index, effect.Fails)
	}
	switch param := params[index-1]; {
	case param == "--":
		return found("?", "", index+1, effect.Fails)
	case strings.HasPrefix(param, view.Unknown), strings.HasPrefix(param, "-"+view.Unknown):
	case len(param) < 2 || param[0] != '-':
		return found("?", "", index, effect.Fails)
	case !strings.Contains(letters, param[1:2]):
		return found("?", "", index+1, effect.Succeeds)
	case !strings.Contains(letters, param[1:2]+":"):
		if len(param) == 2 { // a cluster of switches is not followed
			return found(param[1:2], "", index+1, effect.Succeeds)
		}
	case len(param) > 2:
		return found(param[1:2], param[2:], index+1, effect.Succeeds)
	case index < len(params):
		return found(param[1:2], params[index], index+2, effect.Succeeds)
	}
	return found(view.Unknown, view.Unknown, 0, effect.Either)
}
