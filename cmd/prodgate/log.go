package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"prodgate/classifier/effect"
	"prodgate/classifier/redact"
	"prodgate/server"
	"prodgate/server/agent"
	"prodgate/server/audit"
)

var logArgs struct {
	filter          audit.Filter
	since           since
	last            int
	follow, summary bool
}

func init() {
	command := &cobra.Command{
		Use:     "log [PATH...]",
		Short:   "Show what the gate did",
		Long:    "Show what the gate did here, or what the logs collected in these files and folders hold.",
		Example: "  prodgate log --stops --since 7d\n  prodgate log --follow\n  prodgate log --summary collected/",
		RunE:    runLog,
	}
	flags, filter := command.Flags(), &logArgs.filter
	flags.Var(&logArgs.since, "since", sinceUsage)
	flags.BoolVar(&filter.Stops, "stops", false, "only calls whose verdict was ask or deny")
	flags.StringVar(&filter.Verdict, "verdict", "", "only this verdict: allow, ask or deny")
	flags.StringVar(&filter.Outcome, "outcome", "", "only this outcome: passed, asked, held, denied, lifted or observed")
	flags.StringVar(&filter.Class, "class", "", "only this class, such as prod-write")
	flags.StringVar(&filter.Environment, "environment", "", "only calls with an effect in this environment")
	flags.StringVar(&filter.Agent, "agent", "", "only this agent")
	flags.StringVar(&filter.User, "user", "", "only this user")
	flags.StringVar(&filter.Host, "host", "", "only this machine")
	flags.StringVar(&filter.Conversation, "conversation", "", "only the conversation whose id starts so")
	flags.StringVar(&filter.Dir, "dir", "", "only calls in or below this folder")
	flags.StringVar(&filter.Text, "grep", "", "only commands that hold this text")
	flags.IntVarP(&logArgs.last, "last", "n", 50, "only the newest records, or 0 for all; with --json or --since, all unless given")
	flags.BoolVarP(&logArgs.follow, "follow", "f", false, "wait for new records")
	flags.BoolVar(&logArgs.summary, "summary", false, "sum the records up, as replay does")
	flags.BoolVar(&asJSON, "json", false, "print the records as they are stored, one a line")
	command.MarkFlagsMutuallyExclusive("summary", "follow")
	command.MarkFlagsMutuallyExclusive("summary", "last")
	root.AddCommand(command)
}

func logFilter() (filter audit.Filter, err error) {
	filter = logArgs.filter
	filter.Since = logArgs.since.Time
	if filter.Dir != "" {
		filter.Dir, err = filepath.Abs(filter.Dir)
	}
	if logArgs.last < 0 {
		err = errors.New("--last takes a count, or 0 for all")
	}
	return filter, errors.Join(err,
		oneOf("verdict", filter.Verdict, effect.Allow.String(), effect.Ask.String(), effect.Deny.String()),
		oneOf("outcome", filter.Outcome, audit.Outcomes...),
		oneOf("agent", filter.Agent, agent.Names()...))
}

func oneOf[T ~string](flag, value string, choices ...T) error {
	if value != "" && !slices.Contains(choices, T(value)) {
		return fmt.Errorf("--%s takes one of %v, not %q", flag, choices, value)
	}
	return nil
}

func runLog(cmd *cobra.Command, paths []string) error {
	filter, err := logFilter()
	if err != nil {
		return err
	}
	if !cmd.Flags().Changed("last") && (asJSON || !filter.Since.IsZero()) {
		logArgs.last = 0
	}
	if len(paths) > 0 {
		if logArgs.follow {
			return errors.New("--follow waits for this machine's own log, so it takes no path")
		}
		collection, err := audit.Collect(paths, filter)
		if err != nil {
			return fmt.Errorf("%w; name an audit log, or a folder of them", err)
		}
		return printLog(collection, true)
	}
	_, _ = server.Ping(socketPath()) // the daemon, if there is one, then writes out the passes that it holds
	log, err := audit.Open(stateDir(), filter)
	if err != nil {
		return err
	}
	defer log.Close()
	if err := printLog(log, false); err != nil || !logArgs.follow {
		return err
	}
	_, _, err = printRecords(&stdout, log.Follow(cmd.Context()), false)
	return err
}

// printLog prints the records that are there now, or their sum.
func printLog(source audit.Source, collected bool) error {
	if logArgs.summary {
		report, err := audit.Summary(source)
		if err == nil {
			show(report, describeSum(report))
		}
		return err
	}
	out := bufio.NewWriterSize(&stdout, 64<<10)
	read, damaged, err := printRecords(out, source.Last(logArgs.last), collected)
	_ = out.Flush() // stdout keeps the error
	if err == nil && read == 0 && !asJSON && !logArgs.follow {
		warn("No record matches.")
	}
	if damaged += source.Damaged(); damaged > 0 {
		warn("Damaged lines skipped: %d", damaged)
	}
	return err
}

func printRecords(out io.Writer, records iter.Seq2[[]byte, error], collected bool) (read, damaged int, _ error) {
	for line, err := range records {
		if err != nil || stdout.err != nil {
			return read, damaged, err
		}
		read++
		if asJSON {
			fmt.Fprintf(out, "%s\n", line)
		} else if record, err := audit.Decode(line); err != nil {
			damaged++
		} else {
			fmt.Fprintln(styled(out), recordLine(record, collected))
		}
	}
	return read, damaged, nil
}

// recordLine says whose the record is if it may be anyone's.
func recordLine(r audit.Record, collected bool) string {
	what, where, text := string(r.Outcome), r.Class, r.Command
	if len(r.Effects) > 0 && r.Effects[0].Environment != "" {
		where = r.Effects[0].Environment
	}
	switch {
	case r.Event != audit.Call:
		what = string(r.Event)
		if r.Grant != nil {
			where, text = r.Grant.Environment, r.Grant.ID+": "+describeGrant(*r.Grant)
		} else if r.Event == audit.Approve {
			summary, _, _ := strings.Cut(strings.TrimPrefix(r.Note, "prodgate: "), "\n")
			text = r.Code + ": " + summary
		} else if r.Event == audit.Withheld {
			text = r.Note + ": " + text
		}
	case text == "":
		text = r.Note
	case r.Outcome == audit.Passed && r.Note != "":
		text += " (" + r.Note + ")"
	}
	start := dateTime(r.Time)
	if collected {
		start += fmt.Sprintf("  %-20s", redact.Visible(strings.Trim(r.User+"@"+r.Host, "@")))
	}
	return start + "  " + outcomeStyle(r.Outcome).Render(fmt.Sprintf("%-8s", redact.Visible(what))) +
		fmt.Sprintf("  %-8s  %-14s  %s", redact.Visible(r.Agent), redact.Visible(where), oneLine(text, 160))
}

// stoppedEffects returns the effects of the latest stops that pass filter, as far as the log can be read.
func stoppedEffects(filter audit.Filter, latest int) (effects []audit.Effect, _ error) {
	filter.Stops = true
	log, err := audit.Open(stateDir(), filter)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	for line, err := range log.Last(latest) {
		if err != nil {
			return effects, err
		}
		record, _ := audit.Decode(line) // a damaged line has none
		effects = append(effects, record.Effects...)
	}
	return effects, nil
}
