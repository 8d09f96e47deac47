package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/effect"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

const (
	// maxPrinters is how many commands are looked into for the source of unknown code.
	maxPrinters = 16
	// maxTemplates is how much of their text is.
	maxTemplates = 64 << 10
)

// printersOf returns the commands that may have printed what is unknown in this command's words or input.
func (x *expander) printersOf(earlier int) []effect.Invocation {
	printers := x.e.printers[earlier:]
	if len(printers) == 0 {
		printers = x.f.printers
	}
	if len(printers) == 0 { // by way of a variable or a file
		printers = x.e.printers
	}
	return printers[max(len(printers)-maxPrinters, 0):]
}

// judgePrinted judges a command that is wholly unknown by the commands that printed it, and what they were handed.
func (x *expander) judgePrinted() {
	for _, printer := range x.origin.Printers {
		if !printsSetup(printer) && !x.origin.IsGuess() {
			x.e.walk.Opaque(x.invocation(append([]string{"sh"}, printer.Args[1:]...)))
		}
	}
	x.guessPrinted()
}

// guessPrinted judges what may have been printed. Whatever the language of a program
// that prints commands, their fixed parts are among its strings or in its input.
func (x *expander) guessPrinted() {
	if x.origin.IsGuess() || x.e.startingUp() {
		return
	}
	f := x.inside()
	f.output, f.printers = effect.Shown, nil
	for _, printer := range x.origin.Printers {
		if printsSetup(printer) {
			continue
		}
		for _, command := range x.mayPrint(printer) {
			src := parsePiece("", command, x.e.zsh)
			if !x.e.spend(1 + len(command)>>8) {
				return
			}
			f.source, f.parent = src, &effect.Origin{Text: printer.Args[0], Parent: x.origin, Guessed: true, Times: effect.Unbounded}
			x.e.apart(f, x.state, src.stmts...)
		}
	}
}

func (x *expander) mayPrint(printer effect.Invocation) (commands []string) {
	inputs := []string{printer.Stdin}
	for _, arg := range printer.Args {
		if info, err := printer.View.Stat(arg); err == nil && info.Mode.IsRegular() && info.Size <= maxTemplates {
			inputs = append(inputs, printer.View.Text(arg))
		}
		if _, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(arg, "-") {
			arg = value
		}
		if first, _, spaced := strings.Cut(arg, " "); spaced && x.e.walk.Traits(first).Has(effect.Declared) {
			commands = append(commands, withHoles(arg))
		}
		commands = append(commands, templatesIn(arg)...)
	}
	for _, input := range inputs {
		input = input[:min(len(input), maxTemplates)]
		commands = append(commands, templatesIn(input)...)
		if x.e.walk.Traits(printer.Args[0]).Has(effect.ShowsInput) {
			commands = slices.AppendSeq(commands, strings.Lines(input))
		}
	}
	slices.Sort(commands)
	return slices.Compact(commands)
}

var (
	stringLiteral = lazy.Regexp(`"(?:\\\((?:"[^"]*"|[^)"])*\)|\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'` + "|`[^`\n]*`")
	substitution  = sync.OnceValue(func() *regexp.Regexp {
		var spellings []string
		for _, mark := range "/|#@,:!~" {
			spellings = append(spellings, strings.ReplaceAll(`sM(?:\\.|[^M\\])*M((?:\\.|[^M\\])+)M`, "M", regexp.QuoteMeta(string(mark))))
		}
		return regexp.MustCompile(strings.Join(spellings, "|"))
	})
	hole = lazy.Regexp(`%[-.\d]*[a-z]|%?\\?\([^)]*\)|[#$]?\{+[^{}]*\}+|\$\w+(?:\[\w+\])?|\\\d`)
)

// templatesIn returns, for each string of a program, the text that it and the rest of its statement may make.
func templatesIn(program string) (templates []string) {
	const maxJoined = 12
	literals := stringLiteral().FindAllStringIndex(program, -1)
	for i := range literals {
		template := ""
		for n, at := range literals[i:min(i+maxJoined, len(literals))] {
			template += program[at[0]+1 : at[1]-1]
			gap := program[at[1]:]
			if i+n+1 < len(literals) {
				gap = program[at[1]:literals[i+n+1][0]]
			}
			end := strings.IndexAny(gap, ";}]\n")
			if end >= 0 {
				gap = gap[:end]
			}
			if strings.HasPrefix(strings.TrimSpace(gap), ",") {
				template += " "
			}
			if strings.Trim(gap, " ,+.|)") != "" && !strings.HasSuffix(template, `\n`) {
				template += view.Unknown
			}
			if end >= 0 {
				break
			}
		}
		if strings.Contains(strings.TrimSpace(template), " ") {
			templates = append(templates, withHoles(template))
		}
	}
	for _, groups := range substitution().FindAllStringSubmatch(program, -1) {
		replacement := strings.NewReplacer(`\&`, "&", "&", view.Unknown).Replace(strings.Join(groups[1:], ""))
		templates = append(templates, withHoles(replacement)+view.Unknown)
	}
	return templates
}

// withHoles makes unknown what the usual ways of formatting fill in.
func withHoles(template string) string {
	return strings.NewReplacer(`\n`, "\n", `\t`, " ", `\"`, `"`, `\/`, "/").Replace(hole().ReplaceAllString(template, view.Unknown))
}
