package agent

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier"
	"prodgate/classifier/redact"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
	"prodgate/server/private"
)

// A journalLine notes a command that leaves something behind in a shell that is
// kept: its folder before it runs, and its text once it has.
type journalLine struct {
	Dir  string `json:"dir,omitempty"`
	Text string `json:"text,omitempty"`
}

var journal = view.Format[[]string]{Parse: func(_, text string) ([]string, error) {
	var commands []string
	var last journalLine
	for line := range strings.Lines(text) {
		last.Text = ""
		if err := json.Unmarshal([]byte(line), &last); err != nil {
			return nil, err
		}
		if last.Text != "" {
			commands = append(commands, "cd "+shellword.Quote(last.Dir)+"\n"+last.Text)
		}
	}
	return slices.Compact(commands), nil
}}

func (e *Event) journalPath() string {
	return e.view.StateHome("prodgate", "shells", fmt.Sprintf("%.12x.jsonl", sha256.Sum256([]byte(e.Conversation))))
}

// earlierCommands returns those that have left something behind in the conversation's shell.
func (e *Event) earlierCommands() []string {
	commands, err := journal.Load(e.view, e.journalPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return []string{view.Unknown}
	}
	return commands
}

// Remember notes what a tool call leaves behind for later ones, if the agent keeps its shell.
func (e *Event) Remember() error {
	command, ok := e.Request.Action.(classifier.Command)
	if !ok || command.PowerShell || !Named(e.Agent).keepsShell {
		return nil
	}
	line := journalLine{Text: redact.Secrets(lastingPart(e.view, command.Text))}
	if line.Text == "" {
		return nil
	}
	if e.Kind == PreTool { // the event after it names no folder
		line = journalLine{Dir: e.Request.Dir}
	}
	path := e.journalPath()
	if !e.view.IsFile(path) {
		pruneJournals(filepath.Dir(path))
	}
	file, err := private.Create(path, os.O_APPEND)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(line), file.Close())
}

func pruneJournals(dir string) {
	const lifetime = 7 * 24 * time.Hour
	for _, path := range private.ChangedBefore(dir, time.Now().Add(-lifetime)) {
		_ = os.Remove(path) // what is missed now goes the next time
	}
}

// lastingPart returns a command up to its last statement that may change the shell itself.
func lastingPart(v view.View, text string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return text // zsh may still run it
	}
	for _, statement := range slices.Backward(file.Stmts) {
		lasts := false
		syntax.Walk(statement, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.DeclClause, *syntax.FuncDecl:
				lasts = true
			case *syntax.CallExpr:
				lasts = lasts || len(node.Args) == 0 || mayChangeShell(v, node.Args[0].Lit())
			case *syntax.Subshell, *syntax.CmdSubst:
				return false
			}
			return !lasts
		})
		if lasts && !strings.Contains(text, "<<") { // a here-document lies past its statement's end
			return text[:statement.End().Offset()]
		} else if lasts {
			return text
		}
	}
	return ""
}

// mayChangeShell reports a builtin, an alias or a function, as opposed to a program.
func mayChangeShell(v view.View, name string) bool {
	leaveNothing := []string{"cd", "echo", "printf", "pwd", "test", "[", ":", "true", "false", "type"}
	if strings.Contains(name, "/") || slices.Contains(leaveNothing, name) {
		return false
	}
	return !slices.ContainsFunc(filepath.SplitList(v.Getenv("PATH")), func(dir string) bool { return v.IsFile(filepath.Join(dir, name)) })
}
