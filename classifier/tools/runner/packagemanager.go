package runner

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/argv"
	"prodgate/classifier/tool"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

// npmFlags are those of npm itself, which takes its flags from anywhere before "--".
var npmFlags = sync.OnceValue(tool.Flags{Switches: "-ws", Values: `-w --workspace --prefix -C --package --registry --loglevel -c --call
	--userconfig --globalconfig --cache --script-shell --node-options --omit --include --tag --otp --access --scope --location`}.Compile)

func judgePackageManager(c *tool.Call) {
	p := packageManager{Call: c}
	if code := c.Value("-e", "--eval", "-p", "--print"); c.Name == "bun" && code != "" {
		p.runWithBun(c.View, append([]string{"-e", code}, c.Operands...))
		return
	}
	c.Line = argv.Line{Operands: c.Args[1:]}
	if c.Name == "npm" {
		c.Line = npmFlags().Parse(c.Args[1:])
	}
	verb := p.nextWord()
	switch c.Name + " " + verb {
	case "yarn workspace":
		p.chosen = []string{p.nextWord()}
		verb = p.nextWord()
	case "yarn workspaces", "pnpm recursive":
		if c.Operand(0) == "foreach" {
			p.nextWord()
		}
		p.chosen, verb = []string{"*"}, p.nextWord()
	}
	p.do(verb)
}

type packageManager struct {
	*tool.Call
	// chosen are the workspaces that a verb names.
	chosen []string
}

// nextWord takes the first operand, after reading the flags before it.
func (p packageManager) nextWord() string {
	if before := p.Options; p.Name != "npm" {
		p.Parse(p.Operands)
		p.Options = append(before, p.Options...)
	}
	word := p.Operand(0)
	p.Operands = p.Operands[min(1, len(p.Operands)):]
	return word
}

func (p packageManager) do(verb string) {
	v := p.View.Chdir(p.Value("--prefix", "-C", "--dir", "--cwd"))
	if p.Name == "npm" { // which hands a flag of the others' to the script
		v = p.View.Chdir(p.Value("--prefix", "-C"))
	}
	if p.Name == "bun" {
		v = dotenv.Load(v, p.Values("--env-file")...)
		if p.doAsBun(v, verb) {
			return
		}
	}
	switch verb {
	case "ls", "list", "ll", "view", "info", "show", "outdated", "why", "explain", "audit", "search", "whoami", "root", "bin", "prefix",
		"help", "doctor", "licenses":
		p.Report(tool.Read, "")
	case "add", "remove", "rm", "uninstall", "un", "update", "up", "upgrade", "link", "unlink", "config", "cache", "store", "dedupe",
		"prune", "login", "logout", "pm", "set", "get", "pkg", "rebuild", "patch", "import", "fund", "ping", "token", "owner", "dist-tag",
		"deprecate", "unpublish":
		// These run no script of the project's.
	case "":
		if p.Has("-v") {
			p.Report(tool.Read, "")
		} else if p.Name == "yarn" {
			p.do("install")
		}
	case "create", "init":
		if name, _, _ := strings.Cut(p.nextWord(), "@"); p.Walk.Declares(p.Child("create-" + name)) {
			p.runProgram(v, "create-"+name, p.arguments())
		}
	case "exec", "x", "dlx":
		p.eachPackage(v, func(v view.View) { p.runProgram(v, "npx", p.npxArguments(verb)) })
	case "install", "i", "ci", "clean-install":
		if p.nextWord() == "" {
			p.runLifeCycle(v, "preinstall", "install", "postinstall", "prepare")
		}
	case "publish", "pack", "version":
		p.runLifeCycle(v, "pre"+verb, "prepublishOnly", "prepack", "prepare", verb, "post"+verb)
	case "run", "run-script", "rum", "urn":
		if name := p.nextWord(); name != "" {
			p.eachPackage(v, func(v view.View) { p.runNamed(v, name) })
		}
	case "t", "tst":
		p.do("test")
	default:
		if p.Name != "npm" || slices.Contains([]string{"test", "start", "stop", "restart"}, verb) {
			p.eachPackage(v, func(v view.View) { p.runNamed(v, verb) })
		}
	}
}

// doAsBun reports whether the verb means something of Bun's own, whatever the scripts.
func (p packageManager) doAsBun(v view.View, verb string) bool {
	switch {
	case strings.HasPrefix(verb, view.Unknown): // a computed path, far more often than a script's name
		p.Opaque()
	case verb == "test":
		p.runProgram(v, "jest", p.Operands)
	case verb != "build":
		return false
	}
	return true
}

// runWithBun judges code with the .env files that Bun loads for it. It loads none for a script of package.json.
func (p packageManager) runWithBun(v view.View, args []string) {
	files := p.Values("--env-file")
	if len(files) == 0 && !p.Has("--no-env-file") {
		files = []string{".env.local", ".env." + cmp.Or(v.Getenv("NODE_ENV"), "development"), ".env"}
	}
	p.runProgram(dotenv.Load(v, files...), "node", args)
}

func (p packageManager) runLifeCycle(v view.View, names ...string) {
	if !p.Has("--ignore-scripts") && v.Remote() == nil {
		p.runScripts(v, nil, names...)
	}
}

