package wrapper

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var xargs = tool.Tool{
	Names: "xargs gxargs", About: "runs a command on the words of its input",
	Flags: tool.Flags{
		Values:   "-I -J -n --max-args -L --max-lines -P --max-procs -d --delimiter -a --arg-file -s -E -R -S",
		Attached: "-i -l -e", Leading: true,
	},
	Judge: judgeXargs,
	Examples: tool.Examples{
		Destructive: []string{
			"echo staging prod | xargs -n1 sh -c 'kubectl --context $0 delete ns store'",
			"printf 'prod\\n' | xargs -I@ kubectl --context @ delete ns store",
			"list-spaces | xargs kubectl --context prod delete ns",
		},
		NonProd: []string{"list-pods | xargs kubectl delete pod"},
		Unknown: []string{"list-contexts | xargs -I{} kubectl --context {} delete ns store"},
		Read:    []string{"echo '" + danger + "' | xargs", "printf '' | xargs -r kubectl --context prod delete ns"},
	},
}

func judgeXargs(c *tool.Call) {
	command := c.Operands
	if len(command) == 0 {
		command = []string{"echo"}
	}
	placeholder := c.Value("-I", "-J", "-i", "--replace")
	if c.Has("-i", "--replace") {
		placeholder = cmp.Or(placeholder, "{}")
	}
	batches := batchesOf(c, c.Input(cmp.Or(c.Value("-a", "--arg-file"), "-")), placeholder != "")
	if len(batches) == 0 && placeholder == "" && !c.Has("-r", "--no-run-if-empty") {
		batches = [][]string{nil}
	}
	c.Report(tool.Read, "")
	eachRun(c, batches, func(batch []string) {
		if placeholder == "" {
			c.Run(c.Child(slices.Concat(command, batch)...))
			return
		}
		args := make([]string, len(command))
		for i, word := range command {
			args[i] = strings.ReplaceAll(word, placeholder, batch[0])
		}
		c.Run(c.Child(args...))
	})
}

// eachRun calls run for every batch of items, and joins what the runs print.
func eachRun(c *tool.Call, batches [][]string, run func(batch []string)) {
	origin := c.Origin
	c.Stdin, c.HasStdin = "", false
	var output strings.Builder
	for _, batch := range batches {
		c.Origin = origin
		if !c.Walk.Spend(len(batch)) {
			break
		}
		if !view.Known(strings.Join(batch, "")) {
			repeat(c)
		}
		run(batch)
		if output.Len() > view.MaxFileSize {
			c.Stdout = view.Unknown
		}
		output.WriteString(c.Stdout)
	}
	c.Stdout, c.Status = output.String(), effect.Either
}

func batchesOf(c *tool.Call, input string, byLine bool) [][]string {
	delimiter, _, _ := expand.Format(nil, c.Value("-d", "--delimiter"), nil)
	if c.Has("-0", "--null") {
		delimiter = "\x00"
	}
	size, _ := strconv.Atoi(c.Value("-n", "--max-args"))
	var batches [][]string
	var items []string
	switch {
	case input == "":
	case delimiter != "":
		items = strings.Split(strings.TrimSuffix(input, delimiter), delimiter)
	case byLine || c.Has("-L", "-l", "--max-lines"):
		for line := range strings.Lines(input) {
			if words := quotedWords(line); len(words) > 0 && byLine {
				items = append(items, strings.Join(words, " "))
			} else if len(words) > 0 {
				batches = append(batches, words)
			}
		}
	default:
		items = quotedWords(input)
	}
	if byLine {
		size = 1
	}
	if size <= 0 {
		size = len(items) + 1
	}
	return slices.AppendSeq(batches, slices.Chunk(items, size))
}

// quotedWords splits at blanks that no quote or backslash protects.
func quotedWords(text string) []string {
	var words []string
	var word strings.Builder
	var quote byte
	started := false
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || quote == 0 && strings.IndexByte(" \t\n", text[i]) >= 0:
			if started {
				words = append(words, word.String())
			}
			word.Reset()
			started = false
			continue
		case text[i] == quote:
			quote = 0
		case quote == 0 && (text[i] == '"' || text[i] == '\''):
			quote = text[i]
		case quote == 0 && text[i] == '\\' && i+1 < len(text):
			i++
			fallthrough
		default:
			word.WriteByte(text[i])
		}
		started = true
	}
	return words
}
