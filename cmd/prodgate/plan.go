package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/terraform-exec/tfexec"
	"github.com/spf13/cobra"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/redact"
	"prodgate/classifier/tools/iac"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/terraform"
)

var planArgs struct {
	destroy, tofu  bool
	vars, varFiles []string
}

func init() {
	command := &cobra.Command{
		Use:   "plan [FILE]",
		Short: "Show the verdict on a Terraform plan, change by change",
		Long: "Reads the saved plan FILE, or makes a plan in this folder, and shows the verdict on applying it:\n" +
			"what is lost, which attribute forces each replacement, and which protection goes.\n" +
			"It runs Terraform or OpenTofu, and so the folder's providers. It applies nothing.",
		Example: "  prodgate plan\n  prodgate plan --var-file eu.tfvars\n  prodgate plan release.tfplan",
		Args:    cobra.MaximumNArgs(1),
		RunE:    runPlan,
	}
	flags := command.Flags()
	flags.BoolVar(&planArgs.tofu, "tofu", false, "run OpenTofu even where Terraform is installed")
	flags.BoolVar(&planArgs.destroy, "destroy", false, "plan to destroy everything")
	flags.StringArrayVar(&planArgs.vars, "var", nil, "set a variable, as `NAME=VALUE`")
	flags.StringArrayVar(&planArgs.varFiles, "var-file", nil, "read variables from a `file`")
	root.AddCommand(withJSON(command))
}

// A planReport is the gate's answer to applying a plan, and the plan in depth.
type planReport struct {
	classifier.Judgement
	Plan iac.Assessment `json:"plan"`
}

func runPlan(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && (planArgs.destroy || planArgs.vars != nil || planArgs.varFiles != nil) {
		return errors.New("a saved plan already has its variables and its mode: leave out FILE to make a new one")
	}
	runner, err := newTerraform()
	if err != nil {
		return err
	}
	if len(args) == 0 {
		dir, err := os.MkdirTemp("", "prodgate-plan-") // private, as a plan holds secrets
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		args = []string{filepath.Join(dir, "plan")}
		if _, err := runner.Plan(cmd.Context(), planOptions(args[0])...); err != nil {
			return fmt.Errorf("making the plan: %w", err)
		}
	}
	file := callerView().Abs(args[0])
	plan, err := runner.ShowPlanFile(cmd.Context(), file)
	if err != nil {
		return fmt.Errorf("reading the plan (use the program and the folder that made it): %w", err)
	}
	request := callerRequest(classifier.Command{Text: "terraform apply " + shellword.Quote(file)})
	report := planReport{classifier.New().Judge(cmd.Context(), request), iac.Assess(terraform.ChangesOf(plan))}
	for i := range report.Effects {
		report.Effects[i].Origin, report.Effects[i].Details = nil, nil // the table of changes says more
	}
	show(report, describeJudgement(report.Judgement), describePlan(report.Plan))
	return nil
}

func newTerraform() (*tfexec.Terraform, error) {
	v := callerView()
	// terraform-exec hides TF_WORKSPACE from the program, which would then plan another workspace.
	if wanted := terraform.Workspace(v).Value; wanted != terraform.Workspace(v.Unsetenv("TF_WORKSPACE")).Value {
		return nil, fmt.Errorf("TF_WORKSPACE cannot be passed on: unset it and select the workspace %q", wanted)
	}
	program, err := exec.LookPath("terraform")
	if err != nil || planArgs.tofu {
		program, err = exec.LookPath("tofu")
	}
	if err != nil && planArgs.tofu {
		return nil, errors.New("no tofu to run: install OpenTofu, or put it on PATH")
	} else if err != nil {
		return nil, errors.New("no terraform or tofu to run: install one, or put it on PATH")
	}
	runner, err := tfexec.NewTerraform(v.Dir(), program)
	if err == nil {
		_ = runner.SetWaitDelay(10 * time.Second) // which Windows does not support
	}
	return runner, err
}

func planOptions(file string) []tfexec.PlanOption {
	options := []tfexec.PlanOption{tfexec.Out(file), tfexec.Destroy(planArgs.destroy)}
	for _, path := range planArgs.varFiles {
		options = append(options, tfexec.VarFile(path))
	}
	for _, assignment := range planArgs.vars {
		options = append(options, tfexec.Var(assignment))
	}
	return options
}

func describePlan(plan iac.Assessment) string {
	width := 0
	for _, f := range plan.Findings {
		width = max(width, len(f.Address))
	}
	var text strings.Builder
	for _, f := range plan.Findings {
		action := fmt.Sprintf("%-7s", f.Action)
		if f.Impact == effect.Destructive {
			action = alarm.Render(action)
		}
		text.WriteString("\n  " + action + "  " + strings.TrimSpace(fmt.Sprintf("%-*s  %s", width, redact.Visible(f.Address), f.Reason())))
	}
	return text.String()
}
