// Package shell evaluates shell scripts without running anything. It follows
// every feasible branch, over values that are known, one of a few, or unknown,
// and hands each program that would start to the walk.
package shell

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// An evaluator is one shell process.
type evaluator struct {
	walk effect.Walk
	zsh  bool
	name string // $0
	// user holds the aliases and functions of the agent's own shell.
	user []*definitions
	// active lists the functions, aliases and sourced files that are running.
	active []activity
	// watched says, for each user function that is running, whether it has started the program of its own name.
	watched map[string]bool
	// arrayEnd points, by name, at the last item of each array as it was last assigned.
	arrayEnd map[string]*string
	// ran lists the programs so far.
	ran [][]string
	// printers are those whose output was needed and could not be worked out, after those of the command that started this shell.
	printers []effect.Invocation
	// learning says that sourcing a file takes only its definitions.
	learning bool
	// unlearnt is a file of definitions that could not be read.
	unlearnt    string
	interactive bool
	steps       int
	// spare is an empty slice that nothing else refers to, or nil.
	spare []state
}

// A frame is what a statement inherits from the constructs around it.
type frame struct {
	source *source
	parent *effect.Origin
	times  int
	output effect.Output
	// skimmed says that nothing depends on the output's text.
	skimmed bool
	// tested says that a failure is an answer, so -e does not end the shell.
	tested bool
	// recovers says that something runs because of a failure, as after || or in an else.
	recovers bool
	// returns says that a function or a sourced file is running.
	returns bool
	// installed says that the source was sourced from outside the project.
	installed bool
	depth     int
	loops     int
	// fed names the variables that went into standard input.
	fed []string
	// printers are those that went into standard input, or into the code that is running.
	printers []effect.Invocation
	// exits gathers the states in which the nearest shell or subshell has ended.
	exits *[]state
}

// Run judges a script in a new shell.
func Run(walk effect.Walk, script effect.Script, inv effect.Invocation) effect.Result {
	e, s := start(walk, script, inv)
	if len(script.Startup) > 0 {
		setup := Setup{Startup: script.Startup}
		if last := script.Startup[len(script.Startup)-1:]; strings.HasSuffix(last[0], "rc") {
			setup.Aliases = last
		}
		s = e.startUp(s, setup)
	}
	return e.run(script, inv, s)
}

func start(walk effect.Walk, script effect.Script, inv effect.Invocation) (*evaluator, state) {
	args := inv.Args[1:]
	s := state{view: inv.View, args: &args, stdin: input{inv.Stdin, inv.HasStdin}, status: effect.Succeeds}
	s.options.set(errExit, script.ErrExit)
	s.options.set(globStar|zshWords, script.Zsh)
	e := &evaluator{walk: walk, zsh: script.Zsh, name: inv.Args[0], watched: map[string]bool{}, arrayEnd: map[string]*string{}}
	for origin := inv.Origin; origin != nil && len(e.printers) == 0; origin = origin.Parent {
		e.printers = slices.Clip(origin.Printers)
	}
	return e, s
}

func (e *evaluator) run(script effect.Script, inv effect.Invocation, s state) effect.Result {
	src, err := e.load(script, s.view)
	if err != nil {
		if !isUnseen(err) {
			e.walk.Report(inv, effect.Unreadable("runs a script that cannot be read ("+err.Error()+")"))
		}
		e.walk.Opaque(inv)
		return effect.Result{View: inv.View, Stdout: view.Unknown}
	}
	f := frame{parent: inv.Origin, output: inv.Output, skimmed: inv.Skimmed}
	ends := e.subshell(f, s, func(f frame, s state) []state { return e.source(f, src, s) })
	return resultOf(inv.View, ends)
}

// resultOf sums up the ways in which a shell can end.
func resultOf(before view.View, ends []state) effect.Result {
	var succeeded, failed *effect.Result
	include := func(all *effect.Result, end state) *effect.Result {
		result := effect.Result{View: before.After(end.view), Stdout: end.out.String(), Status: end.status}
		if all != nil {
			result = all.Or(result)
		}
		return &result
	}
	for _, end := range ends {
		if end.status != effect.Fails {
			succeeded = include(succeeded, end)
		}
		if end.status != effect.Succeeds && len(ends) > 1 || end.status == effect.Fails {
			failed = include(failed, end)
		}
	}
	if succeeded == nil || failed == nil {
		return *cmp.Or(succeeded, failed, &effect.Result{View: before, Stdout: view.Unknown})
	}
	if failed.Stdout != succeeded.Stdout { // the caller may go on whatever the status
		succeeded.Stdout = view.Unknown
	}
	if succeeded.Status = effect.Either; !failed.View.Equal(succeeded.View) {
		succeeded.Failed = &failed.View
	}
	return *succeeded
}

func (e *evaluator) spend(steps int) bool {
	e.steps += steps
	return e.walk.Spend(steps)
}

// spendOn charges for text that a script makes, so that the budget of steps bounds memory too.
func (e *evaluator) spendOn(text string) {
	const bytesPerStep = 512
	if len(text) >= bytesPerStep {
		e.spend(len(text) / bytesPerStep)
	}
}

func (e *evaluator) unread(s state, origin *effect.Origin, does string) {
	e.walk.Report(effect.Invocation{View: s.view, Origin: origin}, effect.Unreadable(does))
}
