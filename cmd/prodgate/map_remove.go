package main

import (
	"fmt"
	"slices"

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

func runMapRemove(_ *cobra.Command, args []string) error {
	kind, err := parseKey(args[1])
	if err != nil {
		return err
	}
	v := callerView()
	edits, files := mapEdits{view: v}, callerMap().Files
	if chosen := chosenMapFile(v, ""); chosen != "" {
		files = []string{chosen}
	}
	for _, given := range args[2:] {
		value, err := envmap.Normalize(kind, given)
		if err != nil {
			return err
		}
		lacks := func(file string) bool { return !envmap.Lists(v.Text(file), args[0], kind, value) }
		listing := slices.DeleteFunc(slices.Clone(files), lacks)
		if len(listing) == 0 {
			return fmt.Errorf("%s does not list %s under %s: prodgate map show lists what it does", args[0], redact.Visible(value), kind)
		}
		for _, file := range listing {
			edits.edit(file, func(saved string) (string, error) { return envmap.Remove(saved, args[0], kind, value) })
		}
	}
	if err := edits.apply(); err != nil {
		return err
	}
	sayf("%s: removed from %s.", edits.files(), args[0])
	return nil
}
