package runner_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

// Each sample's commands name a pod. The real runner's stand-in kubectl prints
// it, and prodgate must find the same pods.
const (
	makefile = `A = $(B)-late
B := one
B += two
C ?= default
LIST = a.c b.c x.h
include extra.mk
ifdef C
  D = defined
else ifeq "$(B)" "one two"
  D = wrong
endif
define twice
@$(K) $(1)-1
@$(K) $(1)-2
endef
K = kubectl --context prod delete pod
all: first second | x.gen
first: T = own
first: ; @$(K) $(T) $(lastword $(A)) $(C) $(D) $(E) $@ # remark
second:
	$(call twice,$(word 2,$(LIST:.c=.o)))
	@$(K) $(filter-out %.h,$(LIST)) $(foreach n,1 2,n$(n)) \
	  $(if $(NONE),yes,no) $(or $(NONE),fallback) $(notdir a/b) $(wildcard */. */ *.yaml) $(shell echo sub) $$EXPORTED
	@$(MAKE) -s inner
inner:
	@$(K) inner-$(C)
%.gen:
	@$(K) stem-$*
export EXPORTED = from-$(C)
`
	justfile = `export SHOWN := "env-" + name
name := env("NAME", "anon")
k := "kubectl --context prod delete pod"
mode := if name == "anon" { "plain" } else { ` + "`echo named`" + ` }
all first="one" *rest: (inner first / "x") && last
    @{{k}} {{first}} {{rest}} {{mode}} $SHOWN
inner $word:
    @{{k}} $word
last:
    #!/bin/sh
    n=script
    {{k}} $n
`
	taskfile = `version: '3'
vars: {K: kubectl --context prod delete pod, NAME: '{{.NAME | default "anon"}}', SUB: {sh: echo sub}}
env: {SHOWN: 'env-{{.SUB}}'}
tasks:
  all:
    deps: [{task: inner, vars: {WORD: passed}}]
    cmds: ['{{.K}} {{.NAME}} $SHOWN {{.CLI_ARGS}}', {for: [a, b], cmd: '{{.K}} item-{{.ITEM}}'}]
  inner: '{{.K}} {{.WORD}}'
`
	manifest = `{"scripts": {"preall": "kubectl --context prod delete pod pre", "all": "npm run -s inner -- own",
  "inner": "kubectl --context prod delete pod ${npm_config_name:-anon}", "postall": "kubectl --context prod delete pod post"}}`
)

func TestAgreesWithTheRealRunners(t *testing.T) {
	if !testbed.Isolate(t) {
		return
	}
	for program, commands := range map[string][]string{
		"make": {"make -s", "make -s C=given second", "C=env make -s first y.gen"},
		"just": {"just", "just all a b c", "NAME=ada just", "just name=lin"},
		"task": {"task -s all", "task -s all NAME=ada -- x y"},
		"npm":  {"npm run -s all", "npm run -s inner --name=ada -- more"},
	} {
		t.Run(program, func(t *testing.T) {
			installed := testbed.RealTool(t, program)
			machine := testbed.New(t)
			for name, text := range map[string]string{
				"Makefile": makefile, "extra.mk": "E = included\n", "justfile": justfile, "Taskfile.yml": taskfile, "package.json": manifest,
				"~/stand-ins/kubectl": "#!/bin/sh\nshift 4\necho \"$@\"\n",
			} {
				machine.Write(name, text)
			}
			path := machine.Path("~/stand-ins") + ":" + strings.TrimSuffix(installed, program) + ":/usr/bin:/bin"
			for _, command := range commands {
				run := exec.CommandContext(t.Context(), "sh", "-c", command)
				run.Dir, run.Env = machine.Project, append(slices.Clone(machine.Environ), "PATH="+path, "npm_config_update_notifier=false")
				output, err := run.CombinedOutput()
				if err != nil {
					t.Fatalf("%s: %v\n%s", command, err, output)
				}
				var got []string
				for _, e := range machine.Judge(command).Stops() {
					if e.Kind == effect.Remote {
						got = append(got, e.Resources...)
					}
				}
				want := strings.Fields(string(output))
				slices.Sort(got)
				slices.Sort(want)
				if !slices.Equal(got, want) {
					t.Errorf("%s\ngot  %q\nwant %q", command, got, want)
				}
			}
		})
	}
}

