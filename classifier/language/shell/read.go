package shell

import (
	"cmp"
	"strconv"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"

	"prodgate/classifier/argv"
	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

var (
	readFlags    = sync.OnceValue(argv.Flags{Values: "-a -d -n -N -p -t -u -i", Leading: true}.Compile)
	zshReadFlags = sync.OnceValue(argv.Flags{Values: "-d -u", Leading: true}.Compile)
	mapfileFlags = sync.OnceValue(argv.Flags{Values: "-d -n -O -s -u -C -c", Leading: true}.Compile)
	printFlags   = sync.OnceValue(argv.Flags{Values: "-f -u -v -C -x -X", Leading: true}.Compile)
)

// parseRead spells the arguments of zsh's read as bash has them.
func (e *evaluator) parseRead(args []string) argv.Line {
	if !e.zsh {
		return readFlags().Parse(args)
	}
	line := zshReadFlags().Parse(args)
	name, _, _ := strings.Cut(line.Operand(0), "?") // a prompt follows
	line.Operands = append([]string{cmp.Or(name, "REPLY")}, line.Operands[min(1, len(line.Operands)):]...)
	if line.Has("-A") {
		line.Options = append(line.Options, argv.Option{Name: "-a", Value: cmp.Or(name, "reply")})
	}
	if line.Has("-k", "-q", "-t") {
		line.Options = append(line.Options, argv.Option{Name: "-n"})
	}
	return line
}

func (x *expander) read(args []string) []state {
	flags := x.e.parseRead(args)
	delimiter := "\n"
	if flags.Has("-d") {
		delimiter = (flags.Value("-d") + "\x00")[:1]
	}
	line, rest, found := strings.Cut(x.stdin.text, delimiter)
	status := statusOf(found, true)
	switch {
	case !x.stdin.present || flags.Has("-u", "-n", "-N"):
		line, status = view.Unknown, effect.Either
	case strings.HasPrefix(line, view.Unknown) || !found && !view.Known(line): // which may be any number of lines
		line, status, x.stdin.text = view.Unknown, effect.Either, view.Unknown
	default:
		x.stdin.text = rest
	}
	if flags.Has("-a") {
		items := expand.ReadFields(x.configured(false), line, -1, flags.Has("-r"))
		if x.e.zsh && (line == "" || strings.HasSuffix(line, " ")) {
			items = append(items, "")
		}
		x.set(flags.Value("-a"), array(items))
		return x.with(status)
	}
	names := flags.Operands
	if len(names) == 0 {
		names = []string{"REPLY"}
	}
	values := expand.ReadFields(x.configured(false), line, len(names), flags.Has("-r"))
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

func (x *expander) mapfile(args []string) []state {
	flags := mapfileFlags().Parse(args)
	lines := []string{view.Unknown}
	if x.stdin.present && flags.Has("-t") && len(flags.Options) == 1 {
		lines = nil
		for line := range strings.Lines(x.stdin.text) {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
	}
	x.e.spend(len(lines) / itemsPerStep)
	x.set(cmp.Or(flags.Operand(0), "MAPFILE"), array(lines))
	return x.with(effect.Succeeds)
}

func (x *expander) getopts(args []string) []state {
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
		x.set("OPTIND", text(strconv.Itoa(next)))
		if status == effect.Either {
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
