package syntax

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	markToken // operators, brackets, and the marks below
	stringToken
	numberToken
	otherToken // a value that says nothing
	badToken
)

// Marks that the lexers add.
const (
	lineEnd       = "\n"
	indent        = "(indent)"
	dedent        = "(dedent)"
	templateOpen  = "`"
	templateClose = "`end"
	holeOpen      = "${"
)

type token struct {
	text             string
	start, end, line int32
	kind             tokenKind
	startsLine       bool
}

// newTokens makes room for dense code, since growing the slice costs as much as lexing.
func newTokens(source string) []token { return make([]token, 0, min(len(source)/2, 1<<16)+4) }

// A parser holds what the languages share. It panics with a mistake, which attempt recovers.
type parser struct {
	tokens  []token // the last is an endToken
	at      int
	depth   int
	reread  int // how far attempts have gone back, in all
	program *Program
	spare   []Node // allocated in batches, since a file has thousands
}

type mistake struct{}

// maxReread bounds going back, which nested mistakes would double at each level.
const maxReread = 1 << 20

func (p *parser) peek() *token { return &p.tokens[p.at] }

func (p *parser) ahead(n int) *token { return &p.tokens[min(p.at+n, len(p.tokens)-1)] }

func (p *parser) next() *token {
	t := p.peek()
	if t.kind == endToken {
		panic(mistake{})
	}
	p.at++
	return t
}

func (t *token) is(texts ...string) bool {
	return (t.kind == markToken || t.kind == nameToken) && slices.Contains(texts, t.text)
}

func (p *parser) is(texts ...string) bool { return p.peek().is(texts...) }

func (p *parser) accept(texts ...string) bool {
	found := p.is(texts...)
	if found {
		p.at++
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		panic(mistake{})
	}
}

func (p *parser) name() string {
	if p.peek().kind != nameToken {
		panic(mistake{})
	}
	return p.next().text
}

// node returns a node that reaches from the token at start to the last one read.
func (p *parser) node(start int, kind Kind, text string, kids ...*Node) *Node {
	first, last := &p.tokens[start], &p.tokens[max(p.at-1, 0)]
	return p.add(Node{Kind: kind, Text: text, Kids: kids, Start: first.start, End: max(first.start, last.end), Line: first.line})
}

// add returns a node's place in the tree, unless that would be too deep.
func (p *parser) add(n Node) *Node {
	for _, kid := range n.Kids {
		if kid != nil {
			n.height = max(n.height, kid.height+1)
		}
	}
	p.checkNesting(int(n.height))
	if len(p.spare) == 0 {
		p.spare = make([]Node, 64)
	}
	placed := &p.spare[0]
	*placed, p.spare = n, p.spare[1:]
	return placed
}

func (p *parser) checkNesting(depth int) {
	if depth > MaxNesting {
		p.program.TooDeep = true
		panic(mistake{})
	}
}

// nested parses one level further in.
func (p *parser) nested(parse func() *Node) *Node {
	p.depth++
	p.checkNesting(p.depth)
	n := parse()
	p.depth--
	return n
}

// attempt runs parse, and on a mistake goes back to where it began.
func (p *parser) attempt(parse func()) (ok bool) {
	if p.program.TooDeep {
		return false
	}
	at, depth := p.at, p.depth
	defer func() {
		if cause := recover(); cause == (mistake{}) {
			p.reread += p.at - at
			p.at, p.depth = at, depth
			p.program.TooDeep = p.program.TooDeep || p.reread > maxReread
		} else if cause != nil {
			panic(cause)
		}
	}()
	parse()
	return true
}

// statements parses until closer. What cannot be parsed is passed over by skip.
func (p *parser) statements(closer string, statement func() *Node, skip func()) []*Node {
	var list []*Node
	for !p.is(closer) && p.peek().kind != endToken && !p.program.TooDeep {
		if !p.attempt(func() { list = append(list, p.nested(statement)) }) {
			p.program.SkippedLine = cmp.Or(p.program.SkippedLine, int(p.peek().line))
			from := p.peek().start
			skip()
			p.program.Skipped = append(p.program.Skipped, p.program.Source[from:max(from, p.tokens[max(p.at-1, 0)].end)])
		}
	}
	return list
}

// separated parses items with commas between them, and then closer.
func (p *parser) separated(closer string, item func() *Node) []*Node {
	var items []*Node
	for !p.accept(closer) {
		items = append(items, item())
		if !p.is(closer) {
			p.expect(",")
		}
	}
	return items
}

// binary parses operators of at least the given power. power returns that of
// the operator that comes next, or 0, and take consumes it.
func (p *parser) binary(least int, power func() int, take func() string, operand func() *Node) *Node {
	start := p.at
	left := p.nested(operand)
	for own := power(); own >= least; own = power() {
		operator := take()
		left = p.node(start, Binary, operator, left, p.binary(own+1, power, take, operand))
	}
	return left
}

