package interpreter

import (
	"os"
	"strings"
	"unicode"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

type skimKind uint8

const (
	skimWord skimKind = iota
	skimMark
	skimString
	skimCommand // in backticks
)

type skimToken struct {
	kind skimKind
	text string
}

func isWordRune(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

func skimTokens(code string) []skimToken {
	var tokens []skimToken
	for code = strings.TrimLeft(code, " \t"); code != ""; code = strings.TrimLeft(code, " \t") {
		word := code[:len(code)-len(strings.TrimLeftFunc(code, isWordRune))]
		rest := code[len(word):]
		isQuoting := rest != "" && strings.IndexByte("/|!#{(,~@", rest[0]) >= 0 && (len(tokens) == 0 || tokens[len(tokens)-1].text != ".")
		token := skimToken{kind: skimString}
		switch {
		case isQuoting && (word == "s" || word == "y" || word == "tr"):
			_, after := delimited(rest)
			if !strings.ContainsAny(rest[:1], "{(") {
				after = rest[len(rest)-len(after)-1:] // one mark ends the pattern and begins the replacement
			}
			_, code = delimited(after)
		case isQuoting && lexicon.Set("m q qq qr qx").Has(word):
			token.text, code = delimited(rest)
			if word == "qx" {
				token.kind = skimCommand
			}
		case isQuoting && word == "qw", word == "" && len(code) > 2 && strings.EqualFold(code[:2], "%w") && !isWordRune(rune(code[2])):
			var words string
			words, code = delimited(code[2:])
			tokens = append(tokens, listTokens(strings.Fields(withoutVariables(words)))...)
			continue
		case word != "":
			token, code = skimToken{skimWord, word}, rest
		case code[0] == '#' || strings.HasPrefix(code, "//"):
			_, code, _ = strings.Cut(code, "\n")
			token = skimToken{skimMark, "\n"}
		case code[0] == '\'':
			token.text, code = delimited(code)
		case code[0] == '"' || code[0] == '`' || strings.HasPrefix(code, "%x"):
			if code[0] != '"' {
				token.kind = skimCommand
			}
			token.text, code = delimited(strings.TrimPrefix(code, "%x"))
			token.text = withoutVariables(token.text)
		case code[0] == '/' && opensPattern(tokens):
			_, code = delimited(code)
		default:
			token, code = skimToken{skimMark, code[:1]}, code[1:]
		}
		if token.text != "\n" || token.kind != skimMark || !goesOn(tokens) {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// goesOn reports that the end of a line does not end the statement.
func goesOn(before []skimToken) bool {
	last := len(before) - 1
	return last >= 0 && before[last].kind == skimMark && strings.Contains(",([", before[last].text)
}

func withoutVariables(text string) string {
	return os.Expand(strings.ReplaceAll(text, "#{", "${"), func(string) string { return view.Unknown })
}

// listTokens returns strings with commas between them.
func listTokens(texts []string) (tokens []skimToken) {
	for _, text := range texts {
		tokens = append(tokens, skimToken{skimMark, ","}, skimToken{skimString, text})
	}
	return tokens[min(len(tokens), 1):]
}

func opensPattern(before []skimToken) bool {
	if len(before) == 0 {
		return true
	}
	last := before[len(before)-1]
	return last.kind == skimMark && !strings.Contains(")]}", last.text) ||
		last.kind == skimWord && lexicon.Set("if unless while and or split grep").Has(last.text)
}

// delimited returns what lies between the first byte of text and its partner, and what follows.
func delimited(text string) (inside, rest string) {
	if text == "" {
		return "", ""
	}
	closer, open := text[0], 1
	if at := strings.IndexByte("({[", closer); at >= 0 {
		closer = ")}]"[at]
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case closer:
			open--
			if open == 0 {
				return strings.ReplaceAll(text[1:i], `\`+string(closer), string(closer)), text[i+1:]
			}
		case text[0]:
			open++
		}
	}
	return text[1:], ""
}
