package library

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

// runCommands evaluates the functions that a command-line framework would choose,
// unless the program called them itself.
func (s *Session) runCommands() {
	named := slices.DeleteFunc(slices.Clone(s.commands), func(f *function) bool { return s.placeOf(f) <= 0 || s.isInOtherGroup(f) })
	s.IsGuessing = s.IsGuessing || len(named) > 1
	for _, f := range s.commands {
		s.Revive()
		isDefault := len(s.commands) == 1 ||
			slices.ContainsFunc(f.Decorators, func(n *syntax.Node) bool { return calleeOf(n).Text == "default" })
		if !f.WasCalled && (slices.Contains(named, f) || isDefault && len(named) == 0 && f.Unit.IsMain) {
			for i, setup := range s.commandSetups {
				if !setup.WasCalled && (i == 0 || s.placeOf(setup) > 0) {
					s.CallFunction(setup, script.Positional())
				}
			}
			s.CallFunction(f, script.Positional())
		}
	}
}

// isInOtherGroup reports a command of a subgroup that the line does not name.
func (s *Session) isInOtherGroup(f *function) bool {
	return slices.ContainsFunc(s.commandSetups, func(group *function) bool {
		isSubgroup := !lexicon.Set("click rich_click").Has(ownerOf(group, "group")) && ownerOf(group, "group") != ""
		return isSubgroup && group.Unit == f.Unit && group.Node.Text == ownerOf(f, "command") && s.placeOf(group) < 0
	})
}

// ownerOf returns the name before a decorator of f's, as in @owner.command(), or "".
func ownerOf(f *function, decorator string) string {
	for _, n := range f.Decorators {
		if named := calleeOf(n); named.Kind == syntax.Member && named.Text == decorator {
			return named.Kids[0].Text
		}
	}
	return ""
}

// placeOf returns where the command line names a command, or -1.
func (s *Session) placeOf(f *function) int {
	dashed := strings.ReplaceAll(f.Node.Text, "_", "-")
	names := []string{f.Node.Text, dashed, strings.TrimSuffix(strings.TrimSuffix(dashed, "-command"), "-cmd")}
	names = append(names, s.renamed[f.Node]...)
	for _, decorator := range f.Decorators {
		if !lexicon.Set("command group").Has(calleeOf(decorator).Text) || decorator.Kind != syntax.Call {
			continue
		}
		for _, arg := range decorator.Kids[1:] {
			if arg.Kind == syntax.Keyword && arg.Text == "name" {
				arg = arg.Kids[0]
			}
			if arg != nil && arg.Kind == syntax.String {
				names = append(names, arg.Text)
			}
		}
	}
	return slices.IndexFunc(s.parsed.words, func(word string) bool { return slices.Contains(names, word) })
}

// context returns Click's, through whose obj a group hands its options to its commands.
func (s *Session) context() *object {
	if s.clickContext == nil {
		s.clickContext = &object{Role: script.Instance, Open: true}
		s.clickContext.Put("obj", &object{Open: true})
	}
	return s.clickContext
}

// fire calls the function, or the method, that the first operand names.
func fire(c *Call) value {
	named, isKnown := c.parseLoosely(c.parsed.words[1:], &looseParser{singleDash: true}).(*object)
	if !isKnown {
		return c.unread()
	}
	component, operands := cmp.Or[value](c.Arg(0), c.Enclosing(script.Module)), c.Sequence(named.Get("_")).Items
	if script.HasRole(component, script.Class) {
		component = c.Call(c.Node, component, &arguments{Named: named})
	}
	if script.Is[*object](component) && len(operands) > 0 {
		component, operands = c.Member(component, snake(script.Text(operands[0]))), operands[1:]
	}
	return c.Call(c.Node, component, &arguments{Positional: operands, Named: named})
}

func typerRun(c *Call) value {
	if f, ok := c.Arg(0).(*function); ok {
		c.takeWords = append(c.takeWords, f.Node)
	}
	return c.apply(c.Arg(0))
}

// commandArguments returns what Click or Typer would pass to a command.
func (s *Session) commandArguments(f *function) *arguments {
	declared := s.clickParameters(f)
	if !slices.ContainsFunc(declared, func(p *parameter) bool { return p.key != "" }) {
		declared = append(declared, s.typerParameters(f)...)
	}
	args, line := script.Positional(), &s.parsed
	args.Named.Open = true
	line.take(declared, false)
	if line.asksForHelp() {
		s.Exit()
	}
	// An option that was declared out of sight may be any parameter's, or take any word.
	operands, isClear := line.operandsAfter(s.placeOf(f))
	for _, p := range declared {
		given := p.last()
		switch {
		case p.key == "":
			continue
		case given != nil && p.many, given == nil && !isClear:
			given = unknown
		case given != nil, len(p.flags) > 0, len(operands) == 0:
		case p.many:
			given, operands = script.Listed(operands, func(word string) value { return p.convert(word) }), nil
		default:
			given, operands = operands[0], operands[1:]
		}
		args.Named.Put(p.key, p.convert(cmp.Or(given, p.fallback)))
	}
	return args
}

// convert gives a word the parameter's type.
func (p *parameter) convert(v value) value {
	word, isWord := v.(string)
	switch kind := strings.ToLower(p.kind); {
	case !isWord || !view.Known(word):
		return v
	case strings.Contains(kind, "path") && (strings.Contains(kind, "path_type") || !strings.Contains(kind, "(")):
		return script.Path(word)
	case kind == "" && script.Is[int](p.fallback), strings.Contains(kind, "int") && !strings.Contains(kind, "choice"):
		return toNumber(word)
	case strings.Contains(kind, "float"), strings.Contains(kind, "bool"):
		return unknown
	}
	return word
}

