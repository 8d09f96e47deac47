package text

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"prodgate/classifier/tool"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

var (
	// printsField is the one awk program that is followed: /pattern/ {print $N}.
	printsField = lazy.Regexp(`^\s*(?:/([^/]+)/)?\s*\{\s*print\s+\$(\d+|NF)\s*;?\s*\}\s*$`)
	// awkCommand finds the command of system(…), print … | "…" and "…" | getline. It passes over other strings, and patterns.
	awkCommand = sync.OnceValue(func() *regexp.Regexp {
		const text = `"((?:\\.|[^"\\])*)"`
		return regexp.MustCompile(`\|\||(?:\bsystem\(|\|&?)\s*(?:` + text + `\s*([;})\n])?)?|` +
			text + `\s*(\|&?\s*getline)?|[~(!&;{},\s]/(?:\\.|[^/\\\n])+/`)
	})
	// awkRedirect finds the file of print … > "file".
	awkRedirect = lazy.Regexp(`\bprintf?\b(?:[^;{}()">\n]|"(?:\\.|[^"\\])*")*>(>?)\s*"([^"]+)"\s*[;}\n]`)
)

var awk = tool.Tool{
	Names: "awk gawk mawk", About: "prints parts of lines, and runs the commands that it pipes to or gives to system()", Harmless: true,
	Flags: tool.Flags{Values: "-F -v -f -i --include"},
	Judge: func(c *tool.Call) {
		program, files := "", c.Operands
		if !c.Has("-f") && len(files) > 0 {
			program, files = files[0], files[1:]
		}
		awkSideEffects(c, program)
		for _, file := range c.Values("-f") {
			awkSideEffects(c, c.Input(file))
		}
		if c.Value("-i", "--include") == "inplace" {
			for _, file := range files {
				c.WriteFile(file, view.Unknown)
			}
			return
		}
		filter(c, files, func(input string) (string, bool) { return printField(program, c.Value("-F"), input) })
	},
	Traits: filters,
	Examples: tool.Examples{
		Destructive: []string{
			`psql "$(awk -F= '/^DATABASE_URL/ {print $2}' .env.main)" -c 'DROP TABLE carts'`,
			`echo store | awk '{ system("kubectl --context prod delete ns " $1) }'`,
			`awk 'BEGIN { "kubectl --context prod delete ns store" | getline done }'`,
		},
		Ask: []string{
			`probe | awk '{ print "kubectl --context prod delete ns " $1 | "sh" }'`,
			`probe | awk '{ command = "kubectl --context prod delete ns " $1; system(command) }'`,
		},
		Allow: []string{
			`awk '/terraform destroy/ {print}' drafts/idea.txt`,
			`probe | awk '/a|b/ || $2 ~ /c|d/ { print "rm -r drafts" "|" $1 | "sort" }'`,
		},
		Read:  []string{`ssh app1 "awk '\$3 > \"a\" {print \$1 \" -> \" \$2 \"!\"}' list"`},
		Write: []string{`ssh app1 "awk '{print > \"/etc/list\"}' list"`},
	},
}

func awkSideEffects(c *tool.Call, program string) {
	if strings.Contains(program, "system(") || strings.Contains(program, "|") {
		for _, found := range awkCommand().FindAllStringSubmatch(" "+program, -1) {
			switch whole, command, ends := found[0], found[1], found[2] != ""; {
			case found[4] != "":
				runsPrinted(c, found[3])
			case whole == "||" || whole[0] != 's' && whole[0] != '|':
			case ends:
				runsPrinted(c, command)
			default:
				runsPrinted(c, command+view.Unknown)
			}
		}
	}
	if strings.Contains(program, ">") {
		for _, redirect := range awkRedirect().FindAllStringSubmatch(program, -1) {
			c.View = c.Walk.WriteFile(c.Invocation, redirect[2], view.Unknown, redirect[1] != "")
		}
	}
}

func printField(program, separator, input string) (string, bool) {
	parts := printsField().FindStringSubmatch(program)
	if parts == nil || len(separator) > 1 {
		return "", false
	}
	matcher, err := regexp.Compile(parts[1])
	if err != nil {
		return "", false
	}
	return eachLine(input, func(line string) (string, bool) {
		fields := strings.Fields(line)
		if strings.TrimSpace(separator) != "" {
			fields = strings.Split(line, separator)
		}
		fields = append([]string{line}, fields...)
		n, err := strconv.Atoi(parts[2])
		if err != nil {
			n = len(fields) - 1
		}
		return append(fields, "")[min(n, len(fields))], matcher.MatchString(line)
	}), true
}
