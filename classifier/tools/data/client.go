package data

import (
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// A client is one run of a program that sends SQL.
type client struct {
	*tool.Call
	session sql.Session
	// reading lists the files being read, outermost first.
	reading []string
	// file is the database, if it has no server.
	file string
	// attached holds the connection strings of the servers that DuckDB has attached, by alias.
	attached map[string]string
}

// newClient starts a session. command takes the program's own commands, and may be nil.
func newClient(c *tool.Call, dialect sql.Dialect, command func(cl *client, name, argument string)) *client {
	cl := &client{Call: c, session: sql.Session{Dialect: dialect, Locate: c.Locate}}
	if command != nil {
		cl.session.Command = func(name, argument string) {
			if c.Walk.Spend(1) {
				command(cl, name, argument)
			}
		}
	}
	return cl
}

// runInput reads, in order, the values of the flags that give SQL and of those
// that name files. With neither, it reads standard input.
func (cl *client) runInput(textFlags, fileFlags lexicon.Set) {
	given := false
	for _, option := range cl.Options {
		switch {
		case textFlags.Has(option.Name):
			cl.runText(option.Value)
		case fileFlags.Has(option.Name):
			cl.runFile(option.Value)
		default:
			continue
		}
		given = true
	}
	if !given {
		cl.runStdin()
	}
}

func (cl *client) runText(text string) {
	cl.session.Run(text)
	if cl.NeedsStdout() {
		cl.Stdout = sql.Printed(cl.session.Dialect, text)
	}
}

func (cl *client) runStdin() {
	if cl.HasStdin {
		cl.runText(cl.Stdin)
	} else {
		cl.session.Unread("opens an interactive " + cl.Name + " session")
	}
}

func (cl *client) runFile(path string) {
	switch {
	case path == "-" || path == "/dev/stdin":
		cl.runStdin()
	case path == "/dev/null":
	case len(cl.reading) >= sql.MaxNesting || slices.Contains(cl.reading, path):
		cl.session.Unread("includes files in a circle, or deeper than the limit of " + strconv.Itoa(sql.MaxNesting) + ",")
	default:
		cl.reading = append(cl.reading, path)
		cl.session.RunFile(cl.View, path)
		cl.reading = cl.reading[:len(cl.reading)-1]
	}
}

// runShell judges a shell escape. What it prints is not all that the client prints.
func (cl *client) runShell(command string) {
	cl.Shell(cl.View, command)
	cl.Stdout, cl.Status = view.Unknown, effect.Either
}

// output judges sending results to a file, or to a "|command".
func (cl *client) output(destination string) {
	if command, piped := strings.CutPrefix(destination, "|"); piped {
		cl.runShell("printf %s " + view.Unknown + " | " + command)
	} else {
		writeOutput(cl.Call, destination, view.Unknown)
	}
}

// disconnect reports what the session did.
func (cl *client) disconnect() {
	effects := cl.session.Close()
	for _, e := range effects {
		emitErasing(cl.Call, cl.onAttached(e))
	}
	local.BackUpBeforeLoss(cl.Call, cl.file, effects)
	for _, name := range cl.session.Made {
		noteMade(cl.Call, cl.session.Locate, name)
	}
	cl.session.Made = nil
}

// command follows the commands that clients share, each under its own spelling.
func (cl *client) command(name, argument string) {
	switch name {
	case "source", `\.`, "!source", "!load", ":r", ".read":
		cl.runFile(cl.View.ExpandHome(unquote(strings.TrimSuffix(argument, ";"))))
	case "system", `\!`, "!system", "!!", ":!!", ".shell", ".system":
		cl.runShell(argument)
	case `\u`:
		cl.session.Use(argument)
	case `\r`, `\e`, "!connect", "!abort":
		cl.session.Unread("runs " + name)
	}
}

// sendsSQL returns the Judge of a client that does nothing else. command is as for newClient.
func sendsSQL(dialect sql.Dialect, command func(*client, string, string), textFlags, fileFlags lexicon.Set) func(*tool.Call) {
	return func(c *tool.Call) {
		cl := newClient(c, dialect, command)
		cl.runInput(textFlags, fileFlags)
		cl.disconnect()
	}
}