// configureParameter applies the settings that Click and Typer share.
func (s *Session) configureParameter(p *parameter, settings *arguments) {
	p.many = p.many || settings.Option("nargs", "multiple") != nil
	if script.Is[*function](p.fallback) || script.Is[*external](p.fallback) ||
		settings.Option("prompt", "callback", "default_factory", "flag_value") != nil {
		p.fallback = unknown
	}
	if name := settings.OptionText("envvar"); name != "" && script.IsGiven(s.Getenv(name)) {
		p.fallback = unknown
		if p.takes > 0 {
			p.fallback = s.Getenv(name)
		}
	}
}

func (s *Session) clickParameters(f *function) (declared []*parameter) {
	for _, decorator := range f.Decorators {
		if calleeOf(decorator).Text == "confirmation_option" {
			declared = append(declared, &parameter{flags: []string{"--yes"}})
		}
		if decorator.Kind != syntax.Call || !lexicon.Set("option argument").Has(calleeOf(decorator).Text) {
			continue
		}
		settings := s.EvaluateArguments(decorator)
		p := &parameter{fallback: cmp.Or[value](settings.Option("default"), null{})}
		for _, name := range settings.Texts() {
			if strings.HasPrefix(name, "-") {
				p.addFlag(name)
			}
			name, _, _ = strings.Cut(name, "/")
			if p.key == "" || p.key[0] == '-' && (!strings.HasPrefix(name, "-") || !strings.HasPrefix(p.key, "--")) {
				p.key = name
			}
		}
		if p.negations == nil && settings.Option("is_flag", "count", "flag_value") == nil {
			p.takes = 1
		}
		p.key = strings.ToLower(snake(strings.TrimLeft(p.key, "-")))
		for _, arg := range decorator.Kids[1:] {
			if arg.Kind == syntax.Keyword && arg.Text == "type" {
				p.kind = f.Unit.Source[arg.Start:arg.End]
			}
		}
		s.configureParameter(p, settings)
		if p.many && !script.IsGiven(p.fallback) {
			p.fallback = &list{IsFinal: true}
		}
		if settings.Option("flag_value", "callback") == nil {
			declared = append(declared, p)
		}
	}
	return declared
}

// annotation matches what follows a parameter's name: its type, and the call within Annotated[…].
var annotation = lazy.Regexp(`(?s)^\s*:\s*(?:[\w.]*Annotated\[([^,]*),.*?((?:Option|Argument)\(.*\))\s*,?\s*\]|([^,=)]*))`)

func (s *Session) typerParameters(f *function) (declared []*parameter) {
	parameters := slices.DeleteFunc(slices.Clone(f.Node.Kids[0].Kids), func(n *syntax.Node) bool { return n == nil })
	for i, n := range parameters {
		name, end, fallback := n, f.Node.Kids[0].End, (*syntax.Node)(nil)
		if i+1 < len(parameters) {
			end = parameters[i+1].Start
		}
		if n.Kind == syntax.Assign {
			name, fallback = n.Kids[0], n.Kids[1]
		}
		parts := annotation().FindStringSubmatch(f.Unit.Source[name.End:max(end, name.End)])
		if parts == nil && fallback == nil || parts != nil && strings.Contains(parts[3], "Context") {
			continue // the framework's own context
		}
		parts = append(parts, "", "", "", "")
		p := &parameter{key: name.Text, kind: parts[1] + parts[3], fallback: unknown}
		isOption, settings := fallback != nil, script.Positional()
		if fallback != nil && fallback.Kind == syntax.Call && lexicon.Set("Option Argument").Has(calleeOf(fallback).Text) {
			isOption, settings = calleeOf(fallback).Text == "Option", s.EvaluateArguments(fallback)
			p.fallback = cmp.Or[value](settings.Arg(0, "default"), null{})
		} else if fallback != nil {
			p.fallback = s.Evaluate(fallback)
		}
		if parts[2] != "" {
			isOption, settings = strings.HasPrefix(parts[2], "Option"), s.argumentsIn(parts[2])
		}
		if !script.Is[bool](p.fallback) && !strings.Contains(p.kind, "bool") {
			p.takes = 1
		}
		p.many = strings.Contains(strings.ToLower(p.kind), "list[")
		for _, text := range settings.Texts() {
			if strings.HasPrefix(text, "-") {
				p.addFlag(text)
			}
		}
		if dashed := strings.ReplaceAll(p.key, "_", "-"); isOption && len(p.flags) == 0 {
			p.addFlag("--" + dashed + "/--no-" + dashed)
		}
		s.configureParameter(p, settings)
		declared = append(declared, p)
	}
	return declared
}

// argumentsIn evaluates the arguments of a call that the parser passed over, as it does annotations.
func (s *Session) argumentsIn(text string) *arguments {
	if body := s.language.parse(text + "\n").Body; body != nil && len(body.Kids) == 1 {
		for n := body.Kids[0]; n != nil && len(n.Kids) > 0; n = n.Kids[0] {
			if n.Kind == syntax.Call {
				outer := s.Unit
				defer func() { s.Unit = outer }()
				s.Unit = &script.Unit{Program: &syntax.Program{Source: text + "\n"}, File: outer.File}
				return s.EvaluateArguments(n)
			}
		}
	}
	return script.Positional()
}
