package classifier

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/shell"
	"prodgate/classifier/redact"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools"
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
	request  Request
	start    view.View
	shared   envdetect.Request
	maps     mapsInReach
	deadline time.Time

	depth, steps int
	spent        bool
	running      []effect.Invocation // the programs under way
	muted        bool                // a listener's own effects are not the command's
	// following lists the ports whose tunnels are being followed, so that a loop of them ends.
	following []string
	exported  exportedIdentities

	effects []effect.Effect
	seen    map[effectKey]int // index in effects
	notices []string
	secrets redact.Known
}

func (c *Classifier) newWalk(ctx context.Context, request Request) *walk {
	w := &walk{request: request, start: view.ForOneRequest(c.cache, request.Dir, request.Environ), deadline: time.Now().Add(MaxTime)}
	w.shared = envdetect.Request{
		Context: ctx, Project: cmp.Or(request.Project, request.Dir), Began: request.Began,
		Offline: request.Offline, Listener: w.listener,
	}
	if request.Began == nil {
		w.shared.Began = func() time.Time { return time.Time{} }
	}
	w.exported.byName = map[string]locator{}
	w.maps = mapsInReach{dirs: []string{w.shared.Project}, entered: []string{request.Dir}, last: request.Dir}
	return w
}

// Run implements effect.Walk.
func (w *walk) Run(inv effect.Invocation) effect.Result {
	if w.goesRound(inv) {
		return effect.Result{View: inv.View, Stdout: view.Unknown}
	}
	w.running = append(w.running, inv)
	defer func() { w.running = w.running[:len(w.running)-1] }()
	return w.descend(&inv, func() effect.Result {
		name := tool.ProgramName(inv.Args[0])
		declared := tools.Lookup(name)
		if team := w.teamTool(inv, name); team != nil {
			if result := team.Run(w, inv); declared == nil {
				return result
			}
		}
		result := w.runProgram(inv, declared)
		w.shared.MayHaveBuilt = w.shared.MayHaveBuilt || declared == nil || declared.Target == nil && !declared.Harmless
		return result
	})
}

// goesRound reports a program that is already under way three times, with the same input,
// folder and variables. A script that restarts itself on an unknown condition does nothing new then.
func (w *walk) goesRound(inv effect.Invocation) bool {
	turns := 0
	for _, outer := range w.running {
		if slices.Equal(outer.Args, inv.Args) && outer.Stdin == inv.Stdin && sameVariables(outer.View, inv.View) && outer.View.Dir() == inv.View.Dir() {
			turns++
		}
	}
	return turns >= 3
}

func sameVariables(a, b view.View) bool {
	return slices.EqualFunc(a.Names(), b.Names(), func(x, y string) bool { return x == y && a.Getenv(x) == b.Getenv(y) })
}

// Declares implements effect.Walk.
func (w *walk) Declares(inv effect.Invocation) bool {
	name := tool.ProgramName(inv.Args[0])
	return tools.Lookup(name) != nil || w.teamTool(inv, name) != nil
}

// Shell implements effect.Walk.
func (w *walk) Shell(script effect.Script, inv effect.Invocation) effect.Result {
	return w.descend(&inv, func() effect.Result {
		if script.Text == "" { // a team may describe a script, however it is started
			if team := w.teamTool(inv, tool.ProgramName(script.File)); team != nil {
				return team.Run(w, inv)
			}
		}
		return shell.Run(w, script, inv)
	})
}

func (w *walk) descend(inv *effect.Invocation, run func() effect.Result) effect.Result {
	result := effect.Result{View: inv.View, Stdout: view.Unknown}
	if w.depth >= MaxDepth {
		w.unread(inv.Origin, fmt.Sprintf("nests deeper than the limit of %d programs", MaxDepth))
	} else if w.Spend(1) {
		w.depth++
		w.guard(inv.Origin, func() { result = run() })
		w.depth--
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
	case before/stepsPerClockCheck != w.steps/stepsPerClockCheck && time.Now().After(w.deadline):
		w.spent = true
		w.unread(nil, fmt.Sprintf("takes longer than the limit of %v to read", MaxTime))
	}
	return !w.spent
}

// unread counts even while the walk is muted: the budget that ran out is the command's own.
func (w *walk) unread(origin *effect.Origin, does string) {
	e := effect.Unreadable(does)
	e.Origin, e.Verdict = origin, effect.Ask
	w.record(e)
}
