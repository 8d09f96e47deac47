package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"prodgate/classifier/redact"
	"prodgate/deploy"
	"prodgate/envdetect/draft"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// mapFileArgs are the flags of whichever command edits a map.
var mapFileArgs struct {
	file      string
	user, yes bool
}

func withMapFile(command *cobra.Command) *cobra.Command {
	command.Flags().StringVar(&mapFileArgs.file, "file", "", "edit this `map`")
	command.Flags().BoolVar(&mapFileArgs.user, "user", false, "edit your own map, which holds in every folder")
	command.MarkFlagsMutuallyExclusive("file", "user")
	return command
}

func withYes(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVarP(&mapFileArgs.yes, "yes", "y", false, "write without asking")
	return command
}

// chosenMapFile returns the file that the flags name, or else usual.
func chosenMapFile(v view.View, usual string) string {
	switch {
	case mapFileArgs.file != "":
		return v.Abs(mapFileArgs.file)
	case mapFileArgs.user:
		return envmap.UserPath(v)
	}
	return usual
}

// withChosenMap returns m joined by the file that --file names, which no layer need include.
func withChosenMap(v view.View, m *envmap.Map) *envmap.Map {
	if path := chosenMapFile(v, ""); v.IsFile(path) && !slices.Contains(m.Files, path) {
		return envmap.LoadWith(v, path, v.Dir())
	}
	return m
}

// homeOf returns the file that a team keeps an environment's values in: an included map, or one
// that already lists that kind. The machine's is not a person's to edit.
func homeOf(v view.View, m *envmap.Map, environment string, kind target.Kind, fallback string) string {
	found := ""
	for _, listed := range envmap.Kinds {
		for _, entry := range m.Entries(listed) {
			isIncluded := entry.File != envmap.UserPath(v) && !strings.HasSuffix(entry.File, envmap.FileName)
			if entry.File != envmap.MachinePath() && (isIncluded && found == "" || listed == kind && entry.Environment.Name == environment) {
				found = entry.File
			}
		}
	}
	return cmp.Or(found, fallback)
}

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
	additions := map[list]envmap.Addition{}
	for _, tier := range []target.Tier{target.Production, target.NonProduction} {
		for _, p := range proposals {
			if p.Tier != tier {
				continue
			}
			key := list{fileOf(p), environmentFor(m, p), p.Kind}
			addition, started := additions[key]
			if !started {
				order = append(order, key)
				addition = envmap.Addition{Environment: key.environment, Production: tier == target.Production, Kind: p.Kind, Notes: map[string]string{}}
			}
			addition.Values, addition.Notes[p.Value] = append(addition.Values, p.Value), oneLine(redact.Secrets(strings.Join(p.Names, ", ")), 100)
			additions[key] = addition
		}
	}
	for _, key := range order {
		if err := e.add(key.path, additions[key]); err != nil {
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

var errDeclined = errors.New("nothing was written; --yes writes without asking")

// A dialogue asks a person questions on the command's own streams.
type dialogue struct {
	cmd     *cobra.Command
	answers *bufio.Reader
}

func newDialogue(cmd *cobra.Command) dialogue { return dialogue{cmd, bufio.NewReader(cmd.InOrStdin())} }

func (d dialogue) agrees(question string) bool {
	fmt.Fprintf(d.cmd.OutOrStdout(), "\n%s [y/N] ", question)
	answer, err := d.answers.ReadString('\n')
	if err != nil {
		fmt.Fprintln(d.cmd.OutOrStdout()) // no answer is a no, and has not ended the line
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
