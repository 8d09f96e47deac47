package classifier

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/general"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// reach judges unread code by what its project's configuration names, and reports whether it is the project's own.
func (w *walk) reach(inv effect.Invocation) bool {
	code, own := w.ownCode(inv)
	if own {
		owncode.Judge(w, inv, code)
	}
	return own
}

const (
	// runningWords are the verbs by which a framework's program is told to run the application.
	runningWords lexicon.Set = `dev develop start serve server run worker work console repl shell test seed migrate migration exec debug
		execute crawl consume materialize lift scheduler webserver`
	// buildTools run the project when they are told to, though no manifest lists them.
	buildTools lexicon.Set = "lein clj clojure boot mill scala-cli stack cabal rebar3 gleam dune nimble shards zig bazel bazelisk dlv"
	// taskRunners run tasks that are written in the project's own language.
	taskRunners lexicon.Set = "mage thor guard rerun shotgun"
	// frontEndRunners run such tasks too, nearly all of which only build.
	frontEndRunners lexicon.Set = "gulp grunt jake"
	// previewers serve components or pages alone, or try recipes in a sandbox.
	previewers lexicon.Set = "storybook docusaurus vitepress email expo jekyll mkdocs kitchen molecule"
	// hookRunners run linters and formatters.
	hookRunners lexicon.Set = "prek lefthook overcommit"
	// packageRunners start the project's dependencies.
	packageRunners lexicon.Set = "npx npm pnpm yarn bun bunx bundle uv poetry pipenv pdm composer"
)

// interpreters are those whose code no evaluator reads, each with its language.
var interpreters = map[string]reach.Language{
	"ruby": reach.Ruby, "irb": reach.Ruby, "pry": reach.Ruby, "php": reach.PHP, "elixir": reach.Elixir, "perl": reach.Any, "lua": reach.Any,
	"Rscript": reach.Any, "julia": reach.Any, "crystal": reach.Any, "dart": reach.Any, "swift": reach.Any, "runghc": reach.Any,
}

