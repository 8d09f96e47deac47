package iac_test

import (
	"crypto/sha1"
	"fmt"
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

const (
	iniInventory = `
[web]
web[01:03].trial.corp.example
blue ansible_host=10.50.0.4 # the real one

[db]
app1
[lab]
mine ansible_connection=local

[backend:children]
db
`
	yamlInventory = `
all:
  children:
    web:
      hosts:
        web[01:03].trial.corp.example:
        blue: {ansible_host: 10.50.0.4, ansible_port: 22}
    backend:
      children:
        db: {hosts: {app1: }}
    lab:
      vars: {ansible_connection: local}
      hosts: {mine: }
`
)

func TestTerramateRunsInEachStack(t *testing.T) {
	m := testbed.New(t)
	m.Write("stacks/a/stack.tm.hcl", `stack { tags = ["db", "blue"] }`)
	m.Write("stacks/a/.terraform/environment", "flagship")
	m.Write("stacks/b/stack.tm.hcl", `stack { tags = ["db", "green"] }`)
	m.Expect(effect.Deny, "terramate run terraform destroy", "terramate run --tags db:blue,web -- terraform destroy")
	m.Expect(effect.Allow,
		"terramate run --tags db:green terraform destroy", "terramate run --no-tags blue terraform destroy", "terramate -C stacks/b run terraform destroy",
	)
}

func TestInventoriesChooseHosts(t *testing.T) {
	for name, text := range map[string]string{"hosts": iniInventory, "hosts.yml": yamlInventory} {
		t.Run(name, func(t *testing.T) {
			m := testbed.New(t)
			m.Write("fleet/"+name, text)
			m.Write("fleet/group_vars/prod.yml", "size: 2\n")
			m.Write("ansible.cfg", "[defaults]\ninventory = fleet\n")
			m.Write("site.yml", "- import_playbook: plays/web.yml\n- hosts: [lab]\n")
			m.Write("plays/web.yml", "- hosts: web\n  vars: {key: !vault x}\n  roles: [shop]\n")
			m.Write("some.yml", "- hosts: \"{{ chosen | default('all') }}\"\n  roles: [shop]\n")
			m.Write("here.yml", "- hosts: localhost\n  roles: [shop]\n")
			m.Expect(effect.Ask,
				"ansible web -m reboot", "ansible backend -m reboot", "ansible '~bl.*' -m reboot", "ansible-playbook site.yml", "ansible-playbook some.yml",
				"AWS_PROFILE=prod ansible-playbook here.yml", "ansible 'lab[0:1]:db' -m reboot", "ansible 'web:!web[0]' -m reboot",
			)
			m.Expect(effect.Allow,
				"ansible 'web:!blue' -m reboot", "ansible 'all:&lab' -m reboot", "ansible 'web[0:2]:!blue' -m reboot", "ansible web02.trial.corp.example -m reboot",
				"ansible-playbook site.yml -l 'web0*'", "ansible-playbook some.yml -e chosen=lab", "ansible-playbook here.yml",
			)
			m.Expect(effect.Deny, "ansible db -a 'dropdb store'")
		})
	}
}

func TestToolsReadTheirOwnFiles(t *testing.T) {
	for name, test := range map[string]struct {
		files       map[string]string
		allow, deny []string
	}{
		"ansible": {
			files: map[string]string{"cloud.aws_ec2.yml": "plugin: amazon.aws.aws_ec2\n"},
			allow: []string{"ansible all -i cloud.aws_ec2.yml -a 'rm -rf /srv'"}, deny: []string{"AWS_PROFILE=oncall ansible all -i cloud.aws_ec2.yml -a 'rm -rf /srv'"},
		},
		"pulumi": {
			files: map[string]string{
				"app/Pulumi.yaml": "name: app\n", "app/Pulumi.dev.yaml": "config:\n  aws:profile: oncall\n", "app/Pulumi.blue.yaml": "config:\n  gcp:project: store-trial\n",
			},
			allow: []string{"pulumi -C app destroy -s blue"}, deny: []string{"cd app && pulumi destroy -s dev"},
		},
		"cdk": {
			files: map[string]string{"cdk.out/manifest.json": `{"artifacts": {
				"Blue": {"environment": "aws://500000000001/eu-west-1"}, "Green": {"environment": "aws://unknown-account/unknown-region"}}}`},
			allow: []string{"cdk destroy Green"}, deny: []string{"cdk destroy 'Bl*'", "cdk destroy --all"},
		},
		"cdktf": {
			files: map[string]string{
				"cdktf.out/stacks/blue/cdk.tf.json":  `{"terraform": {"backend": {"s3": {"bucket": "corp-state", "key": "main/a"}}}}`,
				"cdktf.out/stacks/green/cdk.tf.json": `{"provider": {"aws": [{"profile": "staging"}]}}`,
			},
			allow: []string{"cdktf destroy green"}, deny: []string{"cdktf destroy blue", "cdktf destroy '*'"},
		},
		"sam": {
			files: map[string]string{"samconfig.toml": "version = 0.1\n[blue.global.parameters]\nprofile = \"oncall\"\n[green.deploy.parameters]\nstack_name = \"corp-main-web\"\n"},
			allow: []string{"sam delete", "sam delete --config-env blue --profile staging"}, deny: []string{"sam delete --config-env blue", "sam delete --config-env green"},
		},
		"serverless": {
			files: map[string]string{"serverless.yml": `
provider:
  stage: ${opt:stage, 'blue'}
  profile: ${self:custom.profiles.${sls:stage}}
custom:
  profiles: {blue: oncall, green: staging}
resources:
  Outputs: {Name: {Value: !Ref Table}}
`},
			allow: []string{"sls remove -s green"}, deny: []string{"sls remove", "AWS_PROFILE=oncall sls remove -s green"},
		},
		"sst":           {files: map[string]string{".sst/stage": "production\n"}, allow: []string{"sst remove --stage dev"}, deny: []string{"sst remove"}},
		"sst with .env": {files: map[string]string{".env": "SST_STAGE=production\n"}, allow: []string{"SST_STAGE=dev sst remove"}, deny: []string{"sst remove"}},
		"eb": {
			files: map[string]string{".elasticbeanstalk/config.yml": "branch-defaults:\n  default: {environment: web-prod}\nglobal: {profile: null}\n"},
			allow: []string{"eb terminate web-dev"}, deny: []string{"cd drafts && eb terminate"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := testbed.New(t)
			for path, text := range test.files {
				m.Write(path, text)
			}
			m.Expect(effect.Allow, test.allow...)
			m.Expect(effect.Deny, test.deny...)
		})
	}
}

func TestUnreadableSettingsClearNothing(t *testing.T) {
	m := testbed.New(t)
	for file, command := range map[string]string{
		"serverless.yml": "sls remove", "samconfig.toml": "sam delete", "cdk.json": "cdk destroy", "Pulumi.dev.yaml": "pulumi destroy -s dev",
		".elasticbeanstalk/config.yml": "eb terminate web-dev", "skaffold.yaml": "skaffold delete",
	} {
		m.Expect(effect.Allow, command)
		m.Write(file, "\tprofile: [oncall\n")
		m.Expect(effect.Ask, command)
	}
}

func TestPulumiUsesTheSelectedStack(t *testing.T) {
	for _, selection := range []string{`{"stack": "corp/store/prod"}`, `{"stacks": {"file://~": "dev", "s3://stacks": "corp/store/prod"}}`} {
		m := testbed.New(t)
		m.Write("Pulumi.yaml", "name: store\n")
		m.Write(fmt.Sprintf("~/.pulumi/workspaces/store-%x-workspace.json", sha1.Sum([]byte(m.Path("Pulumi.yaml")))), selection)
		m.Expect(effect.Deny, "pulumi destroy", "cd drafts && pulumi destroy")
		m.Expect(effect.Allow, "pulumi stack select dev && pulumi destroy")
	}
}

func TestAStageDecidesWhereNothingIsKnownOfTheAccount(t *testing.T) {
	m := testbed.New(t)
	m.Dir, m.Project, m.Environ = t.TempDir(), "", []string{"HOME=" + t.TempDir()}
	m.Expect(effect.Allow, "sls remove --stage dev", "pulumi destroy -s staging", "atmos terraform destroy vpc -s ue1-dev")
	m.Expect(effect.Ask, "sls remove --stage blue", "cdk destroy", "terraform destroy")
	m.Expect(effect.Deny, "sls remove --stage prod", "terraform -chdir=envs/prod destroy")
}

func FuzzInventory(f *testing.F) {
	for _, seed := range []string{iniInventory, yamlInventory, "[a:children]\na\n[\n:1\nh[9:1]:22", "provider: {profile: '${self:provider.profile}'}"} {
		f.Add(seed)
	}
	m := testbed.New(f)
	f.Fuzz(func(t *testing.T, text string) {
		for file, command := range map[string]string{
			"hosts":          "ansible all -i hosts -i 10.50.0.1, -m reboot",
			"hosts.yml":      "ansible all -i hosts.yml -i 10.50.0.1, -m reboot",
			"serverless.yml": "sls deploy -s prod",
		} {
			line := testbed.Writing(file, text) + command
			got := m.Classifier.Judge(t.Context(), m.Request(classifier.Command{Text: line}))
			if got.Class != effect.ClassProdWrite {
				t.Errorf("%s: %v\n%s", command, got.Class, classifier.Explain(got.Effects))
			}
		}
	})
}

func TestTasksAreReadAsPython(t *testing.T) {
	m := testbed.New(t)
	m.Write("tasks/__init__.py", "from . import cluster\n")
	m.Write("tasks/cluster.py", `from invoke import task
@task
def wipe(c, context="staging", name="web"):
    with c.cd("."):
        c.run(f"kubectl --context {context} delete ns {name}", pty=True)
@task
def wipe_main(c):
    wipe(c, "prod")
@task(pre=[wipe_main])
def fresh(c):
    c.run("echo done")
`)
	m.Expect(effect.Allow, "inv cluster.wipe", "invoke cluster.wipe --name prod")
	m.Expect(effect.Ask, "inv cluster.wipe -c x")
	m.Expect(effect.Deny, "inv cluster.wipe --context prod", "inv cluster.wipe cluster.wipe-main", "cd drafts && inv cluster.fresh")

	m.Write("fabfile.py", "from fabric import task\n@task\ndef look(c):\n    c.run('uptime')\n@task\ndef drop(c):\n    c.sudo('dropdb store')\n")
	m.Expect(effect.Allow, "fab -H app1 look", "fab -H trial1 drop")
	m.Expect(effect.Deny, "fab -H trial1,app1 look drop")

	m.Write("fabfile.py", `from fabric.api import *
def blue():
    env.hosts = ["me@app1"]
def staging():
    load_settings()
def drop(name="store"):
    with cd("/srv"):
        sudo("dropdb %s" % name)
`)
	m.Expect(effect.Allow, "fab staging drop", "fab -H trial1 drop:name=carts")
	m.Expect(effect.Ask, "fab drop")
	m.Expect(effect.Deny, "fab blue drop:carts")
}

func TestGooglesResourcesMayNameTheirOwnProject(t *testing.T) {
	m := testbed.New(t)
	m.Setenv("GOOGLE_PROJECT", "store-staging")
	m.Write("g/main.tf", `variable "project_id" {}`+"\n"+`resource "google_storage_bucket" "a" { project = var.project_id }`)
	m.Expect(effect.Allow, "terraform -chdir=g apply -var project_id=other-staging")
	m.Expect(effect.Ask, "terraform -chdir=g apply -var project_id=other-7")
	m.Expect(effect.Deny, "terraform -chdir=g destroy -var project_id=other-prod")
}

func TestAnInventoryThatCannotBeReadIsNamed(t *testing.T) {
	m := testbed.New(t)
	m.Write("broken.yml", "all:\n\thosts: {a: }\n")
	if got := classifier.Explain(m.Judge("ansible -i broken.yml web -a reboot").Stops()); !strings.Contains(got, "broken.yml cannot be read") {
		t.Error(got)
	}
}
