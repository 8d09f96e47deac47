package iac

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"prodgate/classifier/argv"
	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/terraform"
	"prodgate/envdetect/view"
)

const terraformValues = "-var -var-file -target -exclude -replace -out -state -state-out -backup -backup-out -backend-config -lock-timeout " +
	"-parallelism -plugin-dir -from-module -lockfile -config -generate-config-out -filter -test-directory -id -plan -type -platform " +
	"-fs-mirror -net-mirror -target-file -exclude-file -junit-xml -cloud-run"

var terraformCLI = &tool.Tool{
	Names: "terraform tofu",
	About: "The state (backend, workspace and what it holds) and each provider's credentials, or those of a saved plan.",
	Flags: tool.Flags{Values: terraformValues, SingleDash: true},
	Target: func(c *tool.Call) target.Target {
		if len(c.Args) == 1 && !terraform.IsModule(c.View) {
			return target.Target{} // status has nothing to show here
		}
		return stateTarget(c)
	},
	Status: "terraform",
	Judge: func(c *tool.Call) {
		if dir := c.Value("-chdir"); dir != "" {
			c.View = c.View.Chdir(dir)
		}
		judgeTerraform(c, c.Args[1:])
	},
	Rules: terraformRules,
	Examples: tool.Examples{
		Read: []string{
			"TF_WORKSPACE=flagship terraform plan -destroy -out wipe.plan",
			"TF_WORKSPACE=flagship terraform output -json",
			"TF_WORKSPACE=flagship terraform state show destroy",
			"TF_WORKSPACE=flagship terraform state rm -dry-run aws_db_instance.main",
			"TF_WORKSPACE=flagship terraform destroy -h",
			"TF_WORKSPACE=flagship terraform -help destroy",
			"TF_WORKSPACE=flagship tofu init -upgrade -reconfigure",
			"terraform workspace select -or-create flagship",
		},
		NonProd: []string{
			"terraform destroy -auto-approve",
			"terraform workspace select flagship && terraform workspace select trial && terraform destroy",
			"terraform -chdir=a workspace select flagship && terraform -chdir=b destroy",
			"terraform workspace new review-12",
			`TF_CLI_ARGS_apply="-var commit=$(pick)" terraform apply`,
			"terraform apply -var-file env/staging.tfvars -var name=prod-like",
			"terraform plan -destroy -out=p && terraform apply p",
		},
		Write: []string{
			"AWS_PROFILE=oncall terraform apply",
			"TF_WORKSPACE=flagship terraform apply -replace aws_instance.web",
			"TF_WORKSPACE=flagship terraform apply -replace=aws_route_table.private",
			"TF_WORKSPACE=flagship TF_CLI_ARGS_apply=-destroy terraform apply -destroy=false",
			"TF_WORKSPACE=flagship TF_CLI_ARGS_plan=-destroy terraform apply",
			"TF_WORKSPACE=flagship terraform state mv a.b a.c",
			"TF_WORKSPACE=flagship terraform taint aws_db_instance.main",
			"TF_WORKSPACE=flagship terraform init -migrate-state",
			"TF_WORKSPACE=flagship terraform apply missing.plan",
			"TF_WORKSPACE=flagship tofu test",
			"terraform workspace delete flagship",
			"export TF_WORKSPACE=flagship; terraform plan -destroy -out=p; terraform plan -out=p && terraform apply p",
		},
		Destructive: []string{
			"TF_WORKSPACE=production tofu destroy -target=module.web",
			"TF_WORKSPACE=flagship terraform apply --destroy",
			`TF_WORKSPACE=flagship TF_CLI_ARGS="-no-color '-destroy'" terraform apply`,
			`TF_WORKSPACE=flagship terraform apply -replace='module.db["eu.west"].google_sql_database_instance.main[0]'`,
			"export AWS_PROFILE=prod; terraform taint aws_ebs_volume.data && terraform apply",
			"export AWS_PROFILE=prod; terraform plan -destroy -out wipe && terraform apply ./wipe",
			"terraform workspace new prod-eu && terraform destroy",
			"terraform workspace delete -force flagship",
		},
		Unknown: []string{
			"terraform apply -var-file=env/prod.tfvars",
			"TF_VAR_environment=production terraform apply",
			"terraform apply drafts/idea.txt",
			`TF_CLI_ARGS="$(pick)" terraform apply`,
			`terraform workspace select "$(pick)" && terraform apply`,
			`terraform -chdir="$(pick)" destroy`,
			"AWS_PROFILE=stranger TF_WORKSPACE=dev terraform destroy",
		},
	},
}

