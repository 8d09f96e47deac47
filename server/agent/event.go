package agent

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// A Kind says when an event is sent.
type Kind uint8

// The kinds. Only PreTool can stop anything.
const (
	PreTool Kind = iota
	PostTool
	SessionStart
	SessionEnd
	Other
)

// A Hook is one run of prodgate-hook.
type Hook struct {
	// Args are the agent's name and its name for the event. Both may be missing.
	Args    []string
	Environ []string
	// Dir is the hook's working folder, for an event that names none.
	Dir string
	// PID is the hook's process, or 0 if that is not known.
	PID   int
	Input []byte
}

// An Event is what an agent told the hook.
type Event struct {
	Agent Name
	Kind  Kind
	// Tool is the agent's name for the tool that is called.
	Tool string
	// Request has no Action for a tool that prodgate does not judge: that call passes.
	Request classifier.Request
	// Conversation, Call and Prompt are the agent's ids, and Subagent that of the
	// subagent that makes the call. Each is empty where the agent sends none.
	Conversation, Call, Prompt, Subagent string
	// Transcript is the path of the conversation's transcript, if there is one.
	Transcript string
	// Mode is the agent's permission mode, if it names one.
	Mode string
	// Failed is set after a call that the agent reports as failed.
	Failed bool
	// Implied is set for a command that a tool runs without the model having typed it, so that it can take no marker.
	Implied bool

	protocol *protocol
	held     *bool // once Held has been asked
	view     view.View
	pid      int
}

// A Decoder reads events, and remembers the agents' files between them. It is
// safe for concurrent use.
type Decoder struct{ cache *view.Cache }

// NewDecoder returns a decoder with nothing cached.
func NewDecoder() *Decoder { return &Decoder{view.NewCache()} }

// Decode reads an event. Even beside an error, the event has its Agent and Kind
// and can Answer; unless something says otherwise, its Kind is PreTool.
func (d *Decoder) Decode(hook Hook) (*Event, error) {
	var args [2]string
	copy(args[:], hook.Args)
	payload := parse(hook.Input)
	a, known := choose(Name(args[0]), payload)
	p := &a.protocol
	if a.dialect != nil {
		p = cmp.Or(a.dialect(payload), p)
	}
	e := &Event{Agent: a.Name, protocol: p, pid: hook.PID, view: view.ForOneRequest(d.cache, hook.Dir, hook.Environ)}
	if !known {
		return e, fmt.Errorf("the hook is registered for an unknown agent %q; run `prodgate install` to register it again", args[0])
	}
	if name := cmp.Or(payload.optional("hook_event_name"), args[1]); name != "" {
		e.Kind = p.kind(name)
	}
	e.Request.Environ = hook.Environ
	p.decode(e, payload)
	if e.Kind == PreTool || e.Kind == PostTool {
		e.Request.Action = p.action(e, payload)
	}
	if err := *payload.err; err != nil {
		e.Request.Action = nil
		return e, fmt.Errorf("cannot read the event from %s: %w", a.Name, err)
	}
	e.Request.Dir = e.view.Dir()
	if _, isCommand := e.Request.Action.(classifier.Command); isCommand && e.Kind == PreTool || e.Kind == SessionStart {
		e.Request.Shell = a.shell(e)
	}
	return e, nil
}

// choose finds the agent. Others load Claude Code's settings, with or without
// their arguments, so under its name the payload has the last word.
func choose(name Name, payload object) (a *Agent, known bool) {
	if name != "" && name != Claude {
		a = Named(name)
		return cmp.Or(a, &claude), a != nil
	}
	for _, a := range agents {
		if a.recognises != nil && a.recognises(payload) {
			return a, true
		}
	}
	return &claude, true
}

// kind reads an event's name. A name that belongs to another agent is still
// understood, so that a misfiled registration cannot let a call through.
func (p *protocol) kind(event string) Kind {
	if kind, ok := p.kinds[event]; ok {
		return kind
	}
	for _, other := range agents {
		if kind, ok := other.kinds[event]; ok {
			return kind
		}
	}
	return Other
}

// enter moves the event to the folder that the payload names, if it names one.
func (e *Event) enter(dir string) {
	if dir != "" {
		e.view = e.view.Chdir(dir)
	}
}

// project notes the agent's project folder: the first of dirs that is absolute.
func (e *Event) project(dirs ...string) {
	for _, dir := range dirs {
		if filepath.IsAbs(dir) {
			e.Request.Project = dir
			return
		}
	}
}

// Held reports whether an ask might not reach a person, and so must be sent as
// a deny with a code. It may read files: call it only when there is an ask.
func (e *Event) Held() bool {
	if e.held == nil {
		e.held = new(e.protocol.showsAsk == nil || !e.protocol.showsAsk(e))
	}
	return *e.held
}

// Answer returns what the hook prints for a verdict on a tool call, with exit
// status 0. It is never an explicit allow, and an ask that is Held is a deny.
// The notices are for the person.
func (e *Event) Answer(verdict effect.Verdict, reason string, notices []string) []byte {
	notice := strings.Join(notices, "\n")
	switch {
	case e.Kind != PreTool:
		return nil
	case verdict == effect.Allow:
		return e.protocol.pass(notice).bytes()
	case verdict == effect.Ask && e.Held():
		verdict = effect.Deny
	}
	return e.protocol.stop(verdict, reason, notice).bytes()
}

// Greet returns what the hook prints to give the model text at SessionStart.
func (e *Event) Greet(text string) []byte { return e.protocol.greet(text).bytes() }
