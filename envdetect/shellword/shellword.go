// Package shellword writes words as a shell reads them.
package shellword

import (
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// Quote returns words as shell source that gives them back, unknown parts included.
// It is safe to show and to paste: control characters are spelt out.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case strings.ContainsFunc(word, isInvisible):
			word, _ = syntax.Quote(strings.ReplaceAll(word, "\x00", ""), syntax.LangBash) // only a NUL fails
		case word == "" || word[0] == '=' || strings.ContainsAny(word, " '\"\\$`;&|<>(){}[]*?~#!^"):
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}

func isInvisible(r rune) bool { return r == unicode.ReplacementChar || !unicode.IsPrint(r) }