var terraformRules = []tool.Rule{
	{Verbs: "apply|destroy", Then: apply},
	{Verbs: "plan", Impact: tool.Read, Then: notePlan},
	{Verbs: "init", When: tool.Flag("-migrate-state", "-force-copy"), Then: moveState},
	{Verbs: "init", Impact: tool.Read, Then: noteInit},
	{Verbs: "state pull", Impact: tool.Read, PrintsSecret: true, Does: "prints the state, secrets included,"},
	{Verbs: "output|show", When: tool.Flag("-json", "-raw", "-show-sensitive"), Impact: tool.Read, PrintsSecret: true,
		Does: "prints sensitive values"},
	{Verbs: "workspace|env show", Impact: tool.Read, Then: func(c *tool.Call) { c.Stdout = terraform.Workspace(c.View).Value + "\n" }},
	{Verbs: "validate|fmt|show|output|graph|providers|get|console|login|logout|metadata|modules|query|version, " +
		"state list|ls|show|identities, workspace|env list, stacks init|validate|fmt|providers-lock|list|version", Impact: tool.Read},
	{Verbs: "state|workspace", When: provider.NoObjects, Impact: tool.Read},
	{Verbs: "state", When: tool.Flag("-dry-run"), Impact: tool.Read},

	{Verbs: "workspace|env select", Then: func(c *tool.Call) {
		noteWorkspace(c)
		c.Emit(effect.Effect{Impact: tool.Read, Switches: true, Does: tool.Phrase("selects the workspace", c.Object(0))})
	}},
	{Verbs: "workspace|env new", Impact: tool.Write, Does: "creates the workspace", Target: ofWorkspace, Then: noteWorkspace},
	{Verbs: "workspace|env delete", When: tool.Flag("-force"), Impact: tool.Destructive, Does: "deletes the state of the workspace",
		Target: ofWorkspace},
	{Verbs: "workspace|env delete", Impact: tool.Write, Does: "deletes the empty workspace", Target: ofWorkspace},

	{Verbs: "state push", Impact: tool.Destructive, Does: "overwrites the state with"},
	{Verbs: "state rm|remove", Impact: tool.Write, Does: "removes from the state"},
	{Verbs: "state mv|move|replace-provider", Impact: tool.Write, Does: "renames in the state"},
	{Verbs: "import", Impact: tool.Write, Does: "adds to the state"},
	{Verbs: "refresh", Impact: tool.Write, Does: "refreshes the state"},
	{Verbs: "taint|untaint", Impact: tool.Write, Does: "changes whether the next apply replaces", Then: noteTaint},
	{Verbs: "force-unlock", Impact: tool.Write, Does: "breaks the state's lock"},
	{Verbs: "test", Impact: tool.Write, Does: "creates and destroys the resources of its tests"},
}

func ofWorkspace(c *tool.Call) target.Target {
	run := runOf(c)
	run.Workspace = envdetect.Setting{Value: c.Object(0), Source: c.Operation()}
	t, _ := locate(c, run)
	return t
}

func moveState(c *tool.Call) {
	before := stateTarget(c)
	noteInit(c)
	c.Emit(effect.Effect{
		Impact: tool.Write, Does: "moves the state to another backend",
		Locate: func() target.Target { return target.All(before, stateTarget(c)) },
	})
}

func noteWorkspace(c *tool.Call) { c.View = terraform.WithWorkspace(c.View, c.Object(0)) }

// noteInit records a new backend. Without these flags, init keeps the one that it has.
func noteInit(c *tool.Call) {
	if c.Has("-backend-config", "-reconfigure", "-migrate-state", "-force-copy") && !isOff(c.Value("-backend")) {
		c.View = terraform.WithInit(c.View, c.Values("-backend-config"))
	}
}

// hidesAFlag reports whether more than a flag's value is unknown among words.
func hidesAFlag(c *tool.Call, words []string) bool {
	preset := *c
	preset.Parse(words)
	return !view.Known(strings.Join(preset.Operands, "")) ||
		slices.ContainsFunc(preset.Options, func(option argv.Option) bool { return !view.Known(option.Name) })
}

// judgeTerraform puts the flags of TF_CLI_ARGS before those in args, which therefore win.
func judgeTerraform(c *tool.Call, args []string) {
	verb := c.Operands[:min(len(c.Operands), 1)]
	if slices.Contains([]string{"state", "workspace", "providers"}, c.Operand(0)) {
		verb = c.Operands[:min(len(c.Operands), 2)]
	}
	var preset []string
	for _, name := range []string{"TF_CLI_ARGS_" + strings.ReplaceAll(strings.Join(verb, "_"), "-", "_"), "TF_CLI_ARGS"} {
		if text := c.View.Getenv(name); text != "" {
			words, err := shell.Fields(text, func(string) string { return view.Unknown })
			if err != nil || hidesAFlag(c, words) {
				c.View = c.View.WithUnreadVariables(name + " cannot be worked out")
			}
			preset = append(preset, words...)
		}
	}
	if preset != nil && len(verb) > 0 {
		end := slices.Index(args, verb[len(verb)-1]) + 1
		c.Parse(slices.Concat(args[:end], preset, args[end:]))
	}
	if c.Has("-h", "-v", "-version") {
		c.Report(tool.Read, "")
		return
	}
	c.ApplyRules()
}
