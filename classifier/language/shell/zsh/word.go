// Package zsh expands words as zsh does: values are not split or globbed, arrays
// count from one, and there are flags, modifiers and patterns that bash lacks.
package zsh

import (
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"prodgate/envdetect/view"
)

// maxFields bounds what one word expands to.
const maxFields = 100_000

var (
	// ErrRunsCode is the error for a flag or a qualifier that runs commands of its own.
	ErrRunsCode = errors.New("an expansion that runs code")
	errTooLarge = errors.New("too large an expansion")
)

// A Shell is the state in which words are expanded. Any text may hold view.Unknown.
type Shell interface {
	expand.WriteEnviron
	// Substitute returns what a command prints, or the path of a process substitution.
	Substitute(part syntax.WordPart) string
	Calculate(expr syntax.ArithmExpr) (value int, known bool)
	View() view.View
	ReadDir(path string) ([]fs.DirEntry, error)
	// MayHaveBuilt reports whether an earlier program may have made files unseen.
	MayHaveBuilt() bool
	Spend(steps int) bool
}

// An Expander expands words under zsh's options.
type Expander struct {
	Shell
	// These are sh_word_split, extended_glob, glob_dots, null_glob, no_glob and no_unset.
	Splits, Extended, Dots, Null, NoGlob, NoUnset bool

	err error
}

// A field is one word of the result, both as text and as a pattern.
type field struct {
	text, pattern string
	// kept says that it has a quoted part, and so stays even if it is empty.
	kept bool
}

// A quoting is where the parts of a word stand.
type quoting uint8

const (
	unquoted quoting = iota
	// unsplit is unquoted where only one word can stand, as in an assignment.
	unsplit
	inQuotes
	inDocument
)

// A builder gathers a word's fields. What comes next is added to each that is open.
type builder struct{ done, open []field }

func (b *builder) add(piece field) {
	for i, f := range b.open {
		b.open[i] = field{f.text + piece.text, f.pattern + piece.pattern, f.kept || piece.kept}
	}
}

func (b *builder) addQuoted(text string) { b.add(field{text, quote(text), true}) }

func (b *builder) addValue(v value, kept bool) {
	piece := func(item string) field {
		if v.globs {
			return field{item, item, kept}
		}
		return field{item, quote(item), kept}
	}
	if v.distributes {
		before := b.open
		b.open = nil
		for _, f := range before {
			for _, item := range v.items[:min(len(v.items), maxFields+1-len(b.open))] {
				b.open = append(b.open, field{f.text + item, f.pattern + piece(item).pattern, f.kept || kept})
			}
		}
		return
	}
	for i, item := range v.items {
		if i > 0 {
			b.done, b.open = append(b.done, b.open...), append(b.open[:0], field{})
		}
		b.add(piece(item))
	}
}

func (x *Expander) fail(err error) {
	if x.err == nil {
		x.err = err
	}
}

func (x *Expander) build(parts []syntax.WordPart, where quoting) []field {
	b := builder{open: []field{{}}}
	x.addParts(&b, parts, where)
	return slices.DeleteFunc(append(b.done, b.open...), func(f field) bool { return f.text == "" && !f.kept })
}

func (x *Expander) addParts(b *builder, parts []syntax.WordPart, where quoting) {
	taken := 0 // of the next literal, by modifiers
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			x.addLiteral(b, part.Value[taken:], where, i == 0, i == len(parts)-1)
			taken = 0
		case *syntax.SglQuoted:
			text, _ := expand.Literal(nil, &syntax.Word{Parts: parts[i : i+1]})
			b.addQuoted(text)
		case *syntax.DblQuoted:
			x.addParts(b, part.Parts, inQuotes)
			if len(part.Parts) == 0 {
				b.addQuoted("")
			}
		case *syntax.ParamExp:
			part, taken = withTrailingModifiers(part, parts[i+1:])
			b.addValue(x.parameter(part, where), where >= inQuotes)
		case *syntax.CmdSubst:
			b.addValue(x.printed(part, where), where >= inQuotes)
		case *syntax.ArithmExp:
			b.addQuoted(numberOrUnknown(x.Calculate(part.X)))
		case *syntax.ProcSubst:
			b.addQuoted(x.Substitute(part))
		default:
			b.addQuoted(view.Unknown)
		}
		if len(b.done)+len(b.open) > maxFields || len(b.open) > 0 && len(b.open)*len(b.open[0].text) > 2*view.MaxFileSize {
			x.fail(errTooLarge)
			b.done, b.open = nil, nil
		}
	}
}

