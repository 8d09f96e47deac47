package main

import (
	"fmt"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	"prodgate/classifier/redact"
	"prodgate/server"
	"prodgate/server/approval"
	"prodgate/server/audit"
)

func init() {
	command := &cobra.Command{
		Use:   "approve [CODE]",
		Short: "Let a held command run once; with no code, list those that wait",
		Long: "Let a held command run once. The code is in the message that stopped it.\n" +
			"Run this in your own terminal: an agent that runs it is denied.",
		Example: "  prodgate approve 482913",
		Args:    cobra.MaximumNArgs(1),
		RunE:    runApprove,
	}
	root.AddCommand(withJSON(command))
}

func runApprove(cmd *cobra.Command, args []string) error {
	store := approval.Open(stateDir())
	if len(args) == 0 {
		return listHolds(cmd, store.Pending())
	}
	hold, err := store.Approve(args[0])
	if err != nil {
		return err
	}
	logDecision(cmd, audit.Record{Event: audit.Approve, Code: hold.Code, Note: redact.Suspects(hold.Shown)})
	if asJSON {
		return printJSON(cmd.OutOrStdout(), hold)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\nApproved, once, until %s. Tell the agent to try again.\n", hold.Shown, clock(hold.Expires))
	return err
}

func listHolds(cmd *cobra.Command, holds []approval.Hold) error {
	if asJSON {
		return printJSON(cmd.OutOrStdout(), holds)
	}
	entries := []string{"No command waits for approval."}
	if len(holds) > 0 {
		entries = nil
	}
	for _, hold := range holds {
		entries = append(entries, caution.Render(hold.Code)+"  until "+clock(hold.Expires)+"\n"+hold.Shown)
	}
	_, err := lipgloss.Fprintln(cmd.OutOrStdout(), strings.Join(entries, "\n\n"))
	return err
}

// logDecision records what the person has decided, which holds even if it cannot be logged.
func logDecision(cmd *cobra.Command, record audit.Record) {
	record.Time = time.Now()
	if v, m, err := callerMap(); err == nil {
		server.Sign(&record, v, m)
	}
	if err := new(audit.Writer).Write(stateDir(), record); err != nil {
		cmd.PrintErrln("prodgate: this is missing from the audit log:", err)
	}
}
