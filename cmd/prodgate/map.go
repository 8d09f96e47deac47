package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var mapCommand = &cobra.Command{Use: "map", Short: "Show, check or extend the map of environments"}

func init() { root.AddCommand(mapCommand) }

// mapArgs are the flags of whichever command edits a map.
var mapArgs struct {
	file                  string
	user, yes, production bool
}

func withMapFile(command *cobra.Command) *cobra.Command {
	command.Flags().StringVar(&mapArgs.file, "file", "", "edit this `map`")
	command.Flags().BoolVar(&mapArgs.user, "user", false, "edit your own map, which holds in every folder")
	command.MarkFlagsMutuallyExclusive("file", "user")
	return command
}

func withYes(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVarP(&mapArgs.yes, "yes", "y", false, "write without asking")
	return command
}

func withProduction(command *cobra.Command) *cobra.Command {
	const usage = "mark the environment as production; =false says that a new one is not"
	command.Flags().BoolVar(&mapArgs.production, "production", false, usage)
	return command
}

// chosenMapFile returns the file that the flags name, or else usual.
func chosenMapFile(v view.View, usual string) string {
	switch {
	case mapArgs.file != "":
		return v.Abs(mapArgs.file)
	case mapArgs.user:
		return envmap.UserPath(v)
	}
	return usual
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
