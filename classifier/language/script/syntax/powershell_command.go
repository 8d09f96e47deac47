package syntax

import "strings"

// chain takes what follows && to run, and what follows || perhaps to.
func (p *powerShell) chain() *Node {
	start := p.at
	links := []*Node{p.pipeline()}
	for {
		p.skipSpace()
		switch {
		case p.accept("&&"):
			p.skipLines()
			links = append(links, p.pipeline())
		case p.accept("||"):
			p.skipLines()
			links = append(links, p.node(start, If, "", nil, p.pipeline(), nil))
		case !p.accept("&") && !p.atEnd():
			panic(mistake{})
		case len(links) == 1:
			return links[0]
		default:
			return p.node(start, Block, "", links...)
		}
	}
}

func (p *powerShell) pipeline() *Node {
	start := p.at
	var stages []*Node
	if p.startsExpression() {
		first := p.expression(true)
		if assignment := p.assignment(start, first); assignment != nil {
			return assignment
		}
		stages = []*Node{first}
		if p.redirectionMark() != "" {
			stages = append(stages, p.node(start, Command, "", append([]*Node{p.node(start, String, "Write-Output")}, p.elements()...)...))
		}
	} else {
		stages = []*Node{p.command()}
	}
	for p.acceptPipe() {
		stages = append(stages, p.command())
	}
	if len(stages) == 1 && stages[0].Kind != Command {
		return p.node(start, Output, "", stages[0])
	}
	return p.node(start, Output, "", p.node(start, Pipeline, "", stages...))
}

// acceptPipe allows a line end on either side of the bar.
func (p *powerShell) acceptPipe() bool {
	start := p.at
	p.skipLines()
	if p.is("||") || !p.accept("|") {
		p.at = start
		return false
	}
	p.skipLines()
	return true
}

func (p *powerShell) assignment(start int, target *Node) *Node {
	if target.Kind == Assign && target.Text != "let" { // $i++ writes nothing
		return target
	}
	p.skipSpace()
	for _, operator := range []string{"", "+", "-", "*", "/", "??"} {
		if !p.accept(operator + "=") {
			continue
		}
		p.skipLines()
		value := p.nested(p.value)
		if operator != "" {
			value = p.node(start, Binary, operator, target, value)
		}
		if scope := strings.ToLower(p.source[start:min(p.at, start+len("$script:"))]); scope == "$script:" || scope == "$global:" {
			return p.node(start, Assign, "", target, value)
		}
		return p.node(start, Assign, "let", target, value)
	}
	return nil
}

func (p *powerShell) command() *Node {
	start, how := p.at, ""
	if p.is(". ") || p.is(".$") || p.is(".{") {
		how = "."
	}
	if how != "" || p.is("&") {
		p.at++
		p.skipSpace()
	}
	n := p.node(start, Command, how, append([]*Node{p.argument()}, p.elements()...)...)
	n.End = n.Kids[len(n.Kids)-1].End
	return n
}

func (p *powerShell) elements() []*Node {
	var elements []*Node
	for !p.atEnd() {
		start := p.at
		switch mark := p.redirectionMark(); {
		case mark != "":
			p.at += len(mark)
			if !strings.Contains(mark, "&") {
				p.skipSpace()
				mark = strings.TrimLeft(mark, "1*")
				if mark[0] != '>' {
					mark = "2" + mark[1:]
				}
				elements = append(elements, p.node(start, Redirect, mark, p.argument()))
			}
		case p.accept("--% "): // the rest of the command is passed on as it is
			for p.at < len(p.source) && !p.isAny("\n|") {
				p.at++
			}
			for word := range strings.FieldsSeq(p.source[start+len("--% ") : p.at]) {
				elements = append(elements, p.node(start, String, strings.Trim(word, `"`)))
			}
		default:
			elements = append(elements, p.element())
		}
	}
	return elements
}

// redirectionMark returns the mark that comes next, such as "2>&1", or "".
func (p *powerShell) redirectionMark() string {
	p.skipSpace()
	stream := 0
	if p.isAny("123456*") {
		stream = 1
	}
	for _, mark := range []string{">&1", ">&2", ">>", ">"} {
		if strings.HasPrefix(p.rest()[stream:], mark) {
			return p.rest()[:stream+len(mark)]
		}
	}
	return ""
}

func (p *powerShell) element() *Node {
	start := p.at
	if p.accept("-") && p.at < len(p.source) && !isDigit(p.source[p.at]) && p.word() != "" {
		name := p.source[start:p.at]
		if p.accept(":") {
			p.skipSpace()
			return p.node(start, Parameter, name, p.arguments())
		}
		if p.endsWord() && !p.is(",") {
			return p.node(start, Parameter, name, nil)
		}
	}
	p.at = start
	if p.accept("@") {
		if name := p.word(); name != "" && p.endsWord() {
			return p.node(start, Spread, "**", p.node(start, Name, strings.ToLower(name)))
		}
	}
	p.at = start
	return p.arguments()
}

// arguments parses one argument, or several with commas between them.
func (p *powerShell) arguments() *Node {
	start := p.at
	items := []*Node{p.argument()}
	for {
		end := p.at
		p.skipSpace()
		if !p.accept(",") {
			p.at = end
			if len(items) == 1 {
				return items[0]
			}
			return p.node(start, List, ",", items...)
		}
		p.skipLines()
		items = append(items, p.argument())
	}
}

func (p *powerShell) endsWord() bool { return p.at == len(p.source) || p.isAny(" \t\r\n{}();,|&") }

func (p *powerShell) argument() *Node {
	start := p.at
	if p.isAny(`("'{`) || p.is("$(") || p.is("@(") || p.is("@{") || p.isHereString() {
		return p.nested(p.postfix)
	}
	if p.startsVariable() {
		p.variable()
		if p.endsWord() || p.is("[") || p.startsMember() {
			p.at = start
			return p.nested(p.postfix)
		}
		p.at = start
	}
	return p.bareWord()
}
