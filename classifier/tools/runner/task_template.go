package runner

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"

	"prodgate/classifier/effect"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

var templateFunctions = template.FuncMap{
	"default": func(fallback any, value string) string { return cmp.Or(value, fmt.Sprint(fallback)) },
	"index":   func(lines string, i int) string { return strings.Split(lines, "\n")[i] }, // a template turns a panic into an error
	"lower":   strings.ToLower,
	"upper":   strings.ToUpper,
	"trim":    strings.TrimSpace,
	"toSlash": filepath.ToSlash,
	"quote":   func(text string) string { return `"` + text + `"` },
	"exeExt":  func() string { return "" },
	"ARCH":    func() string { return runtime.GOARCH },
}

// fill runs a template. Where that takes a function that is not followed, only its variables are filled in.
func (s taskScope) fill(text string) string {
	if !strings.Contains(text, "{{") {
		return text
	}
	out := meteredText{walk: s.call.Walk}
	parsed, err := template.New("").Option("missingkey=zero").Funcs(templateFunctions).Funcs(out.growingFunctions()).
		Funcs(template.FuncMap{"env": s.view.Getenv, "OS": s.view.OS}).Parse(text)
	if err == nil && !repeats(parsed.Root) && s.call.Walk.Spend(4) && parsed.Execute(&out, s.vars) == nil {
		return out.text.String()
	}
	return s.fillVariables(text)
}

// repeats reports a loop or a call of a template. Neither is needed to pick a
// target, and either could run for ever without printing.
func repeats(list *parse.ListNode) bool {
	return list != nil && slices.ContainsFunc(list.Nodes, func(node parse.Node) bool {
		switch node := node.(type) {
		case *parse.IfNode:
			return repeats(node.List) || repeats(node.ElseList)
		case *parse.WithNode:
			return repeats(node.List) || repeats(node.ElseList)
		}
		return node.Type() == parse.NodeRange || node.Type() == parse.NodeTemplate
	})
}

// A meteredText charges the walk for what a template makes, and ends the template with the budget.
type meteredText struct {
	walk effect.Walk
	text strings.Builder
}

var errTooLong = errors.New("the template makes too much text")

func (m *meteredText) charge(size int) error {
	const maxSize = 1 << 20
	if size > maxSize || !m.walk.Spend(1+size>>9) {
		return errTooLong
	}
	return nil
}

func (m *meteredText) Write(piece []byte) (int, error) {
	if err := m.charge(len(piece)); err != nil {
		return 0, err
	}
	return m.text.Write(piece)
}

// growingFunctions are those that can multiply the size of a value.
func (m *meteredText) growingFunctions() template.FuncMap {
	metered := func(join func(...any) string) func(...any) (string, error) {
		return func(args ...any) (string, error) {
			for _, arg := range args {
				if err := m.charge(len(fmt.Sprint(arg))); err != nil {
					return "", err
				}
			}
			return join(args...), nil
		}
	}
	words := func(join func(...string) string) func(...any) (string, error) {
		return metered(func(args ...any) string {
			texts := make([]string, len(args))
			for i, arg := range args {
				texts[i] = fmt.Sprint(arg)
			}
			return join(texts...)
		})
	}
	return template.FuncMap{
		"print": metered(fmt.Sprint), "println": metered(fmt.Sprintln), "urlquery": metered(template.URLQueryEscaper),
		"html": metered(template.HTMLEscaper), "js": metered(template.JSEscaper),
		"joinPath": words(filepath.Join), "shellQuote": words(shellword.Quote), "q": words(shellword.Quote),
		"printf": func(format string, args ...any) (string, error) {
			const maxVerbs = 32 // each may repeat an argument, or pad it to a million bytes
			if strings.Count(format, "%") > maxVerbs {
				return "", errTooLong
			}
			text, err := metered(func(args ...any) string { return fmt.Sprintf(format, args...) })(args...)
			return text, cmp.Or(err, m.charge(len(text)))
		},
	}
}

// fillVariables fills in {{.NAME}}, and makes any other action unknown.
func (s taskScope) fillVariables(text string) string {
	return templateHole().ReplaceAllStringFunc(text, func(action string) string {
		if value, known := s.vars[strings.TrimPrefix(strings.Trim(action, "{} \t\n"), ".")]; known {
			return value
		}
		return view.Unknown
	})
}
