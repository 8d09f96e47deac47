package syntax

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// PowerShell has no tokens apart from its grammar: the same text is one word to
// a command and several to an expression. So this parser's position is a byte offset.
type powerShell struct {
	parser
	source   string
	lineEnds []int
	// methods define those of the classes, which exist before any statement runs.
	methods []*Node
}

// EnvironName is the variable whose members are those of $env:.
const EnvironName = "(environ)"

// plainPunctuation spells the typographic quotes and dashes that PowerShell accepts.
var plainPunctuation = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "‘", "'", "’", "'", " –", " -", " —", " -", "\r\n", "\n", "\r", "\n")
})

// ParsePowerShell parses a script. Its Body is a Function, since a script may have parameters.
func ParsePowerShell(source string) *Program {
	source = plainPunctuation().Replace(source)
	p := &powerShell{parser: parser{program: &Program{Source: source}}, source: source}
	for i := range len(source) {
		if source[i] == '\n' {
			p.lineEnds = append(p.lineEnds, i)
		}
	}
	parameters := &Node{Kind: List}
	p.attempt(func() { parameters = p.parameterBlock() })
	var statements []*Node
	for p.skipSeparators(); p.at < len(source) && !p.program.TooDeep; p.skipSeparators() {
		if !p.attempt(func() { statements = append(statements, p.terminated()) }) {
			p.program.SkippedLine = cmp.Or(p.program.SkippedLine, p.lineOf(p.at))
			p.skipLine()
		}
	}
	statements = append(p.methods, statements...)
	p.program.Body = &Node{Kind: Function, End: int32(len(source)), Kids: []*Node{parameters, {Kind: Block, Kids: statements}}}
	return p.program
}

func (p *powerShell) lineOf(offset int) int {
	before, _ := slices.BinarySearch(p.lineEnds, offset)
	return before + 1
}

func (p *powerShell) node(start int, kind Kind, text string, kids ...*Node) *Node {
	return p.add(Node{Kind: kind, Text: text, Kids: kids, Start: int32(start), End: int32(max(start, p.at)), Line: int32(p.lineOf(start))})
}

// terminated parses a statement, and makes sure that it has moved on.
func (p *powerShell) terminated() *Node {
	start := p.at
	statement := p.nested(p.statement)
	if p.at == start {
		panic(mistake{})
	}
	return statement
}

func (p *powerShell) statementsUntil(closer string) *Node {
	start := p.at
	var list []*Node
	for p.skipSeparators(); !p.accept(closer); p.skipSeparators() {
		list = append(list, p.terminated())
	}
	return p.node(start, Block, "", list...)
}

func (p *powerShell) block() *Node {
	p.expect("{")
	return p.statementsUntil("}")
}

func (p *powerShell) parenthesised() *Node {
	p.expect("(")
	p.skipLines()
	inner := p.nested(p.value)
	p.expect(")")
	return inner
}

// value parses a statement whose output is used rather than written.
func (p *powerShell) value() *Node {
	start := p.at
	statement := p.statement()
	switch {
	case statement == nil || statement.Kind == Assign:
		return statement
	case statement.Kind == Output && statement.Kids[0].Kind != Pipeline:
		return statement.Kids[0]
	}
	return p.node(start, Capture, "", statement)
}

func (p *powerShell) statement() *Node {
	start := p.at
	if p.accept(":") { // a label
		p.word()
		p.skipLines()
	}
	switch word := p.keyword("if", "foreach", "for", "while", "do", "switch", "try", "trap", "function", "filter", "return", "exit",
		"throw", "break", "continue", "begin", "process", "end", "class", "enum", "using"); word {
	case "if":
		return p.conditional(start)
	case "foreach":
		p.expect("(")
		p.skipLines()
		variable := p.variable()
		p.continuation("in")
		p.skipLines()
		sequence := p.value()
		p.expect(")")
		return p.node(start, Loop, "", variable, sequence, p.block())
	case "for":
		return p.loop(start)
	case "while":
		return p.node(start, While, "", p.parenthesised(), p.block())
	case "do":
		body := p.block()
		p.continuation("while", "until")
		return p.node(start, While, "", nil, p.node(start, Block, "", body, p.parenthesised()))
	case "switch":
		return p.cases(start)
	case "try":
		return p.try(start)
	case "trap":
		p.skipTypes()
		return p.node(start, If, "", nil, p.block(), nil)
	case "function", "filter":
		return p.function(start)
	case "begin", "process", "end":
		return p.block()
	case "return", "exit", "throw", "break", "continue":
		return p.leaving(start, word)
	case "class":
		p.class()
		return nil
	case "enum":
		p.at += max(strings.IndexByte(p.rest(), '{'), 0)
		p.balanced('{', '}')
		return nil
	case "using":
		p.skipLine()
		return nil
	}
	return p.chain()
}

func (p *powerShell) leaving(start int, word string) *Node {
	var operand *Node
	if !p.atEnd() {
		operand = p.nested(p.value)
	}
	switch {
	case word == "return":
		return p.node(start, Block, "", p.node(start, Output, "", operand), p.node(start, Return, "", nil))
	case word == "exit":
		return p.node(start, Call, "", p.node(start, Name, "(exit)"), cmp.Or(operand, p.node(start, Number, "0")))
	case word == "throw":
		return p.node(start, Raise, "")
	case operand != nil:
		return p.node(start, Other, "")
	}
	return p.node(start, Jump, word)
}