func numberOrUnknown(n int, known bool) string {
	if !known {
		return view.Unknown
	}
	return strconv.Itoa(n)
}

func (x *Expander) addLiteral(b *builder, text string, where quoting, first, last bool) {
	switch {
	case where == inQuotes:
		b.addQuoted(unquote(text, "$`\"\\"))
	case where == inDocument:
		b.addQuoted(unquote(text, "$`\\"))
	case strings.HasPrefix(text, "(") && strings.ContainsAny(text, "$`"): // the parser leaves a group as it was typed
		if strings.Contains(text, "$(") || strings.Contains(text, "`") || runsCode(text) {
			x.fail(ErrRunsCode)
		}
		b.addQuoted(view.Unknown)
	default:
		if name, rest, hasPath := strings.Cut(text, "/"); first && strings.HasPrefix(name, "~") && (hasPath || last) {
			b.addQuoted(x.Get(strings.TrimSpace("HOME " + name[1:])).Str)
			text = text[len(name):len(text)-len(rest)] + rest
		}
		b.add(field{text: unquote(text, ""), pattern: text})
	}
}

func (x *Expander) printed(command *syntax.CmdSubst, where quoting) value {
	text := strings.TrimRight(x.Substitute(command), "\n")
	if where == unquoted {
		return list(x.splitWords(text))
	}
	return scalar(text)
}

func (x *Expander) splitWords(text string) []string {
	separators := x.Get("IFS").Str
	return strings.FieldsFunc(text, func(r rune) bool { return r == 0 || strings.ContainsRune(separators, r) })
}

// Fields returns the arguments that a word stands for.
func (x *Expander) Fields(word *syntax.Word) (fields []string, err error) {
	braced := *word
	syntax.SplitBraces(&braced)
	for word, err := range expand.BracesSeq(nil, &braced) {
		if err != nil || len(fields) > maxFields {
			x.Spend(maxFields / 4)
			return nil, errTooLarge
		}
		for _, f := range x.build(word.Parts, unquoted) {
			paths, err := x.glob(f)
			x.fail(err)
			fields = append(fields, paths...)
		}
	}
	return fields, x.err
}

// Text returns a word that stays one string, as in an assignment.
func (x *Expander) Text(word *syntax.Word) (string, error) {
	return x.joined(word, unsplit).text, x.err
}

// Document returns the body of a here-document.
func (x *Expander) Document(word *syntax.Word) (string, error) {
	return x.joined(word, inDocument).text, x.err
}

func (x *Expander) joined(word *syntax.Word, where quoting) field {
	if word == nil {
		return field{}
	}
	var texts, patterns []string
	for _, f := range x.build(word.Parts, where) {
		texts, patterns = append(texts, f.text), append(patterns, f.pattern)
	}
	return field{text: strings.Join(texts, " "), pattern: strings.Join(patterns, " ")}
}

// Matches reports whether text matches the pattern that word is, and whether that is known.
func (x *Expander) Matches(text string, word *syntax.Word) (matches, known bool) {
	source := x.joined(word, unsplit).pattern
	if source == "*" {
		return true, true
	}
	matcher := x.matcherFor(source, text)
	return matcher != nil && matcher.matches(text), matcher != nil && view.Known(text)
}

// matcherFor compiles a pattern for use on texts, or returns nil if that cannot be done.
func (x *Expander) matcherFor(source string, texts ...string) matcher {
	const workPerStep = 1 << 10
	matcher, err := compile(source, x.Extended)
	if err != nil || x.err != nil || !view.Known(source) {
		return nil
	}
	for _, text := range texts {
		if len(text) > maxPattern || !x.Spend(len(text)*len(text)*len(source)/workPerStep/16) {
			return nil
		}
	}
	return matcher
}
