package library

import (
	"strings"
	"unicode"

	"prodgate/classifier/language/script"
)

// Kebab spells DBInstanceIdentifier, deleteBucket and delete_bucket as the CLI does.
func Kebab(name string) string {
	if !strings.ContainsFunc(name, unicode.IsUpper) {
		return strings.ReplaceAll(name, "_", "-")
	}
	var spelled strings.Builder
	spelled.Grow(len(name) + len(name)/2)
	letters := []rune(strings.ReplaceAll(name, "_", "-"))
	for i, letter := range letters {
		if i > 0 && unicode.IsUpper(letter) && letters[i-1] != '-' {
			endsAcronym := i+1 < len(letters) && unicode.IsLower(letters[i+1]) && (letters[i+1] != 's' || i+2 < len(letters))
			if !unicode.IsUpper(letters[i-1]) || endsAcronym {
				spelled.WriteByte('-')
			}
		}
		spelled.WriteRune(unicode.ToLower(letter))
	}
	return spelled.String()
}

// camel spells dry_run and dry-run as dryRun.
func camel(name string) string {
	words := strings.Split(snake(name), "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:min(1, len(word))]) + word[min(1, len(word)):]
	}
	return strings.Join(words, "")
}

func snake(name string) string { return strings.ReplaceAll(name, "-", "_") }

func IsCapitalised(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }

// wordsOf spells the arguments as a command line would, with a flag for each that has a name.
func wordsOf(a *arguments) (words []string) {
	for _, arg := range append([]value{a.Named}, a.Positional...) {
		// As in ConnectionParameters(host=…).
		if x, isSettings := arg.(*external); isSettings && x.Args != nil && len(x.Args.Positional) <= 1 {
			words, arg = append(words, x.Args.Texts()...), x.Args.Named
		}
		options, hasNames := arg.(*object)
		if !hasNames {
			words = append(words, script.Texts(arg)...)
		}
		for name, given := range options.Entries {
			if host := script.Field(given, "host", "url"); host != nil { // {connection: {host}}
				name, given = "host", host
			}
			for _, text := range script.Texts(given) {
				words = append(words, "--"+Kebab(name)+"="+text)
			}
		}
	}
	return words
}

// wordsIn returns the runs of letters, digits and underscores in text.
func wordsIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// startsWithAny reports whether word begins with one of prefixes, which have spaces between them.
func startsWithAny(word, prefixes string) bool {
	for prefix := range strings.FieldsSeq(prefixes) {
		if strings.HasPrefix(word, prefix) {
			return true
		}
	}
	return false
}
