package wrapper

import (
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/text"
	"prodgate/envdetect/shellword"
)

var env = tool.Tool{
	Names: "env cross-env cross-env-shell", About: "runs a command with other variables, or prints them", Harmless: true,
	Flags: tool.Flags{Values: "-u --unset -C --chdir -S --split-string -P", Leading: true},
	Judge: func(c *tool.Call) {
		v, words := c.View, c.Operands
		if c.Has("-i", "--ignore-environment") || c.Operand(0) == "-" {
			v = v.ClearEnv()
		}
		if c.Operand(0) == "-" {
			words = words[1:]
		}
		for _, name := range c.Values("-u", "--unset") {
			v = v.Unsetenv(name)
		}
		v, words = assignments(v.Chdir(c.Value("-C", "--chdir")), words)
		switch {
		case c.Has("-S", "--split-string"):
			c.Shell(v, c.Value("-S", "--split-string")+" "+shellword.Quote(words...))
		case c.Name == "cross-env-shell":
			c.Shell(v, strings.Join(words, " "))
		case len(words) > 0:
			run(c, v, words)
		default:
			c.View, c.Operands = v, nil
			text.PrintEnvironment(c)
		}
	},
	Examples: tool.Examples{
		Destructive: []string{
			"env -i AWS_PROFILE=prod aws s3 rb s3://carts", "env -S '" + danger + "'",
			"env $(cat .env.main | xargs) sh -c 'psql $DATABASE_URL -c \"TRUNCATE carts\"'",
		},
		NonProd: []string{"export AWS_PROFILE=prod; env -u AWS_PROFILE aws s3 rb s3://carts"},
		Ask:     []string{"env OPENAI_API_KEY=k3y0123 | grep -i key"},
	},
}
