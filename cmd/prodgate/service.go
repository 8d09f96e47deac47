package main

import (
	"fmt"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"prodgate/deploy"
	"prodgate/server"
)

func init() {
	for _, command := range []*cobra.Command{
		{Use: "install", Short: "Start the daemon at login, with systemd or launchd (optional)", RunE: runServiceInstall},
		{Use: "uninstall", Short: "Remove the systemd unit or the launchd agent", RunE: runServiceUninstall},
	} {
		command.Args = cobra.NoArgs
		daemonCommand.AddCommand(withDryRun(command))
	}
}

// planService returns this system's service, and what plan would change of it.
func planService(plan func(deploy.Service, deploy.Machine) ([]deploy.Change, error)) (deploy.Service, []deploy.Change, error) {
	m, err := deploy.ThisMachine(callerView())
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
	if err := applyChanges(changes); err != nil || installArgs.dryRun {
		return err
	}
	// Neither the service nor a daemon that the hook started need be there.
	_ = manage(cmd, service.Stop)
	_ = server.Stop(socketPath())
	if err := manage(cmd, service.Start); err != nil {
		sayf("Wrote %s, but it is not started: %v", service.Path(), err)
		say("The gate works without it, since the hook starts the daemon.")
	} else {
		sayf("Started %s; the daemon now runs from login.", service.Path())
	}
	return nil
}

func runServiceUninstall(cmd *cobra.Command, _ []string) error {
	service, changes, err := planService(deploy.Service.Uninstall)
	if err != nil {
		return err
	}
	if len(changes) == 0 {
		say("The service is not installed.")
		return nil
	}
	if !installArgs.dryRun {
		_ = manage(cmd, service.Stop) // it may never have been started
	}
	if err := applyChanges(changes); err != nil || installArgs.dryRun {
		return err
	}
	sayf("Removed %s. The hook starts the daemon when it needs one.", service.Path())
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
