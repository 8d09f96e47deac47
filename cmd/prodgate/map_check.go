package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"prodgate/classifier/redact"
	"prodgate/classifier/tools"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

func init() {
	command := &cobra.Command{
		Use:   "check [FILE]",
		Short: "Find mistakes in the map, or in one file; exit 1 if there are any",
		Args:  cobra.MaximumNArgs(1),
		RunE:  runMapCheck,
	}
	mapCommand.AddCommand(withJSON(command))
}

type mapCheckReport struct {
	Files    []string         `json:"files"`
	Problems []*envmap.Remark `json:"problems"`
	// Notes are lines that do not do what they seem to, though they break nothing.
	Notes []*envmap.Remark `json:"notes"`
}

func runMapCheck(_ *cobra.Command, args []string) error {
	v, m := callerView(), callerMap()
	if len(args) > 0 {
		m = envmap.LoadFile(v, args[0])
	}
	report := mapCheckReport{
		Files: orEmpty(m.Files), Problems: orEmpty(m.Problems),
		Notes: orEmpty(slices.Concat(m.Ignored, toolNotes(m), overruledEntries(m), misnamedFiles(v))),
	}
	var rows table
	list := func(label string, remarks []*envmap.Remark) {
		for _, remark := range remarks {
			short := envmap.Remark{File: v.Short(remark.File), Line: remark.Line, Text: remark.Text}
			rows.add(label, redact.Visible(redact.Secrets(short.Error())))
		}
	}
	list(alarm.Render("error"), report.Problems)
	list(caution.Render("note"), report.Notes)
	rows.add(report.summary(m, len(args) > 0))
	show(report, rows.String())
	return exitIf(len(report.Problems) > 0)
}

func (r mapCheckReport) summary(m *envmap.Map, oneFile bool) string {
	switch {
	case len(r.Problems) > 0 && oneFile:
		return "Wherever this map is used, every change asks until it is corrected."
	case len(r.Problems) > 0:
		return "The map is broken: every change asks until it is corrected."
	case len(r.Files) == 0:
		return "There is no map, so names decide. prodgate init drafts one."
	}
	return fmt.Sprintf("The map is sound (files: %d, environments: %d).", len(r.Files), len(m.Environments))
}

func toolNotes(m *envmap.Map) []*envmap.Remark {
	var notes []*envmap.Remark
	for _, name := range slices.Sorted(maps.Keys(m.Tools)) {
		for i, entry := range m.Tools[name] {
			note := func(text string) {
				notes = append(notes, &envmap.Remark{File: entry.File, Line: entry.Line, Text: text})
			}
			if len(entry.Read) > 0 && (i > 0 || tools.Lookup(name) != nil) {
				note(name + " is declared already, so a verb under read loosens nothing")
			}
			for _, used := range entry.Uses {
				if declared := tools.Lookup(used); declared == nil || declared.Target == nil {
					note(used + " is no built-in tool with a target, so that of " + name + " is unknown; prodgate tools lists them")
				}
			}
		}
	}
	return notes
}

// misnamedFiles finds what was meant as a map, and is not read as one.
func misnamedFiles(v view.View) []*envmap.Remark {
	var notes []*envmap.Remark
	for _, pair := range [][2]string{
		{v.FindUp(".prodgate.yml"), envmap.FileName},
		{strings.TrimSuffix(envmap.UserPath(v), ".yaml") + ".yml", filepath.Base(envmap.UserPath(v))},
	} {
		if v.IsFile(pair[0]) {
			notes = append(notes, &envmap.Remark{File: pair[0], Text: "is not read: name it " + pair[1]})
		}
	}
	return notes
}

// overruledEntries finds the non-production entries that production claims too.
func overruledEntries(m *envmap.Map) []*envmap.Remark {
	var notes []*envmap.Remark
	for _, kind := range envmap.Kinds {
		for _, entry := range m.Entries(kind) {
			if text := productionsClaim(m, kind, entry.Value); text != "" && !entry.Environment.Production {
				notes = append(notes, &envmap.Remark{File: entry.File, Line: entry.Line, Text: text})
			}
		}
	}
	return notes
}

// productionsClaim says why a value is production wherever else it is listed, or returns "".
func productionsClaim(m *envmap.Map, kind target.Kind, value string) string {
	if winner, ok := m.Match(target.Clue{Kind: kind, Value: value}); ok && winner.Environment.Production {
		return fmt.Sprintf("%s is production all the same: %s lists %s", value, winner.Environment.Name, winner.Value)
	}
	return ""
}