// powerOf returns how tightly a binary operator of either language binds, or 0.
func powerOf(operator string) int {
	switch operator {
	case "or", "||", "??":
		return 1
	case "and", "&&":
		return 2
	case "==", "!=", "===", "!==", "<", ">", "<=", ">=", "in", "is", "instanceof":
		return comparisonPower
	case "|", "^", "&", "<<", ">>", ">>>":
		return 4
	case "+", "-":
		return 5
	case "*", "/", "//", "%", "**", "@":
		return 6
	}
	return 0
}

const comparisonPower = 3

// compoundOperator returns the operator of an assignment such as "+=", or "".
func (p *parser) compoundOperator() string {
	t := p.peek()
	if operator, ok := strings.CutSuffix(t.text, "="); ok && t.kind == markToken && powerOf(t.text) == 0 && powerOf(operator) > 0 {
		return operator
	}
	return ""
}

// template parses a template or an f-string, whose opening mark comes next.
func (p *parser) template(hole func() *Node) *Node {
	start := p.at
	var parts []*Node
	p.expect(templateOpen)
	for !p.accept(templateClose) {
		if p.accept(holeOpen) {
			parts = append(parts, p.node(start, Block, "", hole())) // the Block tells a hole from the text around it
			p.expect("}")
		} else {
			parts = append(parts, p.node(start, String, p.next().text))
		}
	}
	return p.node(start, Template, "", parts...)
}

// atom parses a name, a string or a number.
func (p *parser) atom() *Node {
	start := p.at
	t := p.next()
	switch t.kind {
	case nameToken:
		return p.node(start, Name, t.text)
	case stringToken:
		return p.node(start, String, t.text)
	case numberToken:
		return p.node(start, Number, t.text)
	case otherToken:
		return p.node(start, Other, "")
	}
	panic(mistake{})
}

func (p *parser) declare(start int, name string, value *Node) *Node {
	return p.node(start, Assign, "let", p.node(start, Name, name), value)
}

// unescape reads backslash escapes. Python keeps the backslash of one that it does not know.
func unescape(text string, keepsUnknown bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for {
		at := strings.IndexByte(text, '\\')
		if at < 0 || at == len(text)-1 {
			return plain.String() + text
		}
		plain.WriteString(text[:at])
		r, _, rest, err := strconv.UnquoteChar(text[at:], 0)
		switch escaped := text[at+1]; {
		case err == nil:
			plain.WriteRune(r)
			text = rest
		case escaped == '\n':
			text = text[at+2:]
		case keepsUnknown && escaped != '"' && escaped != '\'':
			plain.WriteByte('\\')
			text = text[at+1:]
		default:
			text = text[at+1:]
		}
	}
}

// RangeName is the name, which no program can hide, of the function that counting loops call.
const RangeName = "(range)"

// threePartLoop returns for (first; condition; step), as a Loop over a range if it plainly counts.
func threePartLoop(node func(int, Kind, string, ...*Node) *Node, start int, first, condition, step, body *Node) *Node {
	counts := first != nil && first.Kind == Assign && step != nil && step.Kind == Assign && step.Text == "++" &&
		condition != nil && condition.Kind == Binary && (condition.Text == "<" || condition.Text == "<=") &&
		condition.Kids[0].Kind == Name && condition.Kids[0].Text == first.Kids[0].Text
	if !counts || assigns(body, first.Kids[0].Text) {
		return node(start, Block, "", first, node(start, While, "", condition, node(start, Try, "", body, step)))
	}
	limit := condition.Kids[1]
	if condition.Text == "<=" {
		limit = node(start, Binary, "+", limit, node(start, Number, "1"))
	}
	return node(start, Loop, "", first.Kids[0], node(start, Call, "", node(start, Name, RangeName), first.Kids[1], limit), body)
}

// assigns reports whether the code at n changes a variable.
func assigns(n *Node, name string) bool {
	if n == nil || n.Kind == Function {
		return false
	}
	if n.Kind == Assign && n.Text != "let" {
		return n.Kids[0] != nil && n.Kids[0].Text == name || assigns(n.Kids[1], name)
	}
	return slices.ContainsFunc(n.Kids, func(kid *Node) bool { return assigns(kid, name) })
}

// emitEach returns the loop that yields the items of another generator.
func (p *parser) emitEach(start int, items *Node) *Node {
	item := p.node(start, Name, "(item)")
	return p.node(start, Loop, "", item, items, p.node(start, Emit, "", item))
}

// deletion returns the removal of a member or a key, which leaves it null.
func (p *parser) deletion(start int, target *Node) *Node {
	if target == nil || target.Kind != Member && target.Kind != Index {
		return p.node(start, Other, "", target)
	}
	return p.node(start, Assign, "", target, p.node(start, Name, "null"))
}
