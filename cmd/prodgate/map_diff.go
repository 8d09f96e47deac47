package main

import "github.com/spf13/cobra"

func init() {
	mapCommand.AddCommand(withJSON(&cobra.Command{
		Use:   "diff",
		Short: "List what this machine has, or the log has met, that no map places; exit 1 if there is any",
		Args:  cobra.NoArgs,
		RunE:  runMapDiff,
	}))
}

func runMapDiff(cmd *cobra.Command, _ []string) error {
	found, err := surveyMachine(cmd.Context(), false)
	if err != nil {
		return err
	}
	proposals := found.Proposals()
	show(orEmpty(proposals), describeProposals(proposals))
	return exitIf(len(proposals) > 0)
}
