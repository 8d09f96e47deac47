package iac

import (
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/terraform"
	"prodgate/envdetect/view"
)

var terramate = &tool.Tool{
	Names: "terramate",
	About: "The command of run is judged in each stack at or below the folder that --tags and --no-tags leave.",
	Flags: tool.Flags{Help: "-h", Values: "-C --chdir -B --git-change-base --tags --no-tags -j --parallel --log-level --log-fmt " +
		"--log-destination --disable-safeguards --enable-change-detection --disable-change-detection --status --deployment-status " +
		"--drift-status --target --from-target --layer --terraform-plan-file --tofu-plan-file --plan-render-timeout", Leading: true},
	Target: func(c *tool.Call) target.Target {
		stacks, doubt := chosenStacks(c)
		var each []target.Target
		for _, stack := range stacks {
			t, _ := terraform.Locate(c.Walk.Scene(stack), terraform.Run{})
			each = append(each, t)
		}
		if doubt != "" {
			each = append(each, target.Target{Doubt: doubt})
		}
		return target.All(each...)
	},
	Judge: func(c *tool.Call) {
		// Flags stand before and after the verb, and end at the command that it runs.
		var verb []string
		for len(c.Operands) > 0 && (verb == nil || slices.Equal(verb, []string{"script"})) {
			verb = append(verb, c.Operands[0])
			c.Descend()
		}
		c.Operands = append(verb, c.Operands...)
		c.ApplyRules()
	},
	Rules: []tool.Rule{
		{Verbs: "*", When: tool.Flag("--dry-run", "--help", "-h"), Impact: tool.Read},
		{Verbs: "run", Then: runInStacks},
		{Verbs: "script run", Impact: tool.CannotTell, Does: "runs the script"},
		{Verbs: "list|create|fmt|generate|debug|experimental|cloud|trigger|script|install-completions", Impact: tool.Read},
	},
	Examples: tool.Examples{
		Read: []string{
			"AWS_PROFILE=prod terramate run --changed terraform plan", "AWS_PROFILE=prod terramate run --dry-run terraform destroy",
		},
		Write:       []string{"AWS_PROFILE=prod terramate script run deploy"},
		Destructive: []string{"AWS_PROFILE=prod terramate run --reverse -j 4 -- terraform destroy"},
	},
}

// chosenStacks returns the view from each stack that the call may reach, or else from its folder.
func chosenStacks(c *tool.Call) (views []view.View, doubt string) {
	v := c.View.Chdir(c.Setting("-C", "--chdir", "$TM_ARG_CHDIR").Value)
	stacks, doubt := terraform.Stacks(v)
	if len(stacks) == 0 || c.On("--no-recursive") {
		return []view.View{v}, doubt
	}
	wanted, unwanted := strings.Join(c.Values("--tags"), ","), strings.Join(c.Values("--no-tags"), ",")
	if slices.ContainsFunc(c.Options, func(o tool.Option) bool { return strings.Contains(o.Name, "-depend") }) {
		wanted, unwanted = "", "" // as --include-all-dependents, which reaches past the tags
	}
	for _, stack := range stacks {
		if (wanted == "" || !view.Known(wanted) || hasTags(stack, wanted)) && !hasTags(stack, unwanted) {
			views = append(views, v.Chdir(stack.Dir))
		}
	}
	return views, doubt
}

// hasTags applies a filter, in which a comma means "or" and a colon "and".
func hasTags(stack terraform.Stack, filter string) bool {
	return slices.ContainsFunc(strings.Split(filter, ","), func(all string) bool {
		return !slices.ContainsFunc(strings.Split(all, ":"), func(tag string) bool { return !slices.Contains(stack.Tags, tag) })
	})
}

func runInStacks(c *tool.Call) {
	stacks, doubt := chosenStacks(c)
	if doubt != "" {
		stacks = append(stacks, c.View.WithUnreadVariables(doubt))
	}
	for _, stack := range stacks {
		c.RunIn(stack.After(c.View), c.Objects...)
	}
}
