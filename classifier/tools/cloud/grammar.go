package cloud

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/view"
)

// A grammar reads a command line that names groups of resources and then a verb,
// for tools with thousands of commands. Its sets hold only the verbs that the vocabulary
// lacks, has otherwise or also knows as nouns. In them, "batch-*" covers every verb that begins so.
type grammar struct {
	reads, writes, deletes, destroys lexicon.Set
	// groups look like verbs and are not: a word anywhere, or parent:word.
	groups lexicon.Set
	// holders are the paths, as group:group, that hold data though their last word does not say so.
	holders lexicon.Set
	// replaceable are the paths that hold none though it does.
	replaceable lexicon.Set
}

func covers(set lexicon.Set, verb string) bool {
	head, _, compound := strings.Cut(verb, "-")
	return set.Has(verb) || compound && set.Has(head+"-*")
}

// impactOf returns what a word does as a verb between path and next, or 0 if it is none.
func (g *grammar) impactOf(path []string, word, next string) effect.Impact {
	switch {
	case g.groups.Has(word), g.groups.Has(path[len(path)-1] + ":" + word):
		return 0
	case g.destroys.Has(word):
		return tool.Destructive
	case g.isDeletion(word):
		joined := strings.Join(path, ":")
		if g.holders.Has(joined) {
			return tool.Destructive
		} else if g.replaceable.Has(joined) {
			return tool.Write
		}
		return provider.Deletion(path[len(path)-1])
	case g.writes.Has(word):
		return tool.Write
	case covers(g.reads, word):
		return tool.Read
	case covers(g.writes, word):
		return tool.Write
	}
	head, _, _ := strings.Cut(word, "-")
	switch sense := lexicon.SenseOf(head); {
	case sense == lexicon.Reads && (plainReads.Has(head) || !lexicon.SenseOf(next).Alters()):
		return tool.Read
	case sense.Alters() && !lexicon.Jobs.Has(head):
		return tool.Write
	}
	return 0
}

// plainReads never name a group, so what follows one is its object, even if that looks like a verb.
const plainReads lexicon.Set = "describe list get search read tail wait ls cat show"

func (g *grammar) isDeletion(verb string) bool { return verb == "delete" || g.deletes.Has(verb) }

// find sets the call's verb, which stands at an index from first to last, and its objects. It returns the verb's impact.
func (g *grammar) find(c *tool.Call, first, last int) effect.Impact {
	for i := first; i <= last && i < len(c.Operands) && view.Known(strings.Join(c.Operands[:i+1], "")); i++ {
		if impact := g.impactOf(c.Operands[:i], c.Operands[i], c.Operand(i+1)); impact != 0 {
			c.Verb, c.Objects = strings.Join(c.Operands[:i+1], " "), c.Operands[i+1:]
			return impact
		}
	}
	c.Verb, c.Objects = strings.Join(c.Operands[:min(len(c.Operands), 3)], " "), nil
	return tool.CannotTell
}

// report reports the verb that find found, acting on names, which lie within other resources.
func (g *grammar) report(c *tool.Call, impact effect.Impact, names, within []string) {
	resources := slices.Concat(names, within)
	switch at := strings.LastIndexByte(c.Verb, ' '); {
	case impact == tool.Read:
		c.Report(impact, "")
	case impact == tool.CannotTell:
		c.ReportUnknownVerb()
	case g.isDeletion(c.Verb[at+1:]):
		if provider.Temporary(names...) {
			impact = tool.Write
		}
		c.Report(impact, tool.Phrase("deletes the "+lexicon.Singular(c.Verb[:at]), names...), resources...)
	default:
		c.Report(impact, provider.Phrase(c, "", names), resources...)
	}
}

// judge is the last rule of a tool whose objects are its resources.
func (g *grammar) judge(c *tool.Call) {
	const deepest = 8
	impact := g.find(c, 1, deepest) // the first word is always a group
	if impact == tool.Destructive {
		g.report(c, impact, c.Objects, nil)
	} else {
		g.report(c, impact, provider.First(c), nil)
	}
}
