package classifier

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"prodgate/classifier/effect"
	"prodgate/classifier/general"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/language/shell"
	"prodgate/classifier/redact"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools"
	"prodgate/classifier/tools/release"
	"prodgate/envdetect"
	"prodgate/envdetect/view"
)

// The budget of one request.
const (
	MaxDepth = 64
	MaxSteps = 200_000
	MaxTime  = 1700 * time.Millisecond
)

// A walk is the evaluation of one request. It implements effect.Walk.
type walk struct {
	request Request
	start   view.View
	shared  envdetect.Request
	maps    mapsInReach

	steps     int
	splits    int
	spent     bool
	running   []program // those under way, outermost first
	repeating bool      // the program has been judged in another way of a merged view
	muted     bool      // a listener's own effects are not the command's
	// following lists the ports whose tunnels are being followed, so that a loop of them ends.
	following  []string
	exported   general.Exported
	unreadRuns unreadRuns
	// notRead lists, for Explain, the programs that passed without being read.
	notRead []string

	effects []effect.Effect
	seen    map[effectKey]int // index in effects
	// alsoAsked holds, by index in effects, the digests of an ask's further turns.
	alsoAsked map[int][]func() string
	notices   []string
	secrets   redact.Known
	// expanded are the values of the variables that went into the effects' commands.
	expanded []redact.Value
	// presented holds how each text is shown, since a script's effects repeat theirs.
	presented map[string]string
}

func (c *Classifier) newWalk(ctx context.Context, request Request) *walk {
	w := &walk{request: request, start: view.ForOneRequest(c.cache, request.Dir, request.Environ)}
	w.shared = envdetect.Request{
		Context: ctx, Project: cmp.Or(request.Project, request.Dir), Began: request.Began,
		Offline: request.Offline, Listener: w.listener, WasCreated: request.WasCreated,
	}
	if request.Began == nil {
		w.shared.Began = func() time.Time { return time.Time{} }
	}
	w.maps = mapsInReach{dirs: []string{w.shared.Project}, entered: []string{request.Dir}, last: request.Dir}
	return w
}

// A program is an invocation that is under way.
type program struct {
	effect.Invocation
	// firstReading is where its part of the view's Readings begins.
	firstReading int
	// failures are the views if a program that it started has failed, where that is another.
	failures []view.View
}

// Run implements effect.Walk.
func (w *walk) Run(inv effect.Invocation) effect.Result {
	return w.descend(inv, func(inv effect.Invocation) effect.Result {
		name := tool.ProgramName(inv.Args[0])
		declared := tools.Lookup(name)
		if w.goesRound(inv) {
			return effect.Result{View: inv.View, Stdout: view.Unknown}
		}
		local.Mention(&w.shared, inv)
		team := w.teamTool(inv, name)
		w.running[len(w.running)-1].firstReading = len(inv.View.Readings()) // the maps are not the program's input
		if team != nil {
			if result := team.Run(w, inv); declared == nil {
				return result
			}
		}
		if publishes := release.Judge(w, inv, name); publishes && declared == nil {
			return effect.Result{View: inv.View, Stdout: view.Unknown}
		}
		result := w.runProgram(inv, declared)
		w.shared.MayHaveBuilt = w.shared.MayHaveBuilt || declared == nil || declared.Target == nil && !declared.Harmless
		if failures := w.running[len(w.running)-1].failures; failures != nil && result.Failed == nil {
			result.Failed = new(inv.View.After(view.MergeAll(failures)).Merge(result.View))
		}
		return result
	})
}

// goesRound reports a program that is under way for the fourth time, with the same input,
// folder and variables. A script that restarts itself on an unknown condition does nothing new then.
func (w *walk) goesRound(inv effect.Invocation) bool {
	const allowed = 3
	turns := 0
	for i := 0; i < len(w.running) && len(w.running) > allowed; i++ {
		outer := &w.running[i]
		if slices.Equal(outer.Args, inv.Args) && outer.Stdin == inv.Stdin && outer.View.Dir() == inv.View.Dir() && sameVariables(outer.View, inv.View) {
			turns++
		}
	}
	return turns > allowed
}

