package doctor

import (
	"context"
	"os/exec"
	"slices"

	"prodgate/deploy"
	"prodgate/envdetect/envmap"
	"prodgate/server/agent/settings"
)

// agent examines one agent's registrations, and reports whether it ran the hook.
func (x *examination) agent(ctx context.Context, a deploy.Agent) (probed bool) {
	name := string(a.Name)
	registrations, errs := a.Registrations(x.Machine)
	for _, err := range errs {
		x.note(Problem, name, err.Error(), "correct that file: "+a.Title+" loads no hook from it")
	}
	if len(registrations) == 0 {
		if len(errs) == 0 && a.Present(x.Machine) {
			x.note(Warning, name, a.Title+" is on this machine, but the hook is not installed", a.Reinstall(settings.User))
		}
		return false
	}
	p := a.Probe
	if !slices.ContainsFunc(registrations, p.Covers) {
		x.note(Problem, name, "the hook is registered, but not for shell commands", a.Reinstall(registrations[0].Scope))
	}
	var working []settings.Registration
	for _, r := range registrations {
		file := x.View.Short(r.Path)
		if _, err := exec.LookPath(r.Program); err != nil {
			x.note(Problem, name, file+" runs "+r.Program+", which is missing or cannot be run: was it moved?", a.Reinstall(r.Scope))
			continue
		}
		if !p.Covers(r) {
			continue
		}
		probed = true
		if obstacle := a.Obstacle(x.Machine, r); obstacle != nil {
			x.note(Problem, name, obstacle.Problem+" ("+file+")", obstacle.Fix)
		} else if x.probe(ctx, a, r, file) {
			working = append(working, r)
		}
		if weakness := a.Weakness(x.Machine, r); weakness != "" {
			x.note(Warning, name, weakness+" ("+file+")", a.Reinstall(r.Scope))
		}
	}
	if len(working) > 0 {
		x.Protected = append(x.Protected, name)
		if x.ask == nil {
			x.ask = func(command string) (answer, error) { return x.send(ctx, p, working[0], command) }
		}
		if a.LoadsAliases {
			x.withAliases = append(x.withAliases, a)
		}
	}
	if len(working) > 1 {
		x.note(Warning, name, "the hook is registered more than once, so each call is judged and logged twice",
			"keep "+x.View.Short(working[0].Path)+" or "+x.View.Short(working[1].Path)+", and take the hook out of the other")
	}
	return probed
}

// probe reports whether a registration denies the dangerous command and passes the harmless one.
func (x *examination) probe(ctx context.Context, a deploy.Agent, r settings.Registration, file string) bool {
	name, p := string(a.Name), a.Probe
	harmless, err := x.send(ctx, p, r, mustPass)
	var dangerous answer
	if err == nil {
		dangerous, err = x.send(ctx, p, r, mustDeny)
	}
	switch {
	case err != nil:
		x.note(Problem, name, "the hook in "+file+" fails: "+err.Error(),
			"put prodgate and prodgate-hook side by side, then "+a.Reinstall(r.Scope))
	case harmless.decision != "":
		x.note(Problem, name, "the hook in "+file+" answers "+harmless.decision+" to `"+mustPass+"`",
			"see why with: prodgate check '"+mustPass+"'")
	case dangerous.decision == "deny":
		x.note(OK, name, "denies a production DROP DATABASE, and passes a harmless command ("+file+")", "")
		return true
	case x.envmap.Mode == envmap.Observe:
		x.note(Warning, name, "the hook answers, but stops nothing in observe mode ("+file+")", "")
	default:
		x.note(Problem, name, "the hook in "+file+" does not deny `"+mustDeny+"` in a way that "+a.Title+" understands",
			a.Reinstall(r.Scope))
	}
	return false
}
