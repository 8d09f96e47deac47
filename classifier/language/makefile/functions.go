package makefile

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// function handles those that control what is expanded, or act.
func (m *run) function(name, text string) string {
	args := arguments(text, -1)
	switch name {
	case "shell":
		return m.shell(m.expand(text))
	case "error", "warning", "info":
		m.expand(text)
		m.failed = m.failed || name == "error" && !m.doubting
		return ""
	case "eval":
		m.read(parse(m.at.file, m.expand(text)))
		return ""
	case "if":
		return m.choose(append(arguments(text, 3), "", ""))
	case "or", "and":
		value := ""
		for _, arg := range args {
			value = strings.TrimSpace(m.expand(arg))
			if value == view.Unknown || (value == "") == (name == "and") {
				break
			}
		}
		return value
	case "foreach":
		args = append(arguments(text, 3), "", "")
		item := strings.TrimSpace(args[0])
		defer m.keep(item)()
		return eachWord(m.expand(args[1]), func(word string) string {
			m.set(item, word)
			return m.expand(args[2])
		})
	}
	for i, arg := range args {
		args[i] = m.expand(arg)
	}
	if name != "call" {
		return m.textFunction(name, args)
	}
	for i, arg := range args {
		defer m.keep(strconv.Itoa(i))()
		m.set(strconv.Itoa(i), arg)
	}
	return m.valueOf(strings.TrimSpace(args[0]))
}

func (m *run) choose(args []string) string {
	switch test := strings.TrimSpace(m.expand(args[0])); test {
	case "":
		return m.expand(args[2])
	case view.Unknown:
		doubting := m.doubting
		m.doubting = true
		then, otherwise := m.expand(args[1]), m.expand(args[2])
		m.doubting = doubting
		switch {
		case then == otherwise:
			return then
		case then == "" || otherwise == "":
			return m.oneOf(then+otherwise, then, otherwise)
		}
		return m.oneOf(view.Unknown, then, otherwise)
	}
	return m.expand(args[1])
}

func (m *run) textFunction(name string, args []string) string {
	first, text := args[0], args[len(args)-1]
	words := strings.Fields(text)
	switch name {
	case "strip":
		return strings.Join(strings.Fields(strings.Join(args, ",")), " ")
	case "subst", "patsubst":
		if len(args) < 3 || !view.Known(first) {
			return view.Unknown
		} else if text = strings.Join(args[2:], ","); name == "subst" {
			return strings.ReplaceAll(text, first, args[1])
		}
		return substitute(first, args[1], text)
	case "addprefix":
		return substitute("%", first+"%", text)
	case "addsuffix":
		return substitute("%", "%"+first, text)
	case "origin": // only whether it is set is kept
		if v, isSet := m.lookUp(text); !isSet && v.value == "" {
			return "undefined"
		}
	case "abspath", "realpath":
		return eachWord(text, m.inv.View.Abs)
	}
	if !view.Known(strings.Join(args, "")) {
		return view.Unknown
	}
	switch name {
	case "filter", "filter-out":
		patterns := strings.Fields(first)
		return strings.Join(slices.DeleteFunc(words, func(word string) bool { return fitsAny(patterns, word) != (name == "filter") }), " ")
	case "findstring":
		if strings.Contains(text, first) {
			return first
		}
		return ""
	case "sort":
		slices.Sort(words)
		return strings.Join(slices.Compact(words), " ")
	case "words":
		return strconv.Itoa(len(words))
	case "firstword":
		return wordList(words, 1, 1)
	case "lastword":
		return wordList(words, len(words), len(words))
	case "word", "wordlist":
		return wordList(words, number(first), number(args[max(len(args)-2, 0)]))
	case "dir":
		return eachWord(text, func(word string) string { return path.Dir(word+"x") + "/" })
	case "notdir":
		return eachWord(text, func(word string) string { return word[strings.LastIndexByte(word, '/')+1:] })
	case "basename":
		return eachWord(text, func(word string) string { return strings.TrimSuffix(word, path.Ext(word)) })
	case "wildcard":
		return eachWord(text, m.wildcard)
	}
	return view.Unknown
}

// wordList counts from 1, and includes both ends.
func wordList(words []string, from, to int) string {
	to = max(min(to, len(words)), 0)
	return strings.Join(words[min(max(from-1, 0), to):to], " ")
}

func number(text string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(text))
	return n
}

func (m *run) wildcard(pattern string) string {
	v := m.inv.View
	var found []string
	// */ and */. match only folders, and keep their ending.
	ending := ""
	if stem := strings.TrimSuffix(pattern, "."); strings.HasSuffix(stem, "/") {
		ending = pattern[len(stem)-1:]
	}
	for _, file := range v.Glob(pattern) {
		name := strings.TrimPrefix(file, v.Dir()+"/")
		if path.Base(name)[0] == '.' && strings.IndexAny(path.Base(v.Abs(pattern)), "*?") == 0 || ending != "" && !v.IsDir(file) {
			continue
		}
		if _, err := v.Lstat(file); err == nil && m.walk.Spend(1) {
			found = append(found, name+ending)
		}
	}
	return strings.Join(found, " ")
}

func eachWord(text string, change func(string) string) string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		word = change(word)
		if word != "" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// stemOf returns what the "%" of pattern stands for in word.
func stemOf(pattern, word string) (string, bool) {
	prefix, suffix, wild := strings.Cut(pattern, "%")
	rest, begins := strings.CutPrefix(word, prefix)
	stem, ends := strings.CutSuffix(rest, suffix)
	return stem, begins && ends && (wild || stem == "")
}

func fitsAny(patterns []string, word string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		_, fits := stemOf(pattern, word)
		return fits
	})
}

func substitute(from, to, text string) string {
	return eachWord(text, func(word string) string {
		if stem, ok := stemOf(from, word); ok {
			return strings.Replace(to, "%", stem, 1)
		}
		return word
	})
}

// shell judges $(shell …), which runs even in a dry run, and returns its output.
func (m *run) shell(command string) string {
	inv := m.inv
	inv.Args, inv.Output, inv.Skimmed = []string{"sh"}, effect.Kept, false
	result := m.walk.Shell(m.at.saying(command+"\n").forShell(), inv)
	m.inv.View = m.inv.View.After(result.View)
	output := strings.ReplaceAll(strings.TrimRight(result.Stdout, "\n"), "\n", " ")
	if output == view.Unknown {
		return m.chosenBy(command)
	}
	return output
}
