package settings

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/server/agent/settings/jsonc"
)

// Timeout, in seconds, outlasts the hook's own waits: for the daemon, then for its stand-in.
const Timeout = 15

// Hooks says how the hook is registered with an agent: by entries under "hooks"
// in JSON settings or, if Plugin is set, by a script that runs it.
type Hooks struct {
	// File returns where the registration for a scope goes, or "" if there is no such scope.
	File func(Machine, Scope) string

	// Events start with those that come before a tool call.
	Events []Event
	// Grouped puts each handler in a group, which holds the matcher.
	Grouped bool
	// Versioned files start with "version": 1.
	Versioned bool
	// Handler returns the entry that runs the hook with args.
	Handler func(m Machine, scope Scope, e Event, args []string) Handler

	// Plugin is the agent's own part of the script.
	Plugin string
	// ManagedList names the file, beside a managed plugin, whose "plugin" list must name it.
	ManagedList string

	// Elsewhere returns more files that the agent loads hooks from. It may be nil.
	Elsewhere func(Machine) []Source
	// Obstacle returns why the agent would not run a registered hook, or nil. It may be nil.
	Obstacle func(Machine, Registration) *Obstacle
}

// An Event is one that the hook is registered for.
type Event struct {
	Name string
	// Tools are the patterns of the tools that it is for. With none, it is for all.
	Tools []string
	// Stops marks an event that comes before a tool call.
	Stops bool
}

// Matcher returns the expression that selects the event's tools.
func (e Event) Matcher() string {
	if len(e.Tools) == 0 {
		return ""
	}
	return "^(" + strings.Join(e.Tools, "|") + ")$"
}

// OnFailure makes a broken hook block a tool call, and nothing else.
func (e Event) OnFailure() string {
	if e.Stops {
		return "block"
	}
	return ""
}

// A Handler has the members of every agent's entry for a hook.
type Handler struct {
	Name       string   `json:"name,omitempty"`
	Type       string   `json:"type,omitempty"`
	Matcher    string   `json:"matcher,omitempty"`
	Command    string   `json:"command,omitempty"`
	Exec       string   `json:"exec,omitempty"`
	Args       []string `json:"args,omitempty"`
	Timeout    int      `json:"timeout,omitempty"`
	TimeoutSec int      `json:"timeoutSec,omitempty"`
	OnFailure  string   `json:"onFailure,omitempty"`
	FailClosed bool     `json:"failClosed,omitempty"`
}

// A Source is a file that an agent loads hooks from.
type Source struct {
	Path  string
	Scope Scope
}

// A Registration is an entry that runs the hook before a tool call.
type Registration struct {
	Source
	Event, Matcher string
	// Program is the hook. The agent runs Line in a shell or, without one, Program with Args.
	Program, Line string
	Args          []string
	// FailsClosed is set if the entry asks the agent to block when the hook fails.
	FailsClosed bool

	Entry gjson.Result
	// Position is the index of the entry's group, and its index in that.
	Position [2]int
	// Written is how the file that holds the entry departs from JSON.
	Written jsonc.Liberties
	// Outdated is set for a plugin that differs from this build's.
	Outdated bool
}

// An Obstacle is why an agent would not run a hook that is registered.
type Obstacle struct{ Problem, Fix string }

// NotPlain is the obstacle for an agent that wants strict JSON.
var NotPlain = &Obstacle{
	"the file is not plain JSON, so the agent ignores all of it without a word",
	"take out its comments, trailing commas and byte order mark",
}

// Blocked returns an obstacle.
func Blocked(problem, fix string) *Obstacle { return &Obstacle{problem, fix} }

// Matches reports whether a hook's matcher may select a tool. One that Go cannot compile may.
func Matches(matcher, tool string) bool {
	pattern, err := regexp.Compile(matcher)
	return err != nil || pattern.MatchString(tool) || slices.Contains(strings.Split(strings.ReplaceAll(matcher, " ", ""), ","), tool)
}
