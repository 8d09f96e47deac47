package library

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	"prodgate/classifier/language/script"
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
		"re.compile RegExp": func(c *Call) value { return newPattern(c.Arg(0), c.Arg(1, "flags")) },
		"re.match re.search re.fullmatch": func(c *Call) value {
			return c.patternMethod(newPattern(c.Arg(0), c.Arg(2, "flags")), c.method(), c.Arg(1))
		},
		"re.sub": func(c *Call) value {
			if c.Arg(3, "count", "flags") != nil {
				return script.Derived(unknown, c.Arg(2))
			}
			return script.Derived(c.substitute(newPattern(c.Arg(0), "g"), c.Arg(1), c.Text(2)), c.Arg(2))
		},
		"fnmatch.fnmatch fnmatch.fnmatchcase": func(c *Call) value {
			return MatchesWildcard(c.Text(0), c.Text(1)).Value()
		},
		"fnmatch.filter": func(c *Call) value {
			kept := c.NewList()
			c.Each(c.Arg(0), nil, func(name value) { c.AddIf(MatchesWildcard(script.Text(name), c.Text(1)), kept, name) })
			return kept
		},
	}
}

func newPattern(source, flags value) pattern {
	letters := script.Text(flags)
	if x, ok := flags.(*external); ok && lexicon.Set("re.M re.MULTILINE").Has(x.Name) {
		letters = "m"
	}
	switch strings.Trim(letters, "gmsu") { // these mean nothing for one test of one line
	case "":
		return pattern{script.Text(source), letters}
	case "i":
		return pattern{"(?i)" + script.Text(source), letters}
	}
	return pattern{source: unknown}
}

// patternMethod tests a name, or a small file's text, against p. It returns nil for any other method.
func (s *Session) patternMethod(p pattern, method string, subject value) value {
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
	text := script.Text(subject)
	differs := func(r rune) bool { return (r < ' ' || r > '~') && (r != '\n' || !spansLines) }
	if len(text) > script.MaxSplit || strings.ContainsFunc(text, differs) {
		return unknown
	}
	s.Charge(len(text) / 4)
	holds, groups := s.Match(text, p.source)
	switch {
	case holds == script.Maybe || method == "test":
		return holds.Value()
	case holds == script.No:
		return null{}
	}
	found := &object{Role: script.RegexpMatch}
	for i := 0; !strings.Contains(p.flags, "g") && i < len(groups.(*list).Items); i++ {
		found.Put(strconv.Itoa(i), groups.(*list).Items[i])
		if name := s.patterns[p.source].SubexpNames()[i]; name != "" {
			found.Put(name, groups.(*list).Items[i])
		}
	}
	found.Put("group", &script.Partial{Arguments: script.Positional(&external{Name: "getattr"}, found)})
	return found
}

// substitute replaces the matches in one line with plain text.
func (s *Session) substitute(p pattern, with value, text string) string {
	plain, isText := with.(string)
	holds := script.TruthOf(s.patternMethod(pattern{source: p.source}, "test", text))
	switch {
	case holds == script.No:
		return text
	case holds == script.Maybe || !isText || len(plain) > 100 || strings.ContainsAny(plain+text, "$\\\n"):
		return unknown
	case strings.Contains(p.flags, "g"):
		return s.patterns[p.source].ReplaceAllLiteralString(text, plain)
	}
	at := s.patterns[p.source].FindStringIndex(text)
	return text[:at[0]] + plain + text[at[1]:]
}

// Match returns whether a regular expression matches, and its groups if it does.
func (s *Session) Match(text, source string) (script.Truth, value) {
	const longest = 200
	if len(source) > longest || !view.Known(text+source) {
		return script.Maybe, unknown
	}
	compiled, isCached := s.patterns[source]
	if !isCached {
		s.Charge(4 * script.NodesPerStep)
		compiled, _ = regexp.Compile(source) // nil for what only the script's language has
		s.patterns[source] = compiled
	}
	if compiled == nil {
		return script.Maybe, unknown
	}
	groups := compiled.FindStringSubmatch(text)
	return script.TruthFrom(groups != nil), script.ListOf(groups)
}

// MatchesWildcard lets a wildcard span folders, as fnmatch and PowerShell's -like do.
func MatchesWildcard(text, wildcard string) script.Truth {
	flat := strings.NewReplacer("/", "\x00", `\`, "\x00")
	matched, err := path.Match(flat.Replace(wildcard), flat.Replace(text))
	if err != nil || strings.Contains(wildcard, "[!") || !view.Known(wildcard) || !matched && !view.Known(text) {
		return script.Maybe
	}
	return script.TruthFrom(matched)
}