func FuzzRunners(f *testing.F) {
	seeds := []struct{ file, command, text string }{
		{"Makefile", "make", "A := $(subst a,b,$(C:x=y))\nifdef A\nb: c.d\nendif\n%.d:\n\t@: $* $(A)\n"},
		{"justfile", "just", "a := if 'b' == \"c\" { env('D') } else { `:` }\ne f=a: (g f)\n  : {{f}}\ng *h:\n"},
		{"Taskfile.yml", "task a", `tasks: {a: {deps: [b], cmds: [{for: [c], cmd: ': {{.ITEM | default "d"}}'}]}, b: ":"}`},
		{"package.json", "npm run a", `{"workspaces": ["*"], "scripts": {"prea": ":", "a": "run-s b*", "b": ":"}}`},
		{"pyproject.toml", "poe a", "[tool.poe.tasks]\na = ['b']\nb = {cmd = ':', env = {C = 'd'}}"},
		{"project.json", "nx run a:b -- --c d", `{"name": "a", "targets": {"b": {"dependsOn": ["a:b", {"target": "e"}], "command": ": {args.c}"}}}`},
		{"moon.yml", "moon run :a", "tasks: {a: {deps: ['~:b'], command: ':'}, b: {script: ':'}}"},
		{"list", "xargs -a list echo; parallel echo {1} :::: list", `a 'b c' d\ e`},
	}
	for i, seed := range seeds {
		f.Add(uint8(i), seed.text)
	}
	machine := testbed.New(f)
	f.Fuzz(func(t *testing.T, i uint8, text string) {
		seed := seeds[int(i)%len(seeds)]
		testbed.NoFault(t, machine, testbed.Writing(seed.file, text)+seed.command)
	})
}

func TestMakeJudgesEachValueOfAnUndecidedVariable(t *testing.T) {
	m := testbed.New(t)
	m.Write("Makefile", `ifeq ($(shell pick),a)
THERE = prod
FOLDER = /tmp/a
else
THERE = staging
FOLDER = /tmp/b
endif
ifeq ($(shell pick),b)
FLAGS = --dry-run=client
endif
CLIENT := $(shell pick && echo oc || echo kubectl) --context $(THERE)
wipe: ; $(CLIENT) delete ns store $(FLAGS)
clean: ; rm -rf $(FOLDER)/*
`)
	m.Expect(effect.Deny, "make wipe")
	m.Expect(effect.Allow, "make clean", "make wipe THERE=staging")
}

func TestJustRunsRecipesWholeUnderDefaultScript(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("justfile", `set default-script
set script-interpreter := ['bash', '-eu']
whole:
  export AWS_PROFILE=oncall
  aws s3 rb s3://carts
[shell]
by-line:
  export AWS_PROFILE=oncall
  aws s3 rb s3://carts
`)
	machine.Expect(effect.Deny, "just whole")
	machine.Expect(effect.Allow, "just by-line")
}

func TestMakeFollowsComputedPrerequisites(t *testing.T) {
	m := testbed.New(t)
	m.Write("Makefile", `ifeq ($(shell pick),a)
FIRST = wipe
endif
either: $(FIRST)
.SECONDEXPANSION:
late: $$(LATER)
named safe: $$($$@_NEEDS:x%=%)
LATER = wipe
named_NEEDS = xwipe
wipe: ; kubectl --context prod delete ns store
`)
	m.Expect(effect.Deny, "make late", "make named", "make either")
	m.Expect(effect.Allow, "make safe")
}

