package main

import (
	"cmp"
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
	judge, request, v, m := classifier.New(), callerRequest(nil), callerView(), callerMap()
	report := statusReport{
		Status: judge.Status(cmd.Context(), request), Withheld: judge.Withheld(cmd.Context(), request),
		Maps: []string{}, Mode: m.Mode, Hooks: hookStatuses(), Grants: approval.Open(stateDir()).Grants(),
	}
	brief, cancel := context.WithTimeout(cmd.Context(), surveyPatience)
	defer cancel()
	report.Unplaced = countUnplaced(brief)
	report.MoreUnplaced = brief.Err() != nil
	for _, file := range m.Files {
		report.Maps = append(report.Maps, v.Short(file))
	}
	daemon := "not running; the next hook call starts it"
	if status, err := server.Ping(socketPath()); err == nil {
		report.Daemon, daemon = &status, "running as process "+strconv.Itoa(status.PID)
		if status.Elsewhere {
			daemon += caution.Render(", with other mounts or another network: see prodgate daemon status")
		}
	} else if !errors.Is(err, server.ErrNotRunning) {
		daemon = caution.Render(redact.Visible(err.Error()))
	}
	rows := slices.Concat(report.targetRows(), table{nil}, report.mapRows(), report.hookRows(), table{{"daemon", daemon}})
	show(report, rows.String())
	return nil
}

func (r statusReport) targetRows() (rows table) {
	if len(r.Targets) == 0 {
		rows.add("No cloud, cluster or database is configured here.")
	}
	for _, t := range r.Targets {
		rows.add(t.Tool, t.Label, styledPlace(t.Place), cmp.Or(t.Hint, faint.Render(briefEvidence(t.Place))))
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

// mapRows say which maps hold, and what they leave open, withhold or let pass.
func (r statusReport) mapRows() (rows table) {
	switch files := redact.Visible(strings.Join(r.Maps, ", ")); {
	case files == "":
		rows.add("map", "none, so names decide; prodgate init drafts one")
	case r.Mode == envmap.Observe:
		rows.add("map", files+caution.Render("; mode observe, so nothing is stopped"))
	case r.Mode == envmap.Allowlist:
		rows.add("map", files+"; mode allowlist")
	default:
		rows.add("map", files)
	}
	for _, problem := range r.Problems {
		rows.add("", alarm.Render("broken, so every change asks: ")+problem)
	}
	if count := strconv.Itoa(r.Unplaced); r.Unplaced > 0 {
		if r.MoreUnplaced {
			count += " or more"
		}
		rows.add("unplaced", caution.Render(count)+"; prodgate map review places them")
	}
	if names := r.Withheld.Always; len(names) > 0 {
		rows.add("withheld", strings.Join(names, ", ")+faint.Render("; from code that is not read"))
	}
	if names := r.Withheld.InsteadOfAsking; len(names) > 0 {
		rows.add("withheld", strings.Join(names, ", ")+faint.Render("; where the project's code would ask for them"))
	}
	for _, grant := range r.Grants {
		rows.add("grant", alarm.Render("no ask for "+describeGrant(grant)))
	}
	return rows
}

func hookStatuses() []hookStatus {
	hooks := []hookStatus{}
	machine, err := deploy.ThisMachine(callerView())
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
			hooks = append(hooks, hook)
		}
	}
	return slices.Compact(hooks)
}

// hookRows gives the agents that run the hook one row, and each of the others its own.
func (r statusReport) hookRows() (rows table) {
	var working []string
	for _, hook := range r.Hooks {
		if name := hook.Agent + " (" + string(hook.Scope) + ")"; hook.Problem == "" {
			working = append(working, name)
		} else {
			rows.add("hook", alarm.Render(name+" does not run it: see prodgate doctor"))
		}
	}
	if len(working) > 0 {
		rows = slices.Insert(rows, 0, []string{"hook", strings.Join(working, ", ")})
	} else if len(rows) == 0 {
		rows.add("hook", caution.Render("not installed, so nothing is stopped; run prodgate install"))
	}
	return rows
}
