package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"prodgate/classifier/redact"
	"prodgate/deploy"
	"prodgate/envdetect/draft"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const newMap = "# Which accounts, servers and states belong to which environment, for prodgate.\n" +
	"# It lists what production is made of: keep it private.\nversion: 1\n"

// mapEdits are changes to maps that have yet to be written.
type mapEdits struct {
	view    view.View
	changes []deploy.Change
}

func (e *mapEdits) edit(path string, change func(saved string) (string, error)) error {
	at := slices.IndexFunc(e.changes, func(c deploy.Change) bool { return c.Path == path })
	if at < 0 {
		saved, err := deploy.ReadExactly(e.view, path)
		if err != nil {
			return err
		}
		at, e.changes = len(e.changes), append(e.changes, deploy.Change{Path: path, Before: saved, After: saved})
	}
	after, err := change(cmp.Or(string(e.changes[at].After), newMap))
	if err != nil {
		return fmt.Errorf("%s: %w", e.view.Short(path), err)
	}
	e.changes[at].After = []byte(after)
	return nil
}

func (e *mapEdits) add(path string, addition envmap.Addition) error {
	return e.edit(path, func(saved string) (string, error) { return envmap.Add(saved, addition) })
}

// place adds the proposals that have a tier, each to the file that fileOf gives.
func (e *mapEdits) place(m *envmap.Map, proposals []*draft.Proposal, fileOf func(*draft.Proposal) string) error {
	type list struct {
		path, environment string
		kind              target.Kind
	}
	var order []list
	additions := map[list]*envmap.Addition{}
	for _, tier := range []target.Tier{target.Production, target.NonProduction} {
		for _, p := range proposals {
			if p.Tier != tier {
				continue
			}
			key := list{fileOf(p), environmentFor(m, p), p.Kind}
			if additions[key] == nil {
				order = append(order, key)
				additions[key] = &envmap.Addition{
					Environment: key.environment, Production: tier == target.Production, Kind: p.Kind, Notes: map[string]string{},
				}
			}
			additions[key].Values = append(additions[key].Values, p.Value)
			additions[key].Notes[p.Value] = oneLine(redact.Secrets(strings.Join(p.Names, ", ")), 100)
		}
	}
	for _, key := range order {
		if err := e.add(key.path, *additions[key]); err != nil {
			return err
		}
	}
	return nil
}

// environmentFor returns the map's environment that the evidence names, or else the one named after the tier.
func environmentFor(m *envmap.Map, p *draft.Proposal) string {
	entry, known := m.Match(target.Clue{Kind: target.Stage, Value: p.Environment})
	switch {
	case known && entry.Environment.Production == (p.Tier == target.Production):
		return entry.Environment.Name
	case !known && p.Tier == target.NonProduction && target.TierOfName(p.Environment) == p.Tier:
		return strings.ToLower(p.Environment)
	}
	return p.Tier.String()
}

func (e *mapEdits) apply() error {
	for _, change := range e.changes {
		if err := change.Apply(); err != nil {
			return err
		}
	}
	return nil
}

func (e *mapEdits) files() string {
	var names []string
	for _, change := range e.changes {
		names = append(names, e.view.Short(change.Path))
	}
	return strings.Join(names, " and ")
}
