package classifier

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/target"
)

// reach judges unread code by what its project's configuration names, and reports whether it is the project's own.
func (w *walk) reach(inv effect.Invocation) bool {
	code, own := w.ownCode(inv)
	if own {
		owncode.Judge(w, inv, code)
	}
	return own
}

// runningWords are the verbs by which a framework's program is told to run the application.
const runningWords lexicon.Set = "dev develop start serve server run worker work console repl shell test seed migrate migration exec"

// ownCode is the one rule for what runs the project's code, where no declaration says so.
func (w *walk) ownCode(inv effect.Invocation) (owncode.Code, bool) {
	v, program := inv.View, inv.Args[0]
	isPath := strings.ContainsAny(program, `/\`) && !w.isInstalled(v.Abs(program))
	// A declaration judges its own runs. An interpreter's does not, unless it reads the code.
	if at := slices.IndexFunc(inv.Args[1:], isUnreadSource); at >= 0 && (w.Traits(tool.ProgramName(program)).Has(effect.Declared) || at == 0) {
		return w.ownScript(inv, inv.Args[1+at:])
	}
	switch name := tool.ProgramName(program); {
	case (name == "ruby" || name == "php" || name == "perl") && len(inv.Args) > 1 && v.IsFile(inv.Args[1]):
		return w.ownScript(inv, inv.Args[1:])
	case name == "php" && slices.ContainsFunc(inv.Args, loadsApplication):
		return owncode.Code{Run: reach.Run{Language: reach.PHP}, Operation: name, What: "the application"}, true
	case (name == "ruby" || name == "irb" || name == "pry") && slices.ContainsFunc(inv.Args, loadsApplication):
		return owncode.Code{Run: reach.Run{Language: reach.Ruby}, Operation: name, What: "the application"}, true
	case w.Traits(name).Has(effect.Declared):
		return owncode.Code{}, false
	case isPath:
		isBuiltHere := w.shared.MayHaveBuilt && !v.IsFile(program) && v.Remote() == nil
		return owncode.Program(reach.Any, inv.Args), w.inProject(v, program) || isBuiltHere
	}
	return w.dependency(inv)
}

// loadsApplication reports PHP's flag for its web server, and inline code that loads the project's files.
func loadsApplication(arg string) bool {
	loads := strings.Contains(arg, "require") || strings.HasPrefix(arg, "-r")
	return arg == "-S" || loads && (strings.Contains(arg, "./") || strings.Contains(arg, "_relative") || strings.Contains(arg, "autoload.php"))
}

// isUnreadSource reports a source file in a language that no evaluator reads.
func isUnreadSource(arg string) bool {
	language, isSource := reach.LanguageOf(arg)
	return isSource && (language == reach.Any || language == reach.Ruby || language == reach.PHP || language == reach.Elixir)
}

// ownScript returns the code of a script, unless that loads nothing, or only starts an installed program.
func (w *walk) ownScript(inv effect.Invocation, args []string) (owncode.Code, bool) {
	text, err := inv.View.ReadFile(args[0])
	language, isSource := reach.LanguageOf(args[0])
	if !isSource {
		language, _ = reach.LanguageOf(map[string]string{"ruby": ".rb", "php": ".php"}[tool.ProgramName(inv.Args[0])])
	}
	if _, gem, isStub := strings.Cut(text, "Gem.bin_path("); isStub && strings.Contains(gem, ")") {
		inv.Args = append([]string{tool.ProgramName(args[0])}, args[1:]...)
		return w.dependency(inv)
	}
	loads := lexicon.Set("require include import use using library load").HasAny(target.Words(text)...) || reach.IsClient(text)
	return owncode.Program(language, args), err == nil && loads && w.inProject(inv.View, args[0])
}

// dependency returns the code that a program runs which the project's manifest lists, if the program is told to run it.
func (w *walk) dependency(inv effect.Invocation) (owncode.Code, bool) {
	name := tool.ProgramName(inv.Args[0])
	verbs := slices.DeleteFunc(slices.Clone(inv.Args[1:]), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	language, runs := reach.Lists(w.Scene(inv.View), name, len(verbs) > 0 && runningWords.HasAny(target.Words(verbs[0])...))
	if !runs {
		return owncode.Code{}, false
	}
	code := owncode.Program(language, append([]string{name}, verbs...))
	code.Entry, code.Program = "", name
	if len(verbs) > 0 {
		code.Tests, code.Operation = verbs[0] == "test", name+" "+verbs[0]
	}
	return code, true
}