func sameVariables(a, b view.View) bool {
	return a == b || slices.EqualFunc(a.Names(), b.Names(), func(x, y string) bool { return x == y && a.Getenv(x) == b.Getenv(y) })
}

// Declares implements effect.Walk.
func (w *walk) Declares(inv effect.Invocation) bool {
	name := tool.ProgramName(inv.Args[0])
	return tools.Lookup(name) != nil || release.Covers(inv, name) || w.teamTool(inv, name) != nil
}

// Traits implements effect.Walk.
func (w *walk) Traits(program string) effect.Traits { return tools.Lookup(program).AllTraits() }

// Shell implements effect.Walk.
func (w *walk) Shell(script effect.Script, inv effect.Invocation) effect.Result {
	return w.descend(inv, func(inv effect.Invocation) effect.Result {
		if script.Text == "" { // a team may describe a script, however it is started
			if team := w.teamTool(inv, tool.ProgramName(script.File)); team != nil {
				return team.Run(w, inv)
			}
		}
		return shell.Run(w, script, inv)
	})
}

// maxSplits is how many programs are judged in each way of a merged view. The later ones see what the ways agree on.
const maxSplits = 200

// descend judges inv with run, once for each way in which earlier branches may have gone.
func (w *walk) descend(inv effect.Invocation, run func(effect.Invocation) effect.Result) effect.Result {
	if !inv.View.Merged() {
		return w.descendOnce(inv, run)
	}
	if w.splits++; w.splits > maxSplits {
		inv.View = inv.View.Blur(inv.View)
		return w.descendOnce(inv, run)
	}
	merged, repeating := inv.View, w.repeating
	defer func() { w.repeating = repeating }()
	var all effect.Result
	changed := false
	for i, way := range merged.Ways() {
		inv.View, w.repeating = way, repeating || i > 0
		result := w.descendOnce(inv, run)
		if changed = changed || way.After(result.View) != way; i == 0 {
			all = result
		} else {
			all = all.Or(result)
		}
	}
	if !changed {
		all.View = merged
	}
	return all
}

func (w *walk) descendOnce(inv effect.Invocation, run func(effect.Invocation) effect.Result) effect.Result {
	result := effect.Result{View: inv.View, Stdout: view.Unknown}
	depth := len(w.running)
	if depth >= MaxDepth {
		w.unread(inv.Origin, fmt.Sprintf("nests deeper than the limit of %d programs", MaxDepth))
	} else if w.Spend(1) {
		w.running = append(w.running, program{Invocation: inv, firstReading: len(inv.View.Readings())})
		w.guard(inv.Origin, func() { result = run(inv) })
		w.running = w.running[:depth]
	}
	if result.Failed != nil && depth > 0 {
		parent := &w.running[depth-1]
		parent.failures = append(parent.failures, parent.View.After(*result.Failed))
	}
	return result
}

// guard turns a panic in run into an effect that asks.
func (w *walk) guard(origin *effect.Origin, run func()) {
	defer func() {
		if cause := recover(); cause != nil {
			w.unread(origin, fmt.Sprintf("met a fault in prodgate (%v)", cause))
		}
	}()
	run()
}

// Spend implements effect.Walk.
func (w *walk) Spend(steps int) bool {
	const stepsPerClockCheck = 32
	before := w.steps
	w.steps += steps
	switch {
	case w.spent:
	case w.steps > MaxSteps:
		w.spent = true
		w.unread(nil, fmt.Sprintf("takes more than the limit of %d steps to read", MaxSteps))
	case before/stepsPerClockCheck != w.steps/stepsPerClockCheck && w.shared.Context.Err() != nil:
		w.spent = true
		w.unread(nil, fmt.Sprintf("takes longer than the limit of %v to read", MaxTime))
	}
	if w.spent {
		w.start.Volatile() // what is being worked out is cut short
	}
	return !w.spent
}

// StepsLeft implements effect.Walk.
func (w *walk) StepsLeft() int { return MaxSteps - w.steps }

// unread counts even while the walk is muted: the budget that ran out is the command's own.
func (w *walk) unread(origin *effect.Origin, does string) {
	e := effect.Unreadable(does)
	e.Origin, e.Verdict = origin, effect.Ask
	e.Digest = w.digestOf(effect.Invocation{View: w.start}, e)
	w.record(e)
}
