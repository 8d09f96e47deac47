package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	"prodgate/classifier"
	"prodgate/classifier/redact"
	"prodgate/envdetect/target"
	"prodgate/server/approval"
)

var statuslineArgs struct{ shell string }

// zeroWidth holds the marks with which each shell's prompt skips an escape sequence.
var zeroWidth = map[string]string{"bash": "\x01${0}\x02", "zsh": "%{${0}%}", "fish": "${0}"}

func init() {
	command := &cobra.Command{
		Use:   "statusline",
		Short: "Print one short line for Claude Code's status line or a shell prompt",
		Long: "Print each tool's current environment in one line, production first. It asks nothing of the network.\n" +
			"The line is coloured even in a pipe, unless NO_COLOR is set.",
		Example: `  "statusLine": {"type": "command", "command": "prodgate statusline"}` +
			"\n  PS1='$(prodgate statusline --shell bash) \\$ '",
		Args: cobra.NoArgs,
		RunE: runStatusline,
	}
	command.Flags().StringVar(&statuslineArgs.shell, "shell", "", "write for the prompt of bash, zsh or fish")
	root.AddCommand(command)
}

func runStatusline(cmd *cobra.Command, _ []string) error {
	marks, known := zeroWidth[statuslineArgs.shell]
	if !known && statuslineArgs.shell != "" {
		return fmt.Errorf("--shell takes bash, zsh or fish, not %q", statuslineArgs.shell)
	}
	request := callerRequest(nil)
	request.Offline = true
	if !known {
		session := readClaudeSession(os.Stdin)
		request.Dir, request.Project = cmp.Or(session.Cwd, request.Dir), cmp.Or(session.Workspace.Project, request.Project)
	}
	grants := approval.Open(stateDir()).Grants()
	line := statusLine(classifier.New().Status(cmd.Context(), request), grants, os.Getenv("NO_COLOR") == "")
	if known {
		line = regexp.MustCompile("\x1b[^m]*m").ReplaceAllString(line, marks)
	}
	fmt.Fprintln(&stdout, line) // with its colours, wherever it goes
	return nil
}

type claudeSession struct {
	Cwd       string
	Workspace struct {
		Project string `json:"project_dir"`
	}
}

// readClaudeSession does not wait for a terminal, or long for a pipe that stays open and empty.
func readClaudeSession(stdin *os.File) claudeSession {
	if info, err := stdin.Stat(); err != nil || info.Mode()&os.ModeCharDevice != 0 {
		return claudeSession{}
	}
	read := make(chan claudeSession, 1)
	go func() {
		defer func() { _ = recover() }() // the wait below ends by itself
		var session claudeSession
		_ = json.NewDecoder(io.LimitReader(stdin, 1<<20)).Decode(&session) // other input names no folder
		read <- session
	}()
	select {
	case session := <-read:
		return session
	case <-time.After(50 * time.Millisecond):
		return claudeSession{}
	}
}

// statusLine groups the tools by environment. It holds no character that a prompt would expand.
func statusLine(status classifier.Status, grants []approval.Grant, colour bool) string {
	var parts []string
	add := func(style lipgloss.Style, text string) {
		text = strings.NewReplacer("%", "", "$", "", "`", "", `\`, "", "!", "").Replace(text)
		if colour {
			text = style.Render(text)
		}
		parts = append(parts, text)
	}
	if len(status.Problems) > 0 {
		add(alarm, "map broken")
	}
	targets := slices.DeleteFunc(status.Targets, func(t classifier.ToolTarget) bool { return t.Local })
	name := func(t classifier.ToolTarget) string {
		if t.Tier == target.Production {
			return "PROD"
		}
		return placeName(t.Place)
	}
	slices.SortStableFunc(targets, func(a, b classifier.ToolTarget) int {
		return cmp.Or(cmp.Compare(b.Tier, a.Tier), cmp.Compare(name(a), name(b)))
	})
	var tools []string
	for i, t := range targets {
		tools = append(tools, t.Tool)
		if i+1 == len(targets) || name(targets[i+1]) != name(t) {
			add(tierStyles[t.Tier], name(t)+": "+strings.Join(tools, " "))
			tools = nil
		}
	}
	if len(parts) == 0 {
		add(calm, "local")
	}
	for _, grant := range grants {
		add(alarm, fmt.Sprintf("GRANT %s %.0fm", redact.Visible(grant.Environment), math.Ceil(time.Until(grant.Expires).Minutes())))
	}
	return strings.Join(parts, " · ")
}
