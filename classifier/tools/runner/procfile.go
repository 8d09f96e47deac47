package runner

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/dotenv"
)

var procfile = tool.Tool{
	Names: "foreman honcho overmind hivemind goreman forego nf",
	About: "runs the processes of a Procfile, or one command, with the variables of .env",
	Flags: tool.Flags{
		Values:  "-f --procfile -j -e --env -p --port -m --formation -c -d --root -l --processes -t --timeout",
		Help:    "-h",
		Leading: true,
	},
	Judge: judgeProcfile,
	Examples: tool.Examples{
		Read: given("Procfile", "web: echo up\nwipe: psql $DATABASE_URL -c 'TRUNCATE carts'",
			"foreman check", "honcho -e .env.main start web"),
		Destructive: slices.Concat(
			given("Procfile.dev", "wipe: psql $DATABASE_URL -c 'TRUNCATE carts'", "foreman start -f Procfile.dev -e .env.main"),
			[]string{`foreman run -e .env.main sh -c 'psql "$DATABASE_URL" -c "TRUNCATE carts"'`},
		),
	},
}

func judgeProcfile(c *tool.Call) {
	verb, path := c.Operand(0), ""
	if c.Name == "hivemind" {
		verb, path, c.Operands = "start", c.Operand(0), nil
	} else if verb != "" {
		c.Descend()
	}
	files := strings.Split(cmp.Or(c.Value("-e", "--env"), ".env"), ",")
	v := dotenv.Override(c.View.Chdir(c.Value("-d", "--root")), files...)
	switch verb {
	case "run", "r":
		c.RunIn(v, c.Operands...)
	case "start", "s":
		path = cmp.Or(path, c.Setting("-f", "--procfile", "-j", "$OVERMIND_PROCFILE").Value, "Procfile")
		text, err := v.ReadFile(path)
		for i, line := range strings.Split(text, "\n") {
			name, command, _ := strings.Cut(strings.TrimSpace(line), ":")
			isChosen := len(c.Operands) == 0 || slices.Contains(c.Operands, name) || strings.HasPrefix(c.Operands[0], "-")
			if command != "" && isChosen && !strings.HasPrefix(name, "#") {
				child := c.Child("sh")
				child.View = v
				c.Walk.Shell(effect.Script{Text: command, File: v.Abs(path), Line: i + 1}, child)
			}
		}
		finish(c, v, err)
	}
}
