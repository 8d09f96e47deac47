package interpreter

import (
	"cmp"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/powershell"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// A batch is a line or a file that cmd runs.
type batch struct {
	*tool.Call
	// parameters are the values of %1, %f and the like, by their one character.
	parameters map[byte]string
	depth      int
}

func (b *batch) run(text string) {
	const deepest = 16
	b.depth++
	if b.depth > deepest {
		b.Emit(effect.Unreadable("nests batch files deeper than the limit of 16"))
	}
	for _, command := range splitBatch(strings.ReplaceAll(text, "^\n", "")) {
		if b.depth > deepest || !b.Walk.Spend(1) {
			break
		}
		b.command(command)
	}
	b.depth--
}

// splitBatch splits at line ends, "&" and "|", outside quotes and parentheses.
func splitBatch(text string) []string {
	var commands []string
	start, open, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"' || c == '\n' && quoted:
			quoted = !quoted
		case quoted:
		case c == '^':
			i++
		case c == '(':
			open++
		case c == ')' && open > 0:
			open--
		case open == 0 && (c == '\n' || c == '|' || c == '&' && (i == 0 || text[i-1] != '>')):
			commands, start = append(commands, text[start:i]), i+1
		}
	}
	return append(commands, text[min(start, len(text)):])
}

// cutWord returns the first word of text, which may be quoted or in parentheses, and the rest.
func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	open, quoted := 0, false
	for i, c := range text {
		switch {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '(':
			open++
		case c == ')':
			open--
		case c == ' ' && open <= 0:
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}

func (b *batch) command(text string) {
	word, rest := cutWord(strings.TrimLeft(text, "@ \t\r"))
	switch name := strings.ToLower(word); {
	case name == "" || name == "rem" || name[0] == ':':
	case name[0] == '(':
		b.run(strings.TrimSuffix(word[1:], ")"))
		b.run(rest)
	case name == "else" || name == "call":
		b.run(rest)
	case name == "if":
		for more := true; more; {
			word, rest = cutWord(rest)
			next, _ := cutWord(rest)
			word, next = strings.ToLower(word), strings.ToLower(next)
			more = comparisons.HasAny(word, next) || lexicon.Set("not /i exist defined errorlevel").Has(word)
		}
		b.run(rest)
	case name == "for":
		b.loop(rest)
	default:
		b.simple(word + " " + rest)
	}
}

const comparisons lexicon.Set = "== equ neq gtr geq lss leq"

// loop reads "[/d] %f in (set) do command". With any other switch the items are unknown.
func (b *batch) loop(text string) {
	word, isPlain := "", true
	for word, text = cutWord(text); word != "" && !strings.HasPrefix(word, "%"); word, text = cutWord(text) {
		isPlain = isPlain && strings.EqualFold(word, "/d")
	}
	_, text = cutWord(text)
	set, text := cutWord(text)
	_, body := cutWord(text)
	if word == "" {
		return
	}
	items := []string{view.Unknown}
	if isPlain {
		items = b.paths(powershell.WindowsFields(b.expand(strings.Trim(set, "()"))))
	}
	for _, item := range items {
		b.parameters[word[len(word)-1]] = item
		b.run(body)
	}
}

// expand fills in %NAME%, %1 and %%f, and drops the carets that escape.
func (b *batch) expand(text string) string {
	var expanded strings.Builder
	for {
		before, after, found := strings.Cut(text, "%")
		expanded.WriteString(strings.ReplaceAll(before, "^", ""))
		if !found || after == "" {
			return expanded.String()
		}
		name, rest, isClosed := strings.Cut(after, "%")
		short := strings.TrimLeft(after, "%~") + " "
		if parameter, isSet := b.parameters[short[0]]; isSet && (!isClosed || name == "" || strings.Contains(name, " ")) {
			expanded.WriteString(parameter)
			text = short[1:]
		} else if isClosed && name != "" && !strings.Contains(name, " ") {
			expanded.WriteString(b.variable(name))
			text = rest
		} else {
			expanded.WriteString(view.Unknown)
			text = after[1:]
		}
	}
}

func (b *batch) variable(name string) string {
	b.Expanded = append(b.Expanded, name)
	standIns := map[string]string{"CD": b.View.Dir(), "USERPROFILE": b.View.Home(), "TEMP": "/tmp", "TMP": "/tmp"}
	return cmp.Or(b.View.Getenv(name), b.View.Getenv(strings.ToUpper(name)), standIns[strings.ToUpper(name)], view.Unknown)
}
