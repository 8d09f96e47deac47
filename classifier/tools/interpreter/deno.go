package interpreter

import (
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/runner"
)

var deno = &tool.Tool{
	Names: "deno",
	About: "Reads the code that run and eval run.",
	Flags: tool.Flags{Raw: true},
	Judge: judgeDeno,
	Examples: tool.Examples{
		Allow: []string{"deno fmt drafts", `deno eval "console.log(Deno.cwd())"`},
		Write: []string{"export $(cat .env.main); deno test -A"},
		Ask:   []string{`echo '{"tasks": {"tidy": "rm -r drafts"}}' > deno.json; deno task tidy`, `deno eval --ext ts "await Deno.remove('drafts', {recursive: true})"`, `deno eval -p "Deno.env.get('GROQ_API_KEY')"`},
	},
}

var denoValueFlags = []string{
	"-c", "--config", "--cert", "--conditions", "--ext", "--import-map", "--location", "--preload", "--require", "--seed",
	"--minimum-dependency-age", "--cpu-prof-dir", "--cpu-prof-interval", "--cpu-prof-name",
}

func judgeDeno(c *tool.Call) {
	verb, rest := c.Operand(0), c.Operands[min(1, len(c.Operands)):]
	if strings.ContainsAny(verb, "./") || strings.HasPrefix(verb, "-") {
		verb, rest = "run", c.Operands
	}
	args := []string{"node"}
	for ; len(rest) > 0 && len(rest[0]) > 1 && rest[0][0] == '-'; rest = rest[1:] {
		switch name, _, hasValue := strings.Cut(rest[0], "="); {
		case name == "--env-file" && hasValue:
			args = append(args, rest[0])
		case name == "--env-file" || name == "--env":
			args = append(args, "--env-file=.env")
		case name == "-p" || name == "--print":
			args = append(args, "--print")
		case slices.Contains(denoValueFlags, name) && !hasValue && len(rest) > 1:
			rest = rest[1:]
		}
	}
	switch verb {
	case "run":
		c.Run(c.Child(append(args, rest...)...))
	case "eval":
		c.Run(c.Child(append(append(args, "-e"), rest...)...))
	case "task":
		if !runner.Script(c, c.View, rest) {
			c.Opaque()
		}
	case "test":
		c.Run(c.Child(append(args, "--test")...))
		c.Opaque()
	case "", "repl", "serve", "bench", "deploy":
		c.Opaque()
	}
}
