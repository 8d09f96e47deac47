// Package deploy registers the hook with the coding agents, finds those
// registrations again, and sets the daemon up as a service.
package deploy

import (
	"fmt"
	"os/exec"
	"strings"

	"prodgate/server/agent"
	"prodgate/server/agent/settings"
)

// A Scope says whom a registration covers.
type Scope = settings.Scope

// A Machine is where prodgate is being installed, as the person's terminal sees it.
type Machine struct {
	settings.Machine
	// Program is the path of prodgate.
	Program string
}

// An Agent is a coding agent that the hook can be registered with.
type Agent struct{ *agent.Agent }

// A format is a way to write a registration down.
type format interface {
	install(m Machine, scope Scope) ([]Change, error)
	uninstall(m Machine, scope Scope) ([]Change, error)
	find(m Machine, path string, text []byte) ([]settings.Registration, error)
}

func (a Agent) format() format {
	if a.Hooks.Plugin != "" {
		return plugin{a}
	}
	return hookFile{a}
}

// Agents lists every agent that prodgate can guard.
func Agents() []Agent {
	var agents []Agent
	for _, a := range agent.All() {
		agents = append(agents, Agent{a})
	}
	return agents
}

// Named returns the agent with a name.
func Named(name string) (Agent, error) {
	if a := agent.Named(agent.Name(strings.ToLower(name))); a != nil {
		return Agent{a}, nil
	}
	return Agent{}, fmt.Errorf("unknown agent %q: choose from %s", name, strings.Join(agent.Names(), ", "))
}

// Present reports whether the agent is on the machine: its program, or its folder.
func (a Agent) Present(m Machine) bool {
	_, err := exec.LookPath(a.Layout.Program)
	return err == nil || m.View.IsDir(a.Layout.User(m.View))
}

// Settings returns the file that holds the registration for a scope, or "" if the agent has no such scope.
func (a Agent) Settings(m Machine, scope Scope) string { return a.Hooks.File(m.Machine, scope) }

// Install returns the changes that register the hook: none if it is registered already.
func (a Agent) Install(m Machine, scope Scope) ([]Change, error) {
	if a.Settings(m, scope) == "" {
		return nil, fmt.Errorf("%s has no %s settings; each user must run: %s", a.Title, scope, a.Reinstall(settings.User))
	}
	if scope == settings.Project { // the file is shared with people whose paths differ
		m.Hook = portable(m.Hook)
	}
	return a.format().install(m, scope)
}

// Uninstall returns the changes that take the hook out again.
func (a Agent) Uninstall(m Machine, scope Scope) ([]Change, error) {
	if a.Settings(m, scope) == "" {
		return nil, nil
	}
	return a.format().uninstall(m, scope)
}
