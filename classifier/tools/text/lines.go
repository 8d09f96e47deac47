package text

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var cat = tool.Tool{
	Names: "cat", About: "prints files", Harmless: true,
	Judge: func(c *tool.Call) {
		if len(c.Options) > 0 {
			filter(c, c.Operands, unknownChange)
		} else {
			filter(c, c.Operands, nil)
		}
	},
	Traits: filters,
	Examples: tool.Examples{
		Destructive: []string{`echo prod > ctx; kubectl --context "$(cat ctx)" delete ns store`},
		Unknown:     []string{`kubectl --context "$(cat no-such-file)" delete ns store`},
		Ask:         []string{"echo OPENAI_API_KEY=k3y0123 > .env.ai; cat .env.ai"},
		Allow:       []string{"cat .env .env.main"},
	},
}

var cut = tool.Tool{
	Names: "cut", About: "prints parts of lines", Harmless: true,
	Flags: tool.Flags{Values: "-d --delimiter -f --fields -c --characters -b --bytes"},
	Judge: func(c *tool.Call) {
		filter(c, c.Operands, func(input string) (string, bool) {
			list, delimiter := c.Value("-f", "--fields"), cmp.Or(c.Value("-d", "--delimiter"), "\t")
			if list == "" {
				list, delimiter = c.Value("-c", "--characters", "-b", "--bytes"), ""
			}
			if strings.Trim(list, "0123456789,-") != "" || !onlyHas(c, "-d --delimiter -f --fields -c --characters -b --bytes") {
				return "", false
			}
			return eachLine(input, func(line string) (string, bool) {
				if !strings.Contains(line, delimiter) {
					return line, true
				}
				var kept []string
				for i, field := range strings.Split(line, delimiter) {
					if inList(list, i+1) {
						kept = append(kept, field)
					}
				}
				return strings.Join(kept, delimiter), true
			}), true
		})
	},
	Traits:   filters,
	Examples: tool.Examples{Destructive: []string{`kubectl --context "$(echo a:prod:b | cut -d: -f2)" delete ns store`}},
}

// inList reports whether a list such as "1,3-" covers n.
func inList(list string, n int) bool {
	for span := range strings.SplitSeq(list, ",") {
		from, to, ranged := strings.Cut(span, "-")
		first, _ := strconv.Atoi(from)
		last, err := strconv.Atoi(to)
		if n == first || ranged && n >= first && (err != nil || n <= last) {
			return true
		}
	}
	return false
}

var headTail = tool.Tool{
	Names: "head tail", About: "prints the start or the end of files", Harmless: true,
	Flags: tool.Flags{Values: "-n --lines -c --bytes"},
	Judge: func(c *tool.Call) {
		filter(c, c.Operands, func(input string) (string, bool) {
			count := c.Value("-n", "--lines")
			for _, option := range c.Options {
				if digit := option.Name[1:]; strings.Contains("0123456789", digit) { // -20
					count += digit
				}
			}
			n, err := strconv.Atoi(cmp.Or(count, "10"))
			if err != nil || n < 0 || len(c.Operands) > 1 || c.Has("-c", "--bytes") || !view.Known(input) {
				return "", false
			}
			lines := slices.Collect(strings.Lines(input))
			switch {
			case c.Name == "head":
				lines = lines[:min(n, len(lines))]
			case strings.HasPrefix(count, "+"):
				lines = lines[min(max(n-1, 0), len(lines)):]
			default:
				lines = lines[max(len(lines)-n, 0):]
			}
			return strings.Join(lines, ""), true
		})
	},
	Traits: filters,
	Examples: tool.Examples{
		Destructive: []string{`kubectl --context "$(printf 'staging\nprod\n' | tail -1)" delete ns store`},
		NonProd:     []string{`kubectl --context "$(printf 'staging\nprod\n' | head -n 1)" delete ns store`},
	},
}

var tr = tool.Tool{
	Names: "tr", About: "changes characters", Harmless: true,
	Judge: func(c *tool.Call) {
		filter(c, nil, func(input string) (string, bool) {
			from, knownFrom := characters(c.Operand(0))
			to, knownTo := characters(c.Operand(1))
			if !knownFrom || !knownTo || !onlyHas(c, "-d") || len(to) == 0 != c.Has("-d") {
				return "", false
			}
			return strings.Map(func(r rune) rune {
				switch i := slices.Index(from, r); {
				case i < 0:
					return r
				case len(to) == 0:
					return -1
				default:
					return to[min(i, len(to)-1)]
				}
			}, input), true
		})
	},
	Traits:   filters,
	Examples: tool.Examples{Destructive: []string{`kubectl --context "$(echo '"PROD"' | tr -d '"' | tr A-Z a-z)" delete ns store`}},
}

func characters(set string) ([]rune, bool) {
	set = strings.NewReplacer("[:upper:]", "A-Z", "[:lower:]", "a-z", "[:space:]", " \t\r\n", "[:digit:]", "0-9").Replace(set)
	set, _, _ = expand.Format(nil, set, nil)
	var all []rune
	for runes := []rune(set); len(runes) > 0; runes = runes[1:] {
		all = append(all, runes[0])
		if len(runes) > 2 && runes[1] == '-' && runes[2] < 128 {
			for r := runes[0] + 1; r <= runes[2]; r++ {
				all = append(all, r)
			}
			runes = runes[2:]
		}
	}
	return all, view.Known(set) && !strings.Contains(set, "[:")
}

var sortUniq = tool.Tool{
	Names: "sort uniq", About: "orders lines, or drops repeated ones", Harmless: true,
	Flags: tool.Flags{Values: "-o --output -k --key -t --field-separator -S -T"},
	Judge: func(c *tool.Call) {
		files, output := c.Operands, c.Value("-o", "--output")
		if c.Name == "uniq" && len(files) == 2 && !c.Has("-f", "-s", "-w") {
			files, output = files[:1], files[1]
		}
		filter(c, files, func(input string) (string, bool) {
			lines := slices.Collect(strings.Lines(eachLine(input, func(line string) (string, bool) { return line, true })))
			if c.Name == "sort" {
				slices.Sort(lines)
			}
			if c.Name == "uniq" || c.Has("-u") {
				lines = slices.Compact(lines)
			}
			if c.Has("-r") {
				slices.Reverse(lines)
			}
			return strings.Join(lines, ""), len(c.Options) == 0 || c.Name == "sort" && onlyHas(c, "-u -r")
		})
		if output != "" {
			c.WriteFile(output, view.Unknown)
		}
	},
	Traits: filters,
	Examples: tool.Examples{
		Destructive: []string{`for c in $(printf 'staging\nprod\n' | sort -u); do kubectl --context $c delete ns store; done`},
	},
}