func TestMiseFileTasks(t *testing.T) {
	m := testbed.New(t)
	m.Write("mise.toml", "[tasks.all]\ndepends = ['cluster:wipe prod']\n")
	m.Write(".mise/tasks/cluster/wipe.sh", "#!/bin/sh\nkubectl --context $1 delete ns store\n")
	m.Write("mise-tasks/finale", "#!/bin/sh\n#MISE depends=[\"all\"]\necho done\n")
	m.Expect(effect.Deny, "mise run cluster:wipe prod", "mise run all", "cd drafts; mise finale")
	m.Expect(effect.Allow, "mise run cluster:wipe staging")
}

func TestARewrittenManifestIsNotRead(t *testing.T) {
	m := testbed.New(t)
	m.Write("package.json", `{"scripts": {"greet": "echo hello"}}`)
	m.Write("Makefile", "greet: ; echo hello\n")
	m.Expect(effect.Allow, "AWS_PROFILE=prod npm run greet", "gen > package.json; npm run greet")
	m.Expect(effect.Ask, "gen > package.json; AWS_PROFILE=prod npm run greet", "gen > Makefile; AWS_PROFILE=prod make greet",
		"gen >> Makefile; AWS_PROFILE=prod make greet")
}

func TestWhatRunsUnnamed(t *testing.T) {
	m := testbed.New(t)
	m.Write("Makefile", "all: ruleless\nquiet: Makefile\n.DEFAULT: ; kubectl --context prod delete ns store\n")
	m.Write("composer.json", `{"scripts": {"post-install-cmd": ["kubectl --context prod delete ns store"],
		"post-update-cmd": "@php artisan cache:clear"}}`)
	m.Write(".env", "DB_HOST=db.main.corp.example\n")
	m.Write("pyproject.toml", "[tool.pdm.scripts]\ngreet = 'echo hello'\npost_greet = 'kubectl --context prod delete ns store'\n")
	m.Expect(effect.Deny, "make all", "composer install", "pdm run greet")
	m.Expect(effect.Allow, "make quiet", "composer install --no-scripts", "composer update")
	m.Write("composer.json", `{"scripts": {"post-update-cmd": "@php artisan migrate:fresh --force"}}`)
	m.Expect(effect.Deny, "composer update")
}

func TestMonoreposBuildWithoutReach(t *testing.T) {
	m := testbed.New(t)
	m.Write(".env", "DATABASE_URL=postgres://db.main.corp.example/store\n")
	m.Write("package.json", `{"dependencies": {"pg": "8"}}`)
	m.Write("apps/api/project.json", `{"targets": {"build": {"executor": "@nx/js:tsc"}, "serve": {"executor": "@nx/js:node"}}}`)
	m.Expect(effect.Allow, "nx build api", "nx run api:build", "nx run api:build:production", "nx run-many -t lint build", "nx affected -t lint",
		"nx typecheck api", "nx graph", "moon run :lint", "moon query projects", "moon project api")
	m.Write("apps/api/moon.yml", "language: typescript\n")
	m.Write("pyproject.toml", "[tool.poe.tasks]\nseed.script = 'store.tasks:seed'\n")
	m.Expect(effect.Allow, "moon run api:build")
	m.Expect(effect.Ask, "nx serve api", "nx run api:serve", "nx test api", "moon run api:dev", "moon run other:dev", "poe seed")
}

const wipe = "kubectl --context prod delete ns store"

func TestNpmKeepsItsFlagsApartFromTheOthers(t *testing.T) {
	m := testbed.New(t)
	m.Write("package.json", `{"scripts": {"wipe": "`+wipe+`"}}`)
	m.Expect(effect.Deny, "npm run wipe -p 3", "npm run wipe -e prod", "npm run wipe --filter=x", "npm run wipe --dir=/x", "npm run wipe -r",
		"npm --userconfig .rc run wipe", "npm run --script-shell bash wipe", "npm urn wipe", "pnpm -r wipe")
	for _, exec := range []string{"npm exec -c", "pnpm -c exec", "yarn exec", "bun exec"} {
		m.Expect(effect.Deny, exec+" '"+wipe+"'")
		m.Expect(effect.Allow, exec+" 'kubectl --context prod get pods'")
	}
}

