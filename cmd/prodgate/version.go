package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"prodgate/server"
)

func init() {
	command := &cobra.Command{Use: "version", Short: "Show the version", Args: cobra.NoArgs, RunE: runVersion}
	root.AddCommand(withJSON(command))
	root.Version = server.Version()
}

func runVersion(*cobra.Command, []string) error {
	platform := runtime.GOOS + "/" + runtime.GOARCH
	show(map[string]string{"version": root.Version, "go": runtime.Version(), "platform": platform},
		fmt.Sprintf("prodgate %s (%s, %s)", root.Version, runtime.Version(), platform))
	return nil
}
