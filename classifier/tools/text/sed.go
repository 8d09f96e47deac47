package text

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var sed = tool.Tool{
	Names: "sed gsed", About: "filters text; with -i it edits files, which are backed up", Harmless: true,
	Flags: tool.Flags{
		Values: "-e --expression -f --file -l --line-length", Attached: "-i -I", Switches: "--in-place", Abbreviates: true,
	},
	Judge:  judgeSed,
	Traits: effect.ShowsInput,
	Examples: tool.Examples{
		Allow: []string{
			"sed -n 1,5p .prodgate.yaml", "sed -i s/a/b/ drafts/idea.txt", "sed -i '' -e s/a/b/ .env", "ssh app1 sed -n 1p /etc/hosts",
			"sed -i.bak s/a/b/ .env && rm .env.bak", "sed -i s/.prodgate.yaml/map/ drafts/idea.txt", `ssh app1 "sed '/w x/s|a|w y|' /etc/hosts"`,
			`sed -i 's/[^/]*/w .prodgate.yaml/' .env`, "sed -i '1a\\\nw .prodgate.yaml' .env",
		},
		Ask: []string{
			"sed -i 2d .prodgate.yaml", "sed -Ei '' s/a/b/ .prodgate.yaml", "sed --in-place -e 2d .prodgate.yaml",
			"sed -i 'w .prodgate.yaml' .env", "echo 'w .prodgate.yaml' > copy.sed; sed -f copy.sed .env",
		},
		Destructive: []string{"sed -i '1e kubectl --context prod delete ns store' .env"},
		Write:       []string{"ssh app1 sed -i s/on/off/ /etc/store.conf", `ssh app1 "sed -n '/^on/w /etc/store.conf' new.conf"`},
	},
}

func judgeSed(c *tool.Call) {
	files := c.Operands
	suffix, inPlace := c.Last("-i", "-I", "--in-place")
	// BSD's sed takes the suffix as an argument of its own.
	if first := c.Operand(0); inPlace && suffix.Value == "" && len(files) > 1 {
		if first == "" || strings.HasPrefix(first, ".") && !strings.Contains(first, "/") && !c.View.IsFile(first) {
			suffix.Value, files = first, files[1:]
		}
	}
	scripts := c.Values("-e", "--expression")
	for _, file := range c.Values("-f", "--file") {
		scripts = append(scripts, c.Input(file))
	}
	if len(scripts) == 0 && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	script := strings.Join(scripts, "\n")
	switch {
	case inPlace:
		editInPlace(c, script, files, suffix.Value)
	case onlyHas(c, "-e --expression -n --quiet -E -r --regexp-extended"):
		filter(c, files, func(input string) (string, bool) { return editor(c, script)(input) })
	default:
		filter(c, files, unknownChange)
	}
	sedSideEffects(c, script)
}

func editInPlace(c *tool.Call, script string, files []string, suffix string) {
	disk, edit := local.Of(c), editor(c, script)
	for _, name := range files {
		if _, err := c.View.Stat(name); view.Absent(err) || !c.Walk.Spend(1) {
			continue
		}
		if suffix != "" {
			disk.Copy(name, name+suffix)
		}
		edited, ok := edit(disk.Text(name))
		if !ok || c.Has("-f", "--file") {
			edited = view.Unknown
		}
		disk.Edit(name, edited)
	}
}

// sedSideEffects judges the files of a script's w commands and flags, and the commands of its e. An empty one is the edited line.
func sedSideEffects(c *tool.Call, script string) {
	for script += "\n"; len(script) > 1; {
		verb, rest := script[0], script[1:]
		switch verb {
		case '/':
			rest = skipPattern(rest, '/')
		case '\\':
			rest = skipPattern(rest[1:], rest[0])
		case 's', 'y':
			_, rest, _ = cutUnescaped(skipPattern(rest[1:], rest[0]), rest[0])
		case 'w', 'W':
			file, after, _ := strings.Cut(rest, "\n")
			rest = after
			c.WriteFile(strings.TrimSpace(file), view.Unknown)
		case 'e':
			command, after, _ := strings.Cut(rest, "\n")
			rest = after
			runsPrinted(c, cmp.Or(strings.TrimSpace(strings.TrimLeft(command, "gp;")), view.Unknown))
		case 'a', 'i', 'c', 'r', 'R', 'b', 't', 'T', ':', '#': // text, a file or a label follows
			_, rest, _ = cutUnescaped(rest, '\n')
		}
		script = rest
	}
}