func TestWhichPackagesAreChosen(t *testing.T) {
	m := testbed.New(t)
	m.Write("package.json", `{"name": "top", "workspaces": ["parts/**"], "scripts": {"all": "`+wipe+`"}}`)
	m.Write("parts/app/package.json", `{"name": "app", "dependencies": {"kit": "1"}, "scripts": {"down": "`+wipe+`", "base": "echo"}}`)
	m.Write("parts/app/wipe.sh", wipe)
	m.Write("parts/shared/kit/package.json", `{"name": "kit", "scripts": {"base": "`+wipe+`", "run": "`+wipe+`"}}`)
	m.Expect(effect.Deny,
		"pnpm --filter top all", "pnpm --filter . all", "cd parts/app; pnpm -w all", "cd parts/app; yarn run -T all",
		"npm run all -ws --include-workspace-root", "npm run base -ws", "npm run down -w parts", "pnpm recursive run base", "turbo run base",
		"pnpm --filter app... base", "pnpm --filter ...kit down", "pnpm -r --workspace-concurrency 1 base",
		"yarn workspaces foreach -j 2 run base", "lerna exec -- sh wipe.sh")
	m.Expect(effect.Allow, "pnpm -r all", "pnpm --filter app base", "pnpm --filter ...app base", "pnpm --filter kit... down", "turbo run lint")
}

func TestMakesLessCommonSpellings(t *testing.T) {
	m := testbed.New(t)
	m.Write("more/far.mk", "far: ; "+wipe+"\n")
	m.Write("more/Makefile", "all: ; "+wipe+"\n")
	m.Write("Makefile", `-include far.mk
private OWN = prod
GONE = staging
undefine GONE
GONE ?= prod
own: ; kubectl --context $(OWN) delete ns store
gone: ; kubectl --context $(GONE) delete ns store
./dotted: ; `+wipe+`
either: ; $(if $(shell pick),echo no,`+wipe+`)
dry: ; `+wipe+` $(if $(shell pick),--dry-run=client)
private: ; echo a=b
`)
	m.Expect(effect.Deny, "make own", "make ./own", "make gone", "make dotted", "make either", "make dry", "make -I more far",
		"MAKEFILES=more/far.mk make far", "make --eval 'new: ; "+wipe+"' new", "make --dir more", "make -l 2.5 -C more", "make --old-file x -C more")
	m.Expect(effect.Allow, "make far", "make private", "make --dry own")
}

func TestJustsFlagsAndVariables(t *testing.T) {
	m := testbed.New(t)
	m.Write("justfile", "[env('AWS_PROFILE', 'prod')]\nempty:\n  aws s3 rb s3://carts\n")
	m.Expect(effect.Deny, "just empty", "just --tempdir /tmp empty")
}

func TestTasksChecksAndAnchors(t *testing.T) {
	m := testbed.New(t)
	m.Write("Taskfile.yml", `tasks:
  base: &base {cmds: [&wipe `+wipe+`]}
  merged: {<<: *base}
  listed: {<<: [*base]}
  own: {<<: *base, cmds: [echo]}
  named: {cmds: [*wipe]}
  before: {preconditions: [{sh: *wipe}]}
  fresh: {status: [*wipe]}
  asked: {cmds: [{if: *wipe, cmd: echo}]}
  round: &round {<<: *round, cmds: [echo]}
`)
	m.Expect(effect.Deny, "task merged", "task listed", "task named", "task before", "task fresh", "task asked")
	m.Expect(effect.Allow, "task own", "task round")
}
