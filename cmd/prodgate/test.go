package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"prodgate/classifier/checklist"
	"prodgate/classifier/redact"
)

func init() {
	command := &cobra.Command{
		Use:   "test [FILE]",
		Short: "Check a team's list of commands that must stop and must pass",
		Long: "Judge the commands in FILE, or in the nearest " + checklist.FileName + ", and exit 1 if any gets the wrong answer.\n" +
			"It runs nothing and needs no daemon, credentials or network; your home folder and variables do not count.",
		Example: "  # " + checklist.FileName +
			"\n  pass: [kubectl --context prod get pods]\n  stop: [kubectl --context prod delete namespace web]",
		Args: cobra.MaximumNArgs(1),
		RunE: runTest,
	}
	root.AddCommand(withJSON(command))
}

func runTest(cmd *cobra.Command, args []string) error {
	v := callerView()
	path := v.FindUp(checklist.FileName)
	if len(args) > 0 {
		path = v.Abs(args[0])
	} else if path == "" {
		return errors.New("found no " + checklist.FileName +
			": write one beside the map (prodgate test --help shows its form), or name a file")
	}
	report, err := checklist.Run(cmd.Context(), v, path)
	if err != nil {
		return err
	}
	var lines []string
	for _, failure := range report.Failures {
		heading := fmt.Sprintf("%s:%d: %s", v.Short(path), failure.Line, failure.Command)
		if failure.Group != "" {
			heading += "  (" + failure.Group + ")"
		}
		lines = append(lines, alarm.Render("FAIL")+" "+redact.Visible(heading),
			"want "+failure.Want+", got "+describeJudgement(failure.Got), "")
	}
	sum := fmt.Sprintf("%d of %d commands get the right answer.", report.Commands-len(report.Failures), report.Commands)
	show(report, append(lines, sum)...)
	return exitIf(len(report.Failures) > 0)
}
