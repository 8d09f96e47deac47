package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"prodgate/classifier/redact"
	"prodgate/envdetect/git"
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
	logDecision(cmd, audit.Record{Event: audit.Grant, Grant: &grant})
	if asJSON {
		return printJSON(cmd.OutOrStdout(), grant)
	}
	stopped := "Destructive commands are still stopped"
	if len(grant.Only) == 0 {
		stopped += ", and so is what may destroy"
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Writes to %s pass until %s; each is logged. %s.\nTo end it sooner: prodgate grant revoke %s\n",
		grant.Scope(), clock(grant.Expires), stopped, grant.ID)
	return err
}

func requestedGrant(cmd *cobra.Command, environment string) (approval.Grant, error) {
	grant := approval.Grant{Environment: environment, Reason: redact.Visible(redact.Secrets(grantArgs.reason))}
	known, err := takeInventory(cmd.Context(), environment)
	if err == nil {
		err = known.checkEnvironment()
	}
	if err != nil {
		return grant, err
	}
	if cmd.Flags().Changed("target") && len(grantArgs.targets) == 0 {
		return grant, errors.New("--target is empty, and the grant would cover every target; name one, or leave it out")
	}
	for _, typed := range grantArgs.targets {
		name, err := known.resolve(cmd, typed)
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
		known.checkOperation(cmd, operation)
		grant.Only = append(grant.Only, operation)
	}
	if grantArgs.here {
		grant.Project, err = projectHere()
	}
	return grant, err
}

func projectHere() (string, error) {
	v, err := callerView()
	if repo := git.Find(v); err == nil && repo != nil {
		return repo.Root, nil
	}
	return v.Dir(), err
}

// describeGrant gives a grant's scope, its end and its reason.
func describeGrant(grant approval.Grant) string {
	text := "writes to " + grant.Scope() + " until " + clock(grant.Expires)
	if grant.Reason != "" {
		text += " (" + redact.Visible(grant.Reason) + ")"
	}
	return text
}

func runGrantList(cmd *cobra.Command, _ []string) error {
	return printGrants(cmd, approval.Open(stateDir()).Grants(), "until")
}

func runGrantRevoke(cmd *cobra.Command, args []string) error {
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
		logDecision(cmd, audit.Record{Event: audit.Revoke, Grant: &grant})
	}
	return printGrants(cmd, grants, "revoked; it would have lasted until")
}

func printGrants(cmd *cobra.Command, grants []approval.Grant, until string) error {
	if asJSON {
		return printJSON(cmd.OutOrStdout(), grants)
	}
	var rows [][]string
	for _, grant := range grants {
		rows = append(rows, []string{grant.ID, grant.Scope(), until + " " + clock(grant.Expires), redact.Visible(grant.Reason)})
	}
	if len(rows) == 0 {
		rows = [][]string{{"No grant is in force."}}
	}
	return printColumns(cmd.OutOrStdout(), rows)
}
