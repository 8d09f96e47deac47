// Package audit writes and reads the log of what the gate did. docs/audit.md
// describes its format.
package audit

import (
	"time"

	"go.uber.org/zap"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/redact"
	"prodgate/envdetect/target"
	"prodgate/server/approval"
)

// Version is the format of the records that this build writes and reads.
const Version = 1

// An Event says what a record is about.
type Event string

// The events.
const (
	// Call is a tool call that was judged.
	Call Event = "call"
	// Ran says that a call whose verdict was not allow has run.
	Ran Event = "ran"
	// Withheld says that a call reached for credentials that were withheld from it.
	Withheld Event = "withheld"
	// Probe is a call with which doctor tried the hook. It has no verdict or outcome.
	Probe Event = "probe"
	// Approve, Grant and Revoke are what the person did in their terminal.
	Approve Event = "approve"
	Grant   Event = "grant"
	Revoke  Event = "revoke"
)

// An Outcome is what the gate made of a verdict.
type Outcome string

// The outcomes.
const (
	Passed   Outcome = "passed"
	Asked    Outcome = "asked"
	Held     Outcome = "held"
	Denied   Outcome = "denied"
	Lifted   Outcome = "lifted"
	Observed Outcome = "observed"
)

// Outcomes lists them all.
var Outcomes = []Outcome{Passed, Asked, Held, Denied, Lifted, Observed}

// A Record is one line of the log. Its text must be free of secrets.
type Record struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"`
	Event   Event     `json:"event"`
	Verdict string    `json:"verdict"`
	Outcome Outcome   `json:"outcome"`
	Class   string    `json:"class"`

	User string `json:"user"`
	Host string `json:"host"`
	// Build is prodgate's version, and Map the digest of the map in force.
	Build string `json:"version"`
	Map   string `json:"map"`

	Agent        string `json:"agent"`
	Conversation string `json:"conversation"`
	Subagent     string `json:"subagent"`
	// Call joins a Ran record to the one that judged the call.
	Call    string   `json:"call"`
	Dir     string   `json:"dir"`
	Tool    string   `json:"tool"`
	Command string   `json:"command"`
	Effects []Effect `json:"effects"`
	Rerun   *Rerun   `json:"rerun"`

	// Code is the one that was issued or approved.
	Code      string          `json:"code"`
	Approvals []approval.Use  `json:"approvals"`
	Grant     *approval.Grant `json:"grant"`
	// Note says why input was not read, why a marker did not count, or what was withheld.
	Note string `json:"note"`
	// Failed says that the agent reported the call that ran as failed.
	Failed bool `json:"failed"`
}

// Stopped reports whether the record is of a call whose verdict was ask or deny.
func (r *Record) Stopped() bool { return r.Event == Call && r.Outcome != Passed }

// fields leaves out what is empty. What filters look at most comes first.
func (r *Record) fields() []zap.Field {
	if r.Conversation == ProbeConversation && r.Event == Call { // so that no reader counts it, and no alert fires
		r.Event, r.Verdict, r.Outcome, r.Class, r.Effects, r.Rerun = Probe, "", "", "", nil, nil
	}
	fields := append(make([]zap.Field, 0, 24), zap.Int("v", Version), zap.String("time", r.Time.UTC().Format(timeLayout)))
	for _, text := range [...][2]string{
		{"event", string(r.Event)}, {"verdict", r.Verdict}, {"outcome", string(r.Outcome)}, {"class", r.Class},
		{"agent", r.Agent}, {"conversation", r.Conversation}, {"subagent", r.Subagent}, {"call", r.Call},
		{"dir", r.Dir}, {"tool", r.Tool}, {"command", r.Command}, {"code", r.Code}, {"note", r.Note},
		{"user", r.User}, {"host", r.Host}, {"version", r.Build}, {"map", r.Map},
	} {
		if text[1] != "" {
			fields = append(fields, zap.String(text[0], text[1]))
		}
	}
	if r.Failed {
		fields = append(fields, zap.Bool("failed", true))
	}
	if r.Grant != nil {
		fields = append(fields, zap.Reflect("grant", r.Grant))
	}
	if r.Rerun != nil {
		fields = append(fields, zap.Reflect("rerun", r.Rerun))
	}
	if len(r.Approvals) > 0 {
		fields = append(fields, zap.Reflect("approvals", r.Approvals))
	}
	if len(r.Effects) > 0 {
		fields = append(fields, zap.Reflect("effects", r.Effects))
	}
	return fields
}

const timeLayout = "2006-01-02T15:04:05.000Z"

// An Effect is the log's account of an effect.
type Effect struct {
	Verdict   string   `json:"verdict"`
	Class     string   `json:"class"`
	Impact    string   `json:"impact"`
	Operation string   `json:"operation"`
	Resources []string `json:"resources,omitempty"`
	// Summary ends the sentence "this …", and Reasons are the lines under it.
	Summary string   `json:"summary"`
	Reasons []string `json:"reasons,omitempty"`
	Times   int      `json:"times,omitempty"`

	Environment string            `json:"environment,omitempty"`
	Target      string            `json:"target,omitempty"`
	Evidence    []target.Evidence `json:"evidence,omitempty"`
	// Names are the targets of a stop, as a grant would name them.
	Names []approval.Name `json:"names,omitempty"`
	// Hint is the command that adds an unknown target to the map.
	Hint string `json:"hint,omitempty"`
}

// Effects returns the log's account of effects, without the reads that pass.
func Effects(effects []effect.Effect) []Effect {
	var logged []Effect
	for i := range effects {
		e := &effects[i]
		if e.Verdict == effect.Allow && e.Impact == effect.Read {
			continue
		}
		entry := Effect{
			Verdict: e.Verdict.String(), Class: string(e.Class()), Impact: e.Impact.String(), Operation: e.Operation,
			Resources: e.Resources, Summary: classifier.Summary(e), Target: e.Place.Label, Evidence: e.Place.Evidence, Hint: e.Place.Hint,
		}
		if e.Verdict != effect.Allow {
			entry.Names = approval.Names(e.Place)
			for _, reason := range classifier.Reasons(e) {
				entry.Reasons = append(entry.Reasons, redact.Suspects(reason))
			}
		}
		if e.Times > 1 {
			entry.Times = e.Times
		}
		if e.Place.Tier != target.Unresolved {
			entry.Environment = e.Place.Name()
		}
		logged = append(logged, entry)
	}
	return logged
}
