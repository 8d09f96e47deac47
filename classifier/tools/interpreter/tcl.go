package interpreter

import "strings"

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
