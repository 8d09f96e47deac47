package text

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var (
	// printsField is the one awk program that is followed: /pattern/ {print $N}.
	printsField = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:/([^/]+)/)?\s*\{\s*print\s+\$(\d+|NF)\s*;?\s*\}\s*$`)
	})
	awkSystem = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bsystem\(\s*"((?:\\.|[^"\\])*)"\s*(\))?`) })
	// awkRedirect finds the file of print … > "file".
	awkRedirect = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\bprintf?\b(?:[^;{}()">\n]|"(?:\\.|[^"\\])*")*>(>?)\s*"([^"]+)"\s*[;}\n]`)
	})
)

var awk = tool.Tool{
	Names: "awk gawk mawk", About: "prints parts of lines, and runs the commands in its system() calls", Harmless: true,
	Flags: tool.Flags{Values: "-F -v -f -i --include"},
	Judge: func(c *tool.Call) {
		program, files := "", c.Operands
		if !c.Has("-f") && len(files) > 0 {
			program, files = files[0], files[1:]
		}
		awkSideEffects(c, program)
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
		},
		Allow: []string{`awk '/terraform destroy/ {print}' drafts/idea.txt`},
		Read:  []string{`ssh app1 "awk '\$3 > \"a\" {print \$1 \" -> \" \$2 \"!\"}' list"`},
		Write: []string{`ssh app1 "awk '{print > \"/etc/list\"}' list"`},
	},
}

func awkSideEffects(c *tool.Call, program string) {
	if strings.Contains(program, "system(") {
		for _, call := range awkSystem().FindAllStringSubmatch(program, -1) {
			if call[2] == "" {
				call[1] += view.Unknown
			}
			c.Shell(c.View, strings.ReplaceAll(call[1], `\"`, `"`))
		}
		c.Stdout = view.Unknown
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
