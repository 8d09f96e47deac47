package library

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

func processFunctions() table {
	// A program's words are the arguments from a position on, or the list at one.
	startsWords := func(position int) handler {
		return func(c *Call) value { return c.start("", c.From(position).Texts()) }
	}
	startsList := func(position int) handler {
		return func(c *Call) value {
			if variables, isGiven := c.Arg(position + 1).(*object); isGiven && c.Callee.Root() == "os" {
				c = c.given(&arguments{Positional: c.Positional[:position+1], Named: &object{}})
				c.Named.Put("env", variables)
			}
			return c.start("", script.Texts(cmp.Or(c.Option("cmd"), c.Arg(position))))
		}
	}
	return table{
		"subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen": subprocess,

		`os.system os.popen subprocess.getoutput subprocess.getstatusoutput asyncio.create_subprocess_shell child_process.exec
			child_process.execSync shelljs.exec execa.execaCommand execa.execaCommandSync invoke.run`: func(c *Call) value {
			return c.start(c.Text(0, "cmd", "command"), nil)
		},
		"asyncio.create_subprocess_exec":             startsWords(0),
		"os.execl os.execlp":                         startsWords(1),
		"os.spawnl os.spawnlp":                       startsWords(2),
		"pty.spawn Bun.spawn Bun.spawnSync Deno.run": startsList(0),
		"os.execv os.execvp os.execve os.execvpe os.posix_spawn os.posix_spawnp": startsList(1),
		"os.spawnv os.spawnvp os.spawnve os.spawnvpe":                            startsList(2),
		"child_process.fork execa.execaNode": func(c *Call) value {
			return c.start("", append([]string{"node"}, c.programAndArguments()...))
		},

		`child_process.spawn child_process.spawnSync child_process.execFile child_process.execFileSync execa execa.execa execa.execaSync
			execa.sync Deno.Command`: spawn,
		"$ $.sync zx.$ zx.$.sync Bun.$ execa.$ $() zx.$() execa.$() execa.execa()": shellTemplate,
		"pexpect.run pexpect.spawn": func(c *Call) value {
			return c.start(strings.Join(c.programAndArguments(), " "), nil)
		},
		"shelljs.rm shelljs.mv shelljs.cp": func(c *Call) value {
			return c.start(c.method()+" "+strings.Join(c.Texts(), " "), nil)
		},

		"shlex.split": func(c *Call) value {
			words, err := shell.Fields(c.Text(0), func(name string) string { return "$" + name })
			if err != nil {
				return unknown
			}
			return script.ListOf(words)
		},
		"shutil.which": func(c *Call) value { return script.OneOf(c.Arg(0), null{}) },
		"shlex.quote":  func(c *Call) value { return shellword.Quote(c.Text(0)) },
		"shlex.join":   func(c *Call) value { return shellword.Quote(script.Texts(c.Arg(0))...) },
	}
}

func subprocess(c *Call) value {
	words, usesShell := script.Texts(c.Arg(0, "args")), script.TruthOf(c.Option("shell"))
	// A shell gets only the first word of a list. One that is asked for under a condition is Windows', which gets them all.
	if usesShell == script.Yes && len(words) > 0 || usesShell == script.Maybe && len(words) == 1 {
		return c.start(words[0], nil)
	}
	return c.start("", words)
}

func (c *Call) programAndArguments() []string {
	words := []string{c.Text(0)}
	if rest := cmp.Or(c.Option("args"), c.Arg(1)); rest != nil && !script.Is[*object](rest) && !script.Is[*function](rest) {
		words = append(words, script.Texts(rest)...)
	}
	return words
}

func spawn(c *Call) value {
	if c.IsTagged() || script.Is[*object](c.Arg(0)) {
		return shellTemplate(c)
	}
	if script.MayHold(c.Option("shell")) {
		return c.start(strings.Join(c.programAndArguments(), " "), nil)
	}
	return c.start("", c.programAndArguments())
}

