package interpreter

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/paid"
	"prodgate/classifier/language/listing"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/library"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// Perl, Ruby and PHP are only skimmed: strings and comments are told from code,
// and the calls whose arguments are written out are judged, wherever they stand.

// skim judges a program in a language that is not evaluated. codeFlags give its text.
func skim(c *tool.Call, codeFlags ...string) {
	code, operands := strings.Join(c.Values(codeFlags...), "\n"), c.Operands
	isInline := code != "" || len(operands) == 0 || operands[0] == "-"
	switch {
	case len(c.Args) == 2 && c.On("-v"), c.Name == "php" && c.On("-l", "-m", "-i"), c.Name != "php" && c.On("-c"):
		runsNothing(c)
		return
	case code != "":
	case isInline:
		code = c.Input("-")
	case runDeclared(c, operands):
		return
	default:
		code, operands = c.Input(operands[0]), operands[1:]
	}
	if len(code) > script.MaxFileSize {
		code = view.Unknown
	}
	tokens := skimTokens(code)
	judgeCalls(c, tokens, isInline)
	if option, inPlace := c.Last("-i"); inPlace {
		for _, file := range operands {
			if option.Value != "" {
				c.View = c.View.WithCopy(file, file+option.Value)
			}
			c.WriteFile(file, view.Unknown)
		}
	}
	// A filter over lines that loads no library and opens no file has been read in full.
	if c.Has("-n", "-p") && !c.Has("-M", "-m", "-r") && view.Known(code) && !slices.ContainsFunc(tokens, reachesOut) {
		runsNothing(c)
		return
	}
	c.Args = slices.Concat(c.Args, databaseSettings(tokens))
	c.Opaque()
}

// databaseSettings returns the words of the strings of code that changes a database. One of them may name its server.
func databaseSettings(tokens []skimToken) (words []string) {
	changes := false
	for _, token := range tokens {
		if token.kind == skimString {
			changes = changes || library.MentionsSQLChange(token.text)
			words = append(words, strings.FieldsFunc(token.text, func(r rune) bool { return r == ';' || r == '=' || r == ' ' })...)
		}
	}
	if !changes {
		return nil
	}
	return words
}

func reachesOut(token skimToken) bool {
	return token.kind == skimWord && lexicon.Set("use require load eval open rename kill File IO Dir").Has(token.text)
}

const (
	startingCalls lexicon.Set = "system exec spawn shell_exec passthru popen capture2 capture3"
	deletingCalls lexicon.Set = "unlink rmtree remove_tree rm_rf rm_r rm_f remove_dir remove_entry File.delete FileUtils.rm"
	printingCalls lexicon.Set = "print printf puts say echo p var_dump"
)

func judgeStart(c *tool.Call, args []string) {
	if len(args) == 1 {
		c.Shell(c.View, args[0])
	} else {
		c.Run(c.Child(args...))
	}
}

// judgeDeletion takes a path that is not written out for one only in inline code.
func judgeDeletion(c *tool.Call, paths []string, isInline bool) {
	if len(paths) == 0 {
		paths = []string{view.Unknown}
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !view.Known(path) && (!isInline || len(paths) > 1) })
	c.Run(c.Child(append([]string{"rm", "-r", "--"}, paths...)...))
}

func judgeCalls(c *tool.Call, tokens []skimToken, isInline bool) {
	assigned := assignmentsIn(tokens)
	for i, token := range tokens {
		owner := ""
		if i > 1 && tokens[i-1] == (skimToken{skimMark, "."}) {
			owner = tokens[i-2].text + "."
		}
		switch {
		case token.kind == skimCommand:
			c.Shell(c.View, token.text)
		case token.kind != skimWord:
		case startingCalls.Has(token.text) && (i == 0 || tokens[i-1].text != ">"):
			assigned.eachWay(c, tokens[i+1:], func(args []string) { judgeStart(c, args) })
		case deletingCalls.HasAny(token.text, owner+token.text):
			assigned.eachWay(c, tokens[i+1:], func(paths []string) { judgeDeletion(c, paths, isInline) })
		case printingCalls.Has(token.text) && c.Output != effect.Kept && i+3 < len(tokens):
			source, name := tokens[i+1].text, tokens[i+3].text
			if (strings.HasSuffix(source, "ENV") || source == "getenv") && paid.IsKeyName(name) {
				c.Emit(paid.Printing(name))
			}
		}
	}
}

// untilEnd returns the tokens before the end of the call or the statement that they begin in.
func untilEnd(tokens []skimToken) []skimToken {
	const longest = 200
	tokens = tokens[:min(len(tokens), longest)]
	for i, token := range tokens {
		if token.kind == skimMark && strings.Contains(");\n}", token.text) ||
			token.kind == skimWord && lexicon.Set("or if unless for").Has(token.text) {
			return tokens[:i]
		}
	}
	return tokens
}

// skimArguments returns the arguments that begin tokens, with what is not a string unknown.
func skimArguments(c *tool.Call, tokens []skimToken) []string {
	var args []string
	current, globs := "", false
	for _, token := range untilEnd(tokens) {
		switch {
		case token.kind == skimString && globs:
			args = append(args, listing.Glob(c.View, token.text, false)...)
		case token.kind == skimString:
			current += token.text
		case token.text == "glob" || token.text == "Dir":
			globs = true
		case token.text == ",":
			args, current = append(args, current), ""
		case token.kind == skimWord && !strings.HasSuffix(current, view.Unknown):
			current += view.Unknown
		}
	}
	if current != "" || globs && len(args) == 0 {
		args = append(args, current)
	}
	return args
}

// assignments are the values that skimmed code spells out for each variable, anywhere in its text.
type assignments map[string][][]skimToken

func assignmentsIn(tokens []skimToken) assignments {
	const mostValues = 8
	found := assignments{}
	for i := 0; i+2 < len(tokens); i++ {
		name, first := tokens[i], tokens[i+2]
		if name.kind != skimWord || tokens[i+1] != (skimToken{skimMark, "="}) || len(found[name.text]) == mostValues {
			continue
		}
		if first.kind == skimString || first.text == "[" || first.text == "(" || first.text == "array" {
			value := untilEnd(tokens[i+2:])
			if first == (skimToken{skimWord, "array"}) {
				value = value[1:]
			}
			found[name.text] = append(found[name.text], value)
		}
	}
	return found
}

// eachWay judges the arguments that begin tokens. Those with variables are guesses, one for each value.
func (a assignments) eachWay(c *tool.Call, tokens []skimToken, judge func(args []string)) {
	tokens = untilEnd(tokens)
	ways := 0
	for _, token := range tokens {
		if token.kind == skimWord {
			ways = max(ways, len(a[token.text]))
		}
	}
	if ways == 0 {
		judge(skimArguments(c, tokens))
		return
	}
	origin, guess := c.Origin, *cmp.Or(c.Origin, &effect.Origin{})
	guess.Guessed, c.Origin = true, &guess
	for way := range ways {
		var filled []skimToken
		for _, token := range tokens {
			if values := a[token.text]; token.kind == skimWord && len(values) > 0 {
				filled = append(filled, values[min(way, len(values)-1)]...)
			} else {
				filled = append(filled, token)
			}
		}
		judge(skimArguments(c, filled))
	}
	c.Origin = origin
}
