package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"prodgate/classifier/redact"
	"prodgate/deploy"
	"prodgate/server/agent"
	"prodgate/server/agent/settings"
)

var installArgs struct {
	project, managed, dryRun bool
	root                     string
}

func init() {
	names := "[" + strings.Join(agent.Names(), "|") + "]..."
	install := &cobra.Command{
		Use:   "install " + names,
		Short: "Register the hook with coding agents",
		Long: "Register the hook with the agents that you name, installed or not, or with every agent that is found.\n" +
			"Other settings, hooks and comments stay as they are.",
		Example: "  prodgate install claude\n  prodgate install --project --dry-run\n  sudo prodgate install codex --managed",
		RunE:    runInstall,
	}
	uninstall := &cobra.Command{
		Use:   "uninstall " + names,
		Short: "Take the hook out of coding agents' settings",
		Long:  "Take the hook out of the settings of the agents that you name, or of every agent.",
		RunE:  runUninstall,
	}
	for _, command := range []*cobra.Command{install, uninstall} {
		command.ValidArgs = agent.Names()
		flags := command.Flags()
		flags.BoolVar(&installArgs.project, "project", false, "use this repository's settings, and not your own")
		flags.BoolVar(&installArgs.managed, "managed", false, "use the machine's settings, for every user")
		flags.StringVar(&installArgs.root, "root", "", "with --managed, write below this `folder`, to build an image or a package")
		command.MarkFlagsMutuallyExclusive("project", "managed")
		root.AddCommand(withDryRun(command))
	}
}

func withDryRun(command *cobra.Command) *cobra.Command {
	command.Flags().BoolVar(&installArgs.dryRun, "dry-run", false, "show the changes, and make none")
	return command
}

// installTargets returns the machine, the scope, and the agents that are named or else all of them.
func installTargets(names []string) (m deploy.Machine, scope deploy.Scope, agents []deploy.Agent, err error) {
	if m, err = deploy.ThisMachine(callerView()); err != nil {
		return m, scope, nil, err
	}
	switch scope = settings.User; {
	case installArgs.managed:
		scope = settings.Managed
	case installArgs.root != "":
		return m, scope, nil, errors.New("--root is only for --managed")
	case installArgs.project && m.ProjectDir() == m.View.Home():
		return m, scope, nil, errors.New("the home folder is no project: run this in a repository, or leave out --project")
	case installArgs.project:
		scope = settings.Project
	}
	if installArgs.root != "" {
		m.Root = m.View.Abs(installArgs.root)
	}
	if len(names) == 0 {
		return m, scope, deploy.Agents(), nil
	}
	for _, name := range names {
		a, err := deploy.Named(name)
		if err != nil {
			return m, scope, nil, err
		}
		if !slices.Contains(agents, a) {
			agents = append(agents, a)
		}
	}
	return m, scope, agents, nil
}

func runInstall(_ *cobra.Command, names []string) error {
	m, scope, agents, err := installTargets(names)
	if err != nil {
		return err
	}
	if err := m.CheckHook(scope); err != nil {
		return err
	}
	if len(names) == 0 {
		agents = slices.DeleteFunc(agents, func(a deploy.Agent) bool { return !a.Present(m) })
		if len(agents) == 0 {
			return fmt.Errorf("found no coding agent; name one, such as `prodgate install claude` (%s)", strings.Join(agent.Names(), ", "))
		}
	}
	var errs []error
	for _, a := range agents {
		file := m.View.Short(a.Settings(m, scope))
		changes, err := a.Install(m, scope)
		if err == nil {
			err = applyChanges(changes)
		}
		switch {
		case err != nil:
			errs = append(errs, err)
			continue
		case len(changes) == 0:
			sayf("%s: already installed in %s", a.Title, file)
		case !installArgs.dryRun:
			sayf("%s: installed in %s", a.Title, file)
			if a.Caveat != "" {
				say("  " + a.Caveat)
			}
		}
		warnOfObstacle(m, a, scope)
	}
	if len(errs) < len(agents) && !installArgs.dryRun && m.Root == "" {
		say("Run `prodgate doctor` to see that the gate is shut.")
	}
	return errors.Join(errs...)
}

// warnOfObstacle says so if the agent would not run what has just been installed.
func warnOfObstacle(m deploy.Machine, a deploy.Agent, scope deploy.Scope) {
	registrations, _ := a.Registrations(m) // doctor reports the other files
	for _, r := range registrations {
		if obstacle := a.Obstacle(m, r); obstacle != nil && r.Path == a.Settings(m, scope) {
			sayf("  Not in force: %s.\n  Next: %s.", obstacle.Problem, obstacle.Fix)
			return
		}
	}
}

func runUninstall(_ *cobra.Command, names []string) error {
	m, scope, agents, err := installTargets(names)
	if err != nil {
		return err
	}
	var errs []error
	found := false
	for _, a := range agents {
		changes, err := a.Uninstall(m, scope)
		if err == nil {
			err = applyChanges(changes)
		}
		found = found || len(changes) > 0
		if err != nil {
			errs = append(errs, err)
		} else if len(changes) > 0 && !installArgs.dryRun {
			sayf("%s: removed from %s", a.Title, m.View.Short(a.Settings(m, scope)))
		}
	}
	if !found && len(errs) == 0 {
		sayf("Nothing to remove: the hook is not installed in the %s settings.", scope)
	}
	return errors.Join(errs...)
}

// applyChanges makes changes or, for a dry run, shows them.
func applyChanges(changes []deploy.Change) error {
	for _, change := range changes {
		if installArgs.dryRun {
			if !change.Bookkeeping {
				fmt.Fprint(&stdout, redact.Secrets(change.Diff()))
			}
		} else if err := change.Apply(); errors.Is(err, fs.ErrPermission) && installArgs.managed {
			return fmt.Errorf("%w; managed settings need an administrator (sudo)", err)
		} else if err != nil {
			return fmt.Errorf("%w; --dry-run shows what to change by hand", err)
		}
	}
	return nil
}
