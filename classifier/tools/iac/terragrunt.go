package iac

import (
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/terraform"
)

var terragrunt = &tool.Tool{
	Names: "terragrunt",
	About: "As Terraform, through each unit's remote_state, generated providers, inputs and IAM role.",
	Flags: tool.Flags{SingleDash: true, Values: terraformValues + " -working-dir -tf-path -iam-assume-role -iam-assume-role-duration " +
		"-iam-assume-role-session-name -log-level -log-format -download-dir -source -source-map -feature -experiment -out-dir -json-out-dir " +
		"-queue-exclude-dir -queue-include-dir -provider-cache-dir -auth-provider-cmd -terragrunt-working-dir -terragrunt-config " +
		"-terragrunt-tfpath -terragrunt-iam-role -terragrunt-log-level -terragrunt-download-dir -terragrunt-source -terragrunt-parallelism " +
		"-terragrunt-exclude-dir -terragrunt-include-dir -filters-file -graph-root -iam-assume-role-web-identity-token -log-custom-format " +
		"-no-tip -strict-control -report-file -report-format -report-schema-file -cas-clone-depth -version-manager-file-name " +
		"-provider-cache-hostname -provider-cache-port -provider-cache-token -provider-cache-registry-names"},
	Target: stateTarget,
	Judge:  judgeTerragrunt,
	Rules: append([]tool.Rule{
		{Verbs: "hcl|hclfmt|hclvalidate|info|terragrunt-info|render|render-json|find|fd|list|ls|dag|graph-dependencies|" +
			"output-module-groups|validate-inputs|catalog|scaffold|generate|clean", Impact: tool.Read},
		{Verbs: "backend delete", Impact: tool.Destructive, Does: "deletes the state"},
		{Verbs: "backend bootstrap|migrate", Impact: tool.Write},
	}, terraformRules...),
	Examples: tool.Examples{
		Read: []string{
			"AWS_PROFILE=prod terragrunt run --all -- plan -destroy", "AWS_PROFILE=prod terragrunt hcl fmt", "AWS_PROFILE=prod terragrunt plan-all",
		},
		NonProd: []string{"terragrunt destroy --all --non-interactive"},
		Write: []string{
			"terragrunt apply --iam-assume-role arn:aws:iam::500000000001:role/Deploy", "AWS_PROFILE=oncall terragrunt stack run apply",
		},
		Destructive: []string{
			"AWS_PROFILE=prod terragrunt run --all -- apply -destroy", "AWS_PROFILE=prod terragrunt destroy-all",
			"AWS_PROFILE=prod terragrunt run --report-file out.csv -- destroy",
			"AWS_PROFILE=prod terragrunt --terragrunt-working-dir network run-all destroy",
			"terragrunt exec -- kubectl --context prod delete ns store",
		},
		Unknown: []string{"terragrunt apply --working-dir envs/prod/network"},
	},
}

func locateUnits(c *tool.Call, run terraform.Run) target.Target {
	return terraform.LocateUnits(c.Scene(), terraform.Terragrunt{
		Run:    run,
		Config: c.Setting("-config", "-terragrunt-config", "$TG_CONFIG", "$TERRAGRUNT_CONFIG").Value,
		Role:   c.Setting("-iam-assume-role", "-terragrunt-iam-role", "$TG_IAM_ASSUME_ROLE", "$TERRAGRUNT_IAM_ROLE"),
		All:    c.On("-all", "-a", "-graph", "-filter", "-filters-file", "-filter-affected") || c.View.Getenv("TG_ALL") == "true",
	})
}

// judgeTerragrunt rewrites each way of naming a Terraform verb as "VERB [-all]".
func judgeTerragrunt(c *tool.Call) {
	if dir := c.Setting("-working-dir", "-terragrunt-working-dir", "$TG_WORKING_DIR", "$TERRAGRUNT_WORKING_DIR").Value; dir != "" {
		c.View = c.View.Chdir(dir)
	}
	if c.Operand(0) == "exec" {
		c.Run(c.Child(c.Operands[1:]...))
		return
	}
	args := slices.DeleteFunc(slices.Clone(c.Args[1:]), func(arg string) bool { return arg == "--" })
	for _, word := range c.Operands[:min(2, len(c.Operands))] {
		at := slices.Index(args, word)
		verb, all := strings.CutSuffix(word, "-all")
		switch {
		case word == "run":
			args = slices.Delete(args, at, at+1)
		case word == "run-all" || word == "stack" || word == "graph" && len(c.Operands) > 1:
			args[at] = "-all"
		case all && word[0] != '-':
			args = slices.Replace(args, at, at+1, "-all", verb)
		}
	}
	c.Parse(args)
	judgeTerraform(c, args)
}
