package classifier

import (
	"context"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools"
	"prodgate/envdetect/target"
)

// A Status says where commands would land right now. Its text is free of secrets.
type Status struct {
	Targets []ToolTarget `json:"targets"`
	// Problems are the map's mistakes.
	Problems []string `json:"problems,omitempty"`
}

// A ToolTarget is where one tool points when a command names no target.
type ToolTarget struct {
	Tool string `json:"tool"`
	target.Place
}

// Status returns the current target of each tool that is configured. It reads
// no Action from the request.
func (c *Classifier) Status(ctx context.Context, request Request) Status {
	w := c.newWalk(ctx, request)
	status := Status{Targets: []ToolTarget{}}
	for _, family := range tools.Families {
		for _, declared := range family.Tools {
			listed := slices.ContainsFunc(status.Targets, func(t ToolTarget) bool { return t.Tool == declared.Status })
			if declared.Status == "" || listed {
				continue
			}
			w.guard(nil, func() {
				if place, configured := w.currentPlace(declared); configured {
					status.Targets = append(status.Targets, ToolTarget{declared.Status, place})
				}
			})
		}
	}
	for _, problem := range w.Scene(w.start).Map.Problems {
		status.Problems = append(status.Problems, presentable(problem.Error()))
	}
	return status
}

func (w *walk) currentPlace(declared *tool.Tool) (place target.Place, configured bool) {
	t := declared.NewCall(w, effect.Invocation{Args: strings.Fields(declared.Names)[:1], View: w.start}).Locate()
	e := effect.Effect{Place: w.Scene(w.start).Place(t)}
	w.present(&e, w.untypedValues())
	// With nothing set up, a tool still has a profile or a namespace called default.
	named := slices.ContainsFunc(t.Clues, func(clue target.Clue) bool { return clue.Value != "default" })
	return e.Place, named || e.Place.Environment != ""
}
