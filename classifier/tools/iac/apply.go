package iac

import (
	"errors"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/terraform"
	"prodgate/envdetect/view"
)

// planFact holds a plan file's folder and flags, and taintFact a folder's tainted addresses. separator parts them.
var (
	planFact  = view.TextFact("terraform plan")
	taintFact = view.Fact[string]{Name: "terraform taint", Merge: view.Union(separator)}
)

const separator = "\x00"

func runOf(c *tool.Call) terraform.Run {
	run := terraform.Run{Tofu: c.Name != "terraform", State: c.Value("-state"), Destroys: destroysState(c)}
	for _, option := range c.Options {
		if option.Name == "-var" || option.Name == "-var-file" {
			run.Variables = append(run.Variables, terraform.Source{Text: option.Value, IsFile: option.Name == "-var-file"})
		}
	}
	return run
}

// destroysState reports a call that destroys all that a state manages, or the state itself.
func destroysState(c *tool.Call) bool {
	switch c.Verb {
	case "destroy", "state push", "backend delete":
		return true
	case "workspace delete", "env delete":
		return c.On("-force")
	}
	return c.Verb == "apply" && c.Has("-destroy") && !isOff(c.Value("-destroy"))
}

// locate finds the target of a run of Terraform, by itself or under Terragrunt, and the objects in its state.
func locate(c *tool.Call, run terraform.Run) (target.Target, []terraform.Resource) {
	if c.Name == "terragrunt" {
		return locateUnits(c, run), nil
	}
	return terraform.Locate(c.Scene(), run)
}

func stateTarget(c *tool.Call) target.Target {
	t, _ := locate(c, runOf(c))
	return t
}

// notePlan leaves behind what a plan was asked to do, as its file does not exist yet.
func notePlan(c *tool.Call) {
	file := c.Value("-out")
	if file == "" {
		return
	}
	noted := []string{c.View.Dir()}
	for _, option := range c.Options {
		if option.HasValue {
			option.Name += "=" + option.Value
		}
		noted = append(noted, option.Name)
	}
	c.View = planFact.Set(c.View, c.View.Abs(file), strings.Join(noted, separator)).WithFile(file, view.Unknown)
}

func noteTaint(c *tool.Call) {
	earlier, _ := taintFact.Get(c.View, c.View.Dir())
	addresses := slices.DeleteFunc(strings.Split(earlier, separator), func(a string) bool { return a == "" || a == c.Object(0) })
	if c.Verb == "taint" {
		addresses = append(addresses, c.Object(0))
	}
	c.View = taintFact.Set(c.View, c.View.Dir(), strings.Join(addresses, separator))
}

func apply(c *tool.Call) {
	file := c.Object(0)
	if file == "" || c.Verb == "destroy" {
		applyConfiguration(c)
		return
	}
	if noted, ok := planFact.Get(c.View, c.View.Abs(file)); ok && noted != view.Unknown {
		planned := strings.Split(noted, separator)
		c.View = c.View.Chdir(planned[0])
		c.Parse(planned[1:])
		applyConfiguration(c)
		return
	}
	switch plan, err := terraform.ReadPlan(c.View, file); {
	case err == nil:
		applyPlan(c, plan)
	case c.On("-destroy"):
		applyConfiguration(c)
	default:
		applyUnread(c, file, err)
	}
}

func applyUnread(c *tool.Call, file string, err error) {
	t := stateTarget(c)
	does := tool.Phrase("applies the plan", file) + ", which is not there yet,"
	if !view.Absent(err) && !errors.Is(err, view.ErrUnseen) {
		t.Doubt = "a plan carries its own backend, and " + file + " cannot be read (" + err.Error() + ")"
		does = tool.Phrase("applies the unread plan", file)
	}
	c.Emit(effect.Effect{Impact: tool.CannotTell, MayDestroy: true, Does: does, Locate: func() target.Target { return t }})
}

func applyPlan(c *tool.Call, plan *terraform.Plan) {
	t, _ := locate(c, terraform.Run{Plan: plan, Destroys: plan.Destroys})
	assessment := Assess(plan.Changes)
	e := effect.Effect{Impact: assessment.Impact, Does: "applies a plan (" + assessment.Summary + ")", Locate: func() target.Target { return t }}
	if plan.Destroys && len(plan.Changes) > 0 {
		e.Impact = tool.Destructive
	}
	const explained = 5
	for _, f := range assessment.Findings[:min(explained, len(assessment.Findings))] {
		if f.Loss != "" {
			e.Details = append(e.Details, string(f.Action)+" "+f.Address+": "+f.Reason())
		}
	}
	var changed []terraform.Resource
	for _, change := range plan.Changes {
		changed = append(changed, change.Resource)
	}
	e.Resources = protectedAmong(c, changed)
	c.Emit(e)
}

func applyConfiguration(c *tool.Call) {
	run := runOf(c)
	t, state := locate(c, run)
	e := effect.Effect{Impact: tool.Write, MayDestroy: true, Does: "applies the configuration", Locate: func() target.Target { return t }}
	only := c.Values("-target")
	about := func(does string, addresses []string) {
		e.Does, e.Resources = tool.Phrase(does, addresses...), append(protectedAmong(c, within(state, addresses)), addresses...)
	}
	switch replaced := replacedBy(c, state); {
	case run.Destroys && only == nil:
		e.Impact, e.Does, e.Resources = tool.Destructive, "destroys all that the state manages", protectedAmong(c, state)
	case run.Destroys:
		e.Impact = tool.Destructive
		about("destroys", only)
	case c.On("-refresh-only"):
		e.Does, e.MayDestroy = "refreshes the state", false
	case replaced != nil:
		about("replaces", replaced)
		if stores := storesAmong(replaced); len(stores) > 0 {
			e.Impact, e.Does = tool.Destructive, tool.Phrase("replaces the data store", stores...)
		}
	case only != nil:
		about("applies the configuration of", only)
	}
	c.Emit(e)
}

// isOff holds for the ways in which Go's flag package spells false.
func isOff(value string) bool {
	return slices.Contains([]string{"false", "f", "0"}, strings.ToLower(value))
}

// replacedBy returns the addresses that an apply is told to replace, or that are tainted.
func replacedBy(c *tool.Call, state []terraform.Resource) []string {
	addresses := c.Values("-replace")
	if tainted, _ := taintFact.Get(c.View, c.View.Dir()); tainted != "" {
		addresses = append(addresses, strings.Split(tainted, separator)...)
	}
	for _, resource := range state {
		if resource.Tainted {
			addresses = append(addresses, resource.Address)
		}
	}
	return addresses
}

// within returns the objects at or below any of addresses.
func within(state []terraform.Resource, addresses []string) []terraform.Resource {
	chosen := map[string]bool{}
	for _, address := range addresses {
		chosen[address] = true
	}
	var found []terraform.Resource
	for _, resource := range state {
		for end, c := range resource.Address + "." {
			if (c == '.' || c == '[') && chosen[resource.Address[:end]] {
				found = append(found, resource)
				break
			}
		}
	}
	return found
}

// protectedAmong returns the first of the objects' names that the map protects, which is enough to deny.
func protectedAmong(c *tool.Call, resources []terraform.Resource) []string {
	m := c.Scene().Map
	for _, resource := range resources {
		for _, name := range append(resource.Names(), resource.Address) {
			if _, protected := m.Protects(name); protected {
				return []string{name}
			}
		}
	}
	return nil
}
