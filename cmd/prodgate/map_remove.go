package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"prodgate/classifier/redact"
	"prodgate/envdetect/envmap"
)

func init() {
	mapCommand.AddCommand(withMapFile(&cobra.Command{
		Use:               "remove ENVIRONMENT KEY VALUE...",
		Short:             "Take values out of an environment, in whichever maps list them",
		Example:           "  prodgate map remove staging hosts db2.example.com",
		Args:              cobra.MinimumNArgs(3),
		ValidArgsFunction: completeMapAdd,
		RunE:              runMapRemove,
	}))
}

func runMapRemove(cmd *cobra.Command, args []string) error {
	v, m, err := callerMap()
	if err != nil {
		return err
	}
	kind, err := parseKey(args[1])
	if err != nil {
		return err
	}
	edits, entries := mapEdits{view: v}, withChosenMap(v, m).Entries(kind)
	for _, given := range args[2:] {
		value, err := envmap.Normalize(kind, given)
		listed := false
		for _, entry := range entries {
			if err == nil && entry.Value == value && entry.Environment.Name == args[0] && chosenMapFile(v, entry.File) == entry.File {
				listed = true
				err = edits.edit(entry.File, func(saved string) (string, error) { return envmap.Remove(saved, args[0], kind, value) })
			}
		}
		if err != nil {
			return err
		}
		if !listed {
			return fmt.Errorf("%s does not list %s under %s: prodgate map show lists what it does", args[0], redact.Visible(value), kind)
		}
	}
	if err := edits.apply(); err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: removed from %s.\n", edits.files(), args[0])
	return err
}
