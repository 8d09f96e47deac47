package classifier

import (
	"fmt"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/target"
)

// maxExplained is how many effects a stop describes in full.
const maxExplained = 4

// Explain says, for each of stops, what would happen, where, and how prodgate
// knows. What to do next depends on the agent: see NextStep.
func Explain(stops []effect.Effect) string {
	var text strings.Builder
	var said []string // by the effect before, which often shares its command and evidence
	for i := range stops {
		e := &stops[i]
		if i == 0 {
			text.WriteString("prodgate: this " + Summary(e) + ".")
		} else {
			text.WriteString("\nIt also " + Summary(e) + ".")
		}
		if i < maxExplained {
			reasons := Reasons(e)
			for _, line := range reasons {
				if !slices.Contains(said, line) {
					text.WriteString("\n  " + line)
				}
			}
			said = reasons
		} else if rest := len(stops) - i - 1; i >= 3*maxExplained && rest > 0 {
			fmt.Fprintf(&text, "\nAnd %d more: prodgate why lists them all.", rest)
			break
		}
	}
	return text.String()
}

// Summary ends the sentence "this …" with what an effect does, and where.
func Summary(e *effect.Effect) string {
	switch {
	case e.Kind == effect.Unread:
		return "command " + e.Does + ", so it may do anything"
	case e.Kind == effect.Loss && e.Place.Local:
		return strings.TrimSuffix(e.Does, ",") + " on this machine, and it may be the only copy"
	case e.IsPaidCall() && e.Times >= effect.Unbounded:
		return e.Does + ", any number of times"
	case e.IsPaidCall() && e.Times > 1:
		return fmt.Sprintf("%s, up to %d times", e.Does, e.Times)
	case e.Kind != effect.Remote || e.Place.Tier == target.Unresolved:
		return strings.TrimSuffix(e.Does, ",")
	case e.Place.Tier == target.Unknown:
		return e.Does + " on a target that may be production"
	case e.Place.Local:
		return e.Does + " on this machine"
	}
	place := e.Place.Name()
	if e.Place.Tier == target.Production && place != "production" {
		place = "production (" + place + ")"
	}
	if e.Impact == effect.Destructive && e.Verdict != effect.Allow {
		return e.Does + " in " + place + ", which cannot be undone"
	}
	return e.Does + " in " + place
}

// Reasons returns the lines under an effect's summary: the chain of commands
// that leads to it, its details and the evidence.
func Reasons(e *effect.Effect) []string {
	var lines []string
	if chain := Chain(e.Origin); chain != "" {
		lines = append(lines, chain)
	}
	lines = append(lines, e.Details...)
	if e.Kind == effect.Remote {
		for _, evidence := range e.Place.Evidence {
			lines = append(lines, evidence.String())
		}
	}
	if e.Place.Hint != "" {
		lines = append(lines, "The user can map it with: "+e.Place.Hint)
	}
	if e.Instead != "" {
		lines = append(lines, "This passes, and can be undone: "+e.Instead)
	}
	return lines
}

// Chain returns the commands that lead to origin, outermost first.
func Chain(origin *effect.Origin) string {
	const outerWidth = 60
	var links []string
	for o := origin; o != nil; o = o.Parent {
		text := o.Text
		if o != origin && len(text) > outerWidth {
			text = strings.ToValidUTF8(text[:outerWidth], "") + "…"
		}
		if text != "" {
			links = append(links, text)
		}
	}
	slices.Reverse(links)
	chain := strings.Join(slices.Compact(links), " → ")
	if origin != nil && origin.File != "" {
		chain += fmt.Sprintf("  (%s:%d)", origin.File, origin.Line)
	}
	return chain
}

// NextStep is the last line of a stop that is neither held nor lifted.
func NextStep(verdict effect.Verdict) string {
	if verdict == effect.Deny {
		return "Do not try another way. If it is really meant, ask the user to run it in their own terminal."
	}
	return "Approve it only if this is what you meant."
}
