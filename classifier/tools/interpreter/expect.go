package interpreter

import (
	"cmp"
	"fmt"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

var expect = &tool.Tool{
	Names: "expect",
	About: "Finds the commands that its script spawns, and gives them the lines that it sends.",
	Flags: tool.Flags{Leading: true, Values: "-c -f -b -D"},
	Judge: judgeExpect,
	Examples: tool.Examples{
		Read: []string{
			`expect -c 'spawn kubectl --context prod get pods; # spawn rm -r drafts'`,
			`expect -c 'spawn ssh app1; expect "Password:" { send "hunter2\r" }; expect {$ }; send "uptime\r"; send "exit\r"'`,
			`expect -c 'spawn ssh app1 uptime; expect { "(yes/no)" { send "yes\r"; exp_continue } "assword" { send "hunter2\r" } }'`,
		},
		Write: []string{`expect -c 'spawn ssh app1; interact'`, `expect -c 'spawn ssh app1; expect "$ "; send -- "systemctl restart web\r"'`},
		Destructive: []string{
			`expect -c 'set db db.main.corp.example; spawn -noecho psql -h $db; expect "=> " {send "DROP TABLE carts;\r"}'`,
			`echo 'set c [lindex $argv 0]; if {$c ne ""} { exec helm --kube-context $c uninstall web }' > down.exp; expect -f down.exp prod`,
		},
	},
}

func judgeExpect(c *tool.Call) {
	code, file, args := strings.Join(c.Values("-c"), "\n"), c.Value("-f", "-b"), c.Operands
	if file == "" && len(args) > 0 {
		file, args = args[0], args[1:]
	}
	if file != "" || code == "" {
		code += "\n" + c.Input(cmp.Or(file, "-"))
	}
	d := dialogue{Call: c, variables: map[string]string{}, args: args}
	d.read(strings.ReplaceAll(code, "\r", "\n"))
	d.finish()
	if !view.Known(code) {
		c.Opaque()
	}
}

// A dialogue is an Expect script being skimmed. Every block in it is taken to run once.
type dialogue struct {
	*tool.Call
	variables map[string]string
	args      []string
	// spawned is the latest program, and sent the text that it has been given so far.
	spawned effect.Invocation
	sent    []string
	// loggingIn reports that a prompt for a password or a host's key is awaited, whose answer is no command.
	loggingIn bool
	depth     int
}

func (d *dialogue) read(code string) {
	if !d.Walk.Spend(1 + d.depth + len(code)/64) {
		return
	}
	d.depth++
	for _, words := range tclCommands(code) {
		d.command(words)
	}
	d.depth--
}

func (d *dialogue) command(words []string) {
	var values []string
	for _, word := range words[1:] {
		values = append(values, d.value(word))
	}
	switch words[0] {
	case "set":
		if len(values) == 2 {
			d.variables[values[0]] = values[1]
		}
	case "spawn":
		d.finish()
		d.spawned = d.program(words, values)
	case "exec":
		d.Run(d.program(words, values))
	case "system":
		d.Shell(d.View, strings.Join(values, " "))
	case "send", "exp_send":
		if len(values) > 0 && !d.loggingIn {
			d.sent = append(d.sent, values[len(values)-1])
		}
		d.loggingIn = false
	case "interact":
		d.sent = append(d.sent, "\n"+view.Unknown)
	case "eval":
		d.read(strings.Join(values, " "))
	case "puts", "send_user":
	default:
		d.readBlocks(words)
	}
}

// readBlocks reads expect, one of its lines of patterns, or a control structure.
func (d *dialogue) readBlocks(words []string) {
	if words[0] == "expect" {
		d.loggingIn = false
	}
	for _, word := range words {
		if word[0] == '{' && strings.ContainsAny(word, " \n") {
			d.read(d.value(word))
		} else if strings.Contains(word, "assword") || strings.Contains(word, "assphrase") || strings.Contains(word, "yes/no") {
			d.loggingIn = true
		}
	}
}

// finish judges the spawned program, now that all its input is known.
func (d *dialogue) finish() {
	d.spawned.Stdin, d.spawned.HasStdin = strings.Join(d.sent, ""), len(d.sent) > 0
	d.Run(d.spawned)
	d.spawned, d.sent = effect.Invocation{}, nil
}

// program returns what spawn or exec starts, given the command as written and the values of its arguments.
func (d *dialogue) program(words, values []string) effect.Invocation {
	for len(values) > 0 && strings.HasPrefix(values[0], "-") {
		values = values[1:]
	}
	child := d.Child(values...)
	child.Origin = &effect.Origin{Text: strings.Join(words, " "), Parent: d.Origin}
	return child
}

var tclSubstitution = lazy.Regexp(`(?s)\\.|\$env\(\w+\)|\$\{\w+\}|\$\w+|\[[^\[\]]*\]`)

// value returns a word without its quotes, and with its substitutions made.
func (d *dialogue) value(word string) string {
	switch word[0] {
	case '{':
		return strings.TrimSuffix(word[1:], "}")
	case '"':
		word = strings.TrimSuffix(word[1:], `"`)
	}
	return tclSubstitution().ReplaceAllStringFunc(word, func(part string) string {
		if text := d.substitute(part); d.Walk.Spend(len(text) / 64) {
			return text
		}
		return view.Unknown
	})
}

func (d *dialogue) substitute(part string) string {
	switch {
	case part == `\r` || part == `\n`:
		return "\n"
	case part[0] == '\\':
		return part[1:]
	case strings.HasPrefix(part, "$env("):
		return cmp.Or(d.View.Getenv(part[len("$env("):len(part)-1]), view.Unknown)
	case part[0] == '$':
		return cmp.Or(d.variables[strings.Trim(part, "${}")], view.Unknown)
	}
	var i uint
	if _, err := fmt.Sscanf(part, "[lindex $argv %d]", &i); err == nil && i < uint(len(d.args)) {
		return d.args[i]
	}
	return view.Unknown
}

// tclCommands returns the words of each command, as they are written.
func tclCommands(code string) (commands [][]string) {
	var words []string
	code += "\n"
	for code != "" {
		size := 1
		switch {
		case strings.HasPrefix(code, "\\\n"):
			size = 2
		case code[0] == ' ' || code[0] == '\t':
		case code[0] == '#' && words == nil:
			size = strings.IndexByte(code, '\n')
		case code[0] == '\n' || code[0] == ';':
			if words != nil {
				commands, words = append(commands, words), nil
			}
		default:
			size = tclWordLength(code)
			words = append(words, code[:size])
		}
		code = code[size:]
	}
	return commands
}

func tclWordLength(code string) int {
	at := 0
	for at < len(code) && strings.IndexByte(" \t\n;", code[at]) < 0 {
		switch c := code[at]; {
		case c == '[' || at == 0 && (c == '"' || c == '{'):
			_, rest := delimited(code[at:])
			at = len(code) - len(rest)
		case c == '\\':
			at += 2
		default:
			at++
		}
	}
	return min(at, len(code))
}
