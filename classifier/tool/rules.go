package tool

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A pattern is a run of words, each given by its spellings.
type pattern [][]string

func compileVerbs(verbs string) []pattern {
	var patterns []pattern
	for phrase := range strings.SplitSeq(verbs, ",") {
		var p pattern
		for word := range strings.FieldsSeq(phrase) {
			p = append(p, strings.Split(word, "|"))
		}
		patterns = append(patterns, p)
	}
	return patterns
}

// match returns how many operands p covers, or -1.
func (p pattern) match(operands []string) int {
	switch {
	case len(p) == 0:
		return 0
	case p[0][0] == "**":
		for skipped := 0; skipped <= len(operands); skipped++ {
			if n := p[1:].match(operands[skipped:]); n >= 0 {
				return skipped + n
			}
			if skipped < len(operands) && !view.Known(operands[skipped]) {
				break // that word may itself be the verb
			}
		}
	case len(operands) > 0 && slices.ContainsFunc(p[0], func(spelling string) bool { return spells(spelling, operands[0]) }):
		if n := p[1:].match(operands[1:]); n >= 0 {
			return 1 + n
		}
	}
	return -1
}

func spells(spelling, word string) bool {
	before, after, wild := strings.Cut(spelling, "*")
	if !wild {
		return spelling == word
	}
	return len(word) >= len(before)+len(after) && strings.HasPrefix(word, before) && strings.HasSuffix(word, after)
}

// matchRule sets Verb and Objects, and returns the rule for the call. Of the
// rules that begin with "**", the one whose verb comes earliest on the line
// wins, so that a resource called "list" is not taken for the verb.
func (c *Call) matchRule() *Rule {
	var best *Rule
	covered := 0
	for i, patterns := range c.tool.patterns {
		rule := &c.tool.Rules[i]
		for _, p := range patterns {
			n := p.match(c.Operands)
			floats := len(p) > 1 && p[0][0] == "**"
			if n < 0 || len(p) == 0 && len(c.Operands) > 0 || best != nil && (!floats || n >= covered) {
				continue
			}
			c.cutVerb(n)
			if rule.When != nil && !rule.When(c) {
				continue
			}
			if best, covered = rule, n; !floats {
				return rule
			}
		}
	}
	c.cutVerb(covered)
	return best
}

func (c *Call) cutVerb(words int) {
	c.Verb, c.Objects = strings.Join(c.Operands[:words], " "), c.Operands[words:]
}

// ApplyRules judges the call by the tool's rules.
func (c *Call) ApplyRules() {
	rule := c.matchRule()
	switch {
	case rule != nil:
	case len(c.Operands) == 0 || slices.Contains([]string{"help", "version", "completion"}, c.Operands[0]):
		rule = &Rule{Impact: Read}
	default:
		c.cutVerb(min(len(c.Operands), 2))
		c.ReportUnknownVerb()
		return
	}
	if rule.Impact == Read && c.tool.Target != nil && c.hidesChange() {
		c.Report(CannotTell, "runs "+c.Name+" with a flag that prodgate does not know, which may hide its verb,")
	}
	if rule.Impact != 0 {
		c.Emit(c.effectOf(rule))
	}
	if rule.Then != nil {
		rule.Then(c)
	}
}

// ReportUnknownVerb judges a call whose Verb the declaration does not know.
func (c *Call) ReportUnknownVerb() {
	if at := c.looseOperand(); at > 0 {
		// That may be the value of a flag which is not declared, with the verb still to come.
		c.Adopt(c.tool.Run(c.Walk, c.Child(joinedAt(c.Args, at)...)))
		if !lexicon.IsPlain(c.Args[at]) {
			return
		}
	}
	c.Walk.Guess(c.Invocation) // the line may hand it more than the declaration looks for
	intent := lexicon.IntentOf(lexicon.Words(c.plainArgs()))
	// With an operand after it, -l is no listing, though plainArgs puts it last.
	isMoved := lexicon.Set("-l -L").Has(intent.Verb) && c.Args[len(c.Args)-1] != intent.Verb
	if intent.OnlyLooks() && !isMoved && !slices.ContainsFunc(c.Operands, lexicon.IsSQL) {
		c.Report(Read, "")
		return
	}
	e := effect.Effect{Impact: CannotTell, Does: "runs " + c.Operation() + ", whose impact prodgate cannot tell,"}
	if !view.Known(c.Verb) {
		e.Does = "runs " + c.Name + " with a verb that cannot be worked out"
	}
	e.Resources = slices.DeleteFunc(slices.Clone(c.Objects), func(object string) bool { return !strings.Contains(object, "://") })
	c.Emit(e)
}

func (c *Call) effectOf(rule *Rule) effect.Effect {
	e := effect.Effect{
		Impact: rule.Impact, OnlyProduction: rule.OnlyProduction, PrintsSecret: rule.PrintsSecret, MayDestroy: rule.MayDestroy,
		Erases: target.Clue{Kind: rule.Erases}, Does: rule.Does,
	}
	if rule.Target != nil {
		e.Locate = func() target.Target { return rule.Target(c) }
	}
	if remote := c.View.Remote(); rule.Builds && remote != nil {
		e.Impact, e.Locate = Write, remote.Locate
	}
	if e.Impact == Read && !rule.PrintsSecret {
		return e
	}
	if rule.Resources != nil {
		e.Resources = rule.Resources(c)
	} else {
		e.Resources = append(slices.Clone(c.Objects), c.Values(strings.Fields(c.tool.ResourceFlags)...)...)
	}
	e.Does = Phrase(cmp.Or(rule.Does, "runs "+c.Operation()), e.Resources...)
	return e
}

// Phrase returns does followed by the first few names, quoted.
func Phrase(does string, names ...string) string {
	const shown = 3
	for i, name := range names[:min(len(names), shown)] {
		if i > 0 {
			does += ","
		}
		switch {
		case name != view.Unknown:
			does += ` "` + name + `"`
		case i > 0 || !strings.Contains(does, " "): // no noun comes before it
			does += " something whose name cannot be worked out"
		default:
			does += " (whose name cannot be worked out)"
		}
	}
	if len(names) > shown {
		does += " and " + strconv.Itoa(len(names)-shown) + " more"
	}
	return does
}
