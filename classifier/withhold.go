package classifier

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/shell"
	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/target"
)

// A Withholding is what could be kept from a line. Judging changes nothing: it is for the server to swap.
type Withholding struct {
	Credentials
	// Runs stand for the programs that are not read: the project's own, if there are any.
	Runs []string
	// Own says that the line runs the project's code, and Tests that all of that is tests.
	Own, Tests bool

	classifier *Classifier
	walk       *walk
	deadline   time.Time
	// first is the first of Runs.
	first unreadRun
}

func isProductionAWS(e effect.Effect) bool {
	return e.Ambient == "AWS" && e.Verdict == effect.Ask && e.Place.Tier == target.Production
}

func (c *Classifier) withholding(w *walk) func() *Withholding {
	if len(w.unreadRuns) == 0 || w.maps.joined == nil {
		return nil
	}
	ambient := slices.ContainsFunc(w.effects, isProductionAWS)
	if !ambient && !withholdsAny(w.maps.joined) {
		return nil
	}
	deadline, _ := w.shared.Context.Deadline()
	return func() *Withholding {
		ctx, cancel := context.WithDeadline(context.Background(), deadline)
		defer cancel()
		w.shared.Context = ctx
		runs := slices.DeleteFunc(slices.Clone(w.unreadRuns), unreadRun.isApart)
		if len(runs) == 0 {
			return nil
		}
		h := &Withholding{Credentials: credentialsIn(w.Scene(runs[0].shell), ambient), classifier: c, walk: w, deadline: deadline}
		if len(h.Names()) == 0 {
			return nil
		}
		own := slices.DeleteFunc(slices.Clone(runs), func(run unreadRun) bool { return !run.own && !w.isHomeMade(run.Invocation) })
		if h.Own = len(own) > 0; h.Own {
			runs = own
		}
		tests := map[string]bool{}
		for _, run := range runs {
			h.Runs, tests[run.id()] = append(h.Runs, run.id()), tests[run.id()] || run.tests
		}
		h.first, h.Tests = runs[0], !slices.ContainsFunc(h.Runs, func(id string) bool { return !tests[id] })
		return h
	}
}

// Lifts reports whether an ask has no cause once the credentials are withheld.
func (h *Withholding) Lifts(e effect.Effect) bool {
	inContainer := func(run unreadRun) bool { return run.own && run.View.Remote() != nil }
	return isProductionAWS(e) && len(h.walk.maps.joined.Problems) == 0 && !slices.ContainsFunc(h.walk.unreadRuns, inContainer) &&
		(h.AWS.Variables || slices.Contains(h.AWS.Profiles, aws.SelectedProfile(h.Shell, envdetect.Setting{}).Value))
}

// Ask returns the ask for running the line with what the map withholds, if it withholds any of the credentials.
func (h *Withholding) Ask() (effect.Effect, bool) {
	if h.mapped == nil {
		return effect.Effect{}, false
	}
	name := filepath.Base(h.first.Args[0])
	e := effect.Effect{
		Impact: effect.CannotTell, Operation: name, Does: "runs " + name + ", which is not read, with the means to act",
		Details: []string{"the map withholds that environment's credentials from such code"},
		Origin:  h.first.Origin, Place: *h.mapped, Verdict: effect.Ask, Times: 1,
	}
	e.Digest = h.walk.digestOf(h.first.Invocation, e)
	h.walk.learnSecrets(h.first.Invocation)
	h.walk.request.teach(&h.walk.secrets)
	clear(h.walk.presented) // it knew fewer secrets
	h.walk.present(&e, h.walk.untypedValues())
	return e, true
}

// again walks the line once more, within the time that the request has left.
func (h *Withholding) again(request Request) *walk {
	ctx, cancel := context.WithDeadline(context.Background(), h.deadline)
	defer cancel()
	w := h.classifier.newWalk(ctx, request)
	w.guard(nil, func() { request.Action.walk(w, effect.Invocation{View: w.start}) })
	return w
}

// IsNeeded reports whether a command that was read, on the same line, may need the credentials.
func (h *Withholding) IsNeeded() bool {
	// Web requests and pushes, which are gated only in production, bring credentials of their own.
	isTyped := func(e effect.Effect) bool { return e.Kind == effect.Remote && e.Ambient == "" && !e.OnlyProduction }
	if !slices.ContainsFunc(h.walk.effects, isTyped) {
		return false
	}
	request := h.walk.request
	request.Explain = true // so that reads have targets
	w := h.again(request)
	return w.spent || len(w.effects) >= maxQuietEffects || slices.ContainsFunc(w.effects, func(e effect.Effect) bool {
		return isTyped(e) && (e.Place.Tier == target.Production || isWithheld(h.walk.maps.joined, e.Place))
	})
}

// Arrives reports whether variables, as NAME=value, reach all the code that is not read, if they
// are exported before the shell's start-up files later. The line may replace any but those that name a copy.
func (h *Withholding) Arrives(variables, later []string) bool {
	request := h.walk.request
	request.Environ, request.Offline = nil, true
	for _, name := range h.Shell.Names() {
		request.Environ = append(request.Environ, name+"="+h.Shell.Getenv(name))
	}
	request.Environ = append(request.Environ, variables...)
	request.Shell = shell.Setup{Program: request.Shell.Program, Aliases: request.Shell.Aliases, Startup: later}
	arrived := map[string]bool{}
	for _, run := range slices.DeleteFunc(h.again(request).unreadRuns, unreadRun.isApart) {
		isLost := func(pair string) bool {
			name, value, _ := strings.Cut(pair, "=")
			return run.shell.Getenv(name) != value || filepath.IsAbs(value) && run.View.Getenv(name) != value
		}
		if run.filtered || run.View.Remote() != nil || run.View.UnreadVariables() != "" || slices.ContainsFunc(variables, isLost) {
			return false
		}
		arrived[run.id()] = true
	}
	return !slices.ContainsFunc(h.Runs, func(id string) bool { return !arrived[id] })
}
