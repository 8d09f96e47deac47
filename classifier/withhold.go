package classifier

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/language/shell"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/database"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// An unreadRun is a start of code that is not read.
type unreadRun struct {
	effect.Invocation
	// own marks the project's code, and tests its tests.
	own, tests bool
	// filtered says that it may not inherit the shell's variables, whatever its view shows.
	filtered bool
	// shell is the view with which the line began.
	shell view.View
}

// id differs for a run that the line points elsewhere, as at staging.
func (r unreadRun) id() string {
	parts := append([]string{r.View.Dir()}, r.Args...)
	for name, value := range r.View.HandedSince(r.shell) {
		parts = append(parts, name+"="+value)
	}
	slices.Sort(parts[1+len(r.Args):])
	return sum(parts...)
}

// isApart reports a run on another machine, or in a container that is not shown the user's credentials.
func (r unreadRun) isApart() bool {
	keys, contexts := r.shell.Home(".aws"), r.shell.Home(".kube")
	return r.View.Remote() != nil && !slices.ContainsFunc(r.View.Remote().Mounts, func(m view.Mount) bool {
		return m.From != "" && (local.Within(keys, m.From) || local.Within(m.From, keys) || local.Within(m.From, contexts))
	})
}

type unreadRuns []unreadRun

// filtersVariables are the programs that hand on only some variables, or those of a server of their own.
const filtersVariables lexicon.Set = `sudo doas run0 pkexec su runuser tox nox hatch turbo bazel bazelisk pants buck2 please nix nix-shell
	systemd-run launchctl tmux screen at batch pm2 supervisorctl spring`

func (r *unreadRuns) note(w *walk, run unreadRun) {
	if w.muted || len(run.Args) == 0 {
		return
	}
	run.filtered = slices.ContainsFunc(w.running, func(outer program) bool {
		return len(outer.Args) > 0 && filtersVariables.Has(tool.ProgramName(outer.Args[0]))
	})
	if run.shell = run.View.Original(); len(w.running) > 0 {
		run.shell = w.running[0].View.Original()
	}
	*r = append(*r, run)
}

// OwnCode implements effect.Walk.
func (w *walk) OwnCode(inv effect.Invocation, tests bool) {
	w.unreadRuns.note(w, unreadRun{Invocation: inv, own: true, tests: tests})
}

// Credentials are those of a shell that are to be kept from code that is not read.
type Credentials struct {
	Shell    view.View
	AWS      aws.Selection
	Contexts []string
	// Databases names the variables that hold a connection string.
	Databases []string
	// mapped is the place of one that the map's withhold chose, if it chose any.
	mapped *target.Place
}

// ProfileName returns the words for an AWS profile.
func ProfileName(name string) string { return presentable("AWS profile " + strconv.Quote(name)) }

// ContextName returns the words for a Kubernetes context.
func ContextName(name string) string { return presentable("context " + strconv.Quote(name)) }

// Names returns the words for each of the credentials.
func (c Credentials) Names() (names []string) {
	if c.AWS.Variables {
		names = append(names, "the exported AWS keys")
	}
	for _, profile := range c.AWS.Profiles {
		names = append(names, ProfileName(profile))
	}
	for _, name := range c.Contexts {
		names = append(names, ContextName(name))
	}
	for _, name := range c.Databases {
		names = append(names, presentable("$"+name))
	}
	return names
}

func withholdsAny(m *envmap.Map) bool {
	return slices.ContainsFunc(m.Environments, func(e *envmap.Environment) bool { return e.Withhold })
}

func isWithheld(m *envmap.Map, place target.Place) bool {
	environment := m.Environment(place.Name())
	return environment != nil && environment.Withhold
}

// credentialsIn returns what the map withholds, and with productionAWS all of production's AWS credentials too.
func credentialsIn(scene envdetect.Scene, productionAWS bool) Credentials {
	c := Credentials{Shell: scene.View}
	byMap := func(place target.Place) bool {
		chosen := isWithheld(scene.Map, place)
		if chosen && c.mapped == nil {
			c.mapped = &place
		}
		return chosen
	}
	c.AWS = aws.Select(scene, func(t target.Target, unanswered bool) bool {
		place := scene.Place(t)
		return byMap(place) || productionAWS && place.Tier == target.Production || unanswered && place.Tier == target.Unknown
	})
	if !withholdsAny(scene.Map) {
		return c
	}
	for _, entry := range kube.Contexts(scene.View) {
		chosen := envdetect.Setting{Value: entry.Name, Source: "in the kubeconfig"}
		if byMap(scene.Place(kube.Target(scene, kube.Settings{Context: chosen}))) {
			c.Contexts = append(c.Contexts, entry.Name)
		}
	}
	for _, name := range scene.View.Names() {
		if value := scene.View.Getenv(name); database.IsConnectionString(value) && byMap(scene.Place(database.Target(scene, value, name))) {
			c.Databases = append(c.Databases, name)
		}
	}
	return c
}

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

// Withheld has the words for the credentials that code which is not read does not get.
type Withheld struct {
	// Always are those that the map withholds. InsteadOfAsking are the further ones that go where a line would ask for them.
	Always          []string `json:"always,omitempty"`
	InsteadOfAsking []string `json:"instead_of_asking,omitempty"`
}

// Withheld says what is withheld in the request's shell. It reads no Action.
func (c *Classifier) Withheld(ctx context.Context, request Request) (withheld Withheld) {
	scene := c.Scene(ctx, request)
	if scene.Map.Mode == envmap.Observe {
		return withheld
	}
	if withholdsAny(scene.Map) {
		withheld.Always = credentialsIn(scene, false).Names()
	}
	if scene.Place(aws.Target(scene, aws.Query{})).Tier == target.Production {
		isListed := func(name string) bool { return slices.Contains(withheld.Always, name) }
		withheld.InsteadOfAsking = slices.DeleteFunc(credentialsIn(scene, true).Names(), isListed)
	}
	return withheld
}
