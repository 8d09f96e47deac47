package general

import (
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
)

// A finding is the surest mention of one tier.
type finding struct {
	weight weight
	target target.Target
}

// whereabouts are what a line says of where it lands.
type whereabouts struct {
	scene                 envdetect.Scene
	production, elsewhere finding
	// copied is production as the source of a copy.
	copied finding
}

// maxAliases is how many words are looked up in the SSH configuration.
const maxAliases = 6

func locate(s envdetect.Scene, words []lexicon.Word, variables []mention) whereabouts {
	w := whereabouts{scene: s}
	for _, m := range variables {
		w.weigh(m, &w.production)
	}
	aliases := 0
	for _, each := range eachOfLists(words) {
		into := &w.production
		if sources.Has(each.Key()) {
			into = &w.copied
		}
		mentionsIn(s, each, func(m mention) { w.weigh(m, into) })
		host, _, _ := strings.Cut(each.Text[strings.IndexByte(each.Text, '@')+1:], ":")
		if aliases < maxAliases && lexicon.IsPlain(host) && lexicon.SenseOf(host) == lexicon.NoSense && !texts.Has(each.Key()) {
			aliases++
			isOrdinaryWord := each.Flag == "" && isOrdinary(each.Text)
			w.weigh(mention{weightIf(!isOrdinaryWord, identity), at(sshAlias(s, host))}, into)
		}
	}
	if w.elsewhere.weight == 0 && w.copied.weight > w.production.weight {
		w.production = w.copied
	}
	// An environment that is chosen outright outranks a word in what something is called.
	if w.production.weight == word && w.elsewhere.weight == choice {
		w.production = finding{}
	}
	return w
}

// eachOfLists takes values such as web-dev,web-prod apart.
func eachOfLists(words []lexicon.Word) []lexicon.Word {
	parts := make([]lexicon.Word, 0, len(words))
	for _, w := range words {
		if w.IsProse() || strings.ContainsAny(w.Text, ":={") {
			parts = append(parts, w)
			continue
		}
		for w.Text = range strings.SplitSeq(w.Text, ",") {
			parts = append(parts, w)
		}
	}
	return parts
}

func (w *whereabouts) weigh(m mention, production *finding) {
	if m.locate == nil || m.weight <= production.weight {
		return
	}
	t := m.locate(w.scene)
	if len(t.Clues)+len(t.Also)+len(t.Via) == 0 && t.Local == "" {
		return
	}
	switch tier := w.scene.Place(t).Tier; {
	// A broken map may have lost the very line that would place it.
	case tier == target.Production, tier == target.Unknown && m.weight == identity && len(w.scene.Map.Problems) > 0:
		*production = finding{m.weight, t}
	case tier == target.NonProduction && w.elsewhere.weight != choice && (m.weight > w.elsewhere.weight || m.weight == choice):
		w.elsewhere = finding{m.weight, t}
	}
}

// Environment returns the clue by which a program's arguments name an environment, if they do.
func Environment(s envdetect.Scene, args []string) target.Clue {
	w := locate(s, lexicon.Words(args), nil)
	for _, found := range []finding{w.production, w.elsewhere} {
		if found.weight == 0 {
			continue
		}
		tier := s.Place(found.target).Tier
		i := slices.IndexFunc(found.target.Clues, func(c target.Clue) bool { return s.Place(target.Of(c.Kind, c.Value, "")).Tier == tier })
		if i >= 0 {
			return found.target.Clues[i]
		}
	}
	return target.Clue{}
}
