package script

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// A pattern is a regular expression, whose source is unknown if its flags are not followed.
// Patterns are worked out because clean-up scripts pick their files with them.
type pattern struct {
	source string
	// flags are JavaScript's letters.
	flags string
}

func patternFunctions() table {
	return table{
		"re.compile RegExp": func(c *call) value { return newPattern(c.arg(0), c.arg(1, "flags")) },
		"re.match re.search re.fullmatch": func(c *call) value {
			return c.patternMethod(newPattern(c.arg(0), c.arg(2, "flags")), c.callee.method(), c.arg(1))
		},
		"fnmatch.fnmatch fnmatch.fnmatchcase": func(c *call) value { return matchesWildcard(textOf(c.arg(0)), textOf(c.arg(1))).value() },
		"fnmatch.filter": func(c *call) value {
			kept := c.newList()
			c.each(c.arg(0), nil, func(name value) { c.addIf(matchesWildcard(textOf(name), textOf(c.arg(1))), kept, name) })
			return kept
		},
	}
}

func newPattern(source, flags value) pattern {
	letters := textOf(flags)
	if x, ok := flags.(*external); ok && lexicon.Set("re.M re.MULTILINE").Has(x.name) {
		letters = "m"
	}
	switch strings.Trim(letters, "gmsu") { // these mean nothing for one test of one line
	case "":
		return pattern{textOf(source), letters}
	case "i":
		return pattern{"(?i)" + textOf(source), letters}
	}
	return pattern{source: unknown}
}

// patternMethod tests a name, or a small file's text, against p. It returns nil for any other method.
func (s *session) patternMethod(p pattern, method string, subject value) value {
	spansLines := p.flags == "m" || p.flags == "" && !strings.Contains(p.source, "$")
	if p.flags == "m" {
		p.source = "(?m:" + p.source + ")"
	}
	switch method {
	case "match":
		p.source = "^(?:" + p.source + ")"
	case "fullmatch":
		p.source = "^(?:" + p.source + ")$"
	case "search", "test", "exec":
	default:
		return nil
	}
	// The languages' classes differ beyond ASCII, and their anchors around line ends.
	text := textOf(subject)
	if len(text) > longestSplit || strings.ContainsFunc(text, func(r rune) bool { return (r < ' ' || r > '~') && (r != '\n' || !spansLines) }) {
		return unknown
	}
	s.charge(len(text) / 4)
	holds, groups := s.match(text, p.source)
	switch {
	case holds == maybe || method == "test":
		return holds.value()
	case holds == no:
		return null{}
	}
	found := &object{role: regexpMatch}
	for i := 0; !strings.Contains(p.flags, "g") && i < len(groups.(*list).items); i++ {
		found.put(strconv.Itoa(i), groups.(*list).items[i])
	}
	found.put("group", &partial{positional(&external{name: "getattr"}, found)})
	return found
}

// match returns whether a regular expression matches, and its groups if it does.
func (s *session) match(text, source string) (truth, value) {
	const longest = 200
	if len(source) > longest || !view.Known(text+source) {
		return maybe, unknown
	}
	compiled, isCached := s.patterns[source]
	if !isCached {
		s.charge(4 * nodesPerStep)
		compiled, _ = regexp.Compile(source) // nil for what only the script's language has
		s.patterns[source] = compiled
	}
	if compiled == nil {
		return maybe, unknown
	}
	groups := compiled.FindStringSubmatch(text)
	return truthFrom(groups != nil), listOf(groups)
}

// matchesWildcard lets a wildcard span folders, as fnmatch and PowerShell's -like do.
func matchesWildcard(text, wildcard string) truth {
	flat := strings.NewReplacer("/", "\x00", `\`, "\x00")
	matched, err := path.Match(flat.Replace(wildcard), flat.Replace(text))
	if err != nil || strings.Contains(wildcard, "[!") || !view.Known(wildcard) || !matched && !view.Known(text) {
		return maybe
	}
	return truthFrom(matched)
}
