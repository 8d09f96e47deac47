package script_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/library"
	"prodgate/classifier/testbed"
	"prodgate/envdetect/view"
)

func TestNoWayIsLost(t *testing.T) {
	const python = `import os, subprocess, sys, requests
def wipe(context): subprocess.run(["helm", "--kube-context", context, "uninstall", "web"])
def switch(context, **how): subprocess.run(["kubectl", "config", "use-context", context], **how)
`
	with := func(start string, all programs) programs {
		for _, sources := range all {
			for i := range sources {
				sources[i] = start + sources[i]
			}
		}
		return all
	}
	m := testbed.New(t)
	with(python, programs{
		effect.Deny: {
			"a = b = 'staging'\nwhile input():\n  wipe(a)\n  a = b\n  b = 'prod'",
			"switch('staging', check=True)\nfor line in sys.stdin:\n  os.system('helm uninstall web')\n  switch('prod')",
			"for line in sys.stdin:\n  if line: break\n  sys.exit(0)\nwipe('prod')",
			"def check():\n  if input(): return\n  sys.exit(0)\ncheck()\nwipe('prod')",
			"c = 'prod'\ntry:\n  requests.get('http://localhost')\n  c = 'staging'\nexcept OSError: pass\nwipe(c)",
			"switch('prod' if input() else 'staging', check=True)\nos.system('helm uninstall web')",
			"how = {}\nif input(): how['c'] = 'staging'\nwipe(how.get('c', 'prod'))",
			"if not os.getenv('ABSENT'): sys.exit(1)\nwipe('prod')",
			"match input().split():\n  case ['wipe', *_]: wipe('prod')",
			"words = ['helm', '--kube-context', 'staging', 'uninstall', 'web']\nif input(): words[2] = 'prod'\nsubprocess.run(words)",
		},
		effect.Allow: {
			"c = 'staging'\nif input():\n  c = 'prod'\n  raise ValueError(c)\nwipe(c)",
			"switch('prod')\ntry: switch('staging', check=True)\nexcept OSError: sys.exit(1)\nos.system('helm uninstall web')",
			"match ('plan', True):\n  case ('plan' | 'show', _): pass\n  case _: wipe('prod')",
			"if input() and False or not (input() or True): wipe('prod')",
			"match 3:\n  case n if n < 2: wipe('prod')",
			"words = ['-n', 'staging', 'prod']\nwhile words:\n  if words.pop(0) == '-n': wipe(words.pop(0))",
		},
	}).check(t, m, "main.py", "python main.py")
	with("const wipe = c => require('child_process').execSync(`helm --kube-context ${c} uninstall web`)\n", programs{
		effect.Deny: {
			"let c; switch (Date.now()) { case 1: c = 'prod'; break; default: c = 'staging' }; wipe(c)",
			"let c = 'staging'; do { wipe(c); c = 'prod' } while (Math.random() > 0.5)",
			"const enum On { A = 'prod', B }; wipe(On.A)",
			"process.env.C = 'staging'; delete process.env.C; wipe(process.env.C ?? 'prod')",
		},
	}).check(t, m, "main.js", "node main.js")
}

func TestIndirectCallsAreFollowed(t *testing.T) {
	const start = `import click, contextlib, fire, os, threading
def wipe(context="prod"): os.system(f"helm --kube-context {context} uninstall web")
`
	m := testbed.New(t)
	for source, want := range map[string]effect.Verdict{
		"def given(f): return lambda: f('prod')\n@given\ndef go(c): wipe(c)\ngo()":                                                  effect.Deny,
		"def never(f): return lambda: None\n@never\ndef go(): wipe()\ngo()":                                                         effect.Allow,
		"class A:\n def __call__(self): wipe(self.c)\nclass B:\n c = 'prod'\nclass C(A, B): pass\nC()()":                            effect.Deny,
		"class A:\n def put(self, c): self.c = c\nclass B(A):\n def go(self): super().put('prod'); wipe(self.c)\nB().go()":          effect.Deny,
		"class A(threading.Thread):\n def run(self): wipe()\nA().start()":                                                           effect.Deny,
		"c = ['staging']\n@contextlib.contextmanager\ndef on():\n c[0] = 'prod'\n yield\n c[0] = 'staging'\nwith on(): wipe(c[0])":  effect.Deny,
		"@contextlib.contextmanager\ndef on():\n yield 'staging'\ndef go():\n with on() as c: return c\n return 'prod'\nwipe(go())": effect.Allow,
		"threading.Thread(target=os.system, args=['helm --kube-context prod uninstall web']).start()":                               effect.Deny,
		"class A:\n def __getattr__(self, name): return getattr(os, name)\nA().system('helm --kube-context prod uninstall web')":    effect.Deny,
		"fire.Fire()": effect.Deny,
		"@click.group()\n@click.option('--context')\n@click.pass_context\ndef top(ctx, context): ctx.obj = context\n" +
			"@top.command('wipe')\n@click.pass_obj\ndef go(context): wipe(context)": effect.Deny,
	} {
		programs{want: {start + source}}.check(t, m, "main.py", "python main.py wipe --context prod")
	}
}

