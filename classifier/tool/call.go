package tool

import (
	"path"
	"slices"
	"strings"

	"prodgate/classifier/argv"
	"prodgate/classifier/effect"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Call is one invocation of a declared tool, being judged. To leave a file or
// a fact behind for the rest of the line, assign to View.
type Call struct {
	effect.Invocation
	Walk effect.Walk
	// Name is the program's name, without its folder or ".exe".
	Name string
	argv.Line
	// Verb is the operands that the rule matched, and Objects those after them.
	Verb    string
	Objects []string
	// Stdout and Status start out unknown. Set them where they can be worked out.
	Stdout string
	Status effect.Status
	// Sourced and Failed are as in effect.Result.
	Sourced string
	Failed  *view.View

	tool      *Tool
	accounted bool // it reported an effect or ran something
}

// ProgramName returns the name under which a program is declared.
func ProgramName(program string) string {
	name := program[max(strings.LastIndexByte(program, '/'), strings.LastIndexByte(program, '\\'))+1:]
	switch extension := path.Ext(name); strings.ToLower(extension) {
	case ".exe", ".cmd", ".bat":
		return strings.ToLower(strings.TrimSuffix(name, extension))
	}
	return name
}

// NewCall parses an invocation of t without judging it.
func (t *Tool) NewCall(walk effect.Walk, inv effect.Invocation) *Call {
	t.compile()
	c := &Call{Invocation: inv, Walk: walk, Name: ProgramName(inv.Args[0]), Stdout: view.Unknown, tool: t}
	c.Parse(inv.Args[1:])
	return c
}

// Run judges an invocation of t.
func (t *Tool) Run(walk effect.Walk, inv effect.Invocation) effect.Result {
	if t.isInert() && t.CacheQuestions == "" && inv.View.Remote() == nil { // a compiler's long line need not be parsed
		return effect.Result{View: inv.View, Stdout: view.Unknown}
	}
	c, stepsLeft := t.NewCall(walk, inv), walk.StepsLeft()
	switch {
	case c.wantsHelp():
		c.accounted = true
	case t.CacheQuestions != "" && c.asksForCache():
		// Known only to be a cache, so that the folders above it stay unknown.
		c.Stdout, c.accounted = "/"+view.Unknown+"/.cache\n", true
	case t.Judge != nil:
		t.Judge(c)
	case len(t.Rules) > 0:
		c.ApplyRules()
	}
	switch ranCode := walk.StepsLeft() != stepsLeft; {
	case c.accounted || t.Harmless:
	case !ranCode:
		walk.Guess(inv)
	case inv.View.Remote() != nil:
		walk.Opaque(inv)
	}
	return effect.Result{View: inv.View.After(c.View), Failed: c.Failed, Stdout: c.Stdout, Status: c.Status, Sourced: c.Sourced}
}

// wantsHelp takes -h only where it is declared: too many programs read it as a host or as "human".
func (c *Call) wantsHelp() bool {
	return c.On("--help", "-help", c.tool.Flags.Help) || len(c.Args) == 2 && c.Args[1] == "--version"
}

func (c *Call) asksForCache() bool {
	if !c.NeedsStdout() {
		return false
	}
	words := slices.DeleteFunc(slices.Clone(c.Args[1:]), func(arg string) bool { return arg == "-g" || arg == "--global" })
	return slices.Contains(strings.Split(c.tool.CacheQuestions, ", "), strings.Join(words, " "))
}

// Scene returns what can be consulted from the call's view.
func (c *Call) Scene() envdetect.Scene { return c.Walk.Scene(c.View) }

// Operation returns the program and its verb.
func (c *Call) Operation() string { return strings.TrimSpace(c.Name + " " + c.Verb) }

// Locate returns the call's target.
func (c *Call) Locate() target.Target {
	if c.tool.Target == nil {
		return c.Scene().Here()
	}
	t := c.tool.Target(c)
	if other := c.withoutLooseObject(); other != nil {
		return t.Perhaps(c.tool.Target(other))
	}
	return t
}

// Report adds an effect on the tool's target. does is the whole phrase: see Phrase.
func (c *Call) Report(impact effect.Impact, does string, resources ...string) {
	c.Emit(effect.Effect{Impact: impact, Does: does, Resources: resources})
}

// Emit adds an effect. The operation and the target default to the call's, and
// in a dry run whatever is Remote becomes a read.
func (c *Call) Emit(e effect.Effect) {
	c.accounted = true
	if e.Kind == effect.Remote {
		if e.Locate == nil {
			if c.tool.Target == nil && c.View.Remote() == nil && e.Erases.Kind == "" {
				return
			}
			e.Locate = c.Locate
		}
		if e.Impact != Read && c.IsDryRun() {
			e.Impact, e.Does = Read, "makes a dry run"
		}
	}
	if e.Operation == "" {
		e.Operation = c.Operation()
	}
	c.Walk.Report(c.Invocation, e)
}

// IsDryRun reports whether the call changes nothing, whatever its verb.
func (c *Call) IsDryRun() bool { return c.tool.DryRun != nil && c.tool.DryRun(c) }

// Child returns an invocation that inherits all but its arguments from the call.
func (c *Call) Child(args ...string) effect.Invocation {
	child := c.Invocation
	child.Args = args
	return child
}

// Run judges a program that the call starts, and takes over its result.
func (c *Call) Run(child effect.Invocation) {
	if len(child.Args) > 0 {
		c.Adopt(c.Walk.Run(child))
	}
}

// RunIn is Run for a program that sees v.
func (c *Call) RunIn(v view.View, args ...string) {
	child := c.Child(args...)
	child.View = v
	c.Run(child)
}

// Shell judges text that the call hands to a shell, and takes over its result.
func (c *Call) Shell(v view.View, text string) {
	if text != "" {
		child := c.Child("sh")
		child.View = v
		c.Adopt(c.Walk.Shell(effect.Script{Text: text}, child))
	}
}

// Adopt makes a child's result the call's own.
func (c *Call) Adopt(child effect.Result) {
	c.accounted = true
	c.View, c.Stdout, c.Status = c.View.After(child.View), child.Stdout, child.Status
}

// Opaque says that the call runs code that cannot be read.
func (c *Call) Opaque() {
	c.accounted = true
	c.Walk.Opaque(c.Invocation)
}

// WriteFile judges writing text, or view.Unknown, over a file.
func (c *Call) WriteFile(path, text string) {
	c.accounted = true
	c.View = c.Walk.WriteFile(c.Invocation, path, text, false)
}

// Input returns the text of a file that the call reads, or of standard input
// for "-". What cannot be read is view.Unknown.
func (c *Call) Input(path string) string {
	if path == "-" || path == "/dev/stdin" {
		if c.HasStdin {
			return c.Stdin
		}
		return view.Unknown
	}
	return c.View.Text(path)
}
