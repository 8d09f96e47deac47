package terraform_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/envdetect"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/terraform"
	"prodgate/envdetect/view"
)

func s3(key string) string {
	return "terraform {\n  backend \"s3\" {\n    bucket = \"corp-state\"\n    key = \"" + key + "\"\n  }\n}\n"
}

func provider(name string, lines ...string) string {
	return "provider \"" + name + "\" {\n" + strings.Join(lines, "\n") + "\n}\n"
}

type files = map[string]string

func TestTarget(t *testing.T) {
	const (
		destroy    = "terraform destroy"
		mainRecord = `{"backend": {"type": "s3", "config": {"bucket": "corp-state", "key": "main/net"}}}`
		mainStore  = `{"resources": [{"mode": "managed", "type": "aws_s3_bucket", "name": "a", "instances": [{"attributes": {"bucket": "corp-main-vault"}}]},
			{"mode": "managed", "type": "aws_sqs_queue", "name": "b", "instances": [{"attributes": {"name": "jobs"}}]}]}`
	)
	byVariable := provider("aws", "profile = local.profile") + "variable \"who\" { default = \"staging\" }\nlocals { profile = lower(var.who) }\n"
	for name, test := range map[string]struct {
		files            files
		allow, ask, deny []string
	}{
		"the backend, whatever the credentials": {
			files: files{"main.tf": s3("main/net") + provider("aws")},
			deny:  []string{destroy, "TF_WORKSPACE=dev " + destroy},
			allow: []string{"terraform init -reconfigure -backend-config=key=trial/net && " + destroy},
		},
		"the credentials, whatever the backend": {
			files: files{"main.tf": s3("trial/net") + provider("aws")},
			allow: []string{destroy}, deny: []string{"AWS_PROFILE=oncall " + destroy},
		},
		"a backend with a production name": {files: files{"main.tf": s3("prod/net")}, deny: []string{destroy}},
		"the record of init": {
			files: files{"main.tf": s3("trial/net"), ".terraform/terraform.tfstate": mainRecord, "main.hcl": `key = "main/db"`},
			deny:  []string{destroy, "terraform init && " + destroy, "TF_DATA_DIR=other; export TF_DATA_DIR; terraform init -backend-config main.hcl && " + destroy},
			allow: []string{"TF_DATA_DIR=other " + destroy, "terraform init -reconfigure && " + destroy, "rm -rf .terraform && terraform init && " + destroy},
		},
		"overrides, JSON and OpenTofu's files": {
			files: files{
				"main.tf": provider("aws", `profile = "prod"`), "z.tf.json": `{"provider": {"aws": {"alias": "b", "profile": "staging"}}}`,
				"a_override.tf": provider("aws", `profile = "staging"`), "a_override.tofu": provider("aws", `region = "eu-west-1"`),
			},
			allow: []string{destroy}, deny: []string{"tofu destroy"},
		},
		"every alias": {
			files: files{"main.tf": provider("aws") + provider("aws", `alias = "b"`, `assume_role { role_arn = "arn:aws:iam::${var.id}:role/A" }`)},
			deny:  []string{destroy + " -var id=500000000001"}, allow: []string{destroy + " -var=id=500000000002"}, ask: []string{destroy},
		},
		"variables": {
			files: files{"main.tf": byVariable, "blue.tfvars": `who = "ONCALL"`},
			allow: []string{destroy, destroy + " -var-file blue.tfvars -var who=staging"},
			deny:  []string{destroy + " -var-file=blue.tfvars", "TF_VAR_who=prod " + destroy},
			ask:   []string{destroy + " -var-file=missing.tfvars", destroy + ` -var "who=$(pick)"`},
		},
		"a role for each workspace": {
			files: files{"main.tf": provider("aws", "assume_role { role_arn = local.roles[terraform.workspace] }") +
				`locals { roles = { blue = "arn:aws:iam::500000000001:role/A", green = "arn:aws:iam::500000000002:role/A" } }`},
			deny: []string{"TF_WORKSPACE=blue " + destroy}, allow: []string{"TF_WORKSPACE=green " + destroy},
		},
		"allowed accounts": {
			files: files{"main.tf": provider("aws", `allowed_account_ids = [500000000001]`)},
			deny:  []string{"AWS_PROFILE=stranger " + destroy},
		},
		"an emulator": {
			files: files{"main.tf": provider("aws", `endpoints { s3 = "http://localhost:4566" }`)},
			allow: []string{"AWS_PROFILE=prod " + destroy},
		},
		"Google":     {files: files{"main.tf": `resource "google_storage_bucket" "a" {}`}, deny: []string{"GOOGLE_PROJECT=store-main " + destroy}, ask: []string{destroy}},
		"Azure":      {files: files{"main.tf": provider("azurerm", `subscription_id = "50000000-0000-0000-0000-000000000001"`)}, deny: []string{destroy}},
		"Kubernetes": {files: files{"main.tf": provider("helm", `kubernetes = { config_path = "~/.kube/config", config_context = "oncall" }`)}, deny: []string{destroy}},
		"another provider is not cleared by AWS credentials": {files: files{"main.tf": `resource "cloudflare_zone" "a" {}`}, ask: []string{destroy}},
		"no provider that reaches out": {
			files: files{"main.tf": `resource "random_pet" "a" {}`},
			allow: []string{"AWS_PROFILE=prod " + destroy}, deny: []string{"TF_WORKSPACE=prod " + destroy},
		},
		"a local module's provider": {
			files: files{"main.tf": "resource \"random_pet\" \"a\" {}\nmodule \"b\" { source = \"./b\" }", "b/main.tf": `resource "aws_vpc" "a" {}`},
			deny:  []string{"AWS_PROFILE=prod " + destroy},
		},
		"remote runs": {
			files: files{"main.tf": "terraform {\ncloud {\norganization = \"corp\"\nworkspaces { tags = [\"net\"] }\n}\n}\n" + provider("aws")},
			ask:   []string{"TF_WORKSPACE=blue " + destroy}, deny: []string{"TF_WORKSPACE=net-prod " + destroy}, allow: []string{"TF_WORKSPACE=net-dev " + destroy},
		},
		"what the local state holds": {
			files: files{"main.tf": provider("aws"), "terraform.tfstate": mainStore},
			deny:  []string{destroy, "terraform apply -target aws_s3_bucket.a"}, ask: []string{"terraform apply", "terraform apply -target aws_sqs_queue.b"},
			allow: []string{"TF_WORKSPACE=blue " + destroy},
		},
		"a production folder": {files: files{"prod/main.tf": provider("aws")}, ask: []string{"terraform -chdir=prod apply"}},
		"a provider after a resource that is oddly laid out": {
			files: files{"main.tf": "resource \"aws_vpc\" \"a\" {\n  a = \"{\"\n  b = <<E\n}\nE\n}\n" + provider("aws", `  profile = "oncall" # }`)},
			deny:  []string{destroy},
		},
		"a syntax error":    {files: files{"main.tf": "provider {{"}, ask: []string{destroy}, allow: []string{"terraform validate"}},
		"endless nesting":   {files: files{"main.tf": "a = " + strings.Repeat("[", 1<<20)}, ask: []string{destroy}},
		"locals in a cycle": {files: files{"main.tf": provider("aws", "profile = local.a") + "locals {\na = local.b\nb = local.a\n}"}, ask: []string{destroy}},
		"a role that cannot be worked out": {
			files: files{"main.tf": s3("trial/net") + provider("aws", "assume_role { role_arn = data.aws_iam_role.a.arn }")},
			allow: []string{"AWS_PROFILE=prod " + destroy}, ask: []string{"terraform init -backend-config=key=other && " + destroy},
		},
		"a state that cannot be worked out": {
			files: files{"main.tf": s3("${run_cmd()}") + provider("aws")},
			allow: []string{destroy, `terraform init -backend-config="key=reviews/$(pick)" && ` + destroy},
			ask:   []string{`terraform init -backend-config="key=$(pick)" && ` + destroy, "AWS_PROFILE=stranger " + destroy},
		},
		"credentials that the line hides": {files: files{"main.tf": s3("trial/net")}, ask: []string{`AWS_PROFILE="$(pick)" ` + destroy}},
		"try passes over what is absent, and not what is unknown": {
			files: files{
				"main.tf": provider("aws", `profile = try(yamldecode(file("${path.module}/who.yml"))[terraform.workspace], "staging")`),
				"who.yml": "blue: oncall", "b/main.tf": provider("aws", `profile = try(uuid(), "staging")`),
			},
			allow: []string{destroy}, deny: []string{"TF_WORKSPACE=blue " + destroy}, ask: []string{"terraform -chdir=b destroy"},
		},
		"a word in a thing's name": {
			files: files{"a/main.tf": s3("dev-laptops.tfstate"), "b/main.tf": s3("dev/laptops.tfstate"), "c/main.tf": s3("soak-test")},
			allow: []string{"AWS_PROFILE=stranger terraform -chdir=a apply", "AWS_PROFILE=stranger terraform -chdir=b destroy", "terraform -chdir=a destroy"},
			ask:   []string{"AWS_PROFILE=stranger terraform -chdir=a destroy", "AWS_PROFILE=stranger terraform -chdir=c apply -destroy"},
		},
		"a word in a bucket's name": {
			files: files{
				"main.tf":                      strings.Replace(s3("net"), "corp-state", "platform-test-tfstate", 1),
				"cdktf.out/stacks/net/main.tf": strings.Replace(s3("net"), "corp-state", "platform-test-eu", 1),
			},
			allow: []string{"AWS_PROFILE=stranger terraform apply", "AWS_PROFILE=stranger terraform state rm a.b", "AWS_PROFILE=stranger cdktf deploy"},
			ask: []string{
				"AWS_PROFILE=stranger " + destroy, "export AWS_PROFILE=stranger; terraform plan -destroy -out p && terraform apply p",
				"AWS_PROFILE=stranger terraform state push old.tfstate", "AWS_PROFILE=stranger terraform workspace delete -force blue",
				"AWS_PROFILE=stranger terragrunt backend delete", "AWS_PROFILE=stranger cdktf destroy",
			},
		},
		"Azure's backend": {
			files: files{"main.tf": "terraform {\nbackend \"azurerm\" {}\n}\n" + provider("azurerm", `subscription_id = "50000000-0000-0000-0000-000000000002"`)},
			deny:  []string{"terraform init -backend-config=storage_account_name=st1 -backend-config=resource_group_name=state-prod && " + destroy},
			allow: []string{"terraform init -backend-config=storage_account_name=st1 -backend-config=resource_group_name=state && " + destroy},
		},
		"providers that a program generates": {
			files: files{
				"~/.aws/config":          "[default]\nsso_account_id = 500000000001\n[profile oncall]\nsso_account_id = 500000000001\n",
				"root.hcl":               `generate "providers" { contents = run_cmd("make-providers") }`,
				"staging/terragrunt.hcl": `include { path = "../root.hcl" }`, "blue/terragrunt.hcl": `include { path = "../root.hcl" }`,
			},
			allow: []string{"cd staging && terragrunt destroy"}, ask: []string{"cd blue && terragrunt destroy"},
			deny: []string{"cd staging && AWS_PROFILE=oncall terragrunt destroy"},
		},
		"Terragrunt's extra arguments": {
			files: files{
				"terragrunt.hcl": "terraform {\nextra_arguments \"a\" {\nenv_vars = { AWS_PROFILE = jsondecode(read_tfvars_file(get_env(\"F\"))).who }\n}\n}",
				"a.tfvars":       `who = "oncall"`, "b.tfvars": `who = "staging"`,
			},
			deny: []string{"F=a.tfvars terragrunt destroy"}, allow: []string{"F=b.tfvars AWS_PROFILE=prod terragrunt destroy"}, ask: []string{"F=c terragrunt destroy"},
		},
		"Terragrunt": {
			files: files{
				"root.hcl": `
locals { account = read_terragrunt_config(find_in_parent_folders("account.hcl")) }
remote_state {
  backend = "s3"
  config  = { bucket = "state-${get_aws_account_id()}", key = "${path_relative_to_include()}/state" }
}
generate "provider" {
  path     = "provider.tf"
  contents = <<END
provider "aws" {
  profile = "${local.account.locals.profile}"
  region  = "${run_cmd("pick-region")}"
}
END
}`,
				"blue/account.hcl": `locals { profile = "oncall" }`, "green/account.hcl": `locals { profile = get_env("WHO", "staging") }`,
				"blue/net/terragrunt.hcl":  `include "root" { path = find_in_parent_folders("root.hcl") }`,
				"green/net/terragrunt.hcl": `include "root" { path = find_in_parent_folders("root.hcl") }`,
			},
			deny:  []string{"cd blue/net && terragrunt destroy", "terragrunt run --all destroy", "WHO=prod terragrunt destroy --working-dir green/net"},
			allow: []string{"cd green && terragrunt run-all destroy", "cd green/net && terragrunt destroy"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := testbed.New(t)
			for path, text := range test.files {
				m.Write(path, text)
			}
			m.Expect(effect.Allow, test.allow...)
			m.Expect(effect.Ask, test.ask...)
			m.Expect(effect.Deny, test.deny...)
		})
	}
}

