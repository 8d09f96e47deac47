package interpreter

import (
	"cmp"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/runner"
)

var deno = &tool.Tool{
	Names: "deno",
	About: "Reads the code that run and eval run.",
	Flags: tool.Flags{Leading: true, Values: `-c --config --cert --conditions --ext --import-map --location --preload --require
		--seed --minimum-dependency-age --cpu-prof-dir --cpu-prof-interval --cpu-prof-name`},
	Judge: judgeDeno,
	Examples: tool.Examples{
		Allow: []string{"deno fmt drafts", `deno eval "console.log(Deno.cwd())"`},
		Write: []string{"export $(cat .env.main); deno test -A"},
		Ask: []string{
			`echo '{"tasks": {"tidy": "rm -r drafts"}}' > deno.json; deno task tidy`,
			`deno eval --ext ts "await Deno.remove('drafts', {recursive: true})"`,
			`deno -q eval "Deno.removeSync('drafts/idea.txt')"`,
			`deno eval -p "Deno.env.get('GROQ_API_KEY')"`,
		},
	},
}

func judgeDeno(c *tool.Call) {
	verb := "run"
	isVerb := len(c.Options) == 0 && !strings.ContainsAny(c.Operand(0), "./") && c.Operand(0) != "-"
	if isVerb || lexicon.Set("run eval task test").Has(c.Operand(0)) {
		verb = c.Operand(0)
		c.Descend()
	}
	args := []string{"node"}
	for _, option := range c.Options {
		switch option.Name {
		case "--env-file", "--env":
			args = append(args, "--env-file="+cmp.Or(option.Value, ".env"))
		case "-p", "--print":
			args = append(args, "--print")
		}
	}
	switch verb {
	case "run":
		c.Run(c.Child(append(args, c.Operands...)...))
	case "eval":
		c.Run(c.Child(append(append(args, "-e"), c.Operands...)...))
	case "task":
		if !runner.Script(c, c.View, c.Operands) {
			c.Opaque()
		}
	case "test":
		c.Run(c.Child(append(args, "--test")...))
		c.Opaque()
	case "", "repl", "serve", "bench", "deploy":
		c.Opaque()
	}
}
