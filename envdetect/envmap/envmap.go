// Package envmap reads the environment map: which accounts, hosts and names
// belong to which environment.
package envmap

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"prodgate/envdetect/target"
)

// FileName is the name of a repository's map.
const FileName = ".prodgate.yaml"

// Kinds are the keys under which an environment lists values.
var Kinds = []target.Kind{
	target.AWSAccount, target.AWSProfile, target.GCPProject, target.AzureSubscription, target.KubeContext,
	target.KubeNamespace, target.Host, target.Network, target.Database, target.TerraformWorkspace,
	target.TerraformBackend, target.Resource, target.GitBranch, target.GitTag, target.Workflow, target.App, target.Volume,
}

// A Mode says what the gate does with its verdicts.
type Mode string

// The modes.
const (
	Enforce   Mode = "enforce"
	Allowlist Mode = "allowlist"
	Observe   Mode = "observe"
)

// modes is in rising order of strictness.
var modes = []Mode{Observe, Enforce, Allowlist}

// A LogDetail says how much of a command that passed the audit log keeps.
type LogDetail string

// The levels of detail. The zero value counts as Brief.
const (
	// Brief keeps its programs and verbs, since its arguments may hold a secret.
	Brief LogDetail = "brief"
	Full  LogDetail = "full"
)

// A Strictness raises an environment's verdict for one sort of effect.
type Strictness string

// The levels of strictness, whose text sorts in rising order. The zero value
// leaves the verdict table alone.
const (
	Ask  Strictness = "ask"
	Deny Strictness = "deny"
)

// A Map is the union of all layers. It is shared between requests and never changed.
type Map struct {
	Mode          Mode
	LocalFilesOff bool
	PaidAPIsOff   bool
	Log           LogDetail
	// Digest is the same wherever the layers have the same text, and empty if there are none.
	Digest string
	// Problems are the mistakes found in any layer. While there is one, whatever might be a change asks.
	Problems []*Remark
	// Ignored are the settings that were set aside because they would loosen the gate.
	Ignored []*Remark
	// Files are the absolute paths of the layers, included ones too.
	Files []string
	// Environments are in order of first mention.
	Environments                 []*Environment
	Protected, PaidAPIs, Allowed []Entry
	// Tools holds each layer's declaration of a program, by the program's name.
	Tools map[string][]*Tool

	lists map[target.Kind]*list
}

// An Environment is one named environment, merged over all layers.
type Environment struct {
	Name                        string
	Production                  bool
	Write, Destructive, Secrets Strictness
	// Advice are lines for every stop there, and Routine the operations that need no ask.
	Advice, Routine []Entry
	// Withhold keeps its credentials from code that is not read.
	Withhold bool

	named Entry // its first mention
}

// RoutineFor returns the entry that makes an operation routine.
func (e *Environment) RoutineFor(operation string) (Entry, bool) {
	for _, entry := range e.Routine {
		if matches(strings.Join(strings.Fields(entry.Value), " "), operation) {
			return entry, true
		}
	}
	return Entry{}, false
}

// StricterThan reports whether e stops more than other. Nil stops nothing.
func (e *Environment) StricterThan(other *Environment) bool { return e.rank() > other.rank() }

func (e *Environment) rank() (rank int) {
	if e == nil {
		return 0
	}
	for _, holds := range [...]bool{
		e.Production, e.Write == Deny, e.Destructive == Deny, e.Write != "", e.Destructive != "", e.Secrets == Deny, e.Secrets != "",
	} {
		if rank <<= 1; holds {
			rank++
		}
	}
	return rank
}

// An Entry is one value in a map.
type Entry struct {
	Value string
	// Environment is nil for an entry that stands outside the environments.
	Environment *Environment
	// File is an absolute path.
	File string
	Line int
	// Weak marks a wildcard or a network in a repository's map, which cannot
	// clear a target that has a production name.
	Weak bool

	network netip.Prefix
}

// A Tool is a team's own program, as one layer declares it.
type Tool struct {
	Name string
	File string
	Line int
	// EnvironmentFrom lists the flags and $VARIABLES that name the environment,
	// and DefaultEnvironment holds when none of them is set.
	EnvironmentFrom    []string
	DefaultEnvironment string
	Targets            []TargetSource
	// Uses names built-in tools whose way of finding a target the program shares.
	Uses []string
	// Wraps says that it runs the command among its arguments.
	Wraps                    bool
	ValueFlags, DryRun       []string
	Read, Write, Destructive []string
}

// A TargetSource lists the flags and $VARIABLES that give a clue, strongest first.
type TargetSource struct {
	Kind target.Kind
	From []string
}

// A Remark is something to say about one line of a map.
type Remark struct {
	File string `json:"file"`
	// Line is 0 for the whole file.
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

func (r *Remark) Error() string {
	if r.Line == 0 {
		return r.File + ": " + r.Text
	}
	return r.File + ":" + strconv.Itoa(r.Line) + ": " + r.Text
}

// Entries returns every entry of one kind.
func (m *Map) Entries(kind target.Kind) []Entry {
	if l := m.lists[kind]; l != nil {
		return l.all
	}
	return nil
}

// Environment returns the environment of that name, or nil.
func (m *Map) Environment(name string) *Environment {
	if i := slices.IndexFunc(m.Environments, func(e *Environment) bool { return e.Name == name }); i >= 0 {
		return m.Environments[i]
	}
	return nil
}
