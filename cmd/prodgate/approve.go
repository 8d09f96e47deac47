package main

import (
	"cmp"
	"os"
	"strings"
	"time"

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

func runApprove(_ *cobra.Command, args []string) error {
	store := approval.Open(stateDir())
	if len(args) == 0 {
		holds, entries := store.Pending(), []string{}
		for _, hold := range holds {
			entries = append(entries, caution.Render(hold.Code)+"  until "+clock(hold.Expires)+"\n"+hold.Shown)
		}
		show(holds, cmp.Or(strings.Join(entries, "\n\n"), "No command waits for approval."))
		return nil
	}
	hold, err := store.Approve(args[0])
	if err != nil {
		return err
	}
	logDecision(audit.Record{Event: audit.Approve, Code: hold.Code, Note: redact.Suspects(hold.Shown)})
	show(hold, hold.Shown, "Approved, once, until "+clock(hold.Expires)+". Tell the agent to try again.")
	return nil
}

// logDecision records what the person has decided, which holds even if it cannot be logged.
func logDecision(record audit.Record) {
	record.Time = time.Now()
	if _, err := os.Getwd(); err == nil {
		server.Sign(&record, callerView(), callerMap())
	}
	if err := new(audit.Writer).Write(stateDir(), record); err != nil {
		warn("prodgate: this is missing from the audit log: %v", err)
	}
}
