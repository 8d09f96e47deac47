package justfile

import (
	"strings"
	"unicode"
)

// valueLength returns how many tokens the first value takes: one, a call or a bracket.
func valueLength(tokens []string) int {
	start := 0
	if len(tokens) > 1 && isName(tokens[0]) && tokens[1] == "(" {
		start = 1
	}
	depth := 0
	for i := start; i < len(tokens); i++ {
		depth += nesting(tokens[i])
		if depth <= 0 {
			return i + 1
		}
	}
	return len(tokens)
}

func nesting(token string) int {
	switch token {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// tokenize reads one item, which ends at a line end outside brackets and strings.
func tokenize(text string) (tokens []string, rest string) {
	for depth := 0; text != ""; {
		size := 1
		switch char := text[0]; {
		case char == '\n' && depth <= 0:
			return tokens, text[1:]
		case char == '#':
			comment, _, _ := strings.Cut(text, "\n")
			text = text[len(comment):]
			continue
		case strings.HasPrefix(text, "\\\n"):
			text = text[2:]
			continue
		case char == ' ' || char == '\t' || char == '\n':
			text = text[1:]
			continue
		case isString(text) || char == '`':
			size = quotedLength(text)
		case isName(text):
			size = len(text) - len(strings.TrimLeftFunc(text, isInName))
		case len(text) > 1 && strings.Contains(" := == != =~ && || :: ", " "+text[:2]+" "):
			size = 2
		}
		tokens, text = append(tokens, text[:size]), text[size:]
		depth += nesting(tokens[len(tokens)-1])
	}
	return tokens, ""
}

func quotedLength(text string) int {
	quote := text[:1]
	if strings.HasPrefix(text, strings.Repeat(quote, 3)) {
		quote = text[:3]
	}
	for i := len(quote); i < len(text); i++ {
		if strings.HasPrefix(text[i:], quote) {
			return i + len(quote)
		}
		if text[i] == '\\' && quote[0] == '"' {
			i++
		}
	}
	return len(text)
}

func isString(token string) bool { return token != "" && (token[0] == '"' || token[0] == '\'') }

func isName(token string) bool {
	return token != "" && (token[0] == '_' || token[0]|0x20 >= 'a' && token[0]|0x20 <= 'z')
}

func isInName(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }

func unquote(token string) string {
	width := 1
	if len(token) >= 6 && strings.HasPrefix(token, strings.Repeat(token[:1], 3)) {
		width = 3
	}
	text := token[width:max(len(token)-width, width)]
	if token[0] == '"' && strings.Contains(text, `\`) {
		return strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\\`, `\`).Replace(text)
	}
	return text
}

// at returns the token at index i, or "".
func at(tokens []string, i int) string {
	if i < len(tokens) {
		return tokens[i]
	}
	return ""
}
