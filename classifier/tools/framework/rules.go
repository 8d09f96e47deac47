package framework

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/target"
)

func reads(verbs string) tool.Rule { return tool.Rule{Verbs: verbs, Impact: tool.Read} }

// builds is the rule for verbs that reach no database, but rewrite the files that a server runs on.
func builds(verbs string) tool.Rule { return tool.Rule{Verbs: verbs, Impact: tool.Read, Builds: true} }

// generates is builds for generators and formatters, which can be told only to show what they would write.
func generates(verbs string) tool.Rule {
	return tool.Rule{Verbs: verbs, Impact: tool.Read, Then: func(c *tool.Call) {
		if remote := c.View.Remote(); remote != nil && !c.On("--dry-run", "--pretend", "--check", "--check-formatted", "--print") {
			c.Emit(effect.Effect{Impact: tool.Write, Does: "writes files with " + c.Operation(), Locate: remote.Locate})
		}
	}}
}

func writes(verbs, does string) tool.Rule {
	return tool.Rule{Verbs: verbs, Impact: tool.Write, Does: does, Resources: provider.None}
}

// migrates is the rule for verbs that apply migrations, or take some back.
func migrates(verbs string) tool.Rule {
	return tool.Rule{Verbs: verbs, Then: func(c *tool.Call) {
		t := c.Locate()
		e := owncode.Migration(c.Scene(), t, c.Operands)
		c.Emit(e)
		if t.Local != "" && !c.IsDryRun() { // the label of a database that has no server is its file
			local.BackUpBeforeLoss(c, t.Label, []effect.Effect{e})
		}
	}}
}

// empties is the rule for verbs that lose all that is in the database. when may be nil.
func empties(verbs string, when func(*tool.Call) bool) tool.Rule {
	return tool.Rule{Verbs: verbs, When: when, Then: func(c *tool.Call) {
		t := c.Locate()
		e := effect.Effect{Impact: tool.Destructive, Erases: target.Clue{Kind: target.Database}, Locate: func() target.Target { return t }}
		if at := slices.IndexFunc(t.Clues, func(clue target.Clue) bool { return clue.Kind == target.Database }); at >= 0 {
			e.Resources = []string{t.Clues[at].Value}
		}
		if e.Does = tool.Phrase("empties the database", e.Resources...); reach.IsGuess(t) {
			e.Impact, e.MayDestroy, e.Does, e.Resources = tool.Write, true, "may empty a database", nil
		}
		c.Emit(e)
	}}
}

func forcesSchema(verbs, flag string) tool.Rule {
	const does = "pushes the schema, dropping whatever data does not fit it,"
	return tool.Rule{Verbs: verbs, When: tool.Flag(flag), Impact: tool.Destructive, Does: does}
}

func opensConsole(verbs string) tool.Rule {
	return tool.Rule{Verbs: verbs, Impact: tool.CannotTell, Does: "opens a console on the database", Resources: provider.None}
}

// eachOperand judges a program that runs all its operands in turn.
func eachOperand(c *tool.Call) {
	operands := c.Operands
	for i := range operands {
		c.Operands = operands[i : i+1]
		c.ApplyRules()
	}
}

// namesake judges some other program of a tool's common name, which is the project's own if it is run by its path.
func namesake(c *tool.Call) {
	if !strings.Contains(c.Args[0], "/") || !owncode.Judge(c.Walk, c.Invocation, owncode.Program(reach.Any, c.Args)) {
		c.Opaque()
	}
}
