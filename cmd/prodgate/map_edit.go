package main

import (
	"cmp"
	"errors"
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

// mapEdits are changes to maps that have yet to be written. After a fault, which err keeps, none will be.
type mapEdits struct {
	view    view.View
	changes []deploy.Change
	err     error
}

func (e *mapEdits) edit(path string, change func(saved string) (string, error)) {
	at := slices.IndexFunc(e.changes, func(c deploy.Change) bool { return c.Path == path })
	if at < 0 {
		saved, err := deploy.ReadExactly(e.view, path)
		e.err = cmp.Or(e.err, err)
		at, e.changes = len(e.changes), append(e.changes, deploy.Change{Path: path, Before: saved, After: saved})
	}
	after, err := change(cmp.Or(string(e.changes[at].After), newMap))
	if err != nil && e.err == nil {
		e.err = fmt.Errorf("%s: %w", e.view.Short(path), err)
	}
	e.changes[at].After = []byte(after)
}

// fileOf keeps what is the machine's where every project sees it, and what is the project's with the project.
func (e *mapEdits) fileOf(p *draft.Proposal) string {
	if p.OfProject {
		return chosenMapFile(e.view, e.view.Abs(envmap.FileName))
	}
	return chosenMapFile(e.view, envmap.UserPath(e.view))
}

// place adds the proposals that have a tier, each to the file that fileOf gives.
func (e *mapEdits) place(m *envmap.Map, proposals []*draft.Proposal, fileOf func(*draft.Proposal) string) {
	type list struct {
		path string
		envmap.Addition
	}
	var lists []*list
	for _, tier := range []target.Tier{target.Production, target.NonProduction} {
		for _, p := range proposals {
			if p.Tier != tier {
				continue
			}
			path, environment := fileOf(p), environmentFor(m, p)
			at := slices.IndexFunc(lists, func(l *list) bool {
				return l.path == path && l.Environment == environment && l.Kind == p.Kind
			})
			if at < 0 {
				at, lists = len(lists), append(lists, &list{path, envmap.Addition{
					Environment: environment, Production: tier == target.Production, Kind: p.Kind, Notes: map[string]string{},
				}})
			}
			lists[at].Values = append(lists[at].Values, p.Value)
			lists[at].Notes[p.Value] = oneLine(redact.Secrets(strings.Join(p.Names, ", ")), 100)
		}
	}
	for _, l := range lists {
		e.edit(l.path, func(saved string) (string, error) { return envmap.Add(saved, l.Addition) })
	}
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

// confirm asks the person, unless --yes has answered already.
func (e *mapEdits) confirm() error {
	if e.err == nil && !mapArgs.yes && !agrees("Write "+e.files()+"?") {
		e.err = errors.New("nothing was written; --yes writes without asking")
	}
	return e.err
}

func (e *mapEdits) apply() error {
	for i := 0; e.err == nil && i < len(e.changes); i++ {
		e.err = e.changes[i].Apply()
	}
	return e.err
}

func (e *mapEdits) files() string {
	var names []string
	for _, change := range e.changes {
		names = append(names, e.view.Short(change.Path))
	}
	return strings.Join(names, " and ")
}
