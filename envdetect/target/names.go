package target

import (
	"slices"
	"strings"
	"unicode"
)

var (
	productionWords    = []string{"prod", "production", "prd", "live"}
	nonProductionWords = []string{
		"dev", "development", "test", "testing", "qa", "uat", "stg", "stage", "staging", "sandbox", "sbx", "preview", "local",
		"nonprod", "nonproduction", "nonprd", "preprod", "preproduction", "preprd",
	}
	// everydayWords are the non-production words that also describe things: dev-desktops, load-test.
	everydayWords = []string{"dev", "development", "test", "testing", "stage", "sandbox", "preview", "local"}
	// stateWords say only that a name is that of a state, or of a role in an account.
	stateWords = strings.Fields(`terraform terragrunt tf tfstate state states backend bucket remote env stack
		aws account sso role profile admin administrator administratoraccess access poweruser power user developer deploy deployer`)
)

// Words splits a name at punctuation, at digits and where camel case turns
// upper, and returns the pieces in lower case.
func Words(name string) []string {
	var words []string
	start, previous := -1, ' '
	for i, r := range name + " " {
		if start >= 0 && (!unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous)) {
			words = append(words, strings.ToLower(name[start:i]))
			start = -1
		}
		if start < 0 && unicode.IsLetter(r) {
			start = i
		}
		previous = r
	}
	return words
}

// TierOfName returns what a name's whole words say. A name with words of
// neither kind, or of both, is Unknown.
func TierOfName(name string) Tier {
	var production, nonProduction bool
	previous := ""
	for _, word := range Words(name) {
		switch {
		case slices.Contains(nonProductionWords, word), (previous == "non" || previous == "pre") && slices.Contains(nonProductionWords, previous+word):
			nonProduction = true
		case slices.Contains(productionWords, word):
			production = true
		}
		previous = word
	}
	switch {
	case production == nonProduction:
		return Unknown
	case production:
		return Production
	}
	return NonProduction
}

// NamesEnvironment reports whether a non-production word in a path stands as an environment's name
// does (dev/network, shop-dev, staging-dns), and is not just part of what a thing is called.
func NamesEnvironment(path string) bool {
	for part := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' || r == '.' || r == ':' }) {
		words := slices.DeleteFunc(Words(part), func(word string) bool { return slices.Contains(stateWords, word) })
		for i, word := range words {
			isSuffix := i == len(words)-1 && (i == 0 || !strings.HasPrefix(word, "test"))
			if slices.Contains(everydayWords, word) && !isSuffix {
				words[i] = ""
			}
		}
		if TierOfName(strings.Join(words, "-")) == NonProduction {
			return true
		}
	}
	return false
}

// PlainlyTemporary reports whether a name begins or ends with a word such as
// tmp, so that deleting what it names loses nothing meant to last.
func PlainlyTemporary(name string) bool {
	marks := []string{"tmp", "temp", "temporary", "scratch"}
	words := Words(name)
	return len(words) > 0 && (slices.Contains(marks, words[0]) || slices.Contains(marks, words[len(words)-1]))
}