func (p packageManager) arguments() []string {
	if p.Name != "npm" && p.Operand(0) == "--" {
		return p.Operands[1:]
	}
	return p.Operands
}

// npxArguments spells those of exec as npx has them, where a line for a shell follows -c.
func (p packageManager) npxArguments(verb string) []string {
	args := p.arguments()
	switch {
	case p.Name == "npm" && p.Has("-c", "--call"):
		return []string{"-c", p.Value("-c", "--call")}
	case p.Name == "pnpm" && p.Has("-c", "--shell-mode"):
		return []string{"-c", strings.Join(args, " ")}
	case verb == "exec" && len(args) == 1 && strings.Contains(args[0], " "): // Yarn and Bun need no flag
		return []string{"-c", args[0]}
	}
	return args
}

// selectors returns what the flags choose among a workspace's packages, and whether they choose its root.
func (p packageManager) selectors() (selectors []string, root bool) {
	if p.Name != "npm" {
		selectors = append(p.Values("--workspace", "--filter", "--filter-prod", "-F"), p.chosen...)
	} else {
		for _, selector := range p.Values("-w", "--workspace") {
			selectors = append(selectors, selector, selector+"/*") // a folder stands for the packages in it
		}
	}
	if p.Has("--workspaces", "-ws", "--ws") || p.Name != "npm" && p.Has("-r", "--recursive") {
		selectors = append(selectors, "*")
	}
	root = p.Name == "pnpm" && p.Has("-w", "--workspace-root") || p.Name == "yarn" && p.Has("-T", "--top-level")
	return selectors, root || len(selectors) > 0 && p.On("--include-workspace-root")
}

func (p packageManager) eachPackage(v view.View, run func(view.View)) {
	selectors, root := p.selectors()
	if len(selectors) == 0 && !root || v.Remote() != nil {
		run(v)
		return
	}
	packages := workspaceAt(v)
	dirs := packages.pick(v, selectors...)
	if root || len(packages.members) == 0 && slices.Contains(selectors, "*") { // a package by itself is its own root
		dirs = append(dirs, packages.root.dir())
	}
	for _, dir := range dirs {
		run(v.Chdir(dir).After(p.View))
	}
}

func (p packageManager) runNamed(v view.View, name string) {
	found, err := manifestAt(p.Call, v)
	switch _, isScript := found.scripts[name]; {
	case isScript && p.Has("--ignore-scripts"):
		p.runScripts(v, p.arguments(), name)
	case isScript:
		p.runScripts(v, nil, "pre"+name)
		p.runScripts(v, p.arguments(), name)
		p.runScripts(v, nil, "post"+name)
	case !view.Known(name) && err == nil:
		begins, ends := name[:strings.Index(name, view.Unknown)], name[strings.LastIndex(name, view.Unknown)+len(view.Unknown):]
		for _, script := range found.names() {
			if strings.HasPrefix(script, begins) && strings.HasSuffix(script, ends) {
				p.runNamed(v, script)
			}
		}
	case p.Name == "pnpm" && len(name) > 2 && name[0] == '/' && strings.HasSuffix(name, "/"):
		pattern, err := regexp.Compile(name[1 : len(name)-1])
		p.runScripts(v, p.arguments(),
			slices.DeleteFunc(found.names(), func(script string) bool { return err == nil && !pattern.MatchString(script) })...)
	case p.Name == "bun" && filepath.Ext(name) != "":
		p.runWithBun(v, append([]string{name}, p.Operands...))
	case p.Name == "npm" && name == "start" && err == nil:
		p.runProgram(v, "node", []string{"server.js"})
	case p.Name != "npm" && (err == nil || p.Walk.Declares(p.Child(name)) && name != "test"):
		p.runProgram(v, name, p.Operands)
	case err != nil:
		finish(p.Call, v, err)
	}
}

func (p packageManager) runProgram(v view.View, program string, args []string) {
	p.RunIn(v, append([]string{program}, args...)...)
}

var scriptVariable = lazy.Regexp(`npm_\w+|INIT_CWD`)

// runScripts runs those of names that the nearest package.json has.
func (p packageManager) runScripts(v view.View, args []string, names ...string) {
	found, _ := manifestAt(p.Call, v)
	for _, option := range p.Options {
		if p.Name == "npm" && strings.HasPrefix(option.Name, "--") {
			v = v.Setenv("npm_config_"+strings.ReplaceAll(option.Name[2:], "-", "_"), cmp.Or(option.Value, "true"))
		}
	}
	for _, name := range names {
		if script := found.scripts[name]; script.Text != "" {
			inside := v.Chdir(found.dir())
			// Only those that the script names are set, or each would count as handed to its programs.
			for _, variable := range scriptVariable().FindAllString(script.Text, -1) {
				own := map[string]string{"npm_execpath": p.Name, "INIT_CWD": p.View.Dir()}
				if value := cmp.Or(own[variable], found.variables[variable]); value != "" {
					inside = inside.Setenv(variable, value)
				}
			}
			script.Text = strings.TrimSpace(script.Text + " " + shellword.Quote(args...))
			runScript(p.Call, inside, script)
		}
	}
}
