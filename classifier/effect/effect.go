// Package effect holds the words that every part of the classifier shares:
// invocation, effect, impact and verdict.
package effect

import "prodgate/envdetect/target"

// An Impact is a row of the verdict table, in rising order of harm.
type Impact uint8

// The impacts. The zero value is none of them, so a rule cannot be a read by omission.
const (
	Read Impact = iota + 1
	Write
	CannotTell
	Destructive
)

func (i Impact) String() string {
	return [...]string{"none", "read", "write", "cannot-tell", "destructive"}[i]
}

// MarshalText writes the impact by name.
func (i Impact) MarshalText() ([]byte, error) { return []byte(i.String()), nil }

// A Verdict is the gate's answer, in rising order of strictness.
type Verdict uint8

// The verdicts.
const (
	Allow Verdict = iota
	Ask
	Deny
)

func (v Verdict) String() string { return [...]string{"allow", "ask", "deny"}[v] }

// MarshalText writes the verdict by name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// A Kind says which rules judge an effect.
type Kind uint8

const (
	// Remote acts on a target, and is judged by the verdict table.
	Remote Kind = iota
	// Loss loses local content. A Write passes once Backups are kept; deleting
	// the only copy is Destructive, and unknown paths are CannotTell. Both ask.
	Loss
	// Ruin deletes the root, a system folder, the home folder or the project. It is denied.
	Ruin
	// Paid bills, or prints a key that does. It asks.
	Paid
	// Gate changes prodgate itself. A Write asks; approving or granting is Destructive and denied.
	Gate
	// Unread is input that was not read: a syntax error, or a limit. It asks.
	Unread
	// Unlisted is a program that allowlist mode does not know. It asks.
	Unlisted
)

func (k Kind) String() string {
	return [...]string{"remote", "local-loss", "local-ruin", "paid", "gate", "unread", "unlisted"}[k]
}

// MarshalText writes the kind by name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// Unbounded is the count of something that repeats an unknown number of times.
const Unbounded = 1 << 30

// An Effect is one operation on a resource. Whoever reports it states facts;
// the classifier fills in Place and Verdict.
type Effect struct {
	Kind   Kind   `json:"kind"`
	Impact Impact `json:"impact"`
	// Operation is the same however the command is typed: "kubectl delete".
	Operation string `json:"operation"`
	// Does ends the sentence "this …": `deletes the namespace "shop"`.
	Does string `json:"does"`
	// Resources name what is changed. They are matched against resource
	// prefixes and protected names, so leave out what is only read.
	Resources []string `json:"resources,omitempty"`
	// Details are further lines for the person: "notes/: 14 untracked files".
	Details []string `json:"details,omitempty"`
	// Instead offers a safer command: "prodgate trash notes".
	Instead string `json:"instead,omitempty"`
	// Backups are absolute paths that the server must keep a copy of first.
	Backups []string `json:"backups,omitempty"`
	// Times is how often it happens; 0 means once. Loops around it multiply this.
	Times int `json:"times,omitempty"`

	// Locate finds a Remote effect's target. It runs only if the answer depends on it.
	Locate func() target.Target `json:"-"`
	// OnlyProduction lets an unknown target pass, as for HTTP requests and git pushes.
	OnlyProduction bool `json:"-"`
	// Ambient marks unread code that reaches the target only by the cloud's or cluster's identity that the shell
	// already had. It holds the provider's name, such as "AWS".
	Ambient string `json:"-"`
	// PrintsSecret marks a read that shows a secret, which an environment may gate.
	PrintsSecret bool `json:"-"`
	// MayDestroy marks a write that may lose data, such as an apply with no plan. Only a grant that names it lifts it.
	MayDestroy bool `json:"-"`
	// Switches marks a read that points a shared context at the target.
	Switches bool `json:"-"`
	// Erases marks the loss of a whole Database or Volume, which asks even on this
	// machine. With no Value, the name is taken from the target's clue of that kind.
	Erases target.Clue `json:"-"`

	// Digest, on an ask, stands for all that the person is asked about: the invocation as
	// parsed, its target, and the content of the files that it reads. It reads those files.
	Digest  func() string `json:"-"`
	Origin  *Origin       `json:"origin,omitempty"`
	Place   target.Place  `json:"target,omitzero"`
	Verdict Verdict       `json:"verdict"`
}

// IsPaidCall reports whether e bills, and so can be counted. Printing a key is no call.
func (e *Effect) IsPaidCall() bool { return e.Kind == Paid && e.Impact != Read }

// Unreadable returns the effect of input that was not read. does ends the sentence "this command …".
func Unreadable(does string) Effect {
	return Effect{Kind: Unread, Impact: CannotTell, Operation: "unread", Does: does}
}

// A Class is the summary of an effect that users see.
type Class string

// The classes. An effect that is not Remote has its kind's name as its class.
const (
	ClassRead            Class = "read"
	ClassNonProdWrite    Class = "non-prod-write"
	ClassProdWrite       Class = "prod-write"
	ClassProdDestructive Class = "prod-destructive"
	ClassUnknownTarget   Class = "unknown-target"
	// ClassNotRead is that of a command which passes, though not all of it was read.
	ClassNotRead Class = "not-read"
)

// Class returns the class of a judged effect.
func (e *Effect) Class() Class {
	switch {
	case e.Kind != Remote && e.Verdict != Allow:
		return Class(e.Kind.String())
	case e.Impact == Read:
		return ClassRead
	case e.Place.Tier == target.Production && e.Impact == Destructive:
		return ClassProdDestructive
	case e.Place.Tier == target.Production:
		return ClassProdWrite
	case e.Place.Tier == target.Unknown && !e.OnlyProduction:
		return ClassUnknownTarget
	}
	return ClassNonProdWrite
}
