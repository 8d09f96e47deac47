package interpreter

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/paid"
	"prodgate/classifier/language/listing"
	"prodgate/classifier/language/script/powershell"
	"prodgate/envdetect/view"
)

func (b *batch) paths(names []string) []string {
	var paths []string
	for _, name := range names {
		paths = append(paths, listing.Expand(b.View, name)...)
	}
	return paths
}

// redirect judges the redirections among words, and returns the other words.
func (b *batch) redirect(words []string) (others []string, isShown bool) {
	isShown = true
	for i := 0; i < len(words); i++ {
		file, isRedirection := strings.CutPrefix(strings.TrimLeft(words[i], "12"), ">")
		if !isRedirection {
			others = append(others, words[i])
			continue
		}
		isShown = isShown && words[i][0] == '2'
		file, appends := strings.CutPrefix(file, ">")
		if file == "" && i+1 < len(words) {
			i++
			file = words[i]
		}
		if file != "" && file[0] != '&' {
			b.View = b.Walk.WriteFile(b.Invocation, listing.WindowsPath(b.View, file), view.Unknown, appends)
		}
	}
	return others, isShown
}

func (b *batch) simple(written string) {
	outer := b.Origin
	b.Origin = &effect.Origin{Text: strings.TrimSpace(written), Parent: outer}
	defer func() { b.Origin, b.Expanded = outer, nil }()
	words, isShown := b.redirect(powershell.WindowsFields(b.expand(written)))
	if len(words) == 0 {
		return
	}
	name, switches := strings.ToLower(words[0]), ""
	operands := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool {
		isSwitch := len(word) > 1 && word[0] == '/' && (len(word) == 2 || word[2] == '/' || word[2] == ':')
		if isSwitch {
			switches += strings.ToLower(word)
		}
		return isSwitch
	})
	switch name {
	case "rd", "rmdir":
		if strings.Contains(switches, "/s") {
			b.Run(b.Child(append([]string{"rm", "-r", "--"}, b.paths(operands)...)...))
		}
	case "del", "erase":
		b.delete(operands, strings.Contains(switches, "/s"))
	case "move", "copy", "xcopy":
		program := map[string][]string{"move": {"mv", "--"}, "copy": {"cp", "--"}, "xcopy": {"cp", "-r", "--"}}[name]
		b.Run(b.Child(append(program, b.paths(operands)...)...))
	case "cd", "chdir", "pushd":
		b.View = b.View.Chdir(listing.WindowsPath(b.View, cmp.Or(strings.Join(operands, " "), ".")))
	case "popd":
		b.View = b.View.Chdir(view.Unknown)
	case "set":
		if variable, value, assigns := strings.Cut(strings.Join(operands, " "), "="); assigns {
			b.View = b.View.Setenv(strings.ToUpper(variable), value)
		}
	case "echo":
		if isShown {
			paid.CheckPrinting(b.Walk, b.Invocation)
		}
	case "dir", "md", "mkdir", "ren", "rename", "type", "exit", "goto", "pause", "cls", "setlocal", "endlocal", "title", "ver":
	default:
		b.program(words)
	}
}

// delete removes the files of a folder that it is given, and with /s those of that name at every level.
func (b *batch) delete(names []string, recursive bool) {
	var files []string
	for _, name := range names {
		name = listing.WindowsPath(b.View, name)
		if b.View.IsDir(name) {
			name += "/*"
		}
		if recursive {
			name = path.Join(path.Dir(name), "**", path.Base(name))
		}
		files = append(files, listing.Expand(b.View, name)...)
	}
	b.Run(b.Child(append([]string{"rm", "--"}, files...)...))
}

func (b *batch) program(words []string) {
	for i, word := range words {
		words[i] = listing.WindowsArgument(b.View, word)
	}
	if extension := strings.ToLower(path.Ext(words[0])); extension != ".bat" && extension != ".cmd" || !b.View.IsFile(words[0]) {
		if !strings.Contains(words[0], "/") { // Windows finds a program in any case
			words[0] = strings.ToLower(words[0])
		}
		b.Run(b.Child(words...))
		return
	}
	inner := &batch{Call: b.Call, depth: b.depth, parameters: map[byte]string{'*': strings.Join(words[1:], " ")}}
	for i, given := range slices.Concat(words[1:], make([]string, 9))[:9] {
		inner.parameters['1'+byte(i)] = given
	}
	inner.run(b.Input(words[0]))
}
