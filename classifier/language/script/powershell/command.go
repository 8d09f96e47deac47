package powershell

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/listing"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/library"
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
	*shell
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
	callee := c.Evaluate(c.node.Kids[0])
	redirect := c.readWords()
	var arguments []value
	for _, w := range c.words {
		arguments = append(arguments, w.value)
	}
	result := c.EachCombination(append(arguments, callee), func(settled []value) value {
		own := *c
		own.words = slices.Clone(c.words)
		for i := range own.words {
			own.words[i].value = settled[i]
		}
		return own.dispatch(settled[len(settled)-1])
	})
	if redirect != nil {
		c.writeTo(c.Evaluate(redirect.Kids[0]), linesOf(result), redirect.Text == ">>")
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
				c.writeTo(c.Evaluate(n.Kids[0]), unknown, n.Text == "2>>")
			}
		case syntax.Parameter:
			c.words = append(c.words, word{parameter: n.Text, value: c.Optional(n.Kids[0])})
		case syntax.Spread:
			c.splat(c.Evaluate(n.Kids[0]))
		default:
			c.words = append(c.words, word{value: c.Evaluate(n), listed: n.Kind == syntax.List && n.Text == ","})
		}
	}
	return redirect
}

func (c *command) splat(v value) {
	if o, isTable := v.(*object); isTable {
		for key, item := range o.Entries {
			c.words = append(c.words, word{parameter: "-" + key, value: item})
		}
	} else if l, isList := v.(*list); isList && l.IsExact() {
		for _, item := range l.Items {
			c.words = append(c.words, word{value: item})
		}
	} else if script.IsGiven(v) {
		c.words = append(c.words, word{value: v})
	}
}

// calling returns a command that has only arguments, and is started by the code at n.
func (s *shell) calling(n *syntax.Node, args value) *command {
	c := &command{shell: s, node: n}
	c.splat(args)
	return c
}

func (c *command) writeTo(file value, text string, appends bool) {
	c.asCall().WriteFile(c.windowsPath(file), text, appends)
}

// asCall gives the command the helpers that other languages' calls have.
func (c *command) asCall() *library.Call {
	return c.At(script.Site{Arguments: &arguments{Named: c.bound}, Node: c.node, Callee: &external{Name: c.name}})
}

func (c *command) dispatch(callee value) value {
	if block, ok := callee.(*function); ok {
		return c.invoke(block, c.node.Text == ".")
	}
	c.name = script.Text(callee)
	if alias := c.Setting("alias", strings.ToLower(c.name)); alias != nil {
		c.name = script.Text(alias)
	}
	if defined, ok := c.Scope.Get(syntax.FunctionPrefix + strings.ToLower(c.name)).(*function); ok {
		return c.invoke(defined, false)
	}
	name := cmdletName(c.name)
	if name == "new-object" {
		for _, w := range c.words {
			c.guessMethod(c.node, strings.ToLower(script.Text(w.value)), []value{unknown, unknown, unknown})
		}
	}
	switch declared, isDeclared := cmdlets()[name]; {
	case c.name == "" || c.HasExited():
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
			words = append(words, w.parameter+":"+script.Text(w.value))
		case w.parameter != "":
			words = append(words, w.parameter)
		case w.listed:
			words = append(words, strings.Join(script.Texts(w.value), ","))
		case script.Is[*function](w.value):
			block := w.value.(*function)
			source := block.Unit.Source[block.Node.Start:block.Node.End]
			words = append(words, strings.TrimSuffix(strings.TrimPrefix(source, "{"), "}"))
		case script.IsGiven(w.value):
			words = append(words, script.Texts(w.value)...)
		}
	}
	for i, text := range words {
		words[i] = listing.WindowsArgument(c.View, text)
	}
	return words
}

func (c *command) native() value {
	inv := c.Invocation(c.node, append([]string{c.windowsPath(c.name)}, c.nativeWords()...)...)
	inv.Output = c.pipe.fate
	if c.input != nil {
		inv.Stdin, inv.HasStdin = linesOf(c.input), true
	}
	for _, w := range append(c.words, word{value: c.input}) {
		if name := script.KeyIn(w.value); name != "" {
			inv.Expanded = append(inv.Expanded, name)
		}
	}
	result := c.Walk.Run(inv)
	c.View = c.View.After(result.Anyhow())
	c.MayFail()
	if c.pipe.fate == effect.Shown || result.Stdout == "" {
		return nil
	}
	if !view.Known(result.Stdout) {
		return strings.TrimSuffix(result.Stdout, "\n")
	}
	return unwrap(script.Lines(result.Stdout))
}
