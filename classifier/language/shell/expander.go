package shell

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// maxCombinations is how many combinations of choices one command is tried with.
const maxCombinations = 32

// An expander expands the words of one command, in one combination of the
// values that its variables and substitutions may have.
type expander struct {
	e *evaluator
	f frame
	state
	// origin is the command's place, once its words are expanded.
	origin *effect.Origin
	config expand.Config

	picks   []pick
	picked  int
	blurred bool // past maxCombinations, every choice is unknown

	sawUnknown bool
	// aborted says that the command does not run, as at ${name:?}. With mayGoOn,
	// only -u says so, of a variable that something unseen may have set.
	aborted, mayGoOn bool
	// substituted is the status of the last command substitution.
	substituted effect.Status
	expanded    []string
	pipes       int
	// unlisted is a folder that a glob of the word could not list.
	unlisted string
}

// Every command needs an expander, and they are large.
var expanders = sync.Pool{New: func() any { return new(expander) }}

type pick struct{ index, of int }

// expanding calls run once for each combination of the choices that it meets.
func (e *evaluator) expanding(f frame, s state, run func(x *expander) []state) []state {
	var ends []state
	var picks []pick
	x := expanders.Get().(*expander)
	defer func() {
		*x = expander{}
		expanders.Put(x)
	}()
	for tries := 1; ; tries++ {
		*x = expander{e: e, f: f, state: s, picks: picks, blurred: tries > maxCombinations, substituted: effect.Succeeds}
		result := run(x)
		if ends == nil {
			ends = result
		} else {
			ends = append(ends, result...)
		}
		picks = x.picks
		for len(picks) > 0 && picks[len(picks)-1].index+1 >= picks[len(picks)-1].of {
			picks = picks[:len(picks)-1]
		}
		if len(picks) == 0 || x.blurred || !e.spend(1) {
			return join(ends, true)
		}
		picks[len(picks)-1].index++
	}
}

// with is state.with, in the slice that the statement before has finished with.
func (x *expander) with(status effect.Status) []state {
	ends := append(x.e.spare, x.state)
	x.e.spare, ends[0].status = nil, status
	return ends
}

// choose returns which of n alternatives this combination takes, or -1 for none.
func (x *expander) choose(n int) int {
	if n == 1 {
		return 0
	}
	if x.blurred {
		return -1
	}
	if x.picked == len(x.picks) {
		x.picks = append(x.picks, pick{of: n})
	}
	x.picked++
	return min(x.picks[x.picked-1].index, n-1)
}

// Get implements expand.Environ.
func (x *expander) Get(name string) expand.Variable {
	value := x.lookUp(name)
	if name != "PWD" && (!view.Known(value.Str) || slices.ContainsFunc(value.List, func(s string) bool { return !view.Known(s) })) {
		x.sawUnknown = true
	}
	return value
}

func (x *expander) lookUp(name string) expand.Variable {
	if name == "" {
		return expand.Variable{}
	}
	if value, ok := x.positional(name); ok {
		return value
	}
	if x.e.zsh {
		if value, ok := x.zshVariable(name); ok {
			return value
		}
	}
	switch name {
	case "#":
		count := len(*x.args)
		if x.mayHaveMoreArgs() { // a few counts, where an unknown one could also be too small
			count += max(x.choose(4), 0)
		}
		return text(strconv.Itoa(count))
	case "0":
		return text(x.e.name)
	case "BASH_SOURCE":
		file := x.f.source.file
		if file != "" && x.view.Abs(x.e.name) != file && !strings.HasSuffix(file, strings.TrimLeft(x.e.name, ".")) {
			return text(file)
		}
		return text(x.e.name)
	case "?":
		if x.status == effect.Succeeds {
			return text("0")
		}
		return text(view.Unknown)
	case "-": // start-up files ask whether the shell is interactive
		if x.e.startingUp() {
			return text(map[bool]string{false: "hBc", true: "himBHs"}[x.e.interactive])
		}
		return text(view.Unknown)
	case "PS1":
		if x.e.startingUp() && x.e.interactive {
			return text("$ ")
		}
	case "$", "!":
		return text(view.Unknown)
	}
	if user, ok := strings.CutPrefix(name, "HOME "); ok { // ~user
		if user == x.view.Getenv("USER") {
			return text(x.view.Home())
		}
		return text("/home/" + user)
	}
	if own, _ := x.vars.Get(name); own == nil && x.view.Choices(name) == nil {
		return x.inherited(name)
	}
	choices := x.choices(name)
	i := x.choose(len(choices))
	if i < 0 {
		return text(view.Unknown)
	}
	if len(choices) > 1 { // the rest of this command, and the branch that it picks, see the same value
		x.vars = x.vars.Set(name, &variable{choices: choices[i : i+1]})
	}
	return choices[i]
}

// Each implements expand.Environ.
func (x *expander) Each(yield func(string, expand.Variable) bool) {
	for _, name := range x.view.Names() {
		if !yield(name, x.inherited(name)) {
			return
		}
	}
	for name, own := range x.vars.All() {
		if own != nil && !yield(name, own.choices[0]) {
			return
		}
	}
}

// Set implements expand.WriteEnviron.
func (x *expander) Set(name string, value expand.Variable) error {
	if x.sawUnknown && value.Kind == expand.String && view.Known(value.Str) {
		value.Str = view.Unknown
	}
	x.set(name, value)
	return nil
}
