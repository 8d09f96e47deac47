package terraform_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/envdetect/terraform"
)

// withEachProgram runs a test with the real Terraform and the real OpenTofu, with no network.
func withEachProgram(t *testing.T, test func(t *testing.T, m *testbed.Machine, program string)) {
	programs := []string{"terraform", "tofu"}
	for _, program := range programs {
		testbed.RealTool(t, program)
	}
	if !testbed.Isolate(t) {
		return
	}
	for _, program := range programs {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			m := testbed.New(t)
			m.Setenv("PATH", os.Getenv("PATH"))
			m.Setenv("CHECKPOINT_DISABLE", "1")
			test(t, m, program)
		})
	}
}

func run(t *testing.T, m *testbed.Machine, line string) string {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "bash", "-c", line)
	shell.Dir, shell.Env = m.Dir, m.Environ
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

type dice struct{ *rand.Rand }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func decidingValue(m *testbed.Machine, line string) string {
	if evidence := m.Judge(line).Effects[0].Place.Evidence; len(evidence) > 0 {
		return evidence[0].Value
	}
	return ""
}

// emptyBucket stands in for S3, where the workspaces blue and green exist. It keeps the address of the last object read.
func emptyBucket(t *testing.T, lastRead *atomic.Value) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch prefix := r.URL.Query().Get("prefix"); {
		case r.URL.Query().Has("list-type"):
			fmt.Fprint(w, "<ListBucketResult>")
			for _, key := range []string{"block", "override", "tofu", "flag", "file", "preset"} {
				fmt.Fprintf(w, "<Contents><Key>%sblue/%s</Key></Contents><Contents><Key>%[1]sgreen/%[2]s</Key></Contents>", prefix, key)
			}
			fmt.Fprint(w, "</ListBucketResult>")
		case r.Method != http.MethodPut:
			lastRead.Store("s3:/" + r.URL.Path)
			w.WriteHeader(http.StatusNotFound)
			fmt.Fprint(w, "<Error><Code>NoSuchKey</Code></Error>")
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestStateIsTheOneThatTheRealToolReads(t *testing.T) {
	withEachProgram(t, func(t *testing.T, m *testbed.Machine, program string) {
		var lastRead atomic.Value
		endpoint := emptyBucket(t, &lastRead)
		backend := func(key, more string) string {
			return fmt.Sprintf(`terraform {
  backend "s3" {
    bucket                      = "states"
    key                         = %q
    region                      = "eu-west-1"
    access_key                  = "fake"
    secret_key                  = "fake"
    endpoints                   = { s3 = %q }
    use_path_style              = true
    skip_credentials_validation = true
    skip_requesting_account_id  = true
    %s
  }
}`, key, endpoint, more)
		}
		m.Write(".prodgate.yaml", "version: 1\nenvironments:\n  main: {production: true, terraform_backends: ['s3://*']}\n")
		d := dice{rand.New(rand.NewPCG(3, 4))}
		for i := range 14 {
			dir := fmt.Sprint("m", i)
			m.Write(dir+"/main.tf", backend("block", d.pick("", `workspace_key_prefix = "spaces"`)))
			m.Write(dir+"/given.hcl", `key = "file"`)
			m.Write(dir+"/"+d.pick("unused", "unused", "a_override.tf"), backend("override", ""))
			m.Write(dir+"/"+d.pick("unused", "main.tofu"), backend("tofu", ""))
			enter, command := "", program+" -chdir="+dir
			if d.IntN(2) == 0 {
				enter, command = "cd "+dir+"; ", program
			}
			enter += d.pick("", "export TF_DATA_DIR=data; ") + d.pick("", "", "export TF_CLI_ARGS_init='-backend-config key=preset'; ")
			prepare := command + " init" + d.pick("", "", " -backend-config=key=flag", " --backend-config given.hcl", " -backend-config=key=flag -backend-config=given.hcl") +
				d.pick("", " && "+command+" workspace select blue") + " && "
			last := d.pick("", "", "TF_WORKSPACE=green ") + command

			before := decidingValue(m, enter+prepare+last+" apply")
			run(t, m, enter+prepare+last+" state pull")
			after := decidingValue(m, enter+last+" apply")
			if want := lastRead.Load(); before != want || after != want {
				t.Errorf("%s\n  got %s before it ran and %s after, but the tool read %s", enter+prepare+last, before, after, want)
			}
		}
	})
}

func TestVariablesAreThoseOfTheRealTool(t *testing.T) {
	withEachProgram(t, func(t *testing.T, m *testbed.Machine, program string) {
		d := dice{rand.New(rand.NewPCG(5, 6))}
		for i := range 20 {
			dir := fmt.Sprint("m", i)
			m.Write(dir+"/main.tf", `variable "stage" { default = "prod-default" }`)
			m.Write(dir+"/given.tfvars", `stage = "prod-given"`)
			for j, name := range []string{"terraform.tfvars", "terraform.tfvars.json", "a.auto.tfvars.json", "b.auto.tfvars"} {
				if text := fmt.Sprintf(`stage = "prod-%d"`, j); d.IntN(3) == 0 {
					if strings.HasSuffix(name, ".json") {
						text = fmt.Sprintf(`{"stage": "prod-%d"}`, j)
					}
					m.Write(dir+"/"+name, text)
				}
			}
			command := d.pick("", "TF_VAR_stage=prod-variable ") + d.pick("", "", "", "TF_CLI_ARGS='-var stage=prod-preset' ") + program + " -chdir=" + dir
			flags := d.pick("", "", "", " -var stage=prod-flag") + d.pick("", "", "", " -var-file=given.tfvars") + d.pick("", "", "", " -var=stage=prod-last")
			want := strings.Trim(run(t, m, "echo var.stage | "+command+" console"+flags), "\"\n")
			if got := decidingValue(m, command+" apply"+flags); got != want {
				t.Errorf("%s apply%s\n  got %s, but the tool has %s", command, flags, got, want)
			}
		}
	})
}

const (
	firstConfiguration = `
resource "terraform_data" "kept" { input = { name = "a", size = 1.5, list = [1, null] } }
resource "terraform_data" "updated" { input = 1 }
resource "terraform_data" "replaced" { triggers_replace = 1 }
resource "terraform_data" "swapped" { triggers_replace = 1 }
resource "terraform_data" "deleted" { for_each = toset(["a.b", "c"]) }
resource "terraform_data" "forgotten" {}
module "inner" { source = "./inner" }
`
	secondConfiguration = `
variable "stage" { default = "dev" }
resource "terraform_data" "kept" { input = { name = "a", size = 1.5, list = [1, null] } }
resource "terraform_data" "updated" { input = terraform_data.created[0].id }
resource "terraform_data" "replaced" { triggers_replace = 2 }
resource "terraform_data" "swapped" {
  triggers_replace = 2
  lifecycle { create_before_destroy = true }
}
resource "terraform_data" "created" { count = 2 }
removed {
  from = terraform_data.forgotten
  lifecycle { destroy = false }
}
`
)

func TestSavedPlansReadAsTerraformExecShowsThem(t *testing.T) {
	withEachProgram(t, func(t *testing.T, m *testbed.Machine, program string) {
		m.Write("main.tf", firstConfiguration)
		m.Write("inner/main.tf", `resource "terraform_data" "nested" {}`)
		run(t, m, program+" init && "+program+" workspace new flagship && "+program+" apply -auto-approve")
		m.Write("main.tf", secondConfiguration)
		run(t, m, program+" plan -out=change && "+program+" plan -destroy -out=wipe && "+program+" plan -refresh-only -out=refresh")

		runner, err := tfexec.NewTerraform(m.Dir, testbed.RealTool(t, program))
		if err != nil {
			t.Fatal(err)
		}
		if err := runner.SetEnv(map[string]string{"HOME": m.Home, "CHECKPOINT_DISABLE": "1"}); err != nil {
			t.Fatal(err)
		}
		byAddress := func(a, b terraform.Change) int { return strings.Compare(a.Address, b.Address) }
		for _, file := range []string{"change", "wipe", "refresh"} {
			shown, err := runner.ShowPlanFile(t.Context(), file)
			if err != nil {
				t.Fatal(err)
			}
			read, err := terraform.ReadPlan(sceneOf(t, m).View, file)
			if err != nil {
				t.Fatal(err)
			}
			got, want := slices.SortedFunc(slices.Values(read.Changes), byAddress), slices.SortedFunc(slices.Values(terraform.ChangesOf(shown)), byAddress)
			if !reflect.DeepEqual(got, want) || read.Destroys != (file == "wipe") {
				t.Errorf("%s (destroys: %v):\n got %+v\nwant %+v", file, read.Destroys, got, want)
			}
		}

		// The plan carries its workspace, wherever it is applied from.
		run(t, m, "rm -r .terraform && "+program+" plan -out=dev && "+program+" plan -var stage=prod -out=named")
		m.Expect(effect.Deny, program+" apply wipe")
		m.Expect(effect.Allow, program+" apply dev")
		m.Expect(effect.Ask, program+" apply change", program+" apply refresh")
		if got := decidingValue(m, program+" apply named"); got != "prod" {
			t.Errorf("the plan's variable is %q", got)
		}
		const summary = `4 to add, 1 to change, 1 to forget, 5 to destroy: module.inner.terraform_data.nested, terraform_data.deleted["a.b"]`
		if got := classifier.Explain(m.Judge(program + " apply change").Effects); !strings.Contains(got, summary) {
			t.Errorf("%q is not in:\n%s", summary, got)
		}
	})
}

func TestEveryRealVerbIsClassified(t *testing.T) {
	reads := strings.Split("init,validate,plan,console,fmt,get,graph,login,logout,metadata,modules,output,providers,query,show,version,"+
		"state list,state ls,state show,state pull,state identities,workspace list,workspace show,workspace select", ",")
	// Stacks are run by a plugin that is downloaded on first use, so its verbs cannot be listed, and none passes.
	const plugin = "stacks"
	listed := regexp.MustCompile(`(?m)^ {2,4}([a-z][a-z-]+) {2,}[A-Z]`)
	withEachProgram(t, func(t *testing.T, m *testbed.Machine, program string) {
		var verbs []string
		for _, top := range listed.FindAllStringSubmatch(run(t, m, program+" -help"), -1) {
			var below [][]string
			if top[1] != plugin {
				_, section, _ := strings.Cut(run(t, m, program+" "+top[1]+" -help"), "Subcommands:")
				below = listed.FindAllStringSubmatch(section, -1)
			}
			for _, inner := range below {
				verbs = append(verbs, top[1]+" "+inner[1])
			}
			if top[1] == plugin {
				verbs = append(verbs, plugin+" create")
			} else if below == nil {
				verbs = append(verbs, top[1])
			}
		}
		t.Logf("%s has %d commands", program, len(verbs))
		if len(verbs) < 30 {
			t.Errorf("only %q were found in the help", verbs)
		}
		for _, verb := range verbs {
			got := m.Judge("AWS_PROFILE=prod " + program + " " + verb)
			isRead := slices.ContainsFunc(reads, func(read string) bool { return strings.HasPrefix(verb+" ", read+" ") })
			if got.Effects[0].Impact == effect.CannotTell && !strings.HasPrefix(verb, plugin) || isRead != (got.Verdict == effect.Allow) {
				t.Errorf("%s: %v\n%s", verb, got.Verdict, classifier.Explain(got.Effects))
			}
		}
	})
}
