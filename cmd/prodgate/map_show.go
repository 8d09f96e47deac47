package main

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"prodgate/classifier/redact"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/view"
)

func init() {
	command := &cobra.Command{
		Use:   "show",
		Short: "Show the map that holds here, with the file and line of each value",
		Args:  cobra.NoArgs,
		RunE:  runMapShow,
	}
	mapCommand.AddCommand(withJSON(command))
}

type shownMap struct {
	Mode         envmap.Mode        `json:"mode"`
	GuardsOff    []string           `json:"guards_off,omitempty"`
	Environments []shownEnvironment `json:"environments"`
	// Entries are the values outside the environments.
	Entries  []shownEntry `json:"entries,omitempty"`
	Problems []string     `json:"problems,omitempty"`
}

type shownEnvironment struct {
	Name        string            `json:"name"`
	Production  bool              `json:"production"`
	Write       envmap.Strictness `json:"write,omitempty"`
	Destructive envmap.Strictness `json:"destructive,omitempty"`
	Secrets     envmap.Strictness `json:"secrets,omitempty"`
	Withhold    bool              `json:"withhold,omitempty"`
	Entries     []shownEntry      `json:"entries,omitempty"`
}

type shownEntry struct {
	Key   string `json:"key"`
	Value string `json:"value"`
	At    string `json:"at"`
}

func runMapShow(*cobra.Command, []string) error {
	shown := showMap(callerView(), callerMap())
	show(shown, shown.rows().String())
	return nil
}

func showMap(v view.View, m *envmap.Map) shownMap {
	under := func(key string, entries ...envmap.Entry) (shown []shownEntry) {
		for _, entry := range entries {
			shown = append(shown, shownEntry{key, entry.Value, v.Short(entry.File) + ":" + strconv.Itoa(entry.Line)})
		}
		return shown
	}
	listed := map[*envmap.Environment][]shownEntry{}
	for _, kind := range envmap.Kinds {
		for _, entry := range m.Entries(kind) {
			listed[entry.Environment] = append(listed[entry.Environment], under(string(kind), entry)...)
		}
	}
	shown := shownMap{Mode: m.Mode, Environments: []shownEnvironment{}}
	for _, e := range m.Environments {
		listed[e] = slices.Concat(listed[e], under("routine", e.Routine...), under("advice", e.Advice...))
		shown.Environments = append(shown.Environments, shownEnvironment{
			Name: e.Name, Production: e.Production, Entries: listed[e],
			Write: e.Write, Destructive: e.Destructive, Secrets: e.Secrets, Withhold: e.Withhold,
		})
	}
	var programs []envmap.Entry
	for _, name := range slices.Sorted(maps.Keys(m.Tools)) {
		for _, entry := range m.Tools[name] {
			programs = append(programs, envmap.Entry{Value: name, File: entry.File, Line: entry.Line})
		}
	}
	shown.Entries = slices.Concat(
		under("protected", m.Protected...), under("paid_apis", m.PaidAPIs...), under("allow", m.Allowed...), under("tools", programs...))
	if m.LocalFilesOff {
		shown.GuardsOff = append(shown.GuardsOff, "local_files")
	}
	if m.PaidAPIsOff {
		shown.GuardsOff = append(shown.GuardsOff, "paid_apis")
	}
	for _, problem := range m.Problems {
		shown.Problems = append(shown.Problems, redact.Secrets(problem.Error()))
	}
	return shown
}

func (m shownMap) rows() (rows table) {
	list := func(indent string, entries []shownEntry) {
		for _, entry := range entries {
			rows.add(indent+entry.Key, redact.Visible(entry.Value), faint.Render(redact.Visible(entry.At)))
		}
	}
	for _, e := range m.Environments {
		rows.add(styledPlace(placeOfEnvironment(e.Name, e.Production)))
		settings := table{{"  write", string(e.Write)}, {"  destructive", string(e.Destructive)}, {"  secrets", string(e.Secrets)}}
		rows = append(rows, slices.DeleteFunc(settings, func(setting []string) bool { return setting[1] == "" })...)
		if e.Withhold {
			rows.add("  withhold", "true")
		}
		list("  ", e.Entries)
	}
	list("", m.Entries)
	rows.add("mode", string(m.Mode))
	if len(m.GuardsOff) > 0 {
		rows.add("guards off", caution.Render(strings.Join(m.GuardsOff, ", ")))
	}
	for _, problem := range m.Problems {
		rows.add(alarm.Render("error"), redact.Visible(problem))
	}
	return rows
}
