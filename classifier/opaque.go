package classifier

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
)

// Opaque implements effect.Walk.
func (w *walk) Opaque(inv effect.Invocation) {
	for _, inv.View = range inv.View.Ways() {
		w.judgeUnread(inv)
	}
}

func (w *walk) judgeUnread(inv effect.Invocation) {
	name := tool.ProgramName(inv.Args[0])
	// An installed program answers these and stops. A script may ignore them, and run.
	if len(inv.Args) == 2 && name == inv.Args[0] && !strings.Contains(name, ".") && slices.Contains([]string{"--version", "-version", "version"}, inv.Args[1]) {
		return
	}
	if w.request.Explain && !w.muted && !slices.Contains(w.notRead, name) {
		w.notRead = append(w.notRead, name)
	}
	e := effect.Effect{Impact: effect.CannotTell, Operation: name, Does: "runs " + name + ", whose impact prodgate cannot tell,"}
	if remote := inv.View.Remote(); remote != nil {
		e.Locate = remote.Locate
		w.Report(inv, e)
	}
	handed := append(w.exported.in(inv.View), identitiesIn(inv.Args)...)
	if len(handed) == 0 {
		return
	}
	scene := w.Scene(inv.View)
	for _, locate := range handed {
		t := locate(scene)
		// A broken map may have lost the very line that would place it.
		if tier := scene.Place(t).Tier; tier == target.Production || tier == target.Unknown && len(t.Clues) > 0 && len(scene.Map.Problems) > 0 {
			e.Locate = func() target.Target { return t }
			w.Report(inv, e)
			return
		}
	}
}
