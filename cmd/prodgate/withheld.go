package main

import (
	"github.com/spf13/cobra"

	"prodgate/server/withhold"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:                withhold.Subcommand,
		Short:              "Answer a client that asks for withheld credentials",
		Hidden:             true,
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			supplied, err := withhold.Supply(cmd.Context(), args)
			if err == nil {
				printJSON(supplied)
			}
			return err
		},
	})
}
