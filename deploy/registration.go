package deploy

import (
	"fmt"
	"slices"
	"strings"

	"prodgate/server/agent/settings"
)

// Registrations returns the entries that guard the agent's tool calls in the
// current project, and an error for each file that cannot be read.
func (a Agent) Registrations(m Machine) (found []settings.Registration, errs []error) {
	var sources []settings.Source
	for _, scope := range settings.Scopes {
		if file := a.Settings(m, scope); file != "" {
			sources = append(sources, settings.Source{Path: file, Scope: scope})
		}
	}
	if a.Hooks.Elsewhere != nil {
		sources = append(sources, a.Hooks.Elsewhere(m.Machine)...)
	}
	for i, source := range sources {
		if slices.ContainsFunc(sources[:i], func(earlier settings.Source) bool { return earlier.Path == source.Path }) {
			continue
		}
		text, err := ReadExactly(m.View, source.Path)
		if err != nil {
			errs = append(errs, err)
		}
		if text == nil {
			continue
		}
		registrations, err := a.format().find(m, source.Path, text)
		if err != nil {
			errs = append(errs, fmt.Errorf("cannot parse %s: %w", source.Path, err))
		}
		for _, r := range registrations {
			r.Source = source
			found = append(found, r)
		}
	}
	return found, errs
}

// Obstacle returns why the agent would skip a registration, or nil.
func (a Agent) Obstacle(m Machine, r settings.Registration) *settings.Obstacle {
	switch {
	case r.Entry.Get("async").Bool():
		return settings.Blocked("the hook is marked async, so nothing waits for its answer", a.Reinstall(r.Scope))
	case a.Hooks.Obstacle == nil:
		return nil
	}
	return a.Hooks.Obstacle(m.Machine, r)
}

// Weakness returns why a registration that works is less than `install` would write, or "".
func (a Agent) Weakness(m Machine, r settings.Registration) string {
	if r.Outdated {
		return "the plugin was edited, or written by another build"
	}
	for _, event := range a.Hooks.Events {
		if event.Name != r.Event {
			continue
		}
		if h := a.Hooks.Handler(m.Machine, r.Scope, event, nil); !r.FailsClosed && (h.FailClosed || h.OnFailure != "") {
			return "if the hook breaks, " + a.Title + " runs the command"
		}
		missed := slices.DeleteFunc(slices.Clone(event.Tools), func(tool string) bool { return settings.Matches(r.Matcher, tool) })
		if len(missed) > 0 {
			return "the hook is not called for " + strings.Join(missed, ", ")
		}
	}
	return ""
}

// Reinstall returns the command that writes a scope's registration afresh.
func (a Agent) Reinstall(scope Scope) string {
	command := "prodgate install " + string(a.Name)
	if scope != settings.User {
		command += " --" + string(scope)
	}
	return command
}
