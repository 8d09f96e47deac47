package server

import (
	"context"
	"strings"

	"prodgate/classifier"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
	"prodgate/server/agent"
)

const conduct = "If prodgate stops a call, do not reach the same end another way, and do not edit its map or its hook. " +
	"Tell the user what was stopped and why, then do as its message says."

// greet answers the start of a conversation: it tells the model where its tools
// point, and how to behave when it is stopped.
func (g *gate) greet(event *agent.Event) []byte {
	request := event.Request
	if envmap.Load(view.New(g.maps, request.Dir, request.Environ), request.Dir, request.Project).Mode == envmap.Observe {
		return nil // a trial must show how the agent behaves unguarded
	}
	return event.Greet(greeting(g.classifier.Status(context.Background(), request)))
}

func greeting(status classifier.Status) string {
	lines := []string{"prodgate checks your commands: changes to production need the user's approval, and destructive ones are denied."}
	if len(status.Targets) > 0 {
		lines = append(lines, "Unless a command names another target, these tools point at:")
	}
	for _, t := range status.Targets {
		name := t.Name()
		if t.Tier == target.Production {
			name = "PRODUCTION"
		}
		lines = append(lines, "- "+t.Tool+": "+t.Label+" ("+name+")")
	}
	if len(status.Problems) > 0 {
		lines = append(lines, "The map is broken, so every change will ask. Tell the user: "+status.Problems[0])
	}
	return strings.Join(append(lines, conduct), "\n")
}
