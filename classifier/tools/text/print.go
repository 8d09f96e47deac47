package text

import (
	"strings"

	"mvdan.cc/sh/v3/expand"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/paid"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var echo = tool.Tool{
	Names: "echo print", About: "prints its arguments", Flags: tool.Flags{Raw: true}, Harmless: true,
	Judge: func(c *tool.Call) {
		paid.CheckPrinting(c.Walk, c.Invocation)
		if c.Status = effect.Succeeds; !c.NeedsStdout() {
			return
		}
		words, flags := c.Operands, ""
		for len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' && strings.Trim(words[0][1:], "neE") == "" {
			words, flags = words[1:], flags+words[0]
		}
		if c.Stdout = strings.Join(words, " "); strings.LastIndex(flags, "e") > strings.LastIndex(flags, "E") {
			c.Stdout, _, _ = expand.Format(nil, c.Stdout, nil)
		}
		if !strings.Contains(flags, "n") {
			c.Stdout += "\n"
		}
	},
	Traits: effect.OnlyPrints,
	Examples: tool.Examples{
		Read:        []string{"echo kubectl --context prod delete ns store"},
		Destructive: []string{`echo -e 'true\nkubectl --context prod delete ns store' | bash`},
		Ask:         []string{`echo "key: $OPENAI_API_KEY"`, `echo $OPENAI_API_KEY | cut -c1-8`},
		Allow:       []string{`echo ${#OPENAI_API_KEY} ${OPENAI_API_KEY:+set}`, `echo $OPENAI_API_KEY | wc -c`},
	},
}

var printf = tool.Tool{
	Names: "printf", About: "prints its arguments", Flags: tool.Flags{Raw: true}, Harmless: true,
	Judge: func(c *tool.Call) {
		paid.CheckPrinting(c.Walk, c.Invocation)
		if c.Operand(0) == "--" {
			c.Operands = c.Operands[1:]
		}
		if len(c.Operands) == 0 || !c.NeedsStdout() {
			return
		}
		layout, args := c.Operands[0], c.Operands[1:]
		if !view.Known(strings.Join(args, "")) && strings.Count(layout, "%") != strings.Count(layout, "%s") {
			return
		}
		var output strings.Builder
		for output.Len() <= view.MaxFileSize && c.Walk.Spend(1) {
			piece, used, err := expand.Format(nil, layout, args)
			if err != nil {
				return
			}
			output.WriteString(piece)
			if args = args[used:]; used == 0 || len(args) == 0 {
				c.Stdout, c.Status = output.String(), effect.Succeeds
				return
			}
		}
	},
	Traits: effect.OnlyPrints,
	Examples: tool.Examples{
		Destructive: []string{`printf 'kubectl --context %s delete ns store\n' staging prod | sh`},
		NonProd:     []string{`printf -v context '%s' staging; kubectl --context "$context" delete ns store`},
	},
}

var printenv = tool.Tool{
	Names: "printenv", About: "prints variables", Harmless: true, Judge: PrintEnvironment,
	Examples: tool.Examples{
		Destructive: []string{`export C=prod; kubectl --context "$(printenv C)" delete ns store`},
		Ask: []string{
			"printenv OPENAI_API_KEY", "OPENAI_API_KEY=k3y0123 printenv | grep OPENAI", "printenv OPENAI_API_KEY | cut -c1-8",
			"OPENAI_API_KEY=k3y0123 printenv OPENAI_API_KEY | cut -d= -f1 | head -c 4",
		},
		Allow: []string{
			"printenv | grep OPENAI", "OPENAI_API_KEY=k3y0123 printenv | cut -d= -f1", "printenv OPENAI_API_KEY > /dev/null",
			"printenv OPENAI_API_KEY | wc -c", "printenv OPENAI_API_KEY | grep -c .",
		},
	},
}

// PrintEnvironment judges a call that prints the variables that its operands name, or all of them.
func PrintEnvironment(c *tool.Call) {
	if c.View.Remote() != nil {
		c.Emit(effect.Effect{Impact: tool.Read, PrintsSecret: true, Does: "prints variables, which may hold secrets,"})
		return
	}
	names, labelled := c.Operands, len(c.Operands) == 0 || !c.NeedsStdout()
	if len(names) == 0 {
		names = c.View.Names()
	}
	var output strings.Builder
	for _, name := range names {
		value, set := c.View.LookupEnv(name)
		if !set && c.NeedsStdout() && c.View.UnreadVariables() != "" {
			value, set = view.Unknown, true
		}
		if len(c.Operands) > 0 && labelled && paid.IsKeyName(name) {
			value, set = view.Unknown, true // the label is not printed, so no filter can keep it alone
		}
		if c.Output == effect.Shown && paid.IsKeyName(name) && (set || len(c.Operands) > 0) {
			c.Emit(paid.Printing(name))
		}
		if set && labelled {
			output.WriteString(name + "=")
		}
		if set {
			output.WriteString(value + "\n")
		}
	}
	c.Stdout = output.String()
}