// ownCode is the one rule for what runs the project's code, where no declaration says so.
func (w *walk) ownCode(inv effect.Invocation) (owncode.Code, bool) {
	v, program := inv.View, inv.Args[0]
	name := tool.ProgramName(program)
	language, interprets := interpreters[name]
	switch {
	case interprets:
		if at := slices.IndexFunc(inv.Args[1:], v.IsFile); at >= 0 {
			return w.ownScript(inv, language, inv.Args[1+at:])
		}
		code := owncode.Code{Run: reach.Run{Language: language}, Operation: name, What: "the application"}
		return code, slices.ContainsFunc(inv.Args, loadsApplication) || strings.Contains(strings.Join(inv.Args, " "), " -r ./")
	case (name == "node" || strings.HasPrefix(name, "python")) && len(inv.Args) > 2 && runningWords.HasAny(target.Words(inv.Args[2])...):
		// It was read as far as a library, which is told to run the application: node ace serve.
		return owncode.Program(reach.Any, inv.Args[1:]), !strings.ContainsAny(inv.Args[1]+inv.Args[2], "- ") && w.inProject(v, inv.Args[1])
	case buildTools.Has(name):
		words := target.Words(strings.Join(inv.Args[1:min(len(inv.Args), 3)], " "))
		code := owncode.Code{Run: reach.Run{Tests: slices.Contains(words, "test")}, Operation: name, What: "the project's code"}
		return code, runningWords.HasAny(words...) && !lexicon.Set("build query new init").HasAny(words...)
	case w.Traits(name).Has(effect.Declared) && !w.isNamesake(inv):
		return owncode.Code{}, false
	case strings.ContainsAny(program, `/\`) && !w.isInstalled(v, program) && !w.isFetched(v, program):
		isTemporary := strings.Contains(filepath.ToSlash(program), "/tmp/")
		isBuiltHere := w.shared.MayHaveBuilt && (isTemporary || !v.IsFile(program)) && v.Remote() == nil
		return owncode.Program(reach.Any, inv.Args), w.inProject(v, program) || isBuiltHere
	}
	return w.launcher(inv)
}

// isFetched reports another's tool that the build puts among the project's programs, or that lies in a virtualenv of unknown name.
func (w *walk) isFetched(v view.View, program string) bool {
	name, scene := tool.ProgramName(program), w.Scene(v)
	if !view.Known(filepath.Dir(program)) {
		if language, isListed := reach.Lists(scene, name, true); isListed && language == reach.Python {
			return true
		}
	}
	return !general.IsScript(program) && reach.Installs(scene, name)
}

// loadsApplication reports a flag that serves or runs the project, and inline code that loads its files.
func loadsApplication(arg string) bool {
	loads := strings.Contains(arg, "require") || strings.HasPrefix(arg, "-r")
	return arg == "-S" || arg == "run" || arg == "test" || loads && (strings.Contains(arg, "./") || strings.Contains(arg, "_relative") || strings.Contains(arg, "autoload.php"))
}

// ownScript returns the code of a script, unless that loads nothing, or only starts an installed program.
func (w *walk) ownScript(inv effect.Invocation, language reach.Language, args []string) (owncode.Code, bool) {
	text, err := inv.View.ReadFile(args[0])
	if strings.Contains(text, "Gem.bin_path(") {
		inv.Args = append([]string{tool.ProgramName(args[0])}, args[1:]...)
		return w.launcher(inv)
	}
	loads := lexicon.Set("require include import use using library load").HasAny(target.Words(text)...) || reach.IsClient(text)
	return owncode.Program(language, args), (err != nil || loads) && w.inProject(inv.View, args[0])
}

// reachIfBooting judges a script that loads the application, though it has the name of some other tool: bin/task.
func (w *walk) reachIfBooting(inv effect.Invocation) {
	text := inv.View.Text(inv.Args[0])
	if strings.Contains(text, "config/environment") || strings.Contains(text, "vendor/autoload.php") {
		owncode.Judge(w, inv, owncode.Program(reach.Any, inv.Args))
	}
}

// launcher returns the code that an installed program runs: the project's own, or a
// dependency that is told to run it, or any that is told to run the project's source.
func (w *walk) launcher(inv effect.Invocation) (owncode.Code, bool) {
	name := tool.ProgramName(inv.Args[0])
	operands := slices.DeleteFunc(slices.Clone(inv.Args[1:]), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	verb := verbAmong(operands)
	if previewers.Has(name) || hookRunners.Has(name) {
		return owncode.Code{}, false
	}
	if frontEndRunners.Has(name) {
		return owncode.Code{Run: reach.Run{Language: reach.Node}, Operation: name, What: "a task"}, slices.ContainsFunc(operands, shipsSomething)
	}
	tests := verb == "test" || isNamedForTests(name)
	isTold := runningWords.HasAny(target.Words(verb)...) && !strings.ContainsAny(verb, "./ ")
	isTold = isTold || changesStore(name, operands) || lexicon.Set("worker consumer").HasAny(target.Words(name)...)
	isHanded := isHandedProgram(inv, operands)
	language, runs := reach.Lists(w.Scene(inv.View), name, isTold || tests || isHanded)
	code := owncode.Program(language, append([]string{name}, inv.Args[1:]...))
	code.Entry, code.Program, code.Tests, code.Operation = "", name, tests, strings.TrimSpace(name+" "+verb)
	if runs || runsNotebook(inv.Args) || w.isSetUpForAStore(inv, name) || taskRunners.Has(name) || lexicon.Set("migrate migration seed").Has(verb) {
		return code, true
	}
	isFromPackage := slices.ContainsFunc(w.running, func(p program) bool { return packageRunners.Has(tool.ProgramName(p.Args[0])) })
	namesSource := slices.ContainsFunc(operands, func(arg string) bool {
		_, isSource := reach.LanguageOf(arg)
		return arg == "." || isSource && inv.View.IsFile(arg)
	})
	return code, (isTold || tests) && (isFromPackage || namesSource) || isHanded && isFromPackage
}

// shipsSomething reports a task that is named for sending things away, or for changing production.
func shipsSomething(task string) bool {
	words := target.Words(task)
	return lexicon.Set("deploy publish sync upload release push invalidate migrate seed").HasAny(words...) ||
		lexicon.Set("update delete remove purge").HasAny(words...) && target.TierOfName(task) == target.Production
}

// isSetUpForAStore reports a program that is not told only to look, and whose settings file in the project speaks of a database.
func (w *walk) isSetUpForAStore(inv effect.Invocation, name string) bool {
	if intent := lexicon.IntentOf(lexicon.Words(inv.Args[1:])); len(inv.Args) == 1 || intent.OnlyLooks() || intent.Sense == lexicon.Builds {
		return false
	}
	return reach.SetsUp(w.Scene(inv.View), name)
}

// isNamedForTests also reports a loader around a test runner, such as ts-mocha.
func isNamedForTests(program string) bool {
	const runners lexicon.Set = "mocha jest jasmine vitest rspec phpunit"
	last := program[strings.LastIndexAny(program, "-_")+1:]
	return lexicon.Set("test tests pytest spec").HasAny(target.Words(program)...) || runners.Has(last)
}

// isHandedProgram reports a tool that is given a program or a test to run, as loaders, debuggers and schedulers are.
func isHandedProgram(inv effect.Invocation, operands []string) bool {
	const (
		programWords lexicon.Set = "bin script scripts test tests spec seed seeds server worker clock migrate"
		// A tool that checks or rewrites source has one of these in its name, or in a flag.
		sourcePieces = "lint fmt format check fix write type doc out build bundl compil pack min sort tidy pretti style scan"
	)
	if len(operands) == 0 || slices.Contains(inv.Args, "-o") {
		return false
	}
	name, file := tool.ProgramName(inv.Args[0]), operands[0]
	_, isSource := reach.LanguageOf(file)
	if isSource && strings.HasSuffix(name, "-serve") { // what it serves may not be built yet
		return true
	}
	flags := slices.DeleteFunc(slices.Clone(inv.Args[1:]), func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	said := name + strings.Join(flags, "")
	for piece := range strings.FieldsSeq(sourcePieces) {
		if strings.Contains(said, piece) {
			return false
		}
	}
	return (isSource || filepath.Dir(file) == "bin") && programWords.HasAny(target.Words(file)...) && inv.View.IsFile(file)
}

// verbAmong returns the first operand, or the second where the first only names what the verb is about: "db migrate", "jobs work".
func verbAmong(operands []string) string {
	const groups lexicon.Set = "db database job jobs task tasks queue asset dag dags flow pipeline app pop"
	if len(operands) > 1 && groups.Has(operands[0]) {
		return operands[1]
	}
	return strings.Join(operands[:min(len(operands), 1)], "")
}

// changesStore reports a tool, or a group of verbs, that is named for databases or migrations, with a verb that changes one.
func changesStore(name string, operands []string) bool {
	const changes lexicon.Set = "up down upgrade downgrade rollback revert redo reset fresh refresh drop apply sync push"
	words := target.Words(strings.Join(operands[:min(len(operands), 2)], " "))
	isForStore := reach.IsClient(name) || strings.Contains(name, "migrat") || lexicon.Set("db database schema").HasAny(words...)
	return (isForStore || slices.Contains(words, "rollback")) && changes.HasAny(words...)
}

func runsNotebook(args []string) bool {
	executes := tool.ProgramName(args[0]) == "papermill" || lexicon.Set("execute --execute").HasAny(args...)
	return executes && slices.ContainsFunc(args, func(arg string) bool { return strings.HasSuffix(arg, ".ipynb") })
}

// launched finds the project's code among the arguments of a program that nobody declared, as in
// "tunnel web next dev". It runs with the .env files that the words before it name.
func (w *walk) launched(inv effect.Invocation) (effect.Invocation, bool) {
	var envFiles []string
	for i, arg := range inv.Args[1:] {
		rest := inv.Args[i+2:]
		isTold := len(rest) > 0 && runningWords.Has(rest[0])
		isWrapped := i == 0 && strings.HasSuffix(inv.Args[0], "-run") && len(rest) > 0 || runsFile(inv.View, arg, rest)
		isProgram := w.Traits(strings.TrimPrefix(arg, "bin/")).Has(effect.Declared) || strings.HasPrefix(arg, "./") && !strings.Contains(arg[2:], ".") && !inv.View.IsDir(arg)
		switch _, value, _ := strings.Cut(arg, "="); {
		case reach.IsEnvFile(cmp.Or(value, arg)):
			envFiles = append(envFiles, cmp.Or(value, arg))
		case isProgram && (isTold || isWrapped || envFiles != nil), isTold && i > 0 && w.isDependency(inv.View, arg):
			inv.Args, inv.View = inv.Args[i+1:], dotenv.Load(inv.View, envFiles...)
			return inv, true
		case lexicon.SenseOf(arg) != lexicon.NoSense && !runningWords.Has(arg): // the program's own verb, so the rest are its objects
			return inv, false
		}
	}
	return inv, false
}

// runsFile reports an interpreter that is followed by a source file.
func runsFile(v view.View, program string, args []string) bool {
	if len(args) == 0 || !lexicon.Set("python python3 node ruby php").Has(program) {
		return false
	}
	_, isSource := reach.LanguageOf(args[0])
	return isSource && v.IsFile(args[0])
}

func (w *walk) isDependency(v view.View, name string) bool {
	_, listed := reach.Lists(w.Scene(v), name, true)
	return listed
}
