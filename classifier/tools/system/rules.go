package system

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

const where = " on the host that it runs on."

// anyCall is the pattern for a program that has flags in place of verbs.
const anyCall = "**"

// readsWith returns the rules of a program that changes something unless it has one of flags.
func readsWith(flags, does string) []tool.Rule {
	return []tool.Rule{
		{Verbs: anyCall, When: has(flags), Impact: tool.Read},
		{Verbs: anyCall, Impact: tool.Write, Does: does},
	}
}

// writesWith returns the rules of a program that only reads unless it has one of flags.
func writesWith(flags, does string) []tool.Rule {
	return []tool.Rule{
		{Verbs: anyCall, When: has(flags), Impact: tool.Write, Does: does},
		{Verbs: anyCall, Impact: tool.Read},
	}
}

// savesTo returns a rule's Then that writes the files which flags name.
func savesTo(flags ...string) func(*tool.Call) {
	return func(c *tool.Call) {
		for _, name := range c.Values(flags...) {
			if name != "-" {
				local.Of(c).Write(name, view.Unknown)
			}
		}
	}
}

func firstOperand(c *tool.Call) []string { return c.Operands[:1] }

// has returns a condition: one of the flags, separated by spaces, is given.
func has(flags string) func(*tool.Call) bool { return tool.Given(strings.Fields(flags)...) }

func assigns(c *tool.Call) bool {
	return slices.ContainsFunc(c.Operands, func(operand string) bool { return strings.Contains(operand, "=") })
}

// mentions returns a condition: an operand is one of the words.
func mentions(words lexicon.Set) func(*tool.Call) bool {
	return func(c *tool.Call) bool {
		return slices.ContainsFunc(c.Operands, func(operand string) bool { return words.Has(strings.TrimSuffix(operand, ".service")) })
	}
}

// guardGate returns a rule's Then that asks if the verb is aimed at prodgate on this machine.
func guardGate(does string) func(*tool.Call) {
	return func(c *tool.Call) {
		if c.View.Remote() == nil && slices.ContainsFunc(c.Objects, func(name string) bool { return strings.Contains(name, "prodgate") }) {
			c.Emit(effect.Effect{Kind: effect.Gate, Impact: effect.Write, Does: does})
		}
	}
}
