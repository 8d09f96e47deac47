// Package release declares the commands that publish a package or withdraw one. A public
// registry keeps what it is given, so it is production. These are judged beside a program's own declaration.
package release

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/argv"
	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A publisher is the part of some programs that changes a registry.
type publisher struct {
	names lexicon.Set
	// registry is the public one, which is used unless chosen names another.
	registry string
	// chosenBy are the flags and $VARIABLES that name a registry, by address or by name.
	chosenBy string
	// configured returns the registry that the project's files choose, if any.
	configured func(*tool.Call) envdetect.Setting
	// values are the other flags that take a value, and dryRun the switches that publish nothing.
	values, dryRun string
	// publishes and withdraws are as a tool.Rule's Verbs.
	publishes, withdraws string
	// when, if set, must hold too.
	when func(*tool.Call) bool
	// whole reports that a withdrawal takes every version.
	whole func(*tool.Call) bool
}

// Judge reports what inv would publish or withdraw, and whether it is such a command at all.
func Judge(walk effect.Walk, inv effect.Invocation, name string) (matched bool) {
	for _, p := range publishersOf(inv, name) {
		p.declaration(&matched).Run(walk, inv)
	}
	return matched
}

// Covers reports whether inv, a call of the program name, may publish.
func Covers(inv effect.Invocation, name string) bool { return publishersOf(inv, name) != nil }

func publishersOf(inv effect.Invocation, name string) (found []*publisher) {
	if !allNames().Has(name) {
		return nil
	}
	for i := range publishers {
		if p := &publishers[i]; p.names.Has(name) && p.mayBeIn(inv.Args[1:]) {
			found = append(found, p)
		}
	}
	return found
}

// mayBeIn spares the many other calls of these programs a declaration.
func (p *publisher) mayBeIn(args []string) bool {
	return p.publishes == "**" ||
		slices.ContainsFunc(args, func(arg string) bool { return arg != "" && strings.Contains(p.publishes+p.withdraws, arg) })
}

func (p *publisher) declaration(matched *bool) *tool.Tool {
	rule := func(verbs string, report func(*tool.Call)) tool.Rule {
		return tool.Rule{Verbs: cmp.Or(verbs, view.Unknown+view.Unknown), When: p.when, Then: func(c *tool.Call) {
			*matched = true
			report(c)
		}}
	}
	return &tool.Tool{
		Harmless: true, Target: p.target, Flags: argv.Flags{Values: p.chosenBy + " " + p.values, Help: "-h"},
		DryRun: func(c *tool.Call) bool {
			return c.On(strings.Fields("--dry-run "+p.dryRun)...) || p.registry == npmRegistry && c.View.Getenv("npm_config_dry_run") == "true"
		},
		Rules: []tool.Rule{
			rule(p.withdraws, p.withdraw),
			rule(p.publishes, func(c *tool.Call) { p.report(c, tool.Write, "publishes a package for good") }),
			{Verbs: "**", Then: func(*tool.Call) {}},
		},
	}
}

func (p *publisher) withdraw(c *tool.Call) {
	if p.whole != nil && p.whole(c) {
		p.report(c, tool.Destructive, tool.Phrase("withdraws every version of the package", provider.First(c)...))
	} else {
		p.report(c, tool.Write, tool.Phrase("changes what can be installed of the package", provider.First(c)...))
	}
}

// report lets a team's own registry pass unless it is known to be production, as one for images does.
func (p *publisher) report(c *tool.Call, impact effect.Impact, does string) {
	c.Emit(effect.Effect{Impact: impact, Does: does, OnlyProduction: view.Known(p.chosen(c).Value)})
}

func (p *publisher) chosen(c *tool.Call) envdetect.Setting {
	setting := c.Setting(strings.Fields(p.chosenBy)...)
	if setting.Value == "" && p.configured != nil {
		return p.configured(c)
	}
	return setting
}

func (p *publisher) target(c *tool.Call) target.Target {
	const public lexicon.Set = "pypi crates-io rubygems nuget.org hexpm upload.pypi.org pypi.org registry.yarnpkg.com api.nuget.org www.nuget.org"
	chosen := p.chosen(c)
	switch host := envdetect.SplitURL(chosen.Value, "https").Host; {
	case chosen.Value == "", host == p.registry, public.Has(host):
		t := target.Of(target.Stage, "production", p.registry+" is a public registry")
		t.Label = p.registry
		return t
	case strings.Contains(chosen.Value, "://"):
		return c.Scene().URL(chosen)
	}
	return target.Of(target.Alias, chosen.Value, chosen.Source)
}
