package main

import (
	"fmt"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"prodgate/deploy"
	"prodgate/hookclient"
	"prodgate/server"
)

var serviceArgs struct{ dryRun bool }

func init() {
	for _, command := range []*cobra.Command{
		{Use: "install", Short: "Start the daemon at login, with systemd or launchd (optional)", RunE: runServiceInstall},
		{Use: "uninstall", Short: "Remove the systemd unit or the launchd agent", RunE: runServiceUninstall},
	} {
		command.Args = cobra.NoArgs
		command.Flags().BoolVar(&serviceArgs.dryRun, "dry-run", false, "show the changes, and make none")
		daemonCommand.AddCommand(command)
	}
}

// planService returns this system's service, and what plan would change of it.
func planService(plan func(deploy.Service, deploy.Machine) ([]deploy.Change, error)) (deploy.Service, []deploy.Change, error) {
	m, err := callerMachine()
	if err != nil {
		return deploy.Service{}, nil, err
	}
	service, err := m.Service()
	if err != nil {
		return service, nil, err
	}
	changes, err := plan(service, m)
	return service, changes, err
}

func runServiceInstall(cmd *cobra.Command, _ []string) error {
	service, changes, err := planService(deploy.Service.Install)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if err := applyChanges(out, changes, serviceArgs.dryRun); err != nil || serviceArgs.dryRun {
		return err
	}
	// Neither the service nor a daemon that the hook started need be there.
	_ = manage(cmd, service.Stop)
	_ = server.Stop(hookclient.SocketPath(environ))
	if err := manage(cmd, service.Start); err != nil {
		fmt.Fprintf(out, "Wrote %s, but it is not started: %v\n", service.Path(), err)
		fmt.Fprintln(out, "The gate works without it, since the hook starts the daemon.")
	} else {
		fmt.Fprintf(out, "Started %s; the daemon now runs from login.\n", service.Path())
	}
	return nil
}

func runServiceUninstall(cmd *cobra.Command, _ []string) error {
	service, changes, err := planService(deploy.Service.Uninstall)
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if len(changes) == 0 {
		fmt.Fprintln(out, "The service is not installed.")
		return nil
	}
	if !serviceArgs.dryRun {
		_ = manage(cmd, service.Stop) // it may never have been started
	}
	if err := applyChanges(out, changes, serviceArgs.dryRun); err != nil || serviceArgs.dryRun {
		return err
	}
	fmt.Fprintf(out, "Removed %s. The hook starts the daemon when it needs one.\n", service.Path())
	return nil
}

// manage runs the service manager's commands, up to the first that fails.
func manage(cmd *cobra.Command, commands [][]string) error {
	for _, argv := range commands {
		if output, err := exec.CommandContext(cmd.Context(), argv[0], argv[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("`%s` failed (%w) %s", strings.Join(argv, " "), err, strings.TrimSpace(string(output)))
		}
	}
	return nil
}
