package library

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/view"
)

// The evaluator's values, which nearly every line here names.
type (
	value     = script.Value
	null      = script.Null
	list      = script.List
	object    = script.Object
	function  = script.Function
	external  = script.External
	arguments = script.Arguments
)

const unknown = view.Unknown

// A Language is one whose programs import modules and call libraries.
type Language struct {
	parse     func(string) *syntax.Program
	files     *view.Format[*syntax.Program]
	semantics script.Semantics
	modules   moduleSystem
	reach     reach.Language
	// argv returns the arguments that a program sees before its own.
	argv func(v view.View, file string) []string
	// methods rename those that share a name with another language's, and do something else.
	methods map[string]string
	// passesOn reports that a library gives a callback the arguments that follow it.
	passesOn bool
	// loopsOverPairs reports that a loop over a dictionary, which can only be a Map, gets its entries.
	loopsOverPairs bool
	// chainsNull reports that a member of null is null, since a program that gets that far has written ?.
	chainsNull bool
	// sqlMethods send SQL even on something that was lost track of.
	sqlMethods lexicon.Set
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

// A Session is the runtime of one program: what it has imported, and done with its libraries.
type Session struct {
	*script.Evaluator
	language *Language
	argv     *list

	// modules are the project's by path, and other imports that nothing is known of by name.
	modules     map[string]*object
	modulesRead int
	// searchFirst and searchLast are the folders of sys.path before PYTHONPATH's, and after them.
	searchFirst, searchLast []string
	// starred are the libraries whose every name was imported.
	starred []*external
	// replaced holds what the program has assigned to libraries' functions, by their whole names.
	replaced object
	// recalled is what need not be worked out again.
	recalled recalled
	// altering says of the unread methods so far whether each sounds like a change.
	altering map[string]bool
	// calledUnread reports a call of a library that is not read.
	calledUnread bool
	// lostTrack reports a handler that was not read, or a call of something unknown that does not plainly only look.
	lostTrack bool
	// entry is the program's file and its arguments, unless it is inline.
	entry []string

	commandLine
	databases databases
	// settings are calls that set a library's defaults, by the library's name.
	settings map[string]*arguments
	patterns map[string]*regexp.Regexp
	// waiting are the processes that have yet to be given their input.
	waiting []*process

	// fallback, for a settings file, has the variables that its framework may have loaded.
	fallback      *database.Variables
	variablesRead []envdetect.Setting
	dotenvsRead   []string
	filesRead     []fileRead
}

// NewSession returns a runtime with JavaScript's modules, for another language to build on.
func NewSession(e *script.Evaluator) *Session { return JavaScript.newSession(e) }

func (l *Language) newSession(e *script.Evaluator) *Session {
	return &Session{
		Evaluator: e, language: l, argv: &list{}, altering: map[string]bool{},
		modules: map[string]*object{}, settings: map[string]*arguments{}, patterns: map[string]*regexp.Regexp{},
		commandLine: commandLine{renamed: map[*syntax.Node][]string{}},
	}
}

// Run judges a program that inv, an interpreter, runs.
func (l *Language) Run(walk effect.Walk, inv effect.Invocation, source Source) effect.Result {
	s := script.New(walk, inv, l.semantics, l.newSession)
	if source.File == "" {
		s.Unit.Program = l.parse(source.Text)
	} else {
		s.entry = append([]string{source.File}, source.Args...)
		s.loadMain(source.File)
	}
	s.setArguments(source)
	for _, name := range source.Preload {
		s.importModule(name)
	}
	last := s.runRead(s.Unit, l.modules.newScope(s, s.Unit))
	if source.Prints {
		s.Show(nil, last)
	}
	s.runCommands()
	return s.finish()
}

// loadMain reads the program's file. One that is too large asks, unless it is a bundle or has no word that matters.
func (s *Session) loadMain(file string) {
	if !s.View.IsFile(file) {
		file = cmp.Or(s.language.modules.find(s.View, file), file)
	}
	program, err := s.language.files.Load(s.View, file)
	if err == nil {
		s.Unit.Program, s.Unit.File = program, s.View.Abs(file)
		s.searchFirst = []string{filepath.Dir(s.Unit.File)}
		return
	}
	s.HasUnread = true
	const built lexicon.Set = "node_modules dist build out lib bundle min yarn next output"
	isBuilt := built.HasAny(wordsIn(s.View.Short(s.View.Abs(file)))...)
	if errors.Is(err, view.ErrTooLarge) && !isBuilt && mayMatter(s.View.Text(file)) {
		s.ReportUnread(fmt.Sprintf("runs %s, which is larger than the limit of %d MiB", file, script.MaxFileSize>>20))
	}
}

// OnSkipped asks about a statement of the main program that was not parsed, if it has a word that matters.
func (s *Session) OnSkipped(u *script.Unit) {
	s.HasUnread = true
	if u.IsMain && slices.ContainsFunc(u.Skipped, mayMatter) {
		s.ReportUnread(fmt.Sprintf("runs code that cannot be parsed (line %d)", u.SkippedLine))
	}
}

// mayMatter reports code that speaks of starting a program, or of deleting or changing data.
func mayMatter(code string) bool {
	const starting lexicon.Set = "subprocess system popen spawn exec execa rmtree unlink"
	words := wordsIn(Kebab(code))
	return code == unknown || starting.HasAny(words...) || lexicon.Strongest(words...) >= lexicon.Deletes || MentionsSQLChange(code)
}

// runRead evaluates a unit, and notes its text as one that may give an address.
func (s *Session) runRead(u *script.Unit, scope *object) value {
	if u.File != "" {
		s.filesRead = append(s.filesRead, fileRead{u.File, u.Source})
	}
	return s.RunUnit(u, scope)
}

// finish judges what the program has left undone or unread, and returns its result.
func (s *Session) finish() effect.Result {
	for _, unfed := range s.waiting {
		s.feed(unfed, unknown)
	}
	for _, on := range s.databases.active {
		s.reportStatements(on)
	}
	if !s.onlyShowsHelp() && !s.reportHidden() && (s.HasUnread || s.calledUnread) {
		s.Walk.Opaque(s.Invocation(nil, s.Inv.Args...))
	}
	return effect.Result{View: s.View, Stdout: unknown}
}

// OnName implements script.Runtime.
func (s *Session) OnName(name string) value {
	if !view.Known(name) {
		s.HasUnread = true
		return unknown
	}
	for _, library := range s.starred {
		isClient := name != strings.ToLower(name) || name == "text" || connectingMethods.Has(name)
		isListed := isClient && libraries()[libraryOf(library)] != nil || libraryFunctions()[library.Name+"."+name] != nil
		if isListed && builtins()[name] == nil && name != "open" {
			return library.Member(name)
		}
	}
	return &external{Name: name}
}

// OnNode implements script.Runtime.
func (s *Session) OnNode(n *syntax.Node) value {
	switch n.Kind {
	case syntax.Import:
		return s.importModule(n.Text)
	case syntax.Decorated:
		return s.decorate(n)
	case syntax.String:
		return s.literal(n.Text)
	}
	return nil
}

// OnOperator implements script.Runtime.
func (s *Session) OnOperator(operator string, left, right value) value {
	switch {
	case operator == "/" && (script.Is[script.Path](left) || script.Is[script.Path](right)):
		return script.Path(JoinPath(script.Text(left), script.Text(right)))
	case operator == "|": // a chain of LangChain's, which bills as its model does
		return script.OneOf(paidPart(left), paidPart(right))
	}
	return nil
}

// OnEnter implements script.Runtime.
func (s *Session) OnEnter(f *function, args *arguments) *arguments {
	s.applyMocks(f.Decorators)
	if !slices.Contains(s.takeWords, f.Node) || len(args.Positional) > 0 {
		return args
	}
	given := s.commandArguments(f)
	s.Merge(given.Named, args.Named)
	for _, decorator := range f.Decorators {
		switch calleeOf(decorator).Text {
		case "pass_context":
			given.Positional = []value{s.context()}
		case "pass_obj":
			given.Positional = []value{script.OrUnknown(s.context().Get("obj"))}
		}
	}
	return given
}
