package sql

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

// dynamic reads the SQL that an expression builds.
func (p *parser) dynamic(expression tokens) { p.parseInner(textOf(expression, 0), p.inBlock) }

// generated reads the SQL that a query returns, which psql's \gexec runs.
func (p *parser) generated(query tokens) {
	columns := query.columns()
	for _, column := range columns {
		p.dynamic(column.before("AS"))
	}
	if len(columns) == 0 || query.has("UNION") {
		p.cannotTell("runs SQL that a query returns")
	}
}

func (ts tokens) columns() []tokens {
	return ts.after("SELECT").skip("DISTINCT").before("FROM", "WHERE").split(",")
}

// Printed returns what a client prints for text. It is unknown, unless text is a
// query that writes out destructive statements for another client to run.
func Printed(dialect Dialect, text string) string {
	const longestQuery = 4096
	if len(text) > longestQuery {
		return view.Unknown
	}
	p := parser{lexer: newLexer(dialect, text)}
	if query := p.cut(text); query.at(0).is("SELECT") && len(query.columns()) == 1 {
		rows := textOf(query.columns()[0].before("AS"), 0)
		if slices.ContainsFunc(Effects(dialect, rows, nil), func(e effect.Effect) bool { return e.Impact == effect.Destructive }) {
			return view.Unknown + ";\n" + rows + ";\n" + view.Unknown
		}
	}
	return view.Unknown
}

var formatSpecifier = lazy.Regexp(`%(\d+\$)?[sILdt]`)

// textOf returns the string that an expression builds, with what is not literal unknown.
func textOf(expression tokens, nesting int) string {
	if nesting > MaxNesting {
		return view.Unknown
	}
	var text strings.Builder
	for len(expression) > 0 {
		part := expression.before("||", "+")
		expression = expression.from(len(part) + 1)
		arguments, _ := part.from(1).group()
		switch first := part.at(0); {
		case first.kind == literal:
			text.WriteString(first.text)
		case first.is("("):
			inside, _ := part.group()
			text.WriteString(textOf(inside, nesting+1))
		case first.is("FORMAT", "STRING_AGG"):
			text.WriteString(formatSpecifier().ReplaceAllString(textOf(arguments.before(","), nesting+1), view.Unknown))
		case first.is("CONCAT"):
			for _, argument := range arguments.split(",") {
				text.WriteString(textOf(argument, nesting+1))
			}
		default:
			text.WriteString(view.Unknown)
		}
	}
	if text.Len() == 0 {
		return view.Unknown
	}
	return text.String()
}
