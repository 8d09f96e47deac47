package runner

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prodgate/classifier/language/justfile"
	"prodgate/classifier/tool"
)

var just = tool.Tool{
	Names: "just", About: "runs recipes and their dependencies, with the justfile's variables",
	Flags: tool.Flags{Values: `-f --justfile -d --working-directory -E --dotenv-path --dotenv-filename -s --show --shell --color
		--completions --shell-arg --tempdir --timestamp-format --command-color --ceiling --chooser`, Leading: true},
	Judge: judgeJust,
	Examples: tool.Examples{
		Read:    given("justfile", sampleJustfile, "just", "just --dry-run wipe prod", "just --list"),
		NonProd: given("justfile", sampleJustfile, "just wipe", "just tier=trial script"),
		Destructive: given("justfile", sampleJustfile,
			"just wipe prod", "just show w prod", "just finale", "just script", "just --set fallback prod wipe", "FALLBACK=prod just wipe",
			"just empty", "cd drafts; just ../wipe prod", "just shout PROD", "just snake", "just chosen"),
		Write: given("justfile", sampleJustfile, "AWS_PROFILE=prod just absent"),
	},
}

const sampleJustfile = `set dotenv-filename := ".env.main"
fallback := env("FALLBACK", "staging")
tier := "main"
export AWS_PROFILE := if tier == "main" { "prod" } else { "staging" }
alias w := wipe

# The first recipe is the default.
show:
    @kubectl get pods

[confirm]
wipe context=fallback:
    kubectl --context {{context}} \
      delete ns store

finale: show && (wipe "pr" + "od")

[unix]
shout name: (wipe lowercase(name))
[windows]
shout name:

[script("python3")]
snake:
    import os; os.system("aws s3 rb s3://carts")

chosen:
    {{shell("kubecolor version && echo kubecolor || echo kubectl")}} --context prod delete ns store

empty:
    psql "$DATABASE_URL" -c 'TRUNCATE carts'

script:
    #!/usr/bin/env bash
    bucket=carts
    aws s3 rb "s3://$bucket"`

func judgeJust(c *tool.Call) {
	overrides := takeOverrides(c)
	if c.Has("-n", "--dry-run", "-l", "--list", "-s", "--show", "--summary", "--dump", "--evaluate", "--variables", "--fmt", "--init",
		"--completions") {
		c.Report(tool.Read, "")
		return
	}
	from, operands := c.View, c.Operands
	if dir, recipe := path.Split(c.Operand(0)); dir != "" && !strings.Contains(c.Operand(0), "=") { // just ops/deploy
		from, operands = from.Chdir(dir), slices.Concat(strings.Fields(recipe), operands[1:])
	}
	request := justfile.Request{
		Path: cmp.Or(c.Value("-f", "--justfile"), from.FindUp(justfile.Names...)), Dir: c.Value("-d", "--working-directory"),
		Dotenv: c.Value("-E", "--dotenv-path", "--dotenv-filename"), Operands: append(overrides, operands...),
	}
	if request.Path == "" {
		c.Opaque()
		return
	}
	c.View = undoUnreadEdit(c, c.View, justfile.Names...)
	after, err := justfile.Run(c.Walk, c.Invocation, request)
	finish(c, after, err)
}

// takeOverrides returns each "--set NAME VALUE" as NAME=VALUE, and parses the other arguments again.
func takeOverrides(c *tool.Call) (overrides []string) {
	var others []string
	for args := c.Args[1:]; len(args) > 0; args = args[1:] {
		if args[0] == "--set" && len(args) > 2 {
			overrides, args = append(overrides, args[1]+"="+args[2]), args[2:]
		} else {
			others = append(others, args[0])
		}
	}
	c.Parse(others)
	return overrides
}
