package redact

import (
	"strings"

	"prodgate/envdetect/lazy"
)

// Suspects masks what may well be a secret, though nothing says so: the values
// written to a .env file, and words that look random. It is for what is kept. A
// prompt must show them, since they may be the names of what is to be changed.
func Suspects(text string) string {
	return masked(text, append(randomWords(text), dotenvValues(text)...))
}

var (
	dotenvWrite = lazy.Regexp(`(?:>|\btee(?: -a)? |path":)\s*["']?[^\s"']*\.env\b`)
	// The line may stand in a here-document, a quoted argument or a JSON string.
	dotenvLine = lazy.Regexp(`(?m)(?:^|["']|\\n|echo )(?:export )?[A-Z][A-Z0-9_]*=(\\?"[^"\n]{6,}"|'[^'\n]{6,}'|[^\s"'\\]{6,})`)
)

func dotenvValues(text string) (spans []span) {
	if !strings.Contains(text, ".env") || !dotenvWrite().MatchString(text) {
		return nil
	}
	for _, match := range dotenvLine().FindAllStringSubmatchIndex(text, -1) {
		value, rest := span{match[2], match[3]}, text[match[3]:]
		precedesCommand := strings.HasPrefix(rest, " ") && !strings.HasPrefix(rest, " >") && !strings.HasPrefix(rest, " #")
		if !precedesCommand && !isReference(strings.Trim(text[value.start:value.end], `"`)) {
			spans = append(spans, value)
		}
	}
	return spans
}

// randomWords finds base 64 and the like, where digits and letters of both cases
// take turns far more often than in any name or path. Hashes in hex have one case.
func randomWords(text string) (spans []span) {
	const shortest = 20
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && (classOf(text[end]) != other || strings.IndexByte("+/_-", text[end]) >= 0) {
			end++
		}
		if end-start >= shortest && text[start] != '/' && looksRandom(text[start:end]) {
			spans = append(spans, span{start, end})
		}
		start = end
	}
	return spans
}

type class uint8

const (
	other class = 0
	lower class = 1 << iota
	upper
	digit
)

func classOf(c byte) class {
	switch {
	case 'a' <= c && c <= 'z':
		return lower
	case 'A' <= c && c <= 'Z':
		return upper
	case '0' <= c && c <= '9':
		return digit
	}
	return other
}

func looksRandom(word string) bool {
	var seen, previous class
	turns := 0
	for i := range len(word) {
		current := classOf(word[i])
		if current != previous && current != other && previous != other {
			turns++
		}
		seen, previous = seen|current, current
	}
	return seen == lower|upper|digit && 5*turns >= 2*len(word)
}
