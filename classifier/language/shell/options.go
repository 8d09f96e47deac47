package shell

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
)

type options uint16

const (
	errExit options = 1 << iota
	allExport
	noUnset
	noGlob
	nullGlob
	dotGlob
	globStar
	noCaseGlob
	noCaseMatch
	lastPipe
	// zshWords expands words as zsh does. The three after it are zsh's alone.
	zshWords
	splitWords
	extendedPatterns
	localOptions
	// clouded says that a file that was not there to read may have set any variable.
	clouded
)

// widening options make more happen, so a state that stands for several has them if any of those does.
const widening = allExport | dotGlob | globStar | noCaseGlob | extendedPatterns | clouded

func (o *options) set(option options, on bool) {
	if *o &^= option; on {
		*o |= option
	}
}

func (o options) has(option options) bool { return o&option != 0 }

var (
	optionLetters = map[rune]options{'e': errExit, 'a': allExport, 'u': noUnset, 'f': noGlob}
	optionNames   = map[string]options{
		"errexit": errExit, "allexport": allExport, "nounset": noUnset, "noglob": noGlob, "nullglob": nullGlob,
		"dotglob": dotGlob, "globdots": dotGlob, "globstar": globStar, "nocaseglob": noCaseGlob, "nocasematch": noCaseMatch,
		"lastpipe": lastPipe, "noksharrays": zshWords, "shwordsplit": splitWords, "extendedglob": extendedPatterns,
		"localoptions": localOptions,
	}
)

// setByName reads a name as zsh does, in any case, with any underscores, and with or without "no" before it.
func (o *options) setByName(name string, on bool) {
	name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	o.set(optionNames[name], on)
	o.set(optionNames["no"+name], !on)
	if opposite, ok := strings.CutPrefix(name, "no"); ok {
		o.set(optionNames[opposite], !on)
	}
}

func (x *expander) setOptions(args []string) []state {
	if len(args) == 0 {
		return x.program([]string{"printenv"})
	}
	if len(args) > 1 && args[0] == "-A" && x.e.zsh {
		x.set(args[1], array(args[2:]))
		return x.with(effect.Succeeds)
	}
	for len(args) > 0 {
		arg := args[0]
		if arg == "--" || !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") {
			if arg == "--" {
				args = args[1:]
			}
			x.args = &args
			break
		}
		args = args[1:]
		for _, letter := range arg[1:] {
			if letter == 'o' && len(args) > 0 {
				x.options.setByName(args[0], arg[0] == '-')
				args = args[1:]
			} else if letter != 'f' || !x.options.has(zshWords) { // which is about zsh's start-up files
				x.options.set(optionLetters[letter], arg[0] == '-')
			}
		}
	}
	return x.with(effect.Succeeds)
}

func (x *expander) shopt(args []string) []state {
	on := slices.Contains(args, "-s")
	if !on && !slices.Contains(args, "-u") {
		return x.with(effect.Either)
	}
	for _, name := range operands(args) {
		x.options.set(optionNames[name], on)
	}
	return x.with(effect.Succeeds)
}
