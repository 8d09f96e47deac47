package runner

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/tool"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

func judgePackageManager(c *tool.Call) {
	p := packageManager{Call: c}
	if code := c.Value("-e", "--eval", "-p", "--print"); c.Name == "bun" && code != "" {
		p.runWithBun(c.View, append([]string{"-e", code}, c.Operands...))
		return
	}
	c.Options, c.Operands = nil, c.Args[1:]
	switch verb := p.nextWord(); {
	case c.Name == "yarn" && verb == "workspace":
		p.chosen = []string{p.nextWord()}
		p.do(p.nextWord())
	case c.Name == "yarn" && verb == "workspaces":
		p.chosen = []string{"*"}
		if c.Operand(0) == "foreach" {
			p.nextWord()
		}
		p.do(p.nextWord())
	default:
		p.do(verb)
	}
}

type packageManager struct {
	*tool.Call
	// chosen are the workspaces that a verb of Yarn's names.
	chosen []string
}

// nextWord takes the first operand, after reading the flags before it.
func (p packageManager) nextWord() string {
	before := p.Options
	if p.Name == "npm" { // which takes its flags from anywhere before "--"
		p.Operands = npmFlagsFirst(p.Operands)
	}
	p.Parse(p.Operands)
	p.Options = append(before, p.Options...)
	word := p.Operand(0)
	p.Operands = p.Operands[min(1, len(p.Operands)):]
	return word
}

func npmFlagsFirst(args []string) []string {
	var flags, words []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return slices.Concat(flags, words, args[i:])
		case slices.Contains([]string{"-w", "--workspace", "--prefix", "-C", "--package", "--registry", "--loglevel"}, arg) && i+1 < len(args):
			i++
			flags = append(flags, strings.Replace(arg+"="+args[i], "-w=", "--workspace=", 1))
		case strings.HasPrefix(arg, "-"):
			flags = append(flags, strings.Replace(arg, "-w=", "--workspace=", 1))
		default:
			words = append(words, arg)
		}
	}
	return append(flags, words...)
}

func (p packageManager) do(verb string) {
	v := p.View.Chdir(cmp.Or(p.Value("--prefix", "-C", "--dir", "--cwd"), "."))
	if p.Name == "bun" {
		v = dotenv.Load(v, p.Values("--env-file")...)
		if p.doAsBun(v, verb) {
			return
		}
	}
	switch verb {
	case "ls", "list", "ll", "view", "info", "show", "outdated", "why", "explain", "audit", "search", "whoami", "root", "bin", "prefix", "help",
		"doctor", "licenses":
		p.Report(tool.Read, "")
	case "add", "remove", "rm", "uninstall", "un", "update", "up", "upgrade", "link", "unlink", "config", "cache", "store", "dedupe", "prune",
		"login", "logout", "pm", "set", "get", "pkg", "rebuild", "patch", "import", "fund", "ping", "token", "owner", "dist-tag",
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
		p.eachPackage(v, func(v view.View) { p.runProgram(v, "npx", p.arguments()) })
	case "install", "i", "ci", "clean-install":
		if p.nextWord() == "" {
			p.runLifeCycle(v, "preinstall", "install", "postinstall", "prepare")
		}
	case "publish", "pack", "version":
		p.runLifeCycle(v, "pre"+verb, "prepublishOnly", "prepack", "prepare", verb, "post"+verb)
	case "run", "run-script", "rum":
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
	if i := slices.Index(p.Operands, "--"); i == 0 || i > 0 && p.Name == "npm" {
		return slices.Delete(slices.Clone(p.Operands), i, i+1)
	}
	return p.Operands
}

func (p packageManager) eachPackage(v view.View, run func(view.View)) {
	selectors := append(p.Values("--workspace", "--filter", "-F"), p.chosen...)
	if p.Has("--workspaces", "-r", "--recursive") || p.Has("-w") && p.Has("-s") && p.Name == "npm" {
		selectors = append(selectors, "*")
	}
	if len(selectors) == 0 || v.Remote() != nil {
		run(v)
		return
	}
	for _, dir := range workspaces(v, selectors) {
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

var scriptVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`npm_\w+|INIT_CWD`) })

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
			child := p.Child("sh")
			child.View = v.Chdir(filepath.Dir(found.path)).After(p.View)
			// Only those that the script names are set, or each would count as handed to its programs.
			for _, variable := range scriptVariable().FindAllString(script.Text, -1) {
				own := map[string]string{"npm_execpath": p.Name, "INIT_CWD": p.View.Dir()}
				if value := cmp.Or(own[variable], found.variables[variable]); value != "" {
					child.View = child.View.Setenv(variable, value)
				}
			}
			script.Text = strings.TrimSpace(script.Text + " " + shellword.Quote(args...))
			p.Adopt(p.Walk.Shell(script, child))
		}
	}
}
