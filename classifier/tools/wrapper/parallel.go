package wrapper

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

var parallel = tool.Tool{
	Names: "parallel", About: "runs a shell command on each of its inputs",
	Flags: tool.Flags{Values: `-j --jobs -P -n -N -I -a --arg-file --colsep --delay --timeout --joblog --results --halt
		--retries`, Leading: true},
	Judge: judgeParallel,
	Examples: tool.Examples{
		Destructive: []string{
			"parallel kubectl --context {} delete ns store ::: staging prod",
			"parallel -j2 kubectl --context {2} delete ns {1} ::: store ::: prod",
			"echo '" + danger + "' | parallel",
		},
		NonProd: []string{"parallel kubectl delete ns ::: one two"},
	},
}

func judgeParallel(c *tool.Call) {
	if c.Has("--dry-run", "--dryrun") {
		return
	}
	command, sources := parallelSources(c)
	eachRun(c, combinations(sources), func(batch []string) {
		c.Shell(c.View, fill(strings.Join(command, " "), cmp.Or(c.Value("-I"), "{}"), batch))
	})
}

// parallelSources returns the command, and the inputs after each ":::" or in the files after each "::::".
func parallelSources(c *tool.Call) (command []string, sources [][]string) {
	separator := ""
	for _, word := range c.Operands {
		switch last := len(sources) - 1; {
		case strings.HasPrefix(word, ":::"):
			sources, separator = append(sources, nil), word
		case separator == "":
			command = append(command, word)
		case strings.HasPrefix(separator, "::::"):
			sources[last] = append(sources[last], lines(c.Input(word))...)
		default:
			sources[last] = append(sources[last], word)
		}
	}
	if len(sources) == 0 {
		sources = [][]string{lines(c.Input(cmp.Or(c.Value("-a", "--arg-file"), "-")))}
	}
	return command, sources
}

// combinations returns every way of taking one item from each source. If they are too many, the later items are unknown.
func combinations(sources [][]string) [][]string {
	const most = 1000
	batches := [][]string{nil}
	for _, source := range sources {
		if len(batches) > 1 && len(batches)*len(source) > most {
			source = []string{view.Unknown}
		}
		var product [][]string
		for _, batch := range batches {
			for _, item := range source {
				product = append(product, append(slices.Clip(batch), item))
			}
		}
		batches = product
	}
	return batches
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

func fill(template, placeholder string, items []string) string {
	if template == "" {
		return strings.Join(items, " ")
	}
	pairs := []string{placeholder, shellword.Quote(items...)}
	for i, item := range items {
		pairs = append(pairs, "{"+strconv.Itoa(i+1)+"}", shellword.Quote(item))
	}
	for _, part := range []string{"{.}", "{/}", "{//}", "{/.}"} {
		pairs = append(pairs, part, view.Unknown)
	}
	if filled := strings.NewReplacer(pairs...).Replace(template); filled != template {
		return filled
	}
	return template + " " + shellword.Quote(items...)
}

var concurrently = tool.Tool{
	Names: "concurrently conc", About: "runs each operand as a shell command",
	Flags: tool.Flags{Values: "-n --names -c --prefix-colors -p --prefix -s --success -m --max-processes --restart-tries"},
	Judge: func(c *tool.Call) {
		for _, command := range c.Operands {
			if runner, script, ok := strings.Cut(command, ":"); ok && lexicon.Set("npm pnpm yarn bun").Has(runner) {
				command = "run-p " + shellword.Quote(script)
			}
			c.Shell(c.View, command)
		}
	},
	Examples: tool.Examples{Destructive: []string{"concurrently -n a,b 'sleep 1' '" + danger + "'"}},
}
