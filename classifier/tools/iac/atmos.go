package iac

import (
	"slices"

	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
)

var atmos = &tool.Tool{
	Names: "atmos",
	About: "The stack's name, and the AWS account of the environment.",
	Flags: tool.Flags{
		Help:       "-h",
		SingleDash: true,
		Values:     terraformValues + " -s -stack -f -file -identity -logs-level -base-path -config-path -planfile -components -query",
	},
	Target: func(c *tool.Call) target.Target {
		stack := c.Setting("-s", "-stack", "$ATMOS_STACK")
		t := staged(account(c, envdetect.Setting{}), stack).With(target.TerraformWorkspace, stack.Value, stack.Source)
		if stack.Value == "" {
			t.Doubt = "it names no stack, so it may reach any"
		}
		return t
	},
	DryRun: tool.Flag("-dry-run"),
	Judge: func(c *tool.Call) {
		if rest := c.Rest; len(rest) > 0 { // flags for Terraform itself
			c.Parse(slices.Concat(c.Args[1:len(c.Args)-len(rest)-1], rest))
		}
		c.ApplyRules()
	},
	Rules: []tool.Rule{
		{Verbs: "terraform|tf apply|deploy", When: tool.Flag("-destroy"), Impact: tool.Destructive, Does: "destroys the component"},
		{Verbs: "terraform|tf destroy, helmfile|hf destroy", Impact: tool.Destructive, Does: "destroys the component"},
		{Verbs: "terraform|tf backend delete", Impact: tool.Destructive, Does: "deletes the backend of"},
		{Verbs: "terraform|tf apply|deploy", When: replacesTypedStore, Impact: tool.Destructive, Does: "replaces a data store of"},
		{Verbs: "terraform|tf state push", Impact: tool.Destructive, Does: "overwrites the state of"},
		{Verbs: "terraform|tf apply|deploy, helmfile|hf apply|deploy|sync", Impact: tool.Write, MayDestroy: true, Does: "deploys the component"},
		{Verbs: "terraform|tf import|refresh|taint|untaint|force-unlock|test, terraform|tf state mv|rm|replace-provider", Impact: tool.Write},
		{Verbs: "describe|list|validate|vendor|docs|about|support|atlantis|init|scaffold|theme|toolchain, " +
			"auth login|logout|whoami|list|validate, helmfile|hf diff|template|lint|generate, " +
			"terraform|tf plan|plan-diff|init|validate|fmt|show|output|graph|providers|generate|clean|workspace|varfile|version|lint|" +
			"console|get|modules|login|logout|metadata, terraform|tf state list|show|pull, terraform|tf migrate plan|list", Impact: tool.Read},
	},
	Examples: tool.Examples{
		Read:    []string{"atmos terraform plan vpc -s core-ue1-prod -- -destroy", "atmos describe component destroy -s prod"},
		NonProd: []string{"atmos terraform destroy vpc --stack plat-ue2-dev"},
		Write:   []string{"atmos terraform apply vpc --stack=plat-ue2-prod", "atmos workflow rollout -s production"},
		Destructive: []string{
			"atmos terraform destroy vpc -s flagship", "atmos terraform apply vpc -s prod -- -destroy",
			"atmos terraform deploy db -s prod -- -replace=aws_rds_cluster.a",
		},
		Unknown: []string{"atmos terraform apply --all"},
	},
}

func replacesTypedStore(c *tool.Call) bool { return len(storesAmong(c.Values("-replace"))) > 0 }
