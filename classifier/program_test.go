package classifier_test

import (
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

func TestAnUnknownProgramAsksOnlyWhenHandedProduction(t *testing.T) {
	machine := testbed.New(t)
	machine.Setenv("AWS_PROFILE", "prod")
	machine.Expect(effect.Allow,
		"./quern", "NODE_ENV=production ./quern", "./quern --config app.prod.yaml", "./quern --profile production",
		"AWS_PROFILE=staging ./quern", "AWS_PROFILE=stranger ./quern", "./quern --host db.trial.corp.example",
	)
	machine.Expect(effect.Ask,
		"./quern --env production", "AWS_PROFILE=oncall ./quern", "./quern --profile oncall", "./quern --context=oncall", "./quern db.main.corp.example:5432",
		"export SEARCH_URL=https://search.main.corp.example; ./quern", "PGHOST=10.50.1.1 ./quern", "./quern --project store-main",
		"./quern s3://corp-main-assets/", "set -a; . .env.main; ./quern",
	)
	machine.Write(".prodgate.yaml", "environments: [")
	machine.Expect(effect.Ask, "AWS_PROFILE=oncall ./quern")
	machine.Expect(effect.Allow, "./quern --config app.prod.yaml")
}

func TestAskingAnInstalledProgramItsVersionPasses(t *testing.T) {
	machine := testbed.New(t)
	machine.Expect(effect.Allow, "ssh app1 'java -version; reindex --version; go version'")
	machine.Expect(effect.Ask, "ssh app1 ./quern --version", "ssh app1 reindex version 2")
}

func TestAScriptIsReadByItsFirstLine(t *testing.T) {
	machine := testbed.New(t)
	const wipe = "kubectl --context prod delete ns store"
	machine.Write("scripts/test", "#!/usr/bin/env -S bash -e\r\n"+wipe+"\r\n")
	machine.Write("~/bin/tidy", "#!/usr/bin/python3\nimport os\nos.system('"+wipe+"')\n")
	machine.Write("node_modules/.bin/lint", "#!/bin/sh\n"+wipe+"\n")
	machine.Write("compiled", "\x7fELF\x00\n"+wipe+"\n")
	machine.Setenv("PATH", machine.Path("~/bin")+":/usr/bin")
	machine.Expect(effect.Deny, "scripts/test", "tidy")
	machine.Expect(effect.Allow, "test -f x", "node_modules/.bin/lint", "./compiled")
}

func TestBackquotesThatBashSkipsAreSkipped(t *testing.T) {
	machine := testbed.New(t)
	const search = "grep -E \"size`|limit`|count\" README.md"
	machine.Expect(effect.Allow, search)
	machine.Expect(effect.Deny, search+"; kubectl --context prod delete ns store")
}

func TestAScriptThatRestartsItselfIsReadToItsEnd(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("job.sh", "#!/bin/sh\nready || exec env TRIED=1 ./job.sh \"$1\"\nkubectl --context \"$1\" delete ns store\n")
	machine.Expect(effect.Allow, "./job.sh staging")
	machine.Expect(effect.Deny, "./job.sh prod")
}

func TestARunnersFileOutlivesAnEditThatCannotBeRead(t *testing.T) {
	const wipe = "kubectl --context prod delete ns store"
	for _, runner := range []struct{ run, file, text string }{
		{"npm run", "package.json", `{"scripts": {"lint": "tsc", "wipe": "` + wipe + `"}}`},
		{"make", "Makefile", "lint:\n\ttsc\nwipe:\n\t" + wipe + "\n"},
		{"just", "justfile", "lint:\n\ttsc\nwipe:\n\t" + wipe + "\n"},
		{"task", "Taskfile.yml", "tasks: {lint: tsc, wipe: " + wipe + "}"},
	} {
		machine := testbed.New(t)
		machine.Write(runner.file, runner.text)
		edited := "bump > /tmp/next && mv /tmp/next " + runner.file + " && " + runner.run
		machine.Expect(effect.Allow, edited+" lint")
		machine.Expect(effect.Deny, edited+" wipe")
	}
}

func TestAProjectInAFolderCalledVendorHasItsScriptsRead(t *testing.T) {
	machine := testbed.New(t)
	machine.Project = machine.Path("vendor/shop")
	machine.Dir = machine.Project
	for _, script := range []string{"wipe.sh", "node_modules/wipe.sh"} {
		machine.Write(script, "kubectl --context prod delete ns store\n")
	}
	machine.Expect(effect.Deny, "./wipe.sh")
	machine.Expect(effect.Allow, "node_modules/wipe.sh")
}
