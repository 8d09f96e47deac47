// Command prodgate is the gate's daemon and its command line.
package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"prodgate/classifier/redact"
)

// root is the command tree. Each subcommand's file adds itself in its init.
var root = &cobra.Command{
	Use:           "prodgate",
	Short:         "Stop coding agents from changing production by accident",
	SilenceErrors: true,
	SilenceUsage:  true,
}

// An exitStatus ends the program with that status, once all has been said.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// exitIf returns the error for status 1, if what has been printed is bad news.
func exitIf(bad bool) error {
	if bad {
		return exitStatus(1)
	}
	return nil
}

func main() {
	root.InitDefaultCompletionCmd() // now, so that an unknown shell is an error too
	explainUsage(root)
	err := root.Execute()
	switch status, isStatus := errors.AsType[exitStatus](err); {
	case err != nil && !isStatus:
		fail(err)
	case stdout.err != nil:
		fail(stdout.err)
	default:
		os.Exit(int(status))
	}
}

func fail(err error) {
	warn("prodgate: %s", redact.Secrets(err.Error()))
	os.Exit(1)
}

// explainUsage makes wrong arguments to command, or to any below it, say what
// is expected. Left alone, cobra answers a group's unknown verb with exit 0.
func explainUsage(command *cobra.Command) {
	for _, sub := range command.Commands() {
		explainUsage(sub)
	}
	if command.HasParent() && !command.Runnable() {
		command.Args = cobra.NoArgs
		command.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	if validate := command.Args; validate != nil {
		command.Args = func(cmd *cobra.Command, args []string) error { return withUsage(cmd, validate(cmd, args)) }
	}
	command.SetFlagErrorFunc(withUsage)
}

func withUsage(cmd *cobra.Command, err error) error {
	switch {
	case err == nil:
		return nil
	case cmd.HasSubCommands():
		return fmt.Errorf("%w\nsee %s --help", err, cmd.CommandPath())
	}
	return fmt.Errorf("%w\nusage: %s", err, cmd.UseLine())
}
