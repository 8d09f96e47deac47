package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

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
			listsAlike := listed == kind && entry.Environment.Name == environment
			if entry.File != envmap.MachinePath() && (isIncluded && found == "" || listsAlike) {
				found = entry.File
			}
		}
	}
	return cmp.Or(found, fallback)
}
