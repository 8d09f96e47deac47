package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/redact"
	"prodgate/server/approval"
	"prodgate/server/audit"
)

func init() {
	command := &cobra.Command{Use: "why", Short: "Explain the last stop in full", Args: cobra.NoArgs, RunE: runWhy}
	command.Flags().BoolVar(&asJSON, "json", false, "print its record")
	root.AddCommand(command)
}

// lastRecord returns the newest line of the log that passes filter, or nil.
func lastRecord(filter audit.Filter) ([]byte, error) {
	log, err := audit.Open(stateDir(), filter)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	for line, err := range log.Last(1) {
		return line, err
	}
	return nil, nil
}

func runWhy(cmd *cobra.Command, _ []string) error {
	line, err := lastRecord(audit.Filter{Stops: true, Unlifted: true})
	if err != nil {
		return err
	}
	if asJSON || line == nil {
		show(json.RawMessage(line), "The log holds no stop.")
		return nil
	}
	stop, err := audit.Decode(line)
	if err != nil {
		return fmt.Errorf("cannot read the last stop: %w; prodgate why --json prints it as it is", err)
	}
	ran, err := lastRecord(audit.Filter{Since: stop.Time, Event: string(audit.Ran), Call: stop.Call, Conversation: stop.Conversation})
	if err != nil {
		return err
	}
	heading := outcomeStyle(stop.Outcome).Render(redact.Visible(string(stop.Outcome)))
	lines := append(stopLines(stop), "", sequel(stop, ran != nil))
	if ran == nil && stop.Outcome != audit.Observed {
		lines = append(lines, rerunLines(cmd.Context(), stop)...)
	}
	for i, line := range lines {
		parts := strings.Split(line, "\t") // a here-document's tabs must paste as they are
		for j := range parts {
			parts[j] = redact.Visible(parts[j])
		}
		lines[i] = strings.Join(parts, "\t")
	}
	say(heading + "  " + strings.Join(lines, "\n"))
	return nil
}

func stopLines(stop audit.Record) []string {
	lines := []string{stop.Class + ", " + dateTime(stop.Time), stop.Agent + " in " + stop.Dir + ", conversation " + stop.Conversation, ""}
	for line := range strings.Lines(stop.Command) {
		lines = append(lines, "    "+strings.TrimSuffix(line, "\n"))
	}
	for _, e := range stop.Effects {
		lines = append(lines, "", e.Verdict+": this "+e.Summary+".")
		for _, reason := range e.Reasons {
			lines = append(lines, "  "+reason)
		}
		if e.Verdict == effect.Ask.String() && e.Environment != "" {
			lines = append(lines, "  operation: "+e.Operation)
		}
	}
	if stop.Note != "" {
		lines = append(append(lines, ""), strings.Split(stop.Note, "\n")...)
	}
	return lines
}

// sequel says what came of a stop, and what the person can do about it.
func sequel(stop audit.Record, ran bool) string {
	switch {
	case stop.Outcome == audit.Observed:
		return "The map's mode is observe, so it was only logged."
	case stop.Outcome == audit.Denied:
		return "Nothing lifts a deny. If it is really meant, run it in your own terminal."
	case ran:
		return "It was approved, and ran."
	case stop.Outcome == audit.Asked:
		return "You were asked, and the agent has not reported that it ran."
	}
	for _, hold := range approval.Open(stateDir()).Pending() {
		if hold.Code == stop.Code {
			return "To let it run once: prodgate approve " + hold.Code
		}
	}
	return "It was held, and its code no longer waits: it was approved, or has expired."
}

// rerunLines end with the stopped command, as the person's own terminal would have to run it.
func rerunLines(ctx context.Context, stop audit.Record) []string {
	switch {
	case stop.Rerun == nil:
		return nil
	case strings.HasSuffix(stop.Command, "…"):
		return []string{"The log keeps only the start of this command: have the agent write it to a script."}
	}
	// Pasted as it is, *** would match every file.
	const blank = "<fill-in>"
	command := strings.ReplaceAll(stop.Command, "***", blank)
	line, lines := stop.Rerun.Line(stop.Dir, command), []string{""}
	if stop.Rerun.PowerShell {
		line = stop.Rerun.PowerShellLine(stop.Dir, command)
	}
	if command != stop.Command {
		lines = append(lines, "The log masks what may be a secret: replace each "+blank+" first.")
	}
	if names := stop.Rerun.Unrecorded; len(names) > 0 {
		lines = append(lines, "Set these as the agent had them, since their values are not recorded: "+strings.Join(names, ", "))
	}
	isURL := func(value string) bool { return strings.Contains(value, "://") }
	if slices.ContainsFunc(slices.Collect(maps.Values(stop.Rerun.Variables)), isURL) {
		lines = append(lines, "A URL is recorded without its password and its options.")
	}
	missed := missedTargets(ctx, stop, strings.ReplaceAll(line, blank, "x"))
	if len(missed) > 0 {
		lines = append(lines, "Take care: in this terminal it does not seem to reach "+
			strings.Join(missed, " or ")+", as it did for the agent.")
	}
	return slices.Concat(lines, []string{"To run it yourself:"}, strings.Split(line, "\n"))
}

// missedTargets judges line as this terminal would run it, and returns the stop's targets that it does not reach.
func missedTargets(ctx context.Context, stop audit.Record, line string) (missed []string) {
	dir, _ := os.Getwd() // if that is gone, the line begins by going to the stop's
	here := classifier.New().Judge(ctx, classifier.Request{
		Action: classifier.Command{Text: line, PowerShell: stop.Rerun.PowerShell},
		Dir:    cmp.Or(dir, stop.Dir), Project: agentProject(), Environ: environ, Offline: true,
	}).Effects
	for _, stopped := range stop.Effects {
		reached := slices.ContainsFunc(here, func(e effect.Effect) bool { return e.Place.Label == stopped.Target })
		if stopped.Target != "" && !reached && !slices.Contains(missed, stopped.Target) {
			missed = append(missed, stopped.Target)
		}
	}
	return missed
}
