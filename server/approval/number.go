package approval

import (
	"strings"
	"unicode"

	"prodgate/envdetect/lazy"
)

// figure matches digits, with the letters and punctuation that would make them
// part of a name or of a larger number.
var figure = lazy.Regexp(`([A-Za-z]+[-_]?|[#/$])?([0-9]+(?:[.,:/x×-][0-9]+)*)([A-Za-z%]*)`)

var thousands = lazy.Regexp(`^[0-9]{1,3}(,[0-9]{3})+$`)

// holds reports whether a message has number in it, in the digits of any script.
// A count must stand by itself: "gpt-4", "S3", "1.5" and "512x512" ask for no calls.
func holds(message, number string) bool {
	for _, match := range figure().FindAllStringSubmatch(strings.Map(asciiDigit, message), -1) {
		before, digits, after := match[1], match[2], match[3]
		if thousands().MatchString(digits) {
			digits = strings.ReplaceAll(digits, ",", "")
		}
		if isCode(number) {
			for part := range strings.FieldsFuncSeq(digits, func(r rune) bool { return !unicode.IsDigit(r) }) {
				if part == number {
					return true
				}
			}
		} else if affix := strings.ToLower(before + after); digits == number && (affix == "" || affix == "x") {
			return true
		}
	}
	return false
}

// asciiDigit relies on Unicode keeping each script's digits in a run that starts at zero.
func asciiDigit(r rune) rune {
	if r <= unicode.MaxASCII || !unicode.IsDigit(r) {
		return r
	}
	first := r
	for unicode.IsDigit(first - 1) {
		first--
	}
	return '0' + (r-first)%10
}

const codeDigits = 6

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// isCode tells a code from a count by its length, so that a code that the
// person gave never passes for that many paid calls.
func isCode(text string) bool  { return len(text) == codeDigits && isNumber(text) }
func isCount(text string) bool { return len(text) < codeDigits && isNumber(text) }
