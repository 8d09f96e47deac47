package sql

import (
	"errors"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

const maxFileSize = 16 << 20

// A script is a parsed file.
type script struct {
	steps []step
	// text is kept only if variables can change its meaning.
	text string
}

var scripts = func() (formats [dialectCount]view.Format[script]) {
	for dialect := range dialectCount {
		formats[dialect] = view.Format[script]{MaxSize: maxFileSize, Parse: func(_, text string) (script, error) {
			return parseScript(dialect, text), nil
		}}
	}
	return formats
}()

// parseScript leaves out a change that repeats an earlier one, as the rows of a
// dump do, unless something in between may have altered what it means.
func parseScript(dialect Dialect, text string) (parsed script) {
	type likeness struct {
		impact      effect.Impact
		does, names string
	}
	var seen map[likeness]bool
	p := parser{lexer: newLexer(dialect, text), emit: func(next step) {
		switch key := (likeness{next.impact, next.does, strings.Join(next.names, "\x00")}); {
		case next.kind != changes || next.drops():
			seen = nil
		case seen[key]:
			return
		case seen == nil:
			seen = map[likeness]bool{key: true}
		default:
			seen[key] = true
		}
		parsed.steps = append(parsed.steps, next)
	}}
	p.parse()
	if p.usesVariables {
		parsed.text = text
	}
	return parsed
}

// RunFile reads a file. One that cannot be read may do anything.
func (s *Session) RunFile(v view.View, path string) {
	parsed, err := scripts[s.Dialect].Load(v, path)
	switch {
	case errors.Is(err, view.ErrTooLarge):
		s.Unread("runs " + path + ", which is " + errors.Unwrap(err).Error() + ",")
	case err != nil:
		s.Unread("runs " + path + ", which cannot be read,")
	case parsed.text != "" && s.Variables != nil:
		s.Run(parsed.text)
	default:
		for _, next := range parsed.steps {
			s.take(next)
		}
	}
}