// shellTemplate evaluates $`…`, which quotes what fills its holes.
func shellTemplate(c *Call) value {
	if !c.IsTagged() { // $({cwd: …}) gives another tag
		return c.handle()
	}
	line := c.TaggedText(func(hole value) string { return shellword.Quote(script.Texts(hole)...) })
	return c.given(c.client()).start(line, nil)
}

// programByName evaluates Python's sh, whose members are programs and their verbs: sh.git.push("-f").
func programByName(c *Call) value {
	if c.passes("()") || IsCapitalised(c.method()) || c.method() == "bake" {
		return c.unreadLibrary()
	}
	return c.start("", append(strings.Split(c.Callee.Name, ".")[1:], c.Texts()...))
}

// A process is one that is about to start: a line for the shell, or else inv's program.
type process struct {
	inv  effect.Invocation
	line string
	// isChecked reports that its failure raises an error.
	isChecked bool
}

// launch judges p. Unless its failure raises an error, the program goes on whether it fails or not.
func (s *Session) launch(p *process) (stdout string) {
	result := effect.Result{View: p.inv.View, Stdout: unknown}
	if p.line != "" {
		p.inv.Args = []string{"sh"}
		result = s.Walk.Shell(effect.Script{Text: p.line}, p.inv)
	} else if len(p.inv.Args) > 0 && p.inv.Args[0] != "" {
		result = s.Walk.Run(p.inv)
	}
	if p.isChecked {
		s.Adopt(result)
	} else {
		s.View = s.View.After(result.Anyhow())
		s.MayFail()
	}
	return result.Stdout
}

// feed judges a process that was started with a pipe for its input, now that the input is known.
func (s *Session) feed(p *process, input string) {
	if !p.inv.HasStdin {
		p.inv.Stdin, p.inv.HasStdin, p.inv.View = input, true, p.inv.View.After(s.View)
		s.launch(p)
	}
}

// start judges a line for the shell, or else a program and its arguments.
func (c *Call) start(line string, words []string) value {
	inv := c.Invocation(c.Node, words...)
	inv.View = c.childView()
	if input := cmp.Or(c.Option("input"), c.content(c.Option("stdin"))); input != nil {
		inv.Stdin, inv.HasStdin = script.Text(input), true
	}
	if name := script.KeyIn(&list{Items: c.Positional}); name != "" {
		inv.Expanded = []string{name}
	}
	method := c.method()
	givesText := method == "check_output" || method == "getoutput" || method == "execSync" || method == "execFileSync"
	if givesText && c.Option("stdio") == nil || c.Option("capture_output", "stdout") != nil {
		inv.Output = effect.Kept
	}
	started := &process{inv, line, c.raisesOnFailure()}
	if stdin, ok := c.Option("stdin").(*external); ok && stdin.Method() == "PIPE" && c.Option("input") == nil {
		started.inv.HasStdin, c.waiting = false, append(c.waiting, started)
		return started
	}
	stdout := c.launch(started)
	c.callBack(unknown)
	if givesText {
		return stdout
	}
	finished := &object{Role: script.Instance, Open: true}
	finished.Put("stdout", stdout)
	return finished
}

func (c *Call) raisesOnFailure() bool {
	if check := c.Option("check", "reject"); check != nil {
		return script.TruthOf(check) == script.Yes
	}
	isAwaited := c.IsTagged() || c.Callee.Root() == "execa" || c.Callee.Root() == "zx"
	return isAwaited || lexicon.Set("check_call check_output execSync execFileSync").Has(c.method())
}

// childView returns the view of a process that is started with the call's cwd and env.
func (c *Call) childView() view.View {
	v := c.View
	if dir := c.Option("cwd"); dir != nil {
		v = v.Chdir(script.Text(dir))
	}
	switch variables, isObject := c.Option("env").(*object); {
	case c.Option("env") == nil || variables == c.Environ:
	case !isObject:
		v = v.WithUnreadVariables(unreadVariables)
	default:
		if !variables.Open && !strings.HasPrefix(c.Callee.Name, "execa") {
			v = v.ClearEnv()
		}
		for name, given := range variables.Entries {
			v = v.Setenv(name, script.Text(given))
			if !script.IsGiven(given) {
				v = v.Unsetenv(name)
			}
		}
	}
	return v
}
