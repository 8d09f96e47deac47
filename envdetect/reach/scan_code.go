package reach

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

// Settings in code, in any language, and in JSON are not evaluated. They are scanned for what all
// share: a name, then ":", "=" or "=>", then strings and the names of variables, within brackets.

const maxNesting = 32

type tokenKind uint8

const (
	word tokenKind = iota
	quoted
	mark
)

type token struct {
	kind tokenKind
	text string
	line int
	// under holds what the less indented lines above say: a stage or a kind of store.
	under []string
}

func isWordByte(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

func tokenize(text string, hashComments bool, line int) (tokens []token) {
	for len(text) > 0 {
		size, c := 1, text[0]
		until := func(from int, end string) int {
			if at := strings.Index(text[from:], end); at >= 0 {
				return from + at
			}
			return len(text)
		}
		switch {
		case c == ' ' || c == '\t':
		case c == '#' && hashComments, strings.HasPrefix(text, "//"):
			size = until(0, "\n")
		case strings.HasPrefix(text, "/*"):
			size = until(1, "*/")
		case strings.HasPrefix(text, `"""`), strings.HasPrefix(text, "'''"):
			size = min(until(3, text[:3])+3, len(text))
		case c == '"' || c == '\'' || c == '`':
			for size < len(text) && text[size] != c && (text[size] != '\n' || c == '`') {
				if size++; text[size-1] == '\\' {
					size++
				} else if text[size-1] == '{' && strings.IndexByte("#$", text[size-2]) >= 0 { // what is filled in may hold quotes
					size += max(strings.IndexAny(text[size:min(size+200, len(text))], "}\n"), 0)
				}
			}
			size = min(size, len(text))
			tokens = append(tokens, token{kind: quoted, text: text[1:size], line: line})
			if size < len(text) && text[size] == c {
				size++
			}
		case isWordByte(c):
			for size < len(text) && isWordByte(text[size]) {
				size++
			}
			tokens = append(tokens, token{kind: word, text: text[:size], line: line})
		default:
			for strings.IndexByte("=!:<>", c) >= 0 && size < len(text) && strings.IndexByte("=>:", text[size]) >= 0 {
				size++
			}
			tokens = append(tokens, token{kind: mark, text: text[:size], line: line})
		}
		line += strings.Count(text[:size], "\n")
		text = text[size:]
	}
	return tokens
}

// markHeadings fills in what each token stands under, by indentation.
func markHeadings(lines []string, tokens []token) {
	var indents []int
	var headings []string
	for start, end := 0, 0; start < len(tokens); start = end {
		for end < len(tokens) && tokens[end].line == tokens[start].line {
			end++
		}
		line := lines[tokens[start].line-1]
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if indent == len(line) {
			continue
		}
		depth, _ := slices.BinarySearch(indents, indent)
		indents, headings = indents[:depth], slices.Clip(headings[:depth])
		if depth < maxNesting {
			indents, headings = append(indents, indent), append(headings, heading(tokens[start:end]))
		}
		// A line that goes on after a comma, as Elixir's config does, stands under its own beginning.
		if tokens[start].text == "config" {
			depth = len(headings)
		}
		for i := start; i < end; i++ {
			tokens[i].under = headings[:depth]
		}
	}
}

// heading returns the stages that a line tests for or is named after, or the stores that it configures.
func heading(line []token) string {
	first := slices.IndexFunc(line, func(t token) bool { return t.kind != mark })
	if first < 0 || !wordset.Set("if elif elsif else when case class def func function config type").Has(line[first].text) {
		return ""
	}
	var words []string
	for _, t := range line {
		if t.text == "not" || t.kind == mark && t.text[0] == '!' {
			return ""
		}
		for _, w := range target.Words(t.text) {
			if line[first].text != "config" && stageOf(w) != "" || hasStoreWord(w) && t.kind == word {
				words = append(words, w)
			}
		}
	}
	return strings.Join(words, " ")
}

// A phrase is what stands to the right of a name.
type phrase struct {
	variables, literals []string
	// computed says that something else goes into it.
	computed bool
}

type codeScanner struct {
	tokens []token
	add    func(entry)
	depth  int
	// namesBlocks is for HOCON, where a name needs no "=" before its brace.
	namesBlocks bool
}

func (s codeScanner) scan(text string, hashComments bool) {
	s.tokens = tokenize(text, hashComments, 1)
	lines, add := strings.Split(text, "\n"), s.add
	s.add = func(e entry) {
		e.yields = e.yields || isVariableName(e.key) && keepsValue(lines[:min(e.line, len(lines))], e.key)
		add(e)
	}
	markHeadings(lines, s.tokens)
	for len(s.tokens) > 0 {
		s.emit(nil, "", s.items(nil), 0)
	}
}

// keepsValue reports whether the last of the lines sets a variable only if it has no value, or adds to that value.
func keepsValue(lines []string, variable string) bool {
	const nearby, longest = 3, 200
	for i, line := range slices.Backward(lines[max(len(lines)-nearby, 0):]) {
		if len(line) > longest || !strings.Contains(line, variable) {
			continue
		}
		isLast := i == min(len(lines), nearby)-1
		words := strings.Fields(strings.ReplaceAll(line, "(", " "))
		if isLast && containsAny(line, "||= ??= += .=") || wordset.Set("if unless").HasAny(words...) {
			return true
		}
	}
	return false
}

// An item is the text between two separators.
type item struct {
	token          // its first
	names []string // the words and strings before its ":" or "="
	keyed bool
	phrase
}

// items reads up to a closing bracket. It emits the items that have a name, and returns the rest as one phrase.
func (s *codeScanner) items(path []string) (rest phrase) {
	var it item
	var before token
	for len(s.tokens) > 0 {
		t := s.tokens[0]
		if s.tokens = s.tokens[1:]; it.line == 0 {
			it.token = t
		}
		if t.kind != mark {
			it.take(t, before)
		} else if strings.Contains(")]}", t.text) {
			break
		} else {
			s.takeMark(&it, t, before, path, &rest)
		}
		if t.text != "\n" || t.kind != mark {
			before = t
		}
	}
	s.finish(&it, path, &rest)
	return rest
}

func (s *codeScanner) takeMark(it *item, t, before token, path []string, rest *phrase) {
	switch t.text {
	case "(", "[", "{":
		if s.depth++; s.depth < maxNesting {
			inside := path
			if it.keyed || s.namesBlocks {
				inside = append(slices.Clip(path), it.names...)
			}
			inner := s.items(inside)
			if t.text == "[" && !it.keyed {
				it.names = slices.Concat(it.names, inner.variables, inner.literals)
			}
			s.takeArguments(it, before.text, inner, path)
		}
		s.depth--
	case ":", "=", "=>", ":=":
		if !it.keyed && len(it.names) > 0 {
			it.keyed, it.phrase = true, phrase{}
		}
	case "\n":
		continues := before.kind == mark && strings.Contains("= => | ? + \\", before.text) || before.text == "or"
		if len(s.tokens) > 0 && s.tokens[0].kind == mark && strings.Contains("| ? .", s.tokens[0].text) || continues && it.keyed {
			return
		}
		s.finish(it, path, rest)
	case ",", ";":
		s.finish(it, path, rest)
	}
}

// takeArguments adds what stands in brackets to an item. A call such as define("DB_HOST", "…") is an entry of its own.
func (s *codeScanner) takeArguments(it *item, callee string, inner phrase, path []string) {
	sets := wordset.Set("define setdefault Setenv setenv put_env set_var stubEnv setProperty SetDefault").Has(callee)
	if sets && len(inner.variables) > 0 {
		e := newEntry(slices.Concat(it.under, path), inner.variables[0], phrase{inner.variables[1:], inner.literals, true}.value(), it.line)
		e.yields = strings.EqualFold(callee, "setdefault")
		s.add(e)
		return
	}
	it.variables, it.literals = append(it.variables, inner.variables...), append(it.literals, inner.literals...)
	it.computed = it.computed || inner.computed
}

func (it *item) take(t, before token) {
	if !it.keyed {
		it.names = append(it.names, t.text)
	}
	last := len(it.literals) - 1
	joins := last >= 0 && (before.kind == quoted && t.kind == quoted || before.kind == mark && before.text == "+")
	switch {
	case joins && t.kind == quoted:
		it.literals[last] += t.text
	case joins:
		it.literals[last] += view.Unknown
	case it.keyed && before.text == "." && stageOf(strings.ToLower(t.text)) != "" && namesStage(it.names[len(it.names)-1]):
		it.literals, it.computed = []string{t.text}, false // a member of an enumeration
	case isVariableName(t.text) && t.text != "ENV":
		it.variables = append(it.variables, t.text)
	case t.kind == quoted, t.text[0] <= '9':
		it.literals = append(it.literals, t.text)
	case !wordset.Set("None nil null undefined true false True False str string int Optional").Has(t.text):
		it.computed = true
	}
}

func (s *codeScanner) finish(it *item, path []string, rest *phrase) {
	last := len(it.names) - 1
	if it.keyed && (it.names[last] != "default" || s.depth == 0) {
		s.emit(slices.Concat(it.under, path, keptNames(it.names[:last])), it.names[last], it.phrase, it.line)
	} else if s.depth == 0 {
		s.emit(slices.Concat(it.under, path), "", it.phrase, it.line)
	} else {
		rest.variables, rest.literals = append(rest.variables, it.variables...), append(rest.literals, it.literals...)
		rest.computed = rest.computed || it.computed
	}
	*it = item{}
}

// keptNames drops the words that only declare.
func keptNames(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), wordset.Set("const let var val export self this module exports process env os environ").Has)
}

func (s *codeScanner) emit(path []string, key string, p phrase, line int) {
	p.literals = slices.DeleteFunc(p.literals, func(text string) bool { return addAssignment(text, line, s.add) })
	value := p.value()
	if key != "" && value != "" {
		s.add(newEntry(path, key, value, line))
	}
	for _, text := range p.literals { // a list, the branches of a condition, or a call's argument
		if (key == "" || !strings.Contains(value, text)) && (strings.Contains(text, "://") || IsEnvFile(text) || key == "") {
			s.add(newEntry(path, key, withReferences(text), line))
		}
	}
}

func (p phrase) value() string {
	// Of several strings, the others are most often arguments: get("mode", "x"), replace("a", "b").
	literal := ""
	for _, text := range p.literals {
		isValue := !p.computed || len(p.variables) > 0 || strings.ContainsAny(text, ".:=") || text == "localhost"
		if isValue && !isBareScheme(text) && (strings.Contains(text, "://") || !strings.Contains(literal, "://")) {
			literal = cmp.Or(text, literal)
		}
	}
	if literal == "" && len(p.variables) == 0 && p.computed {
		return view.Unknown
	}
	return referTo(p.variables, withReferences(literal))
}
