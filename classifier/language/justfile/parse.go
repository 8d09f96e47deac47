package justfile

import (
	"runtime"
	"slices"
	"strings"

	"prodgate/envdetect/view"
)

// A file is a parsed justfile. Expressions stay as their tokens.
type file struct {
	path      string
	settings  map[string]string
	variables map[string]variable
	aliases   map[string]string
	recipes   map[string]*recipe
	first     string
	imports   []string
	// modules gives the path of each, or "" for the usual ones.
	modules map[string]string
}

type variable struct {
	value    []string
	exported bool
}

type recipe struct {
	parameters []parameter
	// dependencies are each a name and its arguments' tokens.
	dependencies [][]string
	attributes   []string
	body         []string
	path         string
	line         int
}

type parameter struct {
	name               string
	fallback           []string
	variadic, exported bool
}

var format = view.Format[*file]{Growth: 6, Parse: func(path, text string) (*file, error) { return parse(path, text), nil }}

func parse(path, text string) *file {
	f := &file{
		path: path, settings: map[string]string{}, variables: map[string]variable{}, aliases: map[string]string{},
		recipes: map[string]*recipe{}, modules: map[string]string{},
	}
	var current *recipe
	var attributes []string
	for line := 1; text != ""; {
		first, rest, _ := strings.Cut(text, "\n")
		if current != nil && (first == "" || first[0] == ' ' || first[0] == '\t') {
			current.body = append(current.body, first)
		} else {
			var tokens []string
			tokens, rest = tokenize(text)
			current = nil
			if at(tokens, 0) == "[" {
				attributes = append(attributes, tokens...)
			} else if len(tokens) > 0 {
				if !f.addDefinition(tokens) {
					current = &recipe{path: path, line: line, attributes: attributes}
					f.addRecipe(current, tokens)
				}
				attributes = nil
			}
		}
		line += strings.Count(text[:len(text)-len(rest)], "\n")
		text = rest
	}
	return f
}

// addDefinition takes in a top-level item, and reports false if it is a recipe.
func (f *file) addDefinition(tokens []string) bool {
	keyword, name, last := tokens[0], at(tokens, 1), tokens[len(tokens)-1]
	assigns := at(tokens, 2) == ":="
	switch {
	case name == ":=":
		f.variables[keyword] = variable{value: tokens[2:]}
	case keyword == "export" && assigns:
		f.variables[name] = variable{tokens[3:], true}
	case keyword == "alias" && assigns:
		f.aliases[name] = strings.Join(tokens[3:], "")
	case keyword == "set" && assigns && isString(last):
		f.settings[name] = unquote(last)
	case keyword == "set" && at(tokens, 3) == "[" && isString(at(tokens, 4)):
		f.settings[name] = unquote(tokens[4]) // a program, and then its flags
	case keyword == "set" && (assigns || len(tokens) == 2 && last != ":"):
		if last != "false" {
			f.settings[name] = "true"
		}
	case keyword == "import" && isString(last):
		f.imports = append(f.imports, unquote(last))
	case keyword == "mod" && isString(last) && len(tokens) > 2:
		f.modules[tokens[len(tokens)-2]] = unquote(last)
	case keyword == "mod" && isName(last) && len(tokens) <= 3:
		f.modules[last] = ""
	default:
		return false
	}
	return true
}

// addRecipe reads a heading: "name parameters…: dependencies…".
func (f *file) addRecipe(r *recipe, tokens []string) {
	if tokens[0] == "@" {
		tokens = tokens[1:]
	}
	colon := slices.Index(tokens, ":")
	if colon < 1 {
		return
	}
	name := tokens[0]
	r.parameters, r.dependencies = parseParameters(tokens[1:colon]), parseDependencies(tokens[colon+1:])
	if f.recipes[name] == nil || r.isForThisSystem() {
		f.recipes[name] = r
	}
	if f.first == "" || r.has("default") {
		f.first = name
	}
}

func (r *recipe) has(attribute string) bool { return slices.Contains(r.attributes, attribute) }

// argumentOf returns the text in [attribute("…")] or [attribute: "…"], or "".
func (r *recipe) argumentOf(attribute string) string {
	if i := slices.Index(r.attributes, attribute); i >= 0 && isString(at(r.attributes, i+2)) {
		return unquote(r.attributes[i+2])
	}
	return ""
}

// isForThisSystem picks among recipes of one name.
func (r *recipe) isForThisSystem() bool {
	namesSystem := r.has("linux") || r.has("macos") || r.has("unix") || r.has("windows")
	return !namesSystem || r.has(strings.Replace(runtime.GOOS, "darwin", "macos", 1)) || r.has("unix") && runtime.GOOS != "windows"
}

func parseParameters(tokens []string) (parameters []parameter) {
	var p parameter
	for ; len(tokens) > 0; tokens = tokens[1:] {
		switch tokens[0] {
		case "+", "*":
			p.variadic = true
		case "$":
			p.exported = true
		default:
			p.name = tokens[0]
			if at(tokens, 1) == "=" {
				size := valueLength(tokens[2:])
				p.fallback, tokens = tokens[2:2+size], tokens[1+size:]
			}
			parameters, p = append(parameters, p), parameter{}
		}
	}
	return parameters
}

func parseDependencies(tokens []string) (dependencies [][]string) {
	for len(tokens) > 0 {
		size := 1
		if tokens[0] == "(" {
			size = valueLength(tokens)
		}
		if size > 2 {
			dependencies = append(dependencies, tokens[1:size-1])
		} else if isName(tokens[0]) {
			dependencies = append(dependencies, tokens[:1])
		}
		tokens = tokens[size:]
	}
	return dependencies
}
