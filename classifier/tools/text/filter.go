package text

import (
	"path"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/paid"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// maxFiltered is the most text that is followed through a filter.
const maxFiltered = 256 << 10

// keyFiles are the names, besides those with ".env", of files that often hold keys.
const keyFiles lexicon.Set = ".bashrc .zshrc .bash_profile .zprofile .profile .zshenv .dev.vars environ"

func mayHoldKeys(file string) bool {
	name := path.Base(file)
	return strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env") || keyFiles.Has(name)
}

// filter gives the call the output of change on its files, or on its standard
// input. It reads them only if the output is needed or may show a key. Where
// change cannot tell its output, any of the input may be shown.
func filter(c *tool.Call, files []string, change func(input string) (output string, known bool)) {
	if len(files) == 0 {
		files = []string{"-"}
	}
	if slices.Contains(files, "-") {
		paid.CheckPrinting(c.Walk, c.Invocation)
	}
	var texts []string
	source, size := "its input", 0
	for _, file := range files {
		if size > view.MaxFileSize {
			texts = append(texts, view.Unknown)
			break
		}
		if file == "-" || c.NeedsStdout() || mayHoldKeys(file) {
			texts = append(texts, c.Input(file))
			size += len(texts[len(texts)-1])
		}
		if file != "-" && mayHoldKeys(file) {
			source = file
		}
	}
	input := strings.Join(texts, "")
	holdsKey := c.Output != effect.Kept && len(input) <= maxFiltered && paid.HoldsKey(input)
	if !holdsKey && !c.NeedsStdout() {
		return
	}
	output, known := input, true
	if change != nil {
		if known = len(input) <= maxFiltered && c.Walk.Spend(len(input)>>8); known {
			output, known = change(input)
		}
	}
	switch {
	case known && (view.Known(input) || !view.Known(output)): // an unknown part must not just vanish
		c.Stdout = output
	case holdsKey && !c.NeedsStdout():
		c.Stdout = input
	}
	if holdsKey && c.Output == effect.Shown && showsKey(input, c.Stdout) {
		c.Emit(paid.Printing(source))
	}
	if holdsKey && c.Output == effect.Piped && !c.NeedsStdout() && !paid.HoldsKey(c.Stdout) && showsKey(input, c.Stdout) {
		c.Stdout = input // so that the next filter still knows the value for a key
	}
}

// showsKey reports whether output holds the start of the value of a key that input assigns.
func showsKey(input, output string) bool {
	const telling = 6
	assigns := paid.HoldsKey(output)
	for line := range strings.Lines(input) {
		if _, value, _ := strings.Cut(line, "="); paid.HoldsKey(line) {
			value = strings.Trim(value, "\"' \r\n")
			if assigns || value != "" && view.Known(value) && strings.Contains(output, value[:min(len(value), telling)]) {
				return true
			}
		}
	}
	return false
}

// eachLine applies change to every line, without its line end. A line that is not kept is dropped.
func eachLine(input string, change func(line string) (changed string, keep bool)) string {
	var output strings.Builder
	for line := range strings.Lines(input) {
		if changed, keep := change(strings.TrimSuffix(line, "\n")); keep {
			output.WriteString(changed)
			output.WriteByte('\n')
		}
	}
	return output.String()
}

// onlyHas reports whether every flag of the call is among names.
func onlyHas(c *tool.Call, names lexicon.Set) bool {
	return !slices.ContainsFunc(c.Options, func(option tool.Option) bool { return !names.Has(option.Name) })
}

func unknownChange(string) (string, bool) { return "", false }

// runsPrinted judges a command that a filter runs. What is unknown in the command, or in its input, is of the filter's making.
func runsPrinted(c *tool.Call, command string) {
	child := c.Child("sh")
	child.Stdin, child.HasStdin = view.Unknown, true
	child.Origin = &effect.Origin{Text: c.Name, Parent: c.Origin, Printers: []effect.Invocation{c.Invocation}}
	c.Adopt(c.Walk.Shell(effect.Script{Text: strings.ReplaceAll(command, `\"`, `"`)}, child))
	c.Stdout, c.Status = view.Unknown, effect.Either
}
