package classifier

import (
	"context"
	"crypto/rand"
	"slices"
	"strconv"
	"strings"
	"sync"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// judgements holds those of costly or repeated commands, since an agent runs the same build or tests again and again.
var judgements view.Answers[Judgement]

// repeatKey tells a request from any other with the same folder and variables. It is "" for one that is never kept.
func (r Request) repeatKey() string {
	const longest = 4 << 10
	command, ok := r.Action.(Command)
	if !ok || r.Explain || len(command.Text) > longest {
		return ""
	}
	parts := []string{r.Project, r.Shell.Program, strconv.FormatBool(command.PowerShell)}
	for _, list := range [][]string{r.Shell.Aliases, r.Shell.Startup, r.Shell.Exports, r.Shell.Prelude, {command.Text}} {
		parts = append(append(parts, strconv.Itoa(len(list))), list...)
	}
	return strings.Join(parts, "\x00")
}

// keep stores a judgement that took much work or has been asked for before, and that leaves nothing to go on judging.
func (w *walk) keep(j Judgement) {
	const (
		leastWork   = 32 // steps and paths; a typed command takes about 20
		effectBytes = 2 << 10
	)
	key := w.request.repeatKey()
	if key == "" || j.withholding != nil || w.shared.Context.Err() != nil {
		return
	}
	if w.steps+w.start.PathsSeen() >= leastWork || judgements.WasAsked(key) {
		judgements.Keep(w.start, key, len(j.Effects)*effectBytes, j.detached)
	}
}

// detached returns a copy whose effects can be changed, and which holds on to no walk.
func (j Judgement) detached() Judgement {
	j.Effects = slices.Clone(j.Effects)
	for i := range j.Effects {
		e := &j.Effects[i]
		e.Details, e.Digest = slices.Clip(e.Details), nil
	}
	return j
}

// recall returns the judgement of the same request, if nothing that it rests on has changed.
func (c *Classifier) recall(w *walk) (j Judgement, ok bool) {
	request := w.request
	if key := request.repeatKey(); key != "" {
		j, ok = judgements.Find(w.start, key)
	}
	if !ok {
		return j, false
	}
	// A digest also covers files that the verdict does not rest on, so it always comes from a new walk.
	again := sync.OnceValue(func() []effect.Effect {
		ctx, cancel := context.WithTimeout(context.Background(), MaxTime)
		defer cancel()
		return c.judgeAfresh(c.newWalk(ctx, request)).Effects
	})
	j = j.detached()
	for i, e := range j.Effects {
		if e.Verdict == effect.Ask {
			j.Effects[i].Digest = func() string { return digestAt(again(), i, e.Does) }
		}
	}
	return j, true
}

// digestAt returns the digest of the i-th effect. If that is no longer the same ask, no approval covers it.
func digestAt(effects []effect.Effect, i int, does string) string {
	if i >= len(effects) || effects[i].Does != does || effects[i].Digest == nil {
		return rand.Text()
	}
	return effects[i].Digest()
}
