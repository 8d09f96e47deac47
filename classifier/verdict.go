package classifier

import (
	"cmp"
	"slices"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/paid"
	"prodgate/envdetect"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// Report implements effect.Walk.
func (w *walk) Report(inv effect.Invocation, e effect.Effect) {
	if w.muted {
		return
	}
	if e.Origin == nil {
		e.Origin = inv.Origin
	}
	if call, bills := paid.Operation(&e); bills {
		w.Report(inv, call)
	}
	if e.Kind == effect.Remote {
		e.PrintsSecret = e.PrintsSecret && inv.Output != effect.Kept
		if e.Impact != effect.Read || e.PrintsSecret || e.Switches || w.request.Explain {
			w.judgeRemote(w.Scene(inv.View), &e)
		}
	} else {
		e.Verdict = localVerdict(w.Scene(inv.View).Map, &e)
	}
	if e.Origin.IsGuess() {
		e.Verdict = min(e.Verdict, effect.Ask)
	}
	if e.Verdict == effect.Ask {
		e.Digest = w.digestOf(inv, e)
	}
	w.learnSecrets(inv)
	w.record(e)
}

func localVerdict(m *envmap.Map, e *effect.Effect) effect.Verdict {
	switch {
	case m.LocalFilesOff && (e.Kind == effect.Loss || e.Kind == effect.Ruin):
		e.Backups = nil
		return effect.Allow
	case m.PaidAPIsOff && e.Kind == effect.Paid, e.Kind == effect.Loss && e.Impact <= effect.Write:
		return effect.Allow
	case e.Kind == effect.Ruin, e.Kind == effect.Gate && e.Impact == effect.Destructive:
		return effect.Deny
	}
	return effect.Ask
}

func (w *walk) judgeRemote(scene envdetect.Scene, e *effect.Effect) {
	w.shared.NoWait = e.Impact == effect.Read && !w.request.Explain && (!e.PrintsSecret || !gatesSecrets(scene.Map))
	t := locate(scene, e)
	w.shared.NoWait = false
	if unseen := w.unseen(scene.View); unseen != nil && t.Doubt == "" {
		t.Doubt = "something that it depends on cannot be seen (" + unseen.Error() + ")"
	}
	scene = w.Scene(scene.View) // finding the target may have entered another folder
	e.Place = scene.Place(t)
	environment := cmp.Or(scene.Map.Environment(e.Place.Name()), &envmap.Environment{})
	if e.Impact == effect.Read {
		if e.PrintsSecret {
			raise(e, environment.Secrets, "printing its secrets")
		}
		if e.Switches && e.Place.Tier == target.Production {
			w.notices = append(w.notices, switchNotice(e))
		}
		return
	}
	e.Verdict = tableVerdict(e)
	raise(e, environment.Write, "writes")
	if e.Impact == effect.Destructive {
		raise(e, environment.Destructive, "destructive changes")
	}
	if e.Place.Local && e.Erases.Kind != "" && !disposable(scene.Map, erased(t, e)) {
		e.Kind, e.Impact = effect.Loss, effect.Destructive
		e.Verdict = localVerdict(scene.Map, e)
	}
	passRoutine(scene, environment, e)
	protect(scene, t, e)
	if e.Verdict != effect.Allow {
		for _, advice := range environment.Advice {
			e.Details = append(e.Details, "the map advises: "+advice.Value)
		}
	}
	if len(scene.Map.Problems) > 0 && e.Verdict != effect.Deny {
		e.Verdict = effect.Ask
		e.Details = append(e.Details, "the map is broken, so every change asks: "+scene.Map.Problems[0].Error())
	}
}

// passRoutine lifts the ask of a plain write that the map calls routine.
func passRoutine(scene envdetect.Scene, environment *envmap.Environment, e *effect.Effect) {
	if e.Verdict != effect.Ask || e.Impact != effect.Write || e.MayDestroy {
		return
	}
	if entry, ok := environment.RoutineFor(e.Operation); ok {
		e.Verdict = effect.Allow
		e.Place.Evidence = append(e.Place.Evidence, target.Evidence{Finding: "and " + e.Operation + " is routine there", At: scene.At(entry)})
	}
}

// unseen returns the first failure to read a file that is there, for the program under way.
// Whatever took a default in its place, the answer must not rest on that.
func (w *walk) unseen(v view.View) error {
	if len(w.running) == 0 {
		return nil
	}
	for _, reading := range v.Readings()[w.running[len(w.running)-1].firstReading:] {
		if reading.Err != nil {
			return reading.Err
		}
	}
	return nil
}

func gatesSecrets(m *envmap.Map) bool {
	return slices.ContainsFunc(m.Environments, func(e *envmap.Environment) bool { return e.Secrets != "" })
}

// locate returns an effect's target, with all that the walk knows beside it.
func locate(scene envdetect.Scene, e *effect.Effect) target.Target {
	var t target.Target
	if e.Locate != nil {
		t = e.Locate()
	}
	t = t.WithEach(target.Resource, e.Resources, "")
	if remote := scene.View.Remote(); remote != nil {
		t = t.Through(remote.Locate())
	}
	return underUnreadVariables(scene, t)
}

// underUnreadVariables weighs variables that cannot be read, which may point a
// command anywhere. If their set has a telling name, that name decides.
func underUnreadVariables(scene envdetect.Scene, t target.Target) target.Target {
	why, name := scene.View.UnreadVariables(), scene.View.UnreadSet()
	if why == "" {
		return t
	}
	named := target.Of(name.Kind, name.Value, name.Source)
	switch tier := scene.Place(named).Tier; {
	case tier == target.Unknown:
		t.Doubt = why + ", and they may point this elsewhere"
	case tier == target.Production:
		return target.All(t, named)
	case scene.Place(t).Tier == target.Unknown && (t.Doubt != "" || !view.Known(t.Label)):
		return named
	}
	return t
}

func tableVerdict(e *effect.Effect) effect.Verdict {
	switch tier := e.Place.Tier; {
	case tier == target.NonProduction, tier == target.Unknown && e.OnlyProduction:
		return effect.Allow
	case tier == target.Production && e.Impact == effect.Destructive:
		return effect.Deny
	}
	return effect.Ask
}

// raise applies an environment's own strictness about what.
func raise(e *effect.Effect, strictness envmap.Strictness, what string) {
	verdict := effect.Allow
	switch strictness {
	case envmap.Ask:
		verdict = effect.Ask
	case envmap.Deny:
		verdict = effect.Deny
	}
	if verdict > e.Verdict {
		e.Verdict = verdict
		e.Details = append(e.Details, "the map sets "+e.Place.Name()+" to "+string(strictness)+" on "+what)
	}
}

func erased(t target.Target, e *effect.Effect) target.Clue {
	if e.Erases.Value == "" {
		for _, clue := range slices.Backward(t.Clues) {
			if clue.Kind == e.Erases.Kind {
				return clue
			}
		}
	}
	return e.Erases
}

// disposable reports whether a whole local database or volume may go unasked.
func disposable(m *envmap.Map, store target.Clue) bool {
	if entry, ok := m.Match(store); ok && view.Known(store.Value) {
		return !entry.Environment.Production
	}
	return slices.ContainsFunc(target.Words(store.Value), func(word string) bool {
		return slices.Contains([]string{"test", "tests", "testing", "testdb", "tmp", "temp", "scratch"}, word)
	})
}

// protect denies a change to anything that the map protects.
func protect(scene envdetect.Scene, t target.Target, e *effect.Effect) {
	for _, clue := range t.Clues {
		if !slices.Contains([]target.Kind{target.Resource, target.Database, target.KubeNamespace, target.Volume}, clue.Kind) {
			continue
		}
		if entry, ok := scene.Map.Protects(clue.Value); ok {
			e.Verdict = effect.Deny
			e.Place.Evidence = append(e.Place.Evidence, target.Evidence{
				Kind: clue.Kind, Value: clue.Value, Finding: "is protected", At: scene.At(entry),
			})
			return
		}
	}
}
