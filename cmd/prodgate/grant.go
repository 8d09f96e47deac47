package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"prodgate/classifier/redact"
	"prodgate/server/approval"
	"prodgate/server/audit"
)

var grantArgs struct {
	life          time.Duration
	targets, only []string
	here          bool
	reason        string
}

func init() {
	command := &cobra.Command{
		Use:   "grant [ENVIRONMENT]",
		Short: "Lift the asks for writes to an environment, for a while",
		Long: "Lift the asks for writes to an environment, for a while. Destructive commands, and those that prodgate\n" +
			"cannot read, are still stopped. So is what may destroy, such as an apply with no plan, unless --only names it.\n" +
			"Run this in your own terminal: an agent that runs it is denied.",
		Example: "  prodgate grant production --for 30m --here --only 'kubectl rollout restart' --reason 'INC-204'\n" +
			"  prodgate grant production --for 1h --target namespace:ledger\n  prodgate grant revoke production",
		Args: cobra.MaximumNArgs(1),
		RunE: runGrant,
	}
	flags := command.Flags()
	flags.DurationVar(&grantArgs.life, "for", 30*time.Minute, "how long it lasts, such as 90m or 2h, up to 24h")
	flags.StringSliceVar(&grantArgs.targets, "target", nil, "only this `[KIND:]NAME`, such as context:main or database:orders")
	flags.StringArrayVar(&grantArgs.only, "only", nil, "only this `OPERATION`, as prodgate why names it; may be repeated")
	flags.BoolVar(&grantArgs.here, "here", false, "only calls made in this repository, or else this folder")
	flags.StringVar(&grantArgs.reason, "reason", "", "why, for the audit log")
	command.PersistentFlags().BoolVar(&asJSON, "json", false, "print JSON")
	command.AddCommand(
		&cobra.Command{Use: "list", Short: "List the grants in force", Args: cobra.NoArgs, RunE: runGrantList},
		&cobra.Command{
			Use: "revoke [ID|ENVIRONMENT]", Short: "End a grant, or all of them", Args: cobra.MaximumNArgs(1), RunE: runGrantRevoke,
		},
	)
	root.AddCommand(command)
}

func runGrant(cmd *cobra.Command, args []string) error {
	if len(args) == 0 && slices.ContainsFunc([]string{"for", "target", "only", "here", "reason"}, cmd.Flags().Changed) {
		return fmt.Errorf("name the environment, as in: prodgate grant production --for %v", grantArgs.life)
	} else if len(args) == 0 {
		return runGrantList(cmd, nil)
	}
	grant, err := requestedGrant(cmd, args[0])
	if err == nil {
		grant, err = approval.Open(stateDir()).Grant(grant, grantArgs.life)
	}
	if err != nil {
		return err
	}
	logDecision(audit.Record{Event: audit.Grant, Grant: &grant})
	stopped := "Destructive commands are still stopped"
	if len(grant.Only) == 0 {
		stopped += ", and so is what may destroy"
	}
	show(grant, fmt.Sprintf("Writes to %s pass until %s; each is logged. %s.", grant.Scope(), clock(grant.Expires), stopped),
		"To end it sooner: prodgate grant revoke "+grant.ID)
	return nil
}

func requestedGrant(cmd *cobra.Command, environment string) (approval.Grant, error) {
	grant := approval.Grant{Environment: environment, Reason: redact.Visible(redact.Secrets(grantArgs.reason))}
	known := takeInventory(cmd.Context(), environment)
	if err := known.checkEnvironment(); err != nil {
		return grant, err
	}
	if cmd.Flags().Changed("target") && len(grantArgs.targets) == 0 {
		return grant, errors.New("--target is empty, and the grant would cover every target; name one, or leave it out")
	}
	for _, typed := range grantArgs.targets {
		name, err := known.resolve(typed)
		if err != nil {
			return grant, err
		}
		grant.Target = strings.TrimPrefix(grant.Target+","+string(name), ",")
	}
	for _, typed := range grantArgs.only {
		operation := strings.Join(strings.Fields(typed), " ")
		if operation == "" {
			return grant, errors.New("--only takes an operation, such as 'kubectl rollout restart'")
		}
		known.checkOperation(operation)
		grant.Only = append(grant.Only, operation)
	}
	if grantArgs.here {
		grant.Project = projectTop()
	}
	return grant, nil
}

// describeGrant gives a grant's scope, its end and its reason.
func describeGrant(grant approval.Grant) string {
	text := "writes to " + grant.Scope() + " until " + clock(grant.Expires)
	if grant.Reason != "" {
		text += " (" + redact.Visible(grant.Reason) + ")"
	}
	return text
}

func runGrantList(*cobra.Command, []string) error {
	showGrants(approval.Open(stateDir()).Grants(), "until")
	return nil
}

func runGrantRevoke(_ *cobra.Command, args []string) error {
	store := approval.Open(stateDir())
	grants := slices.DeleteFunc(store.Grants(), func(grant approval.Grant) bool {
		return len(args) > 0 && args[0] != grant.ID && args[0] != grant.Environment
	})
	if len(args) > 0 && len(grants) == 0 {
		return fmt.Errorf("no grant in force is for %q; prodgate grant list shows them", args[0])
	}
	for _, grant := range grants {
		if err := store.Revoke(grant); err != nil {
			return err
		}
		logDecision(audit.Record{Event: audit.Revoke, Grant: &grant})
	}
	showGrants(grants, "revoked; it would have lasted until")
	return nil
}

func showGrants(grants []approval.Grant, until string) {
	var rows table
	for _, grant := range grants {
		rows.add(grant.ID, grant.Scope(), until+" "+clock(grant.Expires), redact.Visible(grant.Reason))
	}
	show(grants, cmp.Or(rows.String(), "No grant is in force."))
}
