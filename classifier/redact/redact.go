// Package redact makes text fit to show and to store.
package redact

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"prodgate/envdetect/wordset"
)

// Mask stands where a secret was.
const Mask = "***"

// Secrets returns text with passwords, tokens and keys masked, as far as their
// shape or their surroundings give them away.
func Secrets(text string) string { return masked(text, find(text)) }

// Known holds the secrets of one request, so that they are also masked where
// nothing gives them away: in a resource's name, or in an expanded argument.
// The zero value knows none.
type Known struct{ values []string }

// maxKnown bounds the work that each text costs.
const maxKnown = 256

// Environ learns the secrets among NAME=value pairs.
func (k *Known) Environ(environ []string) {
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		k.Variable(name, value)
	}
}

// Variable learns a variable's value if its name says that it is a secret, and
// otherwise the password of a connection string in it.
func (k *Known) Variable(name, value string) {
	switch {
	case len(value) < minKnown:
	case secretName(name):
		k.learn(value)
	case strings.Contains(value, "://"), strings.Contains(value, "assword="), strings.Contains(value, "@tcp("):
		k.Text(value)
	}
}

// Text learns what Secrets would mask in the start of text: a long one is mostly
// a file's content, and unclosed quotes make the search cost more than its length.
func (k *Known) Text(text string) {
	const searched = 32 << 10
	for _, s := range find(text[:min(len(text), searched)]) {
		value := text[s.start:s.end]
		k.learn(value)
		if decoded, err := url.PathUnescape(value); err == nil {
			k.learn(decoded)
		}
	}
}

// Shorter values, and the passwords of local defaults, are also ordinary words.
const minKnown = 6

const ordinary wordset.Set = "postgres password secret production staging localhost example default disabled enabled"

func (k *Known) learn(value string) {
	if len(value) >= minKnown && len(k.values) < maxKnown && !ordinary.Has(value) && !slices.Contains(k.values, value) {
		k.values = append(k.values, value)
	}
}

// Hide returns text with the known values masked.
func (k *Known) Hide(text string) string {
	var spans []span
	for _, value := range k.values {
		for from := 0; ; {
			i := strings.Index(text[from:], value)
			if i < 0 {
				break
			}
			from += i + len(value)
			spans = append(spans, span{from - len(value), from})
		}
	}
	return masked(text, spans)
}

// A span is a secret's place in a text.
type span struct{ start, end int }

func masked(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for i, s := range spans {
		if i == 0 || s.start > done {
			out.WriteString(text[done:s.start])
			out.WriteString(Mask)
		}
		done = max(done, s.end)
	}
	out.WriteString(text[done:])
	return out.String()
}

// Visible returns text with control characters and escape sequences spelled
// out, so that it stays one line of text in a terminal or a prompt.
func Visible(text string) string {
	var out strings.Builder
	done := 0
	for i := 0; i < len(text); {
		if ' ' <= text[i] && text[i] <= '~' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError && size == 1 || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == '\u200B' {
			quoted := strconv.QuoteToASCII(text[i : i+size])
			out.WriteString(text[done:i])
			out.WriteString(quoted[1 : len(quoted)-1])
			done = i + size
		}
		i += size
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}