func sceneOf(tb testing.TB, m *testbed.Machine) envdetect.Scene {
	v := view.New(view.NewCache(), m.Dir, m.Environ)
	return envdetect.Scene{View: v, Map: envmap.Load(v, m.Dir), Request: &envdetect.Request{
		Context: tb.Context(), Project: m.Project, Offline: true, Listener: func(string) *envdetect.Spot { return nil },
	}}
}

func TestBackendsAreListedWithoutCredentials(t *testing.T) {
	m := testbed.New(t)
	m.Write("a/main.tf", s3("a/state"))
	m.Write("a/.terraform/modules/m/main.tf", s3("vendored"))
	m.Write("b/main.tf", "terraform {\nbackend \"gcs\" {\nbucket = \"corp\"\nprefix = \"b\"\n}\n}")
	m.Write("c/main.tf", "terraform {\nbackend \"http\" { address = \"https://me:hunter2@state.corp.example/c?token=hunter2\" }\n}")
	m.Write("d/main.tf", provider("aws"))
	var got []string
	for _, backend := range terraform.Backends(sceneOf(t, m), m.Dir) {
		got = append(got, backend.Address)
	}
	if want := []string{"s3://corp-state/a/state", "gs://corp/b/default.tfstate", "https://state.corp.example/c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnUnreadableFileIsNamed(t *testing.T) {
	m := testbed.New(t)
	m.Write("net.tf", "\n\nprovider = = 1")
	if got := classifier.Explain(m.Judge("terraform apply").Effects); !strings.Contains(got, "net.tf cannot be read (it has a syntax error on line 3)") {
		t.Error(got)
	}
}

func FuzzConfiguration(f *testing.F) {
	for _, seed := range []string{
		s3("a") + provider("aws", "profile = var.a", "dynamic \"assume_role\" {\ncontent { role_arn = local.b[0] }\n}") + "locals { b = [format(\"%s\", 1)] }",
		"include { path = \"terragrunt.hcl\" }\ninputs = merge({ env = 1 }, null)\nremote_state = { backend = \"s3\" }",
		`{"resources": [{"instances": [{"attributes": {"arn": "arn:", "tags": [[1]]}}]}], "provider": {"aws": [{}]}}`,
	} {
		f.Add(seed)
	}
	scene := sceneOf(f, testbed.New(f))
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"main.tf", "main.tf.json", "terraform.tfvars", "terraform.tfstate", "terragrunt.hcl"} {
			s := scene.In(scene.View.WithFile(name, text).Setenv("TF_VAR_a", text).Setenv("TF_WORKSPACE", "default"))
			if got := terraform.LocateUnits(s, terraform.Terragrunt{}); got.Label == "" {
				t.Errorf("%s gives a target with no label", name)
			}
		}
	})
}

func BenchmarkModuleOfTwentyFiles(b *testing.B) {
	m := testbed.New(b)
	m.Write("main.tf", s3("trial/net")+provider("aws", "profile = var.who")+`variable "who" { default = "staging" }`)
	for i := range 19 {
		m.Write(string(rune('a'+i))+".tf", strings.Repeat("resource \"aws_vpc\" \"a\" {\n  cidr_block = var.range\n}\n", 50))
	}
	m.Expect(effect.Allow, "terraform apply")
	time.Sleep(2 * time.Second) // a newer file is compared by content on each use
	b.ReportAllocs()
	for b.Loop() {
		m.Judge("terraform apply")
	}
}
