package lexicon

import "strings"

// A Word is an operand, a flag, or a flag with its value, on a line whose flags nobody declared.
type Word struct {
	// Flag is as typed: "--env", or the "env" of env=prod.
	Flag, Text string
	// Loose says that Text only follows Flag, so it may as well be an operand.
	Loose bool
}

// switches take no value in any program.
const switches Set = `--all --debug --force --help --json --quiet --verbose --yes --dry-run --confirm --follow --no-color
	--no-pager --silent --prod --production -v -y -q`

// Words takes args apart, without the program's name.
func Words(args []string) []Word {
	words := make([]Word, 0, len(args))
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(args[i], "=")
		switch isFlag := len(name) > 1 && name[0] == '-'; {
		case joined && name != "" && !strings.ContainsAny(name, ":/ \n"):
			words = append(words, Word{Flag: name, Text: value})
		case !isFlag || strings.ContainsAny(name, " \n"):
			words = append(words, Word{Text: args[i]})
		case name != "--" && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-") && mayTake(name, args[i+1]):
			i++
			words = append(words, Word{Flag: name, Text: args[i], Loose: true})
		default:
			words = append(words, Word{Flag: name})
		}
	}
	return words
}

// mayTake reports whether the next word may be a flag's value. Some parsers let one turn a dry run off.
func mayTake(flag, next string) bool {
	return !switches.Has(flag) || flag == "--dry-run" && next == "false"
}

// Key returns the flag's name in lower case, with no dashes before it.
func (w Word) Key() string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimLeft(w.Flag, "-")), "_", "-")
}

// IsProse reports whether the text has several words.
func (w Word) IsProse() bool { return strings.ContainsAny(w.Text, " \t\n") }

// IsPlain reports whether text could be a subcommand, as "db:drop" and "list-users" could, and no path or address.
func IsPlain(text string) bool {
	isLetter := func(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }
	return text != "" && isLetter(rune(text[0])) && !strings.ContainsFunc(text, func(r rune) bool {
		return !isLetter(r) && (r < '0' || r > '9') && !strings.ContainsRune("-_:", r)
	})
}
