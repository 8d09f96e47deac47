package script_test

import (
	"encoding/json"
	"os/exec"
	"slices"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/library"
	"prodgate/classifier/language/script/powershell"
	"prodgate/classifier/testbed"
	"prodgate/envdetect/view"
)

// A recorder is a walk that notes the arguments of the programs that a script starts.
type recorder struct {
	effect.Walk
	words []string
}

func (r *recorder) Spend(int) bool { return true }
func (r *recorder) StepsLeft() int { return classifier.MaxSteps }

func (r *recorder) Run(inv effect.Invocation) effect.Result {
	r.words = append(r.words, inv.Args[1:]...)
	return effect.Result{View: inv.View}
}

// Each program computes a list of strings, words. The real interpreter prints it,
// and the evaluator hands it to a program.
func TestValuesAgreeWithTheRealInterpreters(t *testing.T) {
	for _, name := range []string{"python3", "node", "pwsh"} {
		testbed.RealTool(t, name)
	}
	if !testbed.Isolate(t) {
		return
	}
	for _, test := range []struct {
		run                    func(effect.Walk, effect.Invocation, library.Source) effect.Result
		program, flag          string
		source, prints, starts string
	}{
		{library.Python.Run, "python3", "-c", `
import os, shlex, json
from pathlib import Path
def tag(a, b="b", *rest, sep="-", **more): return sep.join([a, b, *rest]) + more.get("end", "")
class Base:
    kind = "base"
    def name(self): return f"{self.kind}:{self.n}"
class Leaf(Base):
    def __init__(self, n): self.n = n
words = ["a\tb\x41\q", r"c\n", 'd' "e", """f\
g""", f"{{{1 + 2 * 3}}}", "%s=%d%%" % ("h", 4), "{0}{x}".format("i", x="j"), "klmno"[1:-1], " p ".strip().upper()]
words += [tag("a"), tag("a", "c", "d", sep="+", end="!"), Leaf(5).name(), os.getenv("ABSENT") or "unset", os.environ["STAGE"]]
words += shlex.split("a 'b c' d\\ e") + [str(Path("x") / "y" / "z.txt"), Path("x/z.txt").stem, os.path.join("a", "/b", "c")]
for i in range(1, 10, 3):
    if i == 4: continue
    words.append(str(i))
words.extend(k + v for k, v in {"a": "1", "b": "2"}.items() if k not in ("a",))
`, "print(json.dumps(words))", "import subprocess; subprocess.run(['tool', *words])"},
		{library.JavaScript.Run, "node", "-e", `
const {join, dirname} = require('path')
const tag = ({a, b = 'b'}, ...rest) => [a, b, ...rest].join('-')
class Leaf { constructor(n) { this.n = n } name() { return 'leaf:' + this.n } }
let words = ['a\tb\x41\q', "it's", 'aa'.replace('a', 'b'), 'klmno'.slice(1, -1), tag({a: 'x'}, 'y'), new Leaf(5).name()]
words.push(process.env.ABSENT ?? 'unset', process.env.STAGE === 'one' ? 'yes' : 'no', join('a', '../b', '/c'), dirname('a/b/c'))
for (let i = 1; i <= 4; i++) { switch (i) { case 1: continue; case 2: words.push('two'); case 3: words.push('more'); break; default: words.push('last') } }
words = words.concat(Object.entries({a: '1', b: '2'}).filter(([k]) => k !== 'a').map(([k, v]) => k + v))
`, "console.log(JSON.stringify(words))", "require('child_process').spawnSync('tool', words)"},
		{powershell.Run, "pwsh", "-c", `
function Tag([string]$First, $Second = 'b', [switch]$Loud) { if ($Loud) { return "$First!" }; "$First-$Second" }
$table = @{Name = 'n'; Items = 'x', 'y'}
$words = @((Tag a), (Tag -Sec c a), (Tag a -L), "$($table.name).$($table.Items[-1])", ('{1}{0}' -f 'a', 'b'), ($table.Items -join '+'), $env:STAGE)
$words += 1..4 | Where-Object { $_ -ne 2 } | ForEach-Object { "n$_" }
foreach ($word in 'Apple', 'berry') { if ($word -like 'a*') { $words += $word.ToUpper() } elseif ($word -match '^b(e)') { $words += $Matches[1] } }
`, "ConvertTo-Json $words", "tool $words"},
	} {
		interpreter := exec.CommandContext(t.Context(), test.program, test.flag, test.source+test.prints)
		interpreter.Env = append(interpreter.Environ(), "HOME="+t.TempDir(), "STAGE=one", "POWERSHELL_TELEMETRY_OPTOUT=1")
		var want []string
		if output, err := interpreter.Output(); err != nil || json.Unmarshal(output, &want) != nil {
			t.Fatalf("%s: %v\n%s", test.program, err, output)
		}
		var walk recorder
		inv := effect.Invocation{Args: []string{test.program}, View: view.New(view.NewCache(), t.TempDir(), []string{"STAGE=one"})}
		test.run(&walk, inv, library.Source{Text: test.source + test.starts})
		if !slices.Equal(walk.words, want) {
			t.Errorf("%s\n  got %q\n want %q", test.program, walk.words, want)
		}
	}
}
