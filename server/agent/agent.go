// Package agent describes the coding agents, each as one value in one file: its
// hook protocol, its shell, its transcript and how the hook is registered with it.
// It turns an agent's events into an Event, and a verdict into that agent's answer.
package agent

import (
	"slices"

	"prodgate/classifier"
	"prodgate/classifier/agentdir"
	"prodgate/classifier/effect"
	"prodgate/classifier/language/shell"
	"prodgate/envdetect/view"
	"prodgate/server/agent/settings"
)

var agents = []*Agent{&claude, &codex, &gemini, &copilot, &cursor, &openCode, &kilo, &qwen, &pi, &cline}

// A Name is an agent's name, as the hook's first argument gives it.
type Name string

// An Agent is all that prodgate knows of one coding agent.
type Agent struct {
	Name Name
	// Title is the product's name, and Caveat what the person should know on installing.
	Title, Caveat string
	Layout        *agentdir.Layout
	Hooks         settings.Hooks
	Probe         Probe
	Transcript    Transcript
	// LoadsAliases is set if the user's aliases and functions work in the agent's shell.
	LoadsAliases bool

	protocol
	// dialect returns another protocol for a payload, or nil. It may be nil.
	dialect func(payload object) *protocol
	// recognises tells the agent's payloads when they come without its name. It may be nil.
	recognises func(payload object) bool
	// shell says how the agent starts the shell for a command.
	shell func(e *Event) shell.Setup
	// keepsShell is set if one shell runs all of a conversation's commands.
	keepsShell bool
}

// A protocol is one agent's way to talk to a hook.
type protocol struct {
	// kinds has the events that matter, by the agent's names for them.
	kinds map[string]Kind
	// decode fills in an event, but for its action.
	decode func(e *Event, payload object)
	// action returns what a tool call does, or nil.
	action func(e *Event, payload object) classifier.Action
	// showsAsk reports whether a person is sure to see an ask. Nil means never.
	showsAsk func(e *Event) bool
	// stop answers with an ask or a deny.
	stop func(verdict effect.Verdict, reason, notice string) document
	// pass answers with no opinion. A nil document is silence.
	pass func(notice string) document
	// greet adds text to the model's context.
	greet func(text string) document
}

// A Probe plays the agent's side of the protocol, for doctor.
type Probe struct {
	// Covers reports whether a registration is called for every shell command.
	Covers func(settings.Registration) bool
	// Payload returns the event for a call.
	Payload func(ProbeCall) map[string]any
	// Decision is the gjson path at which the agent looks in the answer.
	Decision string
}

// A ProbeCall is a shell command that is only shown to the hook.
type ProbeCall struct{ Event, Conversation, Command, Dir string }

func selects(tool string) func(settings.Registration) bool {
	return func(r settings.Registration) bool { return settings.Matches(r.Matcher, tool) }
}

// All returns every agent that prodgate can guard.
func All() []*Agent { return slices.Clone(agents) }

// Names returns the agents' names.
func Names() (names []string) {
	for _, a := range agents {
		names = append(names, string(a.Name))
	}
	return names
}

// Named returns the agent with a name, or nil.
func Named(name Name) *Agent {
	if i := slices.IndexFunc(agents, func(a *Agent) bool { return a.Name == name }); i >= 0 {
		return agents[i]
	}
	return nil
}

// Shell returns how the agent would start a new conversation's shell, were it run in v.
func (a *Agent) Shell(v view.View) shell.Setup { return a.shell(&Event{Agent: a.Name, view: v}) }
