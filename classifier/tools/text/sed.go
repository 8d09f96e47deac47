package text

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

// Sed judges a call of sed that edits nothing in place.
func Sed(c *tool.Call) {
	scripts, files := c.Values("-e", "--expression"), c.Operands
	if len(scripts) == 0 && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	filter(c, files, func(input string) (string, bool) {
		if !onlyHas(c, "-e --expression -n --quiet -E -r --regexp-extended") {
			return "", false
		}
		return Editor(c, strings.Join(scripts, "\n"))(input)
	})
	written, commands := sedSideEffects(strings.Join(scripts, "\n"))
	for _, file := range written {
		c.WriteFile(file, view.Unknown)
	}
	for _, command := range commands {
		runsPrinted(c, cmp.Or(command, view.Unknown))
	}
}

// sedSideEffects returns the files of a script's w commands and flags, and the commands of its e. An empty one is the edited line.
func sedSideEffects(script string) (files, commands []string) {
	for script += "\n"; len(script) > 1; {
		verb, rest := script[0], script[1:]
		switch verb {
		case '/':
			_, rest, _ = cutUnescaped(rest, '/')
		case '\\':
			_, rest, _ = cutUnescaped(rest[1:], rest[0])
		case 's', 'y':
			_, rest, _ = cutUnescaped(rest[1:], script[1])
			_, rest, _ = cutUnescaped(rest, script[1])
		case 'w', 'W':
			var file string
			file, rest, _ = strings.Cut(rest, "\n")
			files = append(files, strings.TrimSpace(file))
		case 'e':
			var command string
			command, rest, _ = strings.Cut(rest, "\n")
			commands = append(commands, strings.TrimSpace(strings.TrimLeft(command, "gp;")))
		case 'a', 'i', 'c', 'r', 'R', 'b', 't', 'T', ':', '#': // text, a file or a label follows
			_, rest, _ = strings.Cut(rest, "\n")
		}
		script = rest
	}
	return files, commands
}

// A sedCommand is s, d or p, on every line or on those that match an address.
type sedCommand struct {
	address, pattern *regexp.Regexp
	replacement      string
	verb             byte
	flags            string
}

// Editor returns what the script of a call of sed does to text. It follows s, d and
// p with at most one pattern as the address, and reports false for any other script.
func Editor(c *tool.Call, script string) func(input string) (string, bool) {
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
func template(replacement string) string {
	var out strings.Builder
	for i := 0; i < len(replacement); i++ {
		char, escaped := replacement[i], replacement[i] == '\\' && i+1 < len(replacement)
		if escaped {
			i++
			char = replacement[i]
		}
		switch {
		case char == '$':
			out.WriteString("$$")
		case char == '&' && !escaped:
			out.WriteString("${0}")
		case escaped && char >= '0' && char <= '9':
			out.WriteString("${" + string(char) + "}")
		case escaped && char == 'n':
			out.WriteByte('\n')
		default:
			out.WriteByte(char)
		}
	}
	return out.String()
}
