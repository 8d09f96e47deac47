// Package doctor proves that the gate is shut: it runs the hook as each agent has
// it registered, and looks for whatever would keep an agent from calling it.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"prodgate/classifier"
	"prodgate/classifier/redact"
	"prodgate/deploy"
	"prodgate/envdetect"
	"prodgate/envdetect/aws"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/hookclient"
	"prodgate/server"
	"prodgate/server/approval"
)

// A Level says how bad a finding is.
type Level string

// The levels. A Problem lets commands through, or stops harmless ones.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Problem Level = "problem"
)

// A Finding is one line of the report.
type Finding struct {
	Level Level `json:"level"`
	// Subject is an agent's name, or a part of the gate such as "daemon".
	Subject string `json:"subject"`
	Text    string `json:"text"`
	Fix     string `json:"fix,omitempty"`
}

// A Report is the state of the gate in one folder. Its text is free of secrets.
type Report struct {
	// Protected names the agents that were shown to be stopped.
	Protected []string `json:"protected"`
	// Partly names them instead if something that the gate relies on does not work here.
	Partly   []string  `json:"partly,omitempty"`
	Findings []Finding `json:"findings"`
}

type examination struct {
	Report
	deploy.Machine
	environ []string
	envmap  *envmap.Map
	// ask goes through the first registration that works, if one does.
	ask         asker
	withAliases []deploy.Agent
}

// Examine checks the gate as it stands for a terminal with that environment.
func Examine(ctx context.Context, m deploy.Machine, environ []string) Report {
	x := examination{Report: Report{Protected: []string{}}, Machine: m, environ: environ, envmap: envmap.Load(m.View, m.View.Dir())}
	socket := hookclient.SocketPath(environ)
	before, err := server.Ping(socket) // the probes may replace it
	wasStale := err == nil && x.stale(before)
	probed := false
	for _, agent := range deploy.Agents() {
		probed = x.agent(ctx, agent) || probed
	}
	if len(x.Findings) == 0 {
		x.note(Problem, "agents", "the hook is not installed in any coding agent", "prodgate install claude, or another agent's name")
	}
	x.daemon(socket, wasStale, probed)
	x.state()
	if x.ask != nil {
		x.prove(ctx, x.ask)
	}
	for _, agent := range x.withAliases {
		x.aliases(ctx, agent)
	}
	x.withholding(ctx)
	x.grants()
	x.maps()
	x.profiles(ctx)
	return x.Report
}

func (x *examination) note(level Level, subject, text, fix string) {
	finding := Finding{level, subject, redact.Visible(redact.Secrets(text)), redact.Visible(fix)}
	if n := len(x.Findings); n == 0 || x.Findings[n-1] != finding { // one file's entries often share a fault
		x.Findings = append(x.Findings, finding)
	}
}

func (x *examination) stale(daemon server.Status) bool {
	running, errRunning := os.Stat(daemon.Program)
	own, errOwn := os.Stat(x.Program)
	return daemon.Replaced || errRunning != nil || errOwn == nil && !os.SameFile(running, own)
}

func (x *examination) daemon(socket string, wasStale, probed bool) {
	const subject = "daemon"
	status, err := server.Ping(socket)
	switch {
	case errors.Is(err, server.ErrNotRunning) && probed:
		x.note(Warning, subject, "it does not start, so each call is judged without it, more slowly",
			"run `prodgate daemon run` to see why")
	case errors.Is(err, server.ErrNotRunning):
		x.note(OK, subject, "not running; the first hook call starts it", "")
	case err != nil:
		x.note(Warning, subject, "it does not answer on "+socket+", so each call waits, then is judged without it", "prodgate daemon stop")
	case status.Elsewhere:
		x.note(Warning, subject, "it serves another container or network, so each call from here is judged without it, more slowly",
			"set PRODGATE_SOCKET to a path that is not shared")
	case x.stale(status):
		x.note(Warning, subject,
			fmt.Sprintf("it is stale: process %d runs another build (%s, %s)", status.PID, status.Program, status.Version),
			"prodgate daemon stop, then prodgate install, so that the agents use this build")
	case wasStale:
		x.note(OK, subject, fmt.Sprintf("a stale one has made way for this build, which runs as process %d", status.PID), "")
	default:
		x.note(OK, subject, fmt.Sprintf("%s runs as process %d", status.Version, status.PID), "")
	}
}

func (x *examination) grants() {
	for _, grant := range approval.Open(server.StateDir(x.View)).Grants() {
		x.note(Warning, "grant", "writes to "+grant.Scope()+" need no approval until "+grant.Expires.Local().Format("Mon 15:04"),
			"prodgate grant revoke "+grant.ID)
	}
}

func (x *examination) maps() {
	const subject = "map"
	m := x.envmap
	for _, problem := range m.Problems {
		x.note(Problem, subject, "it is broken, so every change asks: "+problem.Error(), "correct that line")
	}
	for _, ignored := range m.Ignored {
		x.note(Warning, subject, ignored.Error(), "remove that line, or move it to "+x.View.Short(envmap.UserPath(x.View)))
	}
	var files []string
	for _, file := range m.Files {
		files = append(files, x.View.Short(file))
	}
	switch {
	case m.Mode == envmap.Observe:
		x.note(Warning, subject, "mode is observe, so commands are only logged", "set `mode: enforce` when the trial is over")
	case len(m.Problems) > 0:
	case len(files) == 0:
		x.note(OK, subject, "there is none, so names decide; `prodgate init` drafts one", "")
	default:
		x.note(OK, subject, strings.Join(files, ", "), "")
	}
}

func (x *examination) profiles(ctx context.Context) {
	const subject = "aws"
	scene := classifier.New().Scene(ctx, classifier.Request{Dir: x.View.Dir(), Project: x.ProjectDir(), Environ: x.environ})
	named := 0
	for _, profile := range aws.Profiles(scene) {
		if profile.Account != "" || profile.Local {
			named++
			continue
		}
		x.note(Warning, subject, fmt.Sprintf("the account of profile %q cannot be told: %s", profile.Name, profile.Doubt),
			"renew its keys, or place it by name: "+envdetect.MapCommand(target.AWSProfile, profile.Name))
	}
	if named > 0 {
		x.note(OK, subject, fmt.Sprintf("profiles whose account is known: %d", named), "")
	}
}
