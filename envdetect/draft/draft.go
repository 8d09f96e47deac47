// Package draft finds the accounts, servers and states that no map places, and
// proposes an environment for those whose evidence leaves no doubt.
package draft

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Proposal is one account, server or state, and the tier that its evidence suggests.
type Proposal struct {
	Kind  target.Kind `json:"key"`
	Value string      `json:"value"`
	// Names are what else it is called, and where it was found.
	Names []string `json:"known_as,omitempty"`
	// Tier is Unknown unless some evidence says production, or all of it says the opposite.
	Tier target.Tier `json:"proposed"`
	// Environment is the name that the evidence gives its environment, if any.
	Environment string `json:"-"`
	// OfProject marks what was found in the project, and not in the person's own settings.
	OfProject bool `json:"of_project,omitempty"`
	// Met is how often it has made the gate ask.
	Met int `json:"met,omitempty"`

	strongest evidence
}

// Clue returns what is proposed, as the map would match it.
func (p *Proposal) Clue() target.Clue { return target.Clue{Kind: p.Kind, Value: p.Value} }

// An evidence is what one name or tag says of a thing. Of several, the strictest holds.
type evidence = target.Tier

const (
	// silent evidence says nothing either way, as an address does.
	silent = target.Unresolved
	clears = target.NonProduction
	// doubts is a name that would say non-production if the thing were, and does not plainly.
	doubts          = target.Unknown
	marksProduction = target.Production
)

func (p *Proposal) weigh(name string, says evidence) {
	if p == nil {
		return
	}
	if name != "" && name != p.Value && !slices.Contains(p.Names, name) {
		p.Names = append(p.Names, name)
	}
	p.strongest = max(p.strongest, says)
	p.Tier = cmp.Or(p.strongest, target.Unknown)
}

// mark weighs a name that can mark production, but may stand for anything.
func (p *Proposal) mark(name string) { p.weigh(name, onlyProduction(name)) }

// A Draft gathers proposals for what its scene's map does not list.
type Draft struct {
	envdetect.Scene
	proposals map[target.Clue]*Proposal
	inProject bool
}

// New returns an empty draft.
func New(s envdetect.Scene) *Draft { return &Draft{Scene: s, proposals: map[target.Clue]*Proposal{}} }

// Survey returns a draft of what the machine is configured with, and the project in the working folder, if there is one.
func Survey(s envdetect.Scene, withProject bool) *Draft {
	d := New(s)
	d.clouds()
	d.clusters()
	d.servers()
	if d.inProject = withProject; withProject {
		d.project()
	}
	d.inProject = false
	return d
}

// Meet notes something that made the gate ask.
func (d *Draft) Meet(kind target.Kind, value string) {
	if p := d.find(kind, value); p != nil {
		p.Met++
	}
}

// Proposals returns them all, the most often met first.
func (d *Draft) Proposals() []*Proposal {
	return slices.SortedFunc(maps.Values(d.proposals), func(a, b *Proposal) int {
		byKind := cmp.Compare(slices.Index(envmap.Kinds, a.Kind), slices.Index(envmap.Kinds, b.Kind))
		return cmp.Or(cmp.Compare(b.Met, a.Met), byKind, cmp.Compare(a.Value, b.Value))
	})
}

// find returns the proposal for a value, or nil if the map places it or cannot hold it.
func (d *Draft) find(kind target.Kind, value string) *Proposal {
	if !view.Known(value) || strings.ContainsAny(value, "*?[${") || kind == target.Host && envdetect.IsLoopback(value) {
		return nil
	}
	value, err := envmap.Normalize(kind, value)
	clue := target.Clue{Kind: kind, Value: value}
	if err != nil || !slices.Contains(envmap.Kinds, kind) || d.Place(target.Of(kind, value, "")).Environment != "" {
		return nil
	}
	if d.proposals[clue] == nil {
		d.proposals[clue] = &Proposal{Kind: kind, Value: value, OfProject: d.inProject}
		d.proposals[clue].weigh("", unlessSilent(d.ownName(kind, value)))
	}
	return d.proposals[clue]
}