// skipPattern returns what follows a regular expression, whose delimiter may stand within brackets.
func skipPattern(text string, delimiter byte) string {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case delimiter:
			return text[i+1:]
		case '\\':
			i++
		case '[':
			i += strings.IndexByte(text[i+1:], ']') + 1
		}
	}
	return ""
}

// A sedCommand is s, d or p, on every line or on those that match an address.
type sedCommand struct {
	address, pattern *regexp.Regexp
	replacement      string
	verb             byte
	flags            string
}

// editor returns what the script of a call of sed does to text. It follows s, d and
// p with at most one pattern as the address, and reports false for any other script.
func editor(c *tool.Call, script string) func(input string) (string, bool) {
	commands, ok := parseSed(script, c.Has("-E", "-r", "--regexp-extended"))
	quiet := c.Has("-n", "--quiet")
	return func(input string) (string, bool) {
		// Run over a whole tree, a script leaves most files alone.
		if !ok || !quiet && !slices.ContainsFunc(commands, func(s sedCommand) bool { return s.verb != 's' || s.pattern.MatchString(input) }) {
			return input, ok
		}
		return edit(commands, input, quiet), true
	}
}

func edit(commands []sedCommand, input string, quiet bool) string {
	return eachLine(input, func(line string) (string, bool) {
		var printed []string
		for _, command := range commands {
			if command.address != nil && !command.address.MatchString(line) {
				continue
			}
			if command.verb == 'd' {
				return strings.Join(printed, "\n"), len(printed) > 0
			}
			prints := command.verb == 'p'
			if command.verb == 's' {
				prints = command.pattern.MatchString(line) && strings.Contains(command.flags, "p")
				line = command.substitute(line)
			}
			if prints {
				printed = append(printed, line)
			}
		}
		if !quiet {
			printed = append(printed, line)
		}
		return strings.Join(printed, "\n"), len(printed) > 0
	})
}

func (s sedCommand) substitute(line string) string {
	if len(line)*len(s.replacement) > view.MaxFileSize { // it could grow that large
		return view.Unknown
	}
	if strings.Contains(s.flags, "g") {
		return s.pattern.ReplaceAllString(line, s.replacement)
	}
	at := s.pattern.FindStringSubmatchIndex(line)
	if at == nil {
		return line
	}
	return line[:at[0]] + string(s.pattern.ExpandString(nil, s.replacement, line, at)) + line[at[1]:]
}

func parseSed(script string, extended bool) (commands []sedCommand, ok bool) {
	ok = true
	compile := func(pattern string) *regexp.Regexp {
		if !extended {
			pattern = fromBasic(pattern)
		}
		compiled, err := regexp.Compile("(?m)" + pattern)
		ok = ok && err == nil && pattern != "" && view.Known(pattern)
		return compiled
	}
	field := func(delimiter byte) (value string) {
		var closed bool
		value, script, closed = cutUnescaped(script, delimiter)
		ok = ok && closed
		return value
	}
	for script = strings.TrimLeft(script, " \t\n;"); script != "" && ok; script = strings.TrimLeft(script, " \t\n;") {
		var command sedCommand
		if script[0] == '/' {
			script = script[1:]
			command.address = compile(field('/'))
			script = strings.TrimLeft(script, " ")
		}
		if script == "" || !strings.Contains("sdp", script[:1]) || script == "s" {
			return nil, false
		}
		if command.verb, script = script[0], script[1:]; command.verb == 's' {
			delimiter := script[0]
			script = script[1:]
			command.pattern = compile(field(delimiter))
			command.replacement = template(field(delimiter))
			rest := strings.TrimLeft(script, "gp")
			command.flags, script = script[:len(script)-len(rest)], rest
		}
		commands = append(commands, command)
	}
	return commands, ok
}

func cutUnescaped(text string, delimiter byte) (before, after string, found bool) {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == delimiter:
			return out.String(), text[i+1:], true
		case text[i] == '\\' && i+1 < len(text):
			if i++; text[i] != delimiter {
				out.WriteByte('\\')
			}
		}
		out.WriteByte(text[i])
	}
	return "", "", false
}

// template respells sed's replacement text as package regexp has it.
var template = strings.NewReplacer(
	`$`, `$$`, `\$`, `$$`, `&`, `${0}`, `\&`, `&`, `\n`, "\n", `\\`, `\`, `\0`, `${0}`, `\1`, `${1}`, `\2`, `${2}`, `\3`, `${3}`,
	`\4`, `${4}`, `\5`, `${5}`, `\6`, `${6}`, `\7`, `${7}`, `\8`, `${8}`, `\9`, `${9}`, `\`, ``,
).Replace
