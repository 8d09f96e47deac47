// Package settings has the words in which an agent says how a hook is registered
// with it, and reads its settings. Package deploy writes them.
package settings

import (
	"path/filepath"
	"regexp"
	"strings"

	"prodgate/classifier/agentdir"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

// A Scope says whom a registration covers.
type Scope string

// The scopes.
const (
	User    Scope = "user"
	Project Scope = "project"
	Managed Scope = "managed"
)

// Scopes lists them, widest first.
var Scopes = []Scope{Managed, User, Project}

// A Machine is where an agent runs.
type Machine struct {
	View view.View
	// OS is a value of GOOS.
	OS string
	// Hook is the path of prodgate-hook.
	Hook string
	// Root is put before the paths of managed settings, to build an image or a package.
	Root string
}

// ProjectDir returns the top of the repository, or else the working folder.
func (m Machine) ProjectDir() string {
	// A home folder under version control is no project.
	if git := m.View.FindUp(".git"); git != "" && filepath.Dir(git) != m.View.Home() {
		return filepath.Dir(git)
	}
	return m.View.Dir()
}

// File returns a name, written with slashes, in an agent's folder for a scope.
// It is "" if the agent has no such scope.
func (m Machine) File(l *agentdir.Layout, scope Scope, name string) string {
	switch managed := l.Managed.On(m.OS); {
	case scope == User:
		return l.User(m.View, name)
	case scope == Project:
		return filepath.Join(m.ProjectDir(), l.Project, name)
	case managed == "":
		return ""
	case m.OS == "windows":
		return m.Root + managed + `\` + strings.ReplaceAll(name, "/", `\`)
	default:
		return m.Root + managed + "/" + name
	}
}

// In returns the Hooks.File of an agent that keeps its hooks under one name, or in the administrator's folder under another.
func In(l *agentdir.Layout, name, managed string) func(Machine, Scope) string {
	return func(m Machine, scope Scope) string {
		if scope == Managed {
			return m.File(l, scope, managed)
		}
		return m.File(l, scope, name)
	}
}

// NeedsQuotes reports whether some shell may read a word as more than itself.
func NeedsQuotes(word string) bool {
	plain, _ := regexp.MatchString(`^[\w/.:+-]+$`, word)
	return !plain
}

// CommandLine runs the hook from the system's shell: sh, or PowerShell on Windows.
func (m Machine) CommandLine(args ...string) string {
	if m.OS != "windows" {
		return shellword.Quote(append([]string{m.Hook}, args...)...)
	}
	program := strings.ReplaceAll(m.Hook, `\`, "/")
	if NeedsQuotes(program) {
		program = "& '" + strings.ReplaceAll(program, "'", "''") + "'"
	}
	return program + " " + strings.Join(args, " ")
}