func (p *powerShell) conditional(start int) *Node {
	condition, then := p.parenthesised(), p.block()
	switch p.continuation("elseif", "else") {
	case "elseif":
		return p.node(start, If, "", condition, then, p.nested(func() *Node { return p.conditional(start) }))
	case "else":
		return p.node(start, If, "", condition, then, p.block())
	}
	return p.node(start, If, "", condition, then, nil)
}

func (p *powerShell) loop(start int) *Node {
	var parts [3]*Node
	p.expect("(")
	for i := range parts {
		p.skipLines()
		if !p.isAny(";)") {
			parts[i] = p.value()
		}
		p.skipSpace()
		p.accept(";")
	}
	p.expect(")")
	return threePartLoop(p.node, start, parts[0], parts[1], parts[2], p.block())
}

// cases parses a switch. With an option such as -Regex, any case may match.
func (p *powerShell) cases(start int) *Node {
	isExact := true
	for p.skipSpace(); p.accept("-"); p.skipSpace() {
		isExact = strings.EqualFold(p.word(), "exact")
	}
	subject, item, matched := p.parenthesised(), p.node(start, Name, "_"), p.node(start, Name, "(matched)")
	body := []*Node{p.node(start, Assign, "let", matched, p.node(start, Name, "false"))}
	p.expect("{")
	for p.skipSeparators(); !p.accept("}"); p.skipSeparators() {
		var matches *Node
		if p.keyword("default") != "" {
			matches = p.node(start, Not, "", matched)
		} else if label := p.argument(); isExact && label.Kind != Function {
			matches = p.node(start, Binary, "==", item, label)
		}
		then := p.node(start, Block, "", p.node(start, Assign, "let", matched, p.node(start, Name, "true")), p.block())
		body = append(body, p.node(start, If, "", matches, then, nil))
	}
	return p.node(start, Loop, "", item, subject, p.node(start, Block, "", body...))
}

func (p *powerShell) try(start int) *Node {
	kids := []*Node{p.block(), nil}
	for p.continuation("catch") != "" {
		p.skipTypes()
		kids = append(kids, p.block())
	}
	if p.continuation("finally") != "" {
		kids[1] = p.block()
	}
	return p.node(start, Try, "", kids...)
}

// skipTypes passes over types and attributes, and returns the last.
func (p *powerShell) skipTypes() (last string) {
	for p.skipLines(); p.is("[") || last != "" && p.accept(","); p.skipLines() {
		if p.is("[") {
			last = p.typeName()
		}
	}
	return last
}

func (p *powerShell) typeName() string {
	return strings.TrimPrefix(strings.ToLower(p.balanced('[', ']')), "system.")
}

func (p *powerShell) function(start int) *Node {
	p.skipSpace()
	name := strings.ToLower(p.bareWord().Text)
	name = name[strings.LastIndexByte(name, ':')+1:]
	var parameters *Node
	p.skipSpace()
	if p.is("(") {
		parameters = p.parameters()
	}
	p.skipLines()
	definition := p.scriptBlock()
	if parameters != nil {
		definition = p.node(start, Function, name, parameters, definition.Kids[1])
	}
	return p.node(start, Assign, "let", p.node(start, Name, FunctionPrefix+name), definition)
}

// FunctionPrefix and MethodPrefix keep PowerShell's functions and methods apart from its variables.
const (
	FunctionPrefix = "function:"
	MethodPrefix   = "method:"
)

// class keeps the methods alone. One variable holds, as a choice, all that share a name.
func (p *powerShell) class() {
	p.at += max(strings.IndexByte(p.rest(), '{'), 0)
	p.expect("{")
	for p.skipSeparators(); !p.accept("}"); p.skipSeparators() {
		start := p.at
		for p.skipTypes(); p.keyword("static", "hidden") != ""; p.skipTypes() {
		}
		if p.startsVariable() { // a property
			p.terminated()
			continue
		}
		name := p.node(start, Name, MethodPrefix+strings.ToLower(p.word()))
		parameters := p.parameters()
		p.at += max(strings.IndexByte(p.rest(), '{'), 0) // past ": base(…)"
		method := p.node(start, Function, "", parameters, p.block())
		p.methods = append(p.methods, p.node(start, Assign, "let", name, p.node(start, If, "", nil, name, method)))
	}
}

func (p *powerShell) scriptBlock() *Node {
	start := p.at
	p.expect("{")
	return p.node(start, Function, "", p.parameterBlock(), p.statementsUntil("}"))
}

func (p *powerShell) parameterBlock() *Node {
	start := p.at
	p.skipTypes()
	if p.keyword("param") != "" {
		return p.parameters()
	}
	p.at = start
	return p.node(start, List, "")
}

// parameters gives each an Assign, whose Text is its type, of its default. That of a switch is the name "false".
func (p *powerShell) parameters() *Node {
	start := p.at
	var list []*Node
	p.expect("(")
	for p.skipLines(); !p.accept(")"); p.skipLines() {
		kind, variable, fallback := p.skipTypes(), p.variable(), p.node(start, Name, "null")
		p.skipLines()
		if p.accept("=") {
			p.skipLines()
			fallback = p.expression(false)
		}
		if kind == "switch" {
			fallback = p.node(start, Name, "false")
		}
		list = append(list, p.node(start, Assign, kind, variable, fallback))
		p.skipLines()
		p.accept(",")
	}
	return p.node(start, List, "", list...)
}
