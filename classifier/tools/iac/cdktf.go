package iac

import (
	"cmp"
	"path/filepath"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/terraform"
)

var cdktf = &tool.Tool{
	Names: "cdktf",
	About: "As Terraform, in each stack as it was last synthesised, and the stack's name.",
	Flags: tool.Flags{Help: "-h", Values: `-a --app -o --output --outputs-file --parallelism --terraform-parallelism --var --var-file
		--log-level`},
	Target: cdktfTarget,
	Rules: []tool.Rule{
		{Verbs: "synth|synthesize|diff|plan|list|get|init|convert|output|outputs|provider|login|debug", Impact: tool.Read},
		{Verbs: "deploy|apply|watch", Impact: tool.Write, MayDestroy: true, Does: "deploys the stacks"},
		{Verbs: "destroy", Impact: tool.Destructive, Does: "destroys all that is managed by the stacks"},
	},
	Examples: tool.Examples{
		Read:        []string{"cdktf diff production"},
		NonProd:     []string{"cdktf destroy web-dev --auto-approve"},
		Write:       []string{"AWS_PROFILE=oncall cdktf deploy"},
		Destructive: []string{"cdktf destroy web-dev web-prod"},
	},
}

func cdktfTarget(c *tool.Call) target.Target {
	dir := filepath.Join(cmp.Or(c.Value("-o", "--output"), "cdktf.out"), "stacks")
	patterns := c.Objects
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	var each []target.Target
	entries, _ := c.View.ReadDir(dir)
	for _, pattern := range patterns {
		before := len(each)
		for _, entry := range entries {
			if matched, _ := filepath.Match(pattern, entry.Name()); matched {
				inside := c.Scene().In(c.View.Chdir(filepath.Join(dir, entry.Name())))
				t, _ := terraform.Locate(inside, terraform.Run{Destroys: c.Verb == "destroy"})
				each = append(each, t.With(target.Stage, entry.Name(), "the stack's name"))
			}
		}
		if len(each) == before {
			each = append(each, staged(account(c, envdetect.Setting{}), envdetect.Setting{Value: pattern, Source: "the stack's name"}))
		}
	}
	return target.All(each...)
}
