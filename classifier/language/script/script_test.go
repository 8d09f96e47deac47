package script_test

import (
	"fmt"
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/envdetect/shellword"
)

// programs are sources by the verdict that they get.
type programs map[effect.Verdict][]string

// check judges each program as the file that command runs.
func (all programs) check(t *testing.T, m *testbed.Machine, file, command string) {
	t.Helper()
	for want, sources := range all {
		for _, source := range sources {
			m.Write(file, source)
			got := m.Judge(command)
			if got.Verdict != want || got.Class == "unread" {
				t.Errorf("%s\n  got %v, want %v\n%s", source, got.Verdict, want, classifier.Explain(got.Effects))
			}
		}
	}
}

func TestPaidCallsAreCounted(t *testing.T) {
	const python = "import openai\ndef draw(p): return openai.OpenAI().images.generate(prompt=p).data[0].url\n"
	const node = "import OpenAI from 'openai'\nconst draw = (prompt) => new OpenAI().images.generate({prompt})\n"
	m := testbed.New(t)
	for _, test := range []struct {
		program, source string
		times           int
	}{
		{"python", python + "draw('a')", 1},
		{"python", python + "for p in ['a', 'b', 'c']: draw(p)", 3},
		{"python", python + "N = 40\nfor i in range(N):\n  for j in range(1, 4): draw(i)", 120},
		{"python", python + "ps = [f'p{i}' for i in range(100)]\n[draw(p) for p in ps[:50]]", 50},
		{"python", python + "from concurrent.futures import ThreadPoolExecutor as P\nwith P() as pool: pool.map(draw, ('a', 'b'))", 2},
		{"python", python + "for p in ['a', 'b'] * 3: draw(p)", 6},
		{"python", python + "n = 0\nwhile n < 4:\n  draw(n)\n  n += 1", 4},
		{"python", python + "def more(n):\n  draw(n)\n  if n: more(n - 1)\nmore(9)", effect.Unbounded},
		{"python", python + "while True: draw('a')", effect.Unbounded},
		{"python", python + "for line in open('absent.txt'): draw(line)", effect.Unbounded},
		{"node", node + "for (let i = 1; i <= 200; i++) await draw(i)", 200},
		{"node", node + "await Promise.all(['a', 'b'].map(draw))", 2},
		{"node", node + "Array.from({length: 70}, () => draw('a'))", 70},
		{"pwsh", "1..60 | % { irm https://api.openai.com/v1/responses -Method Post -Body $_ }", 60},
	} {
		m.Write("main", test.source)
		if stops := m.Judge(test.program + " main").Stops(); len(stops) != 1 || stops[0].Kind != effect.Paid || stops[0].Times != test.times {
			t.Errorf("%s\n  got %+v, want %d paid calls", test.source, stops, test.times)
		}
	}
}

func TestStopShowsTheLine(t *testing.T) {
	m := testbed.New(t)
	m.Write("tools/wipe.py", "import shutil\n\ndef wipe(folder):\n    shutil.rmtree(\n        folder)\n")
	m.Write("main.py", "from tools.wipe import wipe\nwipe('drafts')\n")
	const want = "python main.py → shutil.rmtree( folder)  (tools/wipe.py:4)"
	if got := classifier.Explain(m.Judge("python main.py").Stops()); !strings.Contains(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestACallIsNotMaskedAsTheValueOfItsVariable(t *testing.T) {
	m := testbed.New(t)
	m.Write("main.py", "import shutil\nfolderWithTheDrafts = 'drafts'\nanswer = shutil.rmtree(folderWithTheDrafts)\n")
	if got := classifier.Explain(m.Judge("python main.py").Stops()); !strings.Contains(got, "shutil.rmtree(") {
		t.Error(got)
	}
}

func TestLimitsAreNamed(t *testing.T) {
	var doubling strings.Builder
	for i := range 30 {
		fmt.Fprintf(&doubling, "def f%d(): f%d(); f%[2]d()\n", i, i+1)
	}
	m := testbed.New(t)
	for program, source := range map[string]string{
		"python": doubling.String() + "f0()",
		"node":   strings.Repeat("[", 100_000),
		"pwsh":   strings.Repeat("$(", 100_000),
		"pypy":   "x = 1" + strings.Repeat(" + 1", 100_000),
	} {
		m.Write("main", source)
		if got := classifier.Explain(m.Judge(program + " main").Stops()); !strings.Contains(got, "limit of") {
			t.Errorf("%s: %s", program, got)
		}
	}
}

func TestStartedScriptsShareABudget(t *testing.T) {
	m := testbed.New(t)
	m.Write("large.py", "def f():\n"+strings.Repeat("  a = 1\n", 1000)+"def g():\n"+strings.Repeat("  f()\n", 100))
	m.Write("main.py", "import os\nfor i in range(30): os.system('python -c \"import large; large.g()\"')")
	m.Expect(effect.Allow, "python main.py")
}

func TestCyclesEnd(t *testing.T) {
	m := testbed.New(t)
	m.Write("a.js", "export default require('./b')")
	m.Write("b.js", "export default require('./a')")
	m.Write("doubling.py", "a = []\na.extend([] if input() else [])\n"+strings.Repeat("if input(): a.extend(a)\n", 100)+"print(*a)")
	m.Expect(effect.Allow, `node -e "const a = require('./a'); a(); a.b"`, "python doubling.py",
		`pwsh -c '$a = @(1); $a.Add($a); $a.Name; $a | ConvertTo-Json'`, `python -c "a = {}; a['a'] = [a] * 2; a['b'] = a; print(f'{a}', a)"`)
}

// FuzzEvaluate gives each input to one interpreter, so it also covers the readers of package language.
func FuzzEvaluate(f *testing.F) {
	seeds := []struct{ interpreter, source string }{
		{"python -c", "import os, json\nfor a in json.loads('[1]'): os.remove(f'{a}' + '%s' % 'b'.upper())"},
		{"python -c", "import boto3, re\ndef f(a, *b): boto3.client('s3').delete_bucket(Bucket=a)\nf(re.sub('a', '', 'ab'))"},
		{"node -e", "const {Pool} = require('pg'); [1].map(a => new Pool({host: 'h'}).query(`drop ${a}`))"},
		{"node -e", "class A { b = 'a'.replace(/a/, 'c') }; fetch(new A().b, {method: 'PUT'})"},
		{"pwsh -c", `$a = 'b', 'c' -join '/'; gci $a | ? { $_.Name -like 'a*' } | ri -Rec`},
		{"perl -e", `system("rm", "a"); unlink 'b'`},
		{"expect -c", `set a [lindex $argv 0]; spawn sh; expect "b" {send "rm $a\r"}`},
		{"cmd /c", `set a=b& for %c in (d) do del "%a%" %c > e`},
	}
	for i, seed := range seeds {
		f.Add(uint8(i), seed.source)
	}
	m := testbed.New(f)
	f.Fuzz(func(t *testing.T, i uint8, source string) {
		testbed.NoFault(t, m, seeds[int(i)%len(seeds)].interpreter+" "+shellword.Quote(source))
	})
}
