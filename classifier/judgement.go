package classifier

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/redact"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/view"
)

// maxQuietEffects bounds the passing effects that a judgement lists.
const maxQuietEffects = 200

// An effectKey tells a new effect from another turn of the same one.
type effectKey struct {
	operation, does, resources, place, marker, command string
	verdict                                            effect.Verdict
}

func (w *walk) record(e effect.Effect) {
	key := effectKey{
		operation: e.Operation, does: e.Does, resources: strings.Join(e.Resources, "\x00"), place: e.Place.Label, verdict: e.Verdict,
	}
	if marked := e.Origin.Marked(); marked != nil {
		key.marker = marked.Marker
	}
	if e.Verdict == effect.Ask && e.Origin != nil {
		key.command = e.Origin.Text // the person sees each command that they are asked about
	}
	e.Times = max(e.Times, 1)
	again := w.repeating
	for origin := e.Origin; origin != nil; origin = origin.Parent {
		e.Times, again = effect.Multiply(e.Times, origin.Times), again || origin.Again
	}
	if i, ok := w.seen[key]; ok {
		earlier := &w.effects[i]
		if !again {
			earlier.Times = min(earlier.Times+e.Times, effect.Unbounded)
		}
		earlier.Backups = append(earlier.Backups, e.Backups...)
		if e.Digest != nil {
			w.alsoAsked[i] = append(w.alsoAsked[i], e.Digest)
		}
		return
	}
	if e.Verdict == effect.Allow && len(e.Backups) == 0 && len(w.effects) >= maxQuietEffects {
		return
	}
	if w.seen == nil {
		w.seen, w.alsoAsked = map[effectKey]int{}, map[int][]func() string{}
	}
	w.seen[key] = len(w.effects)
	w.effects = append(w.effects, e)
}

func (w *walk) judgement() Judgement {
	for i, turns := range w.alsoAsked {
		w.effects[i].Digest = digestOfAll(append(turns, w.effects[i].Digest))
	}
	slices.SortStableFunc(w.effects, func(a, b effect.Effect) int {
		return cmp.Or(cmp.Compare(b.Verdict, a.Verdict), cmp.Compare(b.Impact, a.Impact), cmp.Compare(b.Place.Tier, a.Place.Tier))
	})
	j := Judgement{Class: effect.ClassRead, Effects: w.effects, Created: w.shared.Created, Mode: envmap.Enforce}
	if len(j.Effects) > 0 {
		w.request.teach(&w.secrets)
	}
	values := &untyped{start: w.start}
	if w.request.Explain || slices.ContainsFunc(j.Effects, isToldOf) {
		values = w.untypedValues()
	}
	for i := range j.Effects {
		w.present(&j.Effects[i], values)
	}
	for _, notice := range slices.Compact(w.notices) {
		j.Notices = append(j.Notices, presentable(notice))
	}
	if len(j.Effects) > 0 {
		j.Verdict, j.Class = j.Effects[0].Verdict, j.Effects[0].Class()
	} else {
		j.Effects = []effect.Effect{}
	}
	for _, name := range w.notRead {
		if name == view.Unknown {
			name = "a command that cannot be worked out"
		}
		j.NotRead = append(j.NotRead, presentable(w.secrets.Hide(name)))
	}
	if j.Class == effect.ClassRead && len(j.NotRead) > 0 {
		j.Class = effect.ClassNotRead
	}
	if w.maps.joined != nil || j.Verdict != effect.Allow {
		w.guard(nil, func() {
			j.Map = w.Scene(w.start).Map
			j.Mode = j.Map.Mode
		})
	}
	return j
}

// isToldOf reports whether a message or the log will speak of e.
func isToldOf(e effect.Effect) bool { return e.Verdict != effect.Allow || e.Impact != effect.Read }

// present makes an effect's text fit to show and to store.
func (w *walk) present(e *effect.Effect, values *untyped) {
	if e.Locate = nil; w.presented == nil {
		w.presented = map[string]string{}
	}
	e.Does = cmp.Or(e.Does, "runs "+e.Operation)
	e.Resources, e.Details, e.Place.Evidence = slices.Clone(e.Resources), slices.Clone(e.Details), slices.Clone(e.Place.Evidence)
	texts := []*string{&e.Operation, &e.Does, &e.Instead, &e.Place.Label, &e.Place.Hint}
	for _, list := range [][]string{e.Resources, e.Details} {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	for i := range e.Place.Evidence {
		evidence := &e.Place.Evidence[i]
		texts = append(texts, &evidence.Value, &evidence.Source, &evidence.Finding)
	}
	for _, text := range texts {
		*text = values.inWords(e, *text)
	}
	written := *e
	for link := &e.Origin; *link != nil; link = &(*link).Parent {
		own := **link
		own.Text, own.File = values.inCommand(&written, own.Text), w.start.Short(own.File)
		own.Printers, *link = nil, &own
		texts = append(texts, &own.Text)
	}
	for _, text := range texts {
		shown, seen := w.presented[*text]
		if !seen {
			shown = presentable(w.secrets.Hide(*text))
			w.presented[*text] = shown
		}
		*text = shown
	}
}

func presentable(text string) string {
	const (
		shown = 400
		// Secrets are sought in more than is shown, so that the cut splits none unseen.
		searched = 8 * shown
	)
	if text == "" {
		return ""
	}
	text = redact.Secrets(strings.ReplaceAll(text[:min(len(text), searched)], view.Unknown, "…"))
	if len(text) > shown {
		text = strings.ToValidUTF8(text[:shown], "") + "…"
	}
	return redact.Visible(text)
}

func switchNotice(e *effect.Effect) string {
	return "prodgate: this " + e.Does + ", and your other terminals follow it: " + e.Place.Evidence[0].String() + "."
}
