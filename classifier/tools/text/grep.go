package text

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var grep = tool.Tool{
	Names: "grep egrep fgrep rg", About: "prints matching lines", Harmless: true,
	Flags: tool.Flags{Values: "-e --regexp -f --file -m --max-count -A -B -C --after-context --before-context --context " +
		"--include --exclude --exclude-dir -g --glob -t --type -d -D"},
	Judge: func(c *tool.Call) {
		patterns, files := c.Values("-e", "--regexp"), c.Operands
		if len(patterns) == 0 && len(files) > 0 {
			patterns, files = files[:1], files[1:]
		}
		showsLines := !c.Has("-q", "--quiet", "-c", "--count", "-l", "-L", "--files-with-matches", "--files")
		if showsLines && (len(files) > 0 || c.HasStdin) {
			filter(c, files, func(input string) (string, bool) { return search(c, patterns, input) })
		}
		if c.Has("-l", "-L", "--files-with-matches", "--files-without-match") && c.NeedsStdout() {
			c.Stdout = matchingFiles(c, patterns, files)
		} else if len(files) > 1 && !c.Has("-h") && c.NeedsStdout() {
			c.Stdout = view.Unknown // each line has its file's name before it
		}
	},
	Traits: filters,
	Examples: tool.Examples{
		Destructive: []string{`psql "$(grep -E '^DATABASE_URL=' .env.main | cut -d= -f2-)" -c 'DROP TABLE carts'`},
		NonProd:     []string{`psql "$(grep -o 'postgres:.*' .env)" -c 'DROP TABLE carts'`},
		Allow: []string{
			"grep -rn 'terraform destroy' .", "echo OPENAI_API_KEY=k3y0123 > a.env; grep -c OPENAI a.env; grep DATABASE a.env",
		},
		Ask: []string{"echo OPENAI_API_KEY=k3y0123 > a.env; grep OPENAI a.env | cut -d= -f2 | head -c 9"},
	},
}

// matchingFiles returns a partly unknown line for all that grep -l may print of each folder, so
// that a change to those files is known to stay inside it. Only the gate's own files are searched.
func matchingFiles(c *tool.Call, patterns, operands []string) string {
	ending := ""
	if globs := c.Values("--include", "-g", "--glob"); len(globs) == 1 && strings.HasPrefix(globs[0], "*.") {
		if ending = globs[0][1:]; strings.ContainsAny(ending, "*?[{") {
			ending = ""
		}
	}
	if len(operands) == 0 && !c.HasStdin {
		operands = []string{"."}
	}
	end := "\n"
	if c.Has("-Z", "-0", "--null") {
		end = "\x00"
	}
	var listed strings.Builder
	for _, operand := range operands {
		for _, file := range local.Of(c).GateFiles(operand) {
			if strings.HasSuffix(file, ending) && !skips(c, operand, file) && mayList(c, patterns, c.View.Text(file)) {
				listed.WriteString(file + end)
			}
		}
		if c.View.IsDir(operand) {
			listed.WriteString(strings.TrimSuffix(operand, "/") + "/" + view.Unknown + ending + end)
		} else {
			listed.WriteString(operand + view.Unknown + end)
		}
	}
	return cmp.Or(listed.String(), view.Unknown)
}

// skips reports whether a search of operand passes over a file below it.
func skips(c *tool.Call, operand, file string) bool {
	below := strings.Split(filepath.ToSlash(strings.TrimPrefix(file, c.View.Abs(operand))), "/")
	fits := func(pattern string) bool {
		return slices.ContainsFunc(below, func(name string) bool {
			matched, _ := filepath.Match(pattern, name) // a bad pattern fits nothing
			return matched
		})
	}
	if c.Name == "rg" {
		return fits(".*") && !c.Has("--hidden", "-.", "-u")
	}
	included := c.Values("--include")
	return slices.ContainsFunc(c.Values("--exclude", "--exclude-dir"), fits) || len(included) > 0 && !slices.ContainsFunc(included, fits)
}

func mayList(c *tool.Call, patterns []string, text string) bool {
	matcher := matcherOf(c, patterns)
	if matcher == nil || c.Has("-v", "--invert-match", "-f", "--file") {
		return true
	}
	return slices.ContainsFunc(strings.Split(text, "\n"), matcher.MatchString) != c.Has("-L", "--files-without-match")
}

// matcherOf returns nil for patterns that cannot be worked out.
func matcherOf(c *tool.Call, patterns []string) *regexp.Regexp {
	alternatives := make([]string, len(patterns))
	for i, pattern := range patterns {
		switch {
		case c.Has("-F") || c.Name == "fgrep":
			alternatives[i] = regexp.QuoteMeta(pattern)
		case c.Has("-E", "-P") || c.Name != "grep":
			alternatives[i] = pattern
		default:
			alternatives[i] = fromBasic(pattern)
		}
	}
	expression := "(?:" + strings.Join(alternatives, "|") + ")"
	// \K, which Go lacks, drops what came before it from the match.
	if before, after, ok := strings.Cut(expression, `\K`); ok && c.Has("-P") {
		expression = before + "(?P<kept>" + after + ")"
	}
	switch {
	case c.Has("-x"):
		expression = "^" + expression + "$"
	case c.Has("-w"):
		expression = `\b` + expression + `\b`
	}
	if c.Has("-i", "--ignore-case") {
		expression = "(?i)" + expression
	}
	matcher, err := regexp.Compile(expression)
	if err != nil || !view.Known(expression) {
		return nil
	}
	return matcher
}

func search(c *tool.Call, patterns []string, input string) (string, bool) {
	const followed = "-e --regexp -v --invert-match -i --ignore-case -E -F -P -G -o --only-matching -w -x -h -s -m --max-count " +
		"--color -n -r -R -H"
	if !onlyHas(c, followed) || c.NeedsStdout() && c.Has("-n", "-r", "-R", "-H") {
		return "", false
	}
	matcher := matcherOf(c, patterns)
	if matcher == nil {
		return "", false
	}
	left, err := strconv.Atoi(c.Value("-m", "--max-count"))
	if err != nil {
		left = len(input)
	}
	inverts, trims := c.Has("-v", "--invert-match"), c.Has("-o", "--only-matching")
	return eachLine(input, func(line string) (string, bool) {
		if left == 0 || matcher.MatchString(line) == inverts {
			return "", false
		}
		if left--; !trims {
			return line, true
		}
		var parts []string
		for _, groups := range matcher.FindAllStringSubmatch(line, -1) {
			parts = append(parts, groups[max(matcher.SubexpIndex("kept"), 0)])
		}
		return strings.Join(parts, "\n"), true
	}), true
}

// fromBasic respells a basic regular expression, in which a backslash makes these characters special.
var fromBasic = strings.NewReplacer(
	`\\`, `\\`, `\(`, `(`, `\)`, `)`, `\{`, `{`, `\}`, `}`, `\|`, `|`, `\+`, `+`, `\?`, `?`,
	`(`, `\(`, `)`, `\)`, `{`, `\{`, `}`, `\}`, `|`, `\|`, `+`, `\+`, `?`, `\?`,
).Replace
