package script

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/listing"
	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

// A word is one evaluated argument of a command, or a parameter with the value after its colon.
type word struct {
	parameter string
	value     value
	// listed marks an array that was written out with commas.
	listed bool
}

// A command is one stage of a pipeline.
type command struct {
	*shellState
	node  *syntax.Node
	name  string
	words []word
	// input is nil for the first stage.
	input value
	// bound holds the arguments by their parameters' names, in lower case.
	bound *object
	// onlyShown reports that the output is just looked at, so need not be worked out.
	onlyShown bool
}

func (c *command) evaluateStage() value {
	callee := c.evaluate(c.node.Kids[0])
	redirect := c.readWords()
	var arguments []value
	for _, w := range c.words {
		arguments = append(arguments, w.value)
	}
	result := c.eachCombination(append(arguments, callee), func(settled []value) value {
		own := *c
		own.words = slices.Clone(c.words)
		for i := range own.words {
			own.words[i].value = settled[i]
		}
		return own.dispatch(settled[len(settled)-1])
	})
	if redirect != nil {
		c.writeTo(c.evaluate(redirect.Kids[0]), linesOf(result), redirect.Text == ">>")
		return nil
	}
	return result
}

// readWords evaluates the arguments, and returns the redirection of the output, if there is one.
func (c *command) readWords() (redirect *syntax.Node) {
	for _, n := range c.node.Kids[1:] {
		switch n.Kind {
		case syntax.Redirect:
			if n.Text[0] == '>' {
				redirect, c.pipe.fate = n, effect.Kept
			} else {
				c.writeTo(c.evaluate(n.Kids[0]), unknown, n.Text == "2>>")
			}
		case syntax.Parameter:
			c.words = append(c.words, word{parameter: n.Text, value: c.optional(n.Kids[0])})
		case syntax.Spread:
			c.splat(c.evaluate(n.Kids[0]))
		default:
			c.words = append(c.words, word{value: c.evaluate(n), listed: n.Kind == syntax.List && n.Text == ","})
		}
	}
	return redirect
}

func (c *command) splat(v value) {
	if o, isTable := v.(*object); isTable {
		for key, item := range o.entries {
			c.words = append(c.words, word{parameter: "-" + key, value: item})
		}
	} else if l, isList := v.(*list); isList && l.isExact() {
		for _, item := range l.items {
			c.words = append(c.words, word{value: item})
		}
	} else if isGiven(v) {
		c.words = append(c.words, word{value: v})
	}
}

func (c *command) writeTo(file value, text string, appends bool) {
	c.asCall().writeFile(c.windowsPath(file), text, appends)
}

// asCall gives the command the helpers that other languages' calls have.
func (c *command) asCall() *call {
	return c.at(site{&arguments{named: c.bound}, c.node, &external{name: c.name}})
}

func (c *command) dispatch(callee value) value {
	if block, ok := callee.(*function); ok {
		return c.invoke(block, c.node.Text == ".")
	}
	c.name = textOf(callee)
	if alias := c.setting("alias", strings.ToLower(c.name)); alias != nil {
		c.name = textOf(alias)
	}
	if defined, ok := field(c.scope, syntax.FunctionPrefix+strings.ToLower(c.name)).(*function); ok {
		return c.invoke(defined, false)
	}
	name := cmdletName(c.name)
	switch declared, isDeclared := cmdlets()[name]; {
	case c.name == "" || c.hasExited():
		return nil
	case strings.HasSuffix(name, ".ps1"):
		return c.runScript(c.windowsPath(c.name))
	case isDeclared && c.bind(declared.signature):
		if declared.acts && c.onlyPretends() {
			return nil
		}
		return declared.run(c)
	case isPassive(name) && !isProgramToo(c.name):
		return c.passOn(name)
	case c.cloudCmdlet():
		return unknown
	}
	return c.native()
}

// nativeWords returns the arguments as a program gets them.
func (c *command) nativeWords() []string {
	var words []string
	for _, w := range c.words {
		switch {
		case w.parameter != "" && w.value != nil:
			words = append(words, w.parameter+":"+textOf(w.value))
		case w.parameter != "":
			words = append(words, w.parameter)
		case w.listed:
			words = append(words, strings.Join(textsOf(w.value), ","))
		case isA[*function](w.value):
			block := w.value.(*function)
			words = append(words, strings.TrimSuffix(strings.TrimPrefix(block.unit.Source[block.node.Start:block.node.End], "{"), "}"))
		case isGiven(w.value):
			words = append(words, textsOf(w.value)...)
		}
	}
	for i, text := range words {
		words[i] = listing.WindowsArgument(c.view, text)
	}
	return words
}

func (c *command) native() value {
	inv := c.invocation(c.node, append([]string{c.windowsPath(c.name)}, c.nativeWords()...)...)
	inv.Output = c.pipe.fate
	if c.input != nil {
		inv.Stdin, inv.HasStdin = linesOf(c.input), true
	}
	for _, w := range append(c.words, word{value: c.input}) {
		if name := keyIn(w.value); name != "" {
			inv.Expanded = append(inv.Expanded, name)
		}
	}
	result := c.walk.Run(inv)
	c.view = c.view.After(result.Anyhow())
	c.mayFail()
	if c.pipe.fate == effect.Shown || result.Stdout == "" {
		return nil
	}
	if !view.Known(result.Stdout) {
		return strings.TrimSuffix(result.Stdout, "\n")
	}
	return unwrap(lines(result.Stdout))
}
