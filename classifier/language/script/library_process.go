package script

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

func processFunctions() table {
	return table{
		"subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen": subprocess,

		`os.system os.popen subprocess.getoutput subprocess.getstatusoutput asyncio.create_subprocess_shell child_process.exec
			child_process.execSync shelljs.exec execa.execaCommand execa.execaCommandSync invoke.run`: func(c *call) value {
			return c.start(textOf(c.arg(0, "cmd", "command")), nil)
		},
		"asyncio.create_subprocess_exec":          func(c *call) value { return c.start("", c.texts()) },
		"os.execv os.execvp os.execve os.execvpe": func(c *call) value { return c.start("", textsOf(c.arg(1))) },
		"os.execl os.execlp":                      func(c *call) value { return c.start("", c.from(1).texts()) },
		"os.spawnl os.spawnlp":                    func(c *call) value { return c.start("", c.from(2).texts()) },
		"os.spawnv os.spawnvp":                    func(c *call) value { return c.start("", textsOf(c.arg(2))) },
		"Bun.spawn Bun.spawnSync":                 func(c *call) value { return c.start("", textsOf(cmp.Or(c.option("cmd"), c.arg(0)))) },
		"child_process.fork":                      func(c *call) value { return c.start("", append([]string{"node"}, c.programAndArguments()...)) },

		`child_process.spawn child_process.spawnSync child_process.execFile child_process.execFileSync execa execa.execa execa.execaSync
			execa.sync Deno.Command`: spawn,
		"$ zx.$ Bun.$ execa.$ $() zx.$() execa.$() execa.execa()": shellTemplate,
		"pexpect.run pexpect.spawn":                               func(c *call) value { return c.start(strings.Join(c.programAndArguments(), " "), nil) },
		"shelljs.rm shelljs.mv shelljs.cp": func(c *call) value {
			return c.start(c.callee.method()+" "+strings.Join(c.texts(), " "), nil)
		},

		"shlex.split": func(c *call) value {
			words, err := shell.Fields(textOf(c.arg(0)), func(name string) string { return "$" + name })
			if err != nil {
				return unknown
			}
			return listOf(words)
		},
		"shutil.which": func(c *call) value { return oneOf(c.arg(0), null{}) },
		"shlex.quote":  func(c *call) value { return shellword.Quote(textOf(c.arg(0))) },
		"shlex.join":   func(c *call) value { return shellword.Quote(textsOf(c.arg(0))...) },
	}
}

func subprocess(c *call) value {
	words := textsOf(c.arg(0, "args"))
	if truthOf(c.option("shell")) == no || len(words) == 0 {
		return c.start("", words)
	}
	return c.start(words[0], nil)
}

func (c *call) programAndArguments() []string {
	words := []string{textOf(c.arg(0))}
	if rest := cmp.Or(c.option("args"), c.arg(1)); rest != nil && !isA[*object](rest) && !isA[*function](rest) {
		words = append(words, textsOf(rest)...)
	}
	return words
}

func spawn(c *call) value {
	if c.isTagged() || isA[*object](c.arg(0)) {
		return shellTemplate(c)
	}
	if truthOf(c.option("shell")) != no {
		return c.start(strings.Join(c.programAndArguments(), " "), nil)
	}
	return c.start("", c.programAndArguments())
}

// shellTemplate evaluates $`…`, which quotes what fills its holes.
func shellTemplate(c *call) value {
	if !c.isTagged() { // $({cwd: …}) gives another tag
		return c.handle()
	}
	line := c.taggedText(func(hole value) string { return shellword.Quote(textsOf(hole)...) })
	return c.given(c.callee.firstCall()).start(line, nil)
}

// programByName evaluates Python's sh, whose members are programs and their verbs: sh.git.push("-f").
func programByName(c *call) value {
	if strings.Contains(c.callee.name, "()") || isCapitalised(c.callee.method()) || c.callee.method() == "bake" {
		return c.unreadLibrary()
	}
	return c.start("", append(strings.Split(c.callee.name, ".")[1:], c.texts()...))
}

// A process is one that is about to start: a line for the shell, or else inv's program.
type process struct {
	inv  effect.Invocation
	line string
	// isChecked reports that its failure raises an error.
	isChecked bool
}

// launch judges p. Unless its failure raises an error, the program goes on whether it fails or not.
func (s *session) launch(p *process) (stdout string) {
	result := effect.Result{View: p.inv.View, Stdout: unknown}
	if p.line != "" {
		p.inv.Args = []string{"sh"}
		result = s.walk.Shell(effect.Script{Text: p.line}, p.inv)
	} else if len(p.inv.Args) > 0 && p.inv.Args[0] != "" {
		result = s.walk.Run(p.inv)
	}
	if p.isChecked {
		s.adopt(result)
	} else {
		s.view = s.view.After(result.Anyhow())
		s.mayFail()
	}
	return result.Stdout
}

// feed judges a process that was started with a pipe for its input, now that the input is known.
func (s *session) feed(p *process, input string) {
	if !p.inv.HasStdin {
		p.inv.Stdin, p.inv.HasStdin, p.inv.View = input, true, p.inv.View.After(s.view)
		s.launch(p)
	}
}

// start judges a line for the shell, or else a program and its arguments.
func (c *call) start(line string, words []string) value {
	inv := c.invocation(c.node, words...)
	inv.View = c.childView()
	if input := cmp.Or(c.option("input"), c.content(c.option("stdin"))); input != nil {
		inv.Stdin, inv.HasStdin = textOf(input), true
	}
	if name := keyIn(&list{items: c.positional}); name != "" {
		inv.Expanded = []string{name}
	}
	method := c.callee.method()
	givesText := method == "check_output" || method == "getoutput" || method == "execSync" || method == "execFileSync"
	if givesText && c.option("stdio") == nil || c.option("capture_output", "stdout") != nil {
		inv.Output = effect.Kept
	}
	started := &process{inv, line, c.raisesOnFailure()}
	if stdin, ok := c.option("stdin").(*external); ok && stdin.method() == "PIPE" && c.option("input") == nil {
		started.inv.HasStdin, c.waiting = false, append(c.waiting, started)
		return started
	}
	stdout := c.launch(started)
	c.callBack(unknown)
	if givesText {
		return stdout
	}
	finished := &object{role: instance}
	finished.put("stdout", stdout)
	return finished
}

func (c *call) raisesOnFailure() bool {
	if check := c.option("check", "reject"); check != nil {
		return truthOf(check) == yes
	}
	isAwaited := c.isTagged() || c.callee.root() == "execa" || c.callee.root() == "zx"
	return isAwaited || lexicon.Set("check_call check_output execSync execFileSync").Has(c.callee.method())
}

// childView returns the view of a process that is started with the call's cwd and env.
func (c *call) childView() view.View {
	v := c.view
	if dir := c.option("cwd"); dir != nil {
		v = v.Chdir(textOf(dir))
	}
	switch variables, isObject := c.option("env").(*object); {
	case c.option("env") == nil || variables == c.environ:
	case !isObject:
		v = v.WithUnreadVariables(unreadVariables)
	default:
		if !variables.open && !strings.HasPrefix(c.callee.name, "execa") {
			v = v.ClearEnv()
		}
		for name, given := range variables.entries {
			v = v.Setenv(name, textOf(given))
			if !isGiven(given) {
				v = v.Unsetenv(name)
			}
		}
	}
	return v
}
