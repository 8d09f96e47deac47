package main

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"prodgate/classifier"
	"prodgate/classifier/redact"
	"prodgate/deploy"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/hookclient"
	"prodgate/server"
	"prodgate/server/approval"
)

func init() {
	command := &cobra.Command{
		Use:   "status",
		Short: "Show where commands would land right now, and whether the gate is in place",
		Args:  cobra.NoArgs,
		RunE:  runStatus,
	}
	root.AddCommand(withJSON(command))
}

// surveyPatience keeps status quick in a repository with thousands of Terraform modules.
const surveyPatience = 80 * time.Millisecond

type statusReport struct {
	classifier.Status
	Maps     []string            `json:"maps"`
	Mode     envmap.Mode         `json:"mode"`
	Withheld classifier.Withheld `json:"withheld"`
	// Unplaced counts what prodgate map diff lists. MoreUnplaced says that the project was too large to count it all.
	Unplaced     int  `json:"unplaced"`
	MoreUnplaced bool `json:"more_unplaced,omitempty"`
	// Daemon is nil unless one answers.
	Daemon *server.Status   `json:"daemon"`
	Hooks  []hookStatus     `json:"hooks"`
	Grants []approval.Grant `json:"grants"`
}

type hookStatus struct {
	Agent string       `json:"agent"`
	Scope deploy.Scope `json:"scope"`
	// Problem says why the agent would not run the hook.
	Problem string `json:"problem,omitempty"`
}

func runStatus(cmd *cobra.Command, _ []string) error {
	request, err := callerRequest(nil)
	if err != nil {
		return err
	}
	v, m, err := callerMap()
	if err != nil {
		return err
	}
	judge := classifier.New()
	report := statusReport{Status: judge.Status(cmd.Context(), request), Maps: []string{}, Mode: m.Mode, Hooks: hookStatuses()}
	report.Grants = approval.Open(stateDir()).Grants()
	brief, cancel := context.WithTimeout(cmd.Context(), surveyPatience)
	defer cancel()
	report.Unplaced = countUnplaced(brief)
	report.MoreUnplaced = brief.Err() != nil
	report.Withheld = judge.Withheld(cmd.Context(), request)
	for _, file := range m.Files {
		report.Maps = append(report.Maps, v.Short(file))
	}
	daemon := "not running; the next hook call starts it"
	if status, err := server.Ping(hookclient.SocketPath(environ)); err == nil {
		report.Daemon, daemon = &status, "running as process "+strconv.Itoa(status.PID)
		if status.Elsewhere {
			daemon += caution.Render(", with other mounts or another network: see prodgate daemon status")
		}
	} else if !errors.Is(err, server.ErrNotRunning) {
		daemon = caution.Render(redact.Visible(err.Error()))
	}
	if asJSON {
		return printJSON(cmd.OutOrStdout(), report)
	}
	rows := append(targetRows(report.Targets), nil, []string{"map", report.describeMap()})
	for _, problem := range report.Problems {
		rows = append(rows, []string{"", alarm.Render("broken, so every change asks: ") + problem})
	}
	if report.Unplaced > 0 {
		count := strconv.Itoa(report.Unplaced)
		if report.MoreUnplaced {
			count += " or more"
		}
		rows = append(rows, []string{"unplaced", caution.Render(count) + "; prodgate map review places them"})
	}
	if names := report.Withheld.Always; len(names) > 0 {
		rows = append(rows, []string{"withheld", strings.Join(names, ", ") + faint.Render("; from code that is not read")})
	}
	if names := report.Withheld.InsteadOfAsking; len(names) > 0 {
		rows = append(rows, []string{"withheld", strings.Join(names, ", ") + faint.Render("; where the project's code would ask for them")})
	}
	for _, grant := range report.Grants {
		rows = append(rows, []string{"grant", alarm.Render("no ask for " + describeGrant(grant))})
	}
	return printColumns(cmd.OutOrStdout(), slices.Concat(rows, hookRows(report.Hooks), [][]string{{"daemon", daemon}}))
}

func targetRows(targets []classifier.ToolTarget) [][]string {
	if len(targets) == 0 {
		return [][]string{{"No cloud, cluster or database is configured here."}}
	}
	var rows [][]string
	for _, t := range targets {
		reason := t.Hint
		if reason == "" {
			reason = faint.Render(briefEvidence(t.Place))
		}
		rows = append(rows, []string{t.Tool, t.Label, tierStyle(t.Tier).Render(placeName(t.Place)), reason})
	}
	return rows
}

// briefEvidence leaves out of the map's findings what the row has said already.
func briefEvidence(place target.Place) string {
	var parts []string
	for _, evidence := range place.Evidence {
		if evidence.At == "" {
			parts = append(parts, evidence.String())
			continue
		}
		if !strings.Contains(place.Label, evidence.Value) {
			parts = append(parts, evidence.Value)
		}
		parts = append(parts, evidence.Source, evidence.At)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

func (r statusReport) describeMap() string {
	if len(r.Maps) == 0 {
		return "none, so names decide; prodgate init drafts one"
	}
	text := redact.Visible(strings.Join(r.Maps, ", "))
	switch r.Mode {
	case envmap.Observe:
		text += caution.Render("; mode observe, so nothing is stopped")
	case envmap.Allowlist:
		text += "; mode allowlist"
	}
	return text
}

func hookStatuses() []hookStatus {
	hooks := []hookStatus{}
	machine, err := callerMachine()
	if err != nil {
		return hooks // with no home folder, there are no settings
	}
	for _, agent := range deploy.Agents() {
		registrations, _ := agent.Registrations(machine) // doctor explains a file that cannot be read
		for _, registration := range registrations {
			hook := hookStatus{Agent: agent.Title, Scope: registration.Scope}
			if obstacle := agent.Obstacle(machine, registration); obstacle != nil {
				hook.Problem = obstacle.Problem
			}
			if len(hooks) == 0 || hooks[len(hooks)-1] != hook {
				hooks = append(hooks, hook)
			}
		}
	}
	return hooks
}

// hookRows gives the agents that run the hook one row, and each of the others its own.
func hookRows(hooks []hookStatus) [][]string {
	var rows [][]string
	var working []string
	for _, hook := range hooks {
		if name := hook.Agent + " (" + string(hook.Scope) + ")"; hook.Problem == "" {
			working = append(working, name)
		} else {
			rows = append(rows, []string{"hook", alarm.Render(name + " does not run it: see prodgate doctor")})
		}
	}
	if len(working) > 0 {
		rows = slices.Insert(rows, 0, []string{"hook", strings.Join(working, ", ")})
	} else if len(rows) == 0 {
		rows = [][]string{{"hook", caution.Render("not installed, so nothing is stopped; run prodgate install")}}
	}
	return rows
}
