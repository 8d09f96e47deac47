package ansible

import (
	"slices"
	"strconv"
	"strings"

	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

// A lookUp gives the value of a name, which is nil if it is not defined.
type lookUp func(name string) any

// render fills in a value's Jinja expressions. What is not plain enough to follow becomes Unknown.
func (r *Run) render(value any, names lookUp) any {
	text, _ := value.(string)
	if !strings.Contains(text, "{{") && !strings.Contains(text, "{%") {
		return value
	} else if strings.Contains(text, "{%") {
		return view.Unknown
	}
	rendered := ""
	for text != "" {
		before, rest, found := strings.Cut(text, "{{")
		inner, after, _ := strings.Cut(rest, "}}")
		if !found {
			return rendered + before
		}
		result := r.evaluate(strings.Trim(inner, "-"), names)
		if rendered+before+strings.TrimSpace(after) == "" && result != nil {
			return result
		}
		rendered, text = rendered+before+textOf(result), after
	}
	return rendered
}

// textOf joins a list with commas, as a pattern of hosts does.
func textOf(value any) string {
	if value == nil {
		return view.Unknown
	}
	var parts []string
	for _, item := range listOf(value) {
		text, ok := item.(string)
		if !ok {
			text = view.Unknown
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, ",")
}

var token = lazy.Regexp(`'[^']*'|"[^"]*"|\w+|[=!]=|\S`)

// maxTokens bounds an expression, and so the depth to which it nests.
const maxTokens = 200

// maxDepth ends a cycle of variables, of folders or of includes.
const maxDepth = 16

func (r *Run) evaluate(text string, names lookUp) any {
	e := &expression{r, names, token().FindAllString(text, maxTokens)}
	if r.depth >= maxDepth || len(e.tokens) == maxTokens || !r.spend() {
		return view.Unknown
	}
	r.depth++
	value := e.choice()
	if r.depth--; len(e.tokens) > 0 {
		return view.Unknown
	}
	return value
}

// truth returns "true", "false" or Unknown.
func truth(value any) string {
	text, isText := value.(string)
	if !isText || !view.Known(text) {
		return view.Unknown
	}
	return strconv.FormatBool(!slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(text)))
}

func not(value any) any { return pick(value, "false", "true") }

func pick(condition, then, otherwise any) any {
	switch truth(condition) {
	case "true":
		return then
	case "false":
		return otherwise
	}
	return view.Unknown
}

type expression struct {
	*Run
	names  lookUp
	tokens []string
}

func (e *expression) accept(words ...string) bool {
	if len(e.tokens) < len(words) || !slices.Equal(e.tokens[:len(words)], words) {
		return false
	}
	e.tokens = e.tokens[len(words):]
	return true
}

func (e *expression) next() (word string) {
	if len(e.tokens) > 0 {
		word, e.tokens = e.tokens[0], e.tokens[1:]
	}
	return word
}

func (e *expression) choice() any {
	value := e.conjunction()
	switch {
	case e.accept("or"):
		return pick(value, value, e.choice())
	case e.accept("if"):
		condition := e.choice()
		e.accept("else")
		return pick(condition, value, e.choice())
	}
	return value
}

func (e *expression) conjunction() any {
	value := e.comparison()
	if !e.accept("and") {
		return value
	}
	other := e.conjunction()
	if truth(other) == "false" {
		return other
	}
	return pick(value, other, value)
}

func (e *expression) comparison() any {
	if e.accept("not") {
		return not(e.comparison())
	}
	switch value := e.sum(); {
	case e.accept("=="):
		return among(value, []any{e.sum()})
	case e.accept("!="):
		return not(among(value, []any{e.sum()}))
	case e.accept("in"):
		return among(value, e.sum())
	case e.accept("not", "in"):
		return not(among(value, e.sum()))
	case e.accept("is", "defined"):
		return isDefined(value)
	case e.accept("is", "not", "defined"), e.accept("is", "undefined"):
		return not(isDefined(value))
	default:
		return value
	}
}

func isDefined(value any) any {
	if text, _ := value.(string); text == view.Unknown {
		return text
	}
	return strconv.FormatBool(value != nil)
}

func among(value, holder any) any {
	text := textOf(value)
	if !view.Known(text + textOf(holder)) {
		return view.Unknown
	} else if whole, isText := holder.(string); isText {
		return strconv.FormatBool(strings.Contains(whole, text))
	}
	return strconv.FormatBool(slices.Contains(listOf(holder), any(text)))
}

func (e *expression) sum() any {
	value := e.operand()
	for e.accept("~") || e.accept("+") {
		if list, isList := value.([]any); isList {
			value = slices.Concat(list, listOf(e.operand()))
		} else {
			value = textOf(value) + textOf(e.operand())
		}
	}
	return value
}

func (e *expression) operand() any {
	value := e.primary()
	for {
		switch {
		case e.accept("."):
			value = e.member(value, e.next())
		case e.accept("["):
			value = e.member(value, textOf(e.list("]")))
		case e.accept("|"):
			value = e.filter(value, e.next())
		default:
			return value
		}
	}
}

func (e *expression) primary() any {
	switch word := e.next(); {
	case word == "(":
		defer e.accept(")")
		return e.choice()
	case word == "[":
		return e.list("]")
	case len(word) > 1 && (word[0] == '\'' || word[0] == '"'):
		return word[1 : len(word)-1]
	case strings.Trim(word, "0123456789") == "", strings.EqualFold(word, "true"), strings.EqualFold(word, "false"):
		return word
	case !e.accept("("):
		return e.names(word)
	default:
		if args := e.list(")"); word == "lookup" && len(args) == 2 && strings.TrimPrefix(textOf(args[0]), "ansible.builtin.") == "env" {
			return e.scene.View.Getenv(textOf(args[1]))
		}
		return view.Unknown
	}
}

func (e *expression) list(end string) (items []any) {
	for len(e.tokens) > 0 && !e.accept(end) {
		items = append(items, e.choice())
		e.accept(",")
	}
	return items
}

func (e *expression) member(value any, key string) any {
	if view.Known(key) {
		switch holder := value.(type) {
		case nil:
			return nil
		case lookUp:
			return holder(key)
		case Variables:
			return e.render(holder[key], e.names)
		case []any:
			if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(holder) {
				return e.render(holder[i], e.names)
			}
		}
	}
	return view.Unknown
}

func (e *expression) filter(value any, name string) any {
	var args []any
	if e.accept("(") {
		args = e.list(")")
	}
	switch name {
	case "default", "d":
		if len(args) > 0 && (value == nil || len(args) > 1 && truth(value) == "false") {
			return args[0]
		}
		return value
	case "first":
		return e.member(value, "0")
	case "lower":
		return strings.ToLower(textOf(value))
	case "mandatory", "string", "trim", "list", "bool", "quote", "random": // any item of a list may be the random one
		return value
	}
	return view.Unknown
}
