// Package classifier finds the effects of a command, and the verdict on them.
// It changes nothing and starts no program.
package classifier

import (
	"context"
	"time"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/shell"
	"prodgate/envdetect"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/view"
)

// A Classifier judges requests, keeping parsed files between them. It is safe
// for concurrent use.
type Classifier struct{ cache *view.Cache }

// New returns a classifier with nothing cached.
func New() *Classifier { return &Classifier{view.NewCache()} }

// A Request is one tool call of an agent, and the machine as it would see it.
type Request struct {
	Action Action
	// Dir is the working folder, and Project the agent's project folder, if any.
	Dir, Project string
	// Environ holds the hook's variables, as NAME=value.
	Environ []string
	// Shell is how the agent starts the shell for a Command.
	Shell shell.Setup
	// Began returns when the conversation began, or the zero time. It may be nil.
	Began func() time.Time
	// WasCreated is as in envdetect.Request.
	WasCreated func(path string) bool
	// Offline forbids asking STS.
	Offline bool
	// Explain resolves the targets of reads too.
	Explain bool
}

// An Action is what a tool call does: a Command, a FileChange or an MCPCall.
type Action interface {
	walk(w *walk, inv effect.Invocation)
}

// A Command is a line for a shell.
type Command struct {
	Text       string
	PowerShell bool
}

// A FileChange is a call of an agent's own file tools.
type FileChange struct {
	// Tool is the agent's name for the tool, such as "Edit".
	Tool  string
	Edits []Edit
}

// An Edit changes one file: it deletes or moves it, replaces Old with New in it,
// or, with no Old, writes New as its whole content. New may be view.Unknown.
type Edit struct {
	Path, Old, New string
	Delete         bool
	MoveTo         string
}

// An MCPCall is a call of an MCP server's tool.
type MCPCall struct {
	// Server may be empty, where the agent joins both names in Tool.
	Server, Tool string
	// Arguments is a JSON object.
	Arguments string
}

// A Judgement is the answer to a request. Its text is free of secrets.
type Judgement struct {
	Verdict effect.Verdict `json:"verdict"`
	Class   effect.Class   `json:"class"`
	// Effects come strictest first.
	Effects []effect.Effect `json:"effects"`
	// Notices are for the person, whatever the verdict.
	Notices []string `json:"notices,omitempty"`
	// NotRead names, if the request asks to Explain, the programs that pass although what they do was not read.
	NotRead []string `json:"not_read,omitempty"`
	// Created is as in envdetect.Request.
	Created []string `json:"-"`
	// Mode is the map's. Under Observe, the verdict is only to be logged.
	Mode envmap.Mode `json:"mode"`
	// Map is nil unless the judgement needed one.
	Map *envmap.Map `json:"-"`

	withholding func() *Withholding
}

// Withholding finds what could be kept from the code that is not read, or returns nil.
func (j Judgement) Withholding() *Withholding {
	if j.withholding == nil {
		return nil
	}
	return j.withholding()
}

// Outcome returns the judgement without the means to go on judging, which hold on to much memory.
func (j Judgement) Outcome() Judgement {
	j.withholding = nil
	return j
}

// Stops returns the effects that ask or are denied.
func (j Judgement) Stops() []effect.Effect {
	for i := range j.Effects {
		if j.Effects[i].Verdict == effect.Allow {
			return j.Effects[:i]
		}
	}
	return j.Effects
}

// Scene returns what can be consulted before the request's action has done anything.
func (c *Classifier) Scene(ctx context.Context, request Request) envdetect.Scene {
	w := c.newWalk(ctx, request)
	return w.Scene(w.start)
}

// Judge answers a request. It always reaches a verdict: whatever breaks, or is
// not read within the limits, becomes an effect that asks.
func (c *Classifier) Judge(ctx context.Context, request Request) Judgement {
	ctx, cancel := context.WithTimeout(ctx, MaxTime)
	defer cancel()
	w := c.newWalk(ctx, request)
	j, isRepeat := c.recall(w)
	if !isRepeat {
		j = c.judgeAfresh(w)
		w.keep(j)
	}
	return j
}

func (c *Classifier) judgeAfresh(w *walk) Judgement {
	w.guard(nil, func() { w.request.Action.walk(w, effect.Invocation{View: w.start}) })
	j := w.judgement()
	j.withholding = c.withholding(w)
	return j
}
