package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	"prodgate/deploy"
	"prodgate/deploy/doctor"
)

var doctorArgs struct{ strict bool }

func init() {
	if port := os.Getenv(doctor.TunnelVariable); port != "" { // its arguments are then those of ssh
		doctor.HoldPort(port)
		os.Exit(0)
	}
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Prove that the gate is shut, for each agent",
		Long: "Run the hook exactly as each agent has it registered, with one command that must be denied and one that must pass.\n" +
			"Neither is executed. Then prove that it sees a tunnel, the project's files and your aliases, and can restore a backup.\n" +
			"Also check the daemon, the map and the AWS profiles. Exit 1 unless an agent is wholly protected.",
		Args: cobra.NoArgs,
		RunE: runDoctor,
	}
	command.Flags().BoolVar(&doctorArgs.strict, "strict", false, "exit 1 on any problem or warning")
	root.AddCommand(withJSON(command))
}

func runDoctor(cmd *cobra.Command, _ []string) error {
	m, err := deploy.ThisMachine(callerView())
	if err != nil {
		return err
	}
	report := doctor.Examine(cmd.Context(), m, environ)
	if unplaced := countUnplaced(cmd.Context()); unplaced > 0 {
		report.Findings = append(report.Findings, doctor.Finding{
			Level: doctor.Warning, Subject: "map", Fix: "prodgate map review",
			Text: fmt.Sprintf("accounts, servers and states that are in no map: %d", unplaced),
		})
	}
	show(report, describeReport(report))
	flawed := slices.ContainsFunc(report.Findings, func(f doctor.Finding) bool { return f.Level != doctor.OK })
	return exitIf(len(report.Protected) == 0 || doctorArgs.strict && flawed)
}

func describeReport(report doctor.Report) string {
	styles := map[doctor.Level]lipgloss.Style{doctor.OK: calm, doctor.Warning: caution, doctor.Problem: alarm}
	var text strings.Builder
	for _, f := range report.Findings {
		fmt.Fprintf(&text, "%s %-9s %s\n", styles[f.Level].Render(fmt.Sprintf("%-8s", f.Level)), f.Subject, f.Text)
		if f.Fix != "" {
			fmt.Fprintf(&text, "%19sfix: %s\n", "", f.Fix)
		}
	}
	if len(report.Partly) > 0 {
		return text.String() + "\n" + alarm.Render("Only partly guarded: "+strings.Join(report.Partly, ", ")+". See the problems above.")
	} else if len(report.Protected) == 0 {
		return text.String() + "\n" + alarm.Render("Nothing is protected.")
	}
	return text.String() + "\n" + calm.Render("Protected: "+strings.Join(report.Protected, ", ")+".")
}