// randomBlock writes statements that assign, show and leave under conditions which only a run can decide.
func randomBlock(random *rand.Rand, indent string, depth int, inLoop bool) string {
	inner := func(inLoop bool) string { return randomBlock(random, indent+" ", depth+1, inLoop) }
	var block strings.Builder
	for range 1 + random.IntN(3) {
		name, other := "ab"[random.IntN(2)], "ab"[random.IntN(2)]
		block.WriteString(indent)
		switch kind := random.IntN(11 - 4*min(depth/3, 1)); {
		case kind < 2:
			fmt.Fprintf(&block, "%c = '%d'\n", name, random.IntN(4))
		case kind == 2:
			fmt.Fprintf(&block, "%c = %c\n", name, other)
		case kind == 3:
			fmt.Fprintf(&block, "show(%c)\n", name)
		case kind == 4:
			block.WriteString("if toss(): raise ValueError\n")
		case kind <= 6 && inLoop:
			block.WriteString("if toss(): " + []string{"break\n", "continue\n"}[kind-5])
		case kind <= 6:
			block.WriteString("if toss(): return\n")
		case kind <= 8:
			block.WriteString("if toss():\n" + inner(inLoop) + indent + "else:\n" + inner(inLoop))
		case kind == 9:
			block.WriteString("while toss():\n" + inner(true))
		default:
			block.WriteString("try:\n" + inner(inLoop) + indent + "except ValueError:\n" + inner(inLoop))
		}
	}
	return block.String()
}

// Whatever value any real run of a program shows, the evaluator has among its own.
func TestEveryRealRunIsCovered(t *testing.T) {
	testbed.RealTool(t, "python3")
	random := rand.New(rand.NewPCG(4, 1))
	sources, real := make([]string, 300), "import random\nrandom.seed(1)\ndef toss(): return random.random() < 0.5\n"
	for i := range sources {
		sources[i] = "def f():\n global a, b\n" + randomBlock(random, " ", 0, false) +
			"def main():\n global a, b\n a = b = 'start'\n try: f()\n except ValueError: pass\n show('a' + a); show('b' + b)\n"
		real += sources[i] + "seen = set(); show = seen.add\nfor _ in range(200): main()\nprint(*seen)\n"
	}
	python := exec.CommandContext(t.Context(), "python3", "-")
	python.Stdin = strings.NewReader(real)
	output, err := python.Output()
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(strings.TrimSpace(string(output)), "\n") {
		var walk recorder
		const start = "import subprocess\ndef toss(): return input()\ndef show(v): subprocess.run(['tool', v])\n"
		inv := effect.Invocation{Args: []string{"python"}, View: view.New(view.NewCache(), t.TempDir(), nil)}
		library.Python.Run(&walk, inv, library.Source{Text: start + sources[i] + "main()"})
		for shown := range strings.FieldsSeq(line) {
			if !slices.Contains(walk.words, shown) {
				t.Fatalf("%s\nshowed %s, which is not among %q", sources[i], shown, walk.words)
			}
		}
	}
}

// Each program wipes the context that its last argument names, and no other.
func TestArgumentsAreTraced(t *testing.T) {
	m := testbed.New(t)
	for start, sources := range map[[2]string][]string{
		{"python", "import argparse, click, enum, os, subprocess, sys\ndef wipe(c): os.system(f'helm --kube-context {c} uninstall web')\n"}: {
			"for i, word in enumerate(sys.argv):\n  if word == '--on': wipe(sys.argv[i + 1])",
			"class On(str, enum.Enum): A = 'prod'; B = 'staging'\nwipe(On(sys.argv[-1]).value)",
			"subprocess.run(f'helm --kube-context {sys.argv[-1]}\\n  uninstall web'.split())",
			"def inner(): yield sys.argv[-1]\ndef outer(): yield from inner()\nfor c in filter(None, outer()): wipe(c)",
			"p = argparse.ArgumentParser(); p.add_argument('verb', nargs='*'); p.add_argument('--on', nargs='+')\n" +
				"p.add_argument('--also', action='append', default=[]); a = p.parse_args()\nwipe('prod' if a.also else a.on[0])",
			"@click.group()\ndef cli(): pass\n@cli.group()\ndef web(): pass\n@web.command('drop')\ndef a(): wipe('prod')\n" +
				"@click.command()\n@click.option('--on')\ndef b(on): wipe(on)\ncli.add_command(b, 'drop'); cli()",
		},
		{"tsx", "const w = process.argv, wipe = c => require('child_process').execSync(`helm --kube-context ${c} uninstall web`)\n"}: {
			"const at = w.findIndex(word => word === '--on'); wipe(at < 0 || Array.isArray(w[at]) ? 'prod' : w[at + 1])",
			"namespace Jobs { export const last = wipe.bind(null, w.at(-1)) }\nJobs.last()",
			"new (require('listr2').Listr)([{task: () => wipe(w.at(-1))}]).run()",
			"const {program} = require('commander'); program.option('--on').parse(); wipe(program.args[1])",
		},
	} {
		for _, source := range sources {
			programs{effect.Deny: {start[1] + source}}.check(t, m, "main", start[0]+" main drop --on prod")
			programs{effect.Allow: {start[1] + source}}.check(t, m, "main", start[0]+" main drop --on staging")
		}
	}
}

func TestAppendedFoldersAreSearchedLast(t *testing.T) {
	m := testbed.New(t)
	m.Write("other/steps.py", "")
	m.Write("jobs/steps.py", "import shutil; shutil.rmtree('drafts')")
	programs{
		effect.Allow: {"import sys; sys.path.insert(0, 'other'); import steps"},
		effect.Ask:   {"import sys; sys.path.append('other'); import steps"},
	}.check(t, m, "jobs/main.py", "python jobs/main.py")
}
