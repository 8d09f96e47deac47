// Package script evaluates Python, JavaScript, TypeScript and PowerShell without
// running anything. What a program would do becomes ordinary invocations, requests and
// SQL for the walk, so that no rule is written twice.
//
// The files fall into three groups, which share one evaluator:
//
//   - library*.go say what a call of each known library amounts to; library.go holds the index.
//   - powershell*.go add pipelines, parameter binding and cmdlets.
//   - The rest is the interpreter: evaluate.go walks the tree of package syntax,
//     over the partly known values of value.go.
package script

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/view"
)

// A Language is one that can be evaluated.
type Language struct {
	parse func(string) *syntax.Program
	files view.Format[*syntax.Program]
}

// The languages. JavaScript includes TypeScript.
var (
	Python     = newLanguage(syntax.ParsePython)
	JavaScript = newLanguage(syntax.ParseJavaScript)
	PowerShell = newLanguage(syntax.ParsePowerShell)
)

// MaxFileSize is that of the largest source that is read. It keeps bundles, whose
// trees are many times their size, out of the cache.
const MaxFileSize = 1 << 20

func newLanguage(parse func(string) *syntax.Program) *Language {
	return &Language{parse, view.Format[*syntax.Program]{
		Parse:   func(_, text string) (*syntax.Program, error) { return parse(text), nil },
		MaxSize: MaxFileSize,
	}}
}

// A Source is a program to evaluate.
type Source struct {
	// Text is the program, unless File names it.
	Text, File string
	// Args are the program's own arguments.
	Args []string
	// Preload are modules that are imported first.
	Preload []string
	// Prints shows the value of the last statement, as node -p does.
	Prints bool
}

// A unit is one parsed file, or the text of an inline program.
type unit struct {
	*syntax.Program
	file   string
	isMain bool
}

type evaluator struct {
	walk     effect.Walk
	inv      effect.Invocation
	language *Language
	view     view.View
	argv     *list
	environ  *object // stands for the view's variables

	unit  *unit
	scope *object
	frame *frame
	flow  flow
	now   moment
	trail []change
	steps int
	spent bool
	pipe  pipe

	// modules are the project's by path, and other imports that nothing is known of by name.
	modules     map[string]*object
	modulesRead int
	// searchPath are the folders that the program has added to sys.path.
	searchPath []string
	// starred are the libraries whose every name was imported.
	starred                 []*external
	commands, commandSetups []*function
	parsed                  parsedArguments
	// declarations are what argparse has been told.
	declarations []declaration
	databases    databases
	// settings are calls that set a library's defaults, by the library's name.
	settings map[string]*arguments
	patterns map[string]*regexp.Regexp
	// mocked are the functions and modules that a test's mocks stand in for.
	mocked []value
	// testing reports that one of unittest's tests is under way.
	testing bool
	// waiting are the processes that have yet to be given their input.
	waiting []*process
	// opaque reports that the program runs code that was not read.
	opaque bool
	// trying counts the try blocks under way.
	trying int

	// fallback, for a settings file, has the variables that its framework may have loaded.
	fallback      *database.Variables
	variablesRead []envdetect.Setting
	dotenvsRead   []string
	filesRead     []fileRead
}

func (l *Language) newEvaluator(walk effect.Walk, inv effect.Invocation) *evaluator {
	return &evaluator{
		walk: walk, inv: inv, language: l, view: inv.View, environ: &object{open: true}, unit: &unit{Program: &syntax.Program{}, isMain: true},
		frame: &frame{}, modules: map[string]*object{}, settings: map[string]*arguments{}, patterns: map[string]*regexp.Regexp{},
	}
}

// Run judges a program that inv, an interpreter, runs.
func (l *Language) Run(walk effect.Walk, inv effect.Invocation, source Source) effect.Result {
	e := l.newEvaluator(walk, inv)
	file := source.File
	if file != "" && l == JavaScript {
		file = cmp.Or(l.findFile(e.view.IsFile, file), file)
	}
	if file == "" {
		e.unit.Program = l.parse(source.Text)
	} else if program, err := l.files.Load(e.view, file); err == nil {
		e.unit.Program, e.unit.file = program, e.view.Abs(file)
	} else {
		e.opaque, e.databases.hidden = true, l != PowerShell
	}
	if l == PowerShell {
		e.runPowerShell(source)
	} else {
		e.runMain(source)
	}
	inv.View = e.view
	if e.opaque {
		walk.Opaque(inv)
	}
	return effect.Result{View: e.view, Stdout: unknown}
}

func (e *evaluator) runMain(source Source) {
	e.setArguments(source)
	for _, name := range source.Preload {
		e.importModule(name)
	}
	if last := e.runUnit(e.unit, e.newModule(e.unit)); source.Prints {
		e.show(nil, last)
	}
	e.runCommands()
	for _, unfed := range e.waiting {
		e.feed(unfed, unknown)
	}
	e.closeDatabases()
}

func (e *evaluator) isPython() bool { return e.language == Python }

func (e *evaluator) runUnit(u *unit, scope *object) value {
	outerUnit, outerScope := e.unit, e.scope
	e.unit, e.scope = u, scope
	e.checkRead(u)
	if u.file != "" {
		e.filesRead = append(e.filesRead, fileRead{u.file, u.Source})
	}
	last := e.evaluate(u.Body)
	if u.SkippedLine > 0 || e.spent {
		e.unsettle(scope)
	}
	e.unit, e.scope = outerUnit, outerScope
	if e.flow != exited {
		e.flow = onward
	}
	return last
}

// checkRead accounts for the statements that the parser left out.
func (e *evaluator) checkRead(u *unit) {
	switch {
	case u.TooDeep:
		e.reportUnread(fmt.Sprintf("runs code that nests deeper than the limit of %d levels", syntax.MaxNesting))
	case u.SkippedLine > 0 && e.isPowerShell():
		e.reportSkipped(u)
	case u.SkippedLine > 0:
		e.opaque = true
	}
}

func (e *evaluator) reportUnread(does string) {
	e.report(nil, effect.Unreadable(does))
}

// invocation returns that of something which the code at n starts or sends.
func (e *evaluator) invocation(n *syntax.Node, args ...string) effect.Invocation {
	inv := effect.Invocation{Args: args, View: e.view, Output: e.inv.Output, Origin: e.inv.Origin}
	if n != nil {
		const longest = 1000
		text := e.unit.Source[n.Start:min(n.End, n.Start+longest)]
		inv.Origin = &effect.Origin{
			Text: strings.Join(strings.Fields(text), " "), File: e.unit.file, Line: int(n.Line), Times: e.now.times, Parent: e.inv.Origin,
		}
	}
	return inv
}

func (e *evaluator) report(n *syntax.Node, found effect.Effect) {
	e.walk.Report(e.invocation(n, e.inv.Args...), found)
}

// run judges a program that stands for what the code at n does.
func (e *evaluator) run(n *syntax.Node, args ...string) {
	e.view = e.view.After(e.walk.Run(e.invocation(n, args...)).View)
}
