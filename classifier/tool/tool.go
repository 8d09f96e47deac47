// Package tool is the form in which a program is declared: its flags, how they
// choose a target, its verbs by impact, and examples. A declaration states
// facts, never a verdict.
package tool

import (
	"sync"

	"prodgate/classifier/argv"
	"prodgate/classifier/effect"
	"prodgate/envdetect/target"
)

// The impacts, so that a declaration needs no other import.
const (
	Read        = effect.Read
	Write       = effect.Write
	CannotTell  = effect.CannotTell
	Destructive = effect.Destructive
)

// A Tool declares one program, or several that behave alike.
type Tool struct {
	// Names are the programs' names, separated by spaces.
	Names string
	// About says in a line how the tool picks its target, or what it runs.
	About string
	Flags Flags
	// Target finds where a call lands. Without it, the tool acts on the machine
	// that it runs on, which matters only if that is not the caller's own.
	Target func(*Call) target.Target
	// Status, if set, is the name under which prodgate status shows Target.
	Status string
	// DryRun reports that a call changes nothing, whatever its verb.
	DryRun func(*Call) bool
	// ResourceFlags are flags, separated by spaces, whose values name resources.
	ResourceFlags string
	// Rules are tried in order. A call that matches none is read by convention, and is CannotTell unless it only looks.
	Rules []Rule
	// Judge, if set, runs in place of the rules, for what data cannot say. It
	// may end by calling ApplyRules.
	Judge func(*Call)
	// Harmless marks a program that changes nothing on any machine, beyond what
	// Judge reports. A call of any other that neither reports an effect nor runs
	// something is left to the general reading.
	Harmless bool
	// Vendored marks a program that projects carry as a generated script, such as gradlew. That script is not read.
	Vendored bool
	// Traits are for the languages, beside Declared and Harmless.
	Traits effect.Traits
	// Folders, separated by spaces, hold scripts that are this tool with their own name as its first operand.
	Folders string
	// CacheQuestions are the arguments, separated by commas, with which it prints the folder of its cache.
	CacheQuestions string
	Examples       Examples

	once     sync.Once
	syntax   *argv.Syntax
	patterns [][]pattern // by rule
}

// A Rule gives the impact of some verbs.
type Rule struct {
	// Verbs are patterns for the leading operands, separated by commas. In a
	// pattern, spaces part the words, "|" parts a word's spellings, "*" within a
	// word stands for any text and the word "**" for any run of words:
	// "get|list, config view, ** describe-*". "" matches a call with no operands.
	Verbs string
	// When, if set, must hold too.
	When   func(*Call) bool
	Impact effect.Impact
	// Builds marks a Read that writes files where it runs, and so is a Write on another machine.
	Builds bool
	// Does ends the sentence "this …"; the resources' names follow it.
	Does string
	// Target, if set, replaces the tool's.
	Target func(*Call) target.Target
	// Resources, if set, replaces the operands after the verb and the ResourceFlags.
	Resources func(*Call) []string
	// These are as in effect.Effect.
	OnlyProduction, PrintsSecret, MayDestroy bool
	// Erases is target.Database or target.Volume if the verb loses a whole one:
	// the one that the target's clue of that kind names.
	Erases target.Kind
	// Then runs after the effect is reported, or in its place if there is no Impact.
	Then func(*Call)
}

// Examples are command lines by the answer that they get on the machine of
// package testbed. One test runs them all.
type Examples struct {
	// These five list commands by class.
	Read, NonProd, Write, Destructive, Unknown []string
	// These three list commands by verdict, for effects that have no target.
	Allow, Ask, Deny []string
}

// Flag returns a condition: one of these switches is on.
func Flag(names ...string) func(*Call) bool {
	return func(c *Call) bool { return c.On(names...) }
}

// Given returns a condition: one of these flags is on the line, whatever its value.
func Given(names ...string) func(*Call) bool {
	return func(c *Call) bool { return c.Has(names...) }
}

// Lacks is the opposite of Given.
func Lacks(names ...string) func(*Call) bool {
	return func(c *Call) bool { return !c.Has(names...) }
}

// From returns a Target that is one clue, taken from the first of sources that is set.
func From(kind target.Kind, sources ...string) func(*Call) target.Target {
	return func(c *Call) target.Target {
		setting := c.Setting(sources...)
		return target.Of(kind, setting.Value, setting.Source)
	}
}

func (t *Tool) compile() {
	t.once.Do(func() {
		t.syntax = t.Flags.Compile()
		t.patterns = make([][]pattern, len(t.Rules))
		for i, rule := range t.Rules {
			t.patterns[i] = compileVerbs(rule.Verbs)
		}
	})
}

// isInert reports a declaration that says only that its program acts on the machine where it runs.
func (t *Tool) isInert() bool { return t.Judge == nil && len(t.Rules) == 0 }

// AllTraits returns Traits with those that other fields imply. t may be nil.
func (t *Tool) AllTraits() effect.Traits {
	switch {
	case t == nil:
		return 0
	case t.Harmless:
		return t.Traits | effect.Declared | effect.Harmless
	case t.isInert():
		return t.Traits | effect.Declared | effect.Confined
	case t.Target != nil:
		return t.Traits | effect.Declared | effect.Deployed
	}
	return t.Traits | effect.Declared
}
