package syntax_test

import (
	"strings"
	"testing"

	"prodgate/classifier/language/script/syntax"
)

var samples = []struct {
	parse  func(string) *syntax.Program
	source string
}{
	{syntax.ParsePython, `@cache
async def f[T](a: dict[str, T], /, *b, c=lambda x=1: x, **d) -> "T":
	with (open(a) as g, lock):
		indent: int = -1 if not a else b[1:, ::2]
	match a:
		case {"k": [x, *_]} if x: pass
	return rb'\'' f"{a!r:>{c}} {{ {d["k"]=}" '''#
''', {k: v async for k, v in d if (n := k)}, \
  *b
`},
	{syntax.ParseJavaScript, "#!/usr/bin/env node\nimport a, {type B, c as d} from 'a' with {type: 'json'}\nexport * as e from './e'\n" +
		"@sealed abstract class F<T> extends G<T> { #h?: T[]; static { i() } get [j]() { return a! / 2 / /[/]/.k } }\n" +
		"outer: for await (const [, {l = 1, ...m}] of n<O>(`${p`${q}`}`)) do continue outer; while (r ? (s) : async <U,>(t: U): U => t)\n"},
	{syntax.ParseJavaScript, `const a = <T>b, c = <T extends U>(d: T) => d < e
export default () => <>
  <F.G h="/>'" {...i} j={{k: <l-m />}}>It's // {/* n */} {o.map(p => <q key={p}>{p / 2}</q>)}</F.G>
</>
`},
	{syntax.ParsePython, "\uFEFFimport a\nfor b, *c in a(*d or e, **f if g else h): yield from c\n"},
	{syntax.ParseJavaScript, `const a = new Map<B, C | null>; d = e<f ? 1 : (g) > (h), i = <J<K>>l
m(<N<O<P>> q="r" // it's <s>
  /* { */ t />)
const u = (v): ((w: X) => Y) => <Z>await v
`},
	{syntax.ParsePowerShell, `using namespace System.IO
class A { [int] $b = '}' }
:outer do { $c, $d = , [int[]] @(1; 2) -split 'x' } until ($e ? $f?.g : ${h i}[0]++)
switch -Regex ($j) { { $_ -gt 1MB } { break outer } default { [K]::L($m, 2).
  N | o --% %p% "q" | r } }
`},
}

func TestModernSyntaxIsRead(t *testing.T) {
	for _, sample := range samples {
		if line := sample.parse(sample.source).SkippedLine; line > 0 {
			t.Errorf("skipped %s", strings.Split(sample.source, "\n")[line-1])
		}
	}
}

func TestAMistakeCostsOneStatement(t *testing.T) {
	for _, sample := range samples {
		program := sample.parse("first(1)\nsecond(1 2)\nthird(1)\n")
		if program.SkippedLine != 2 || !mentions(program.Body, "first") || !mentions(program.Body, "third") {
			t.Errorf("skipped line %d, and kept %+v", program.SkippedLine, program.Body)
		}
	}
}

func mentions(n *syntax.Node, text string) bool {
	if n == nil {
		return false
	}
	for _, kid := range n.Kids {
		if mentions(kid, text) {
			return true
		}
	}
	return n.Text == text
}

func FuzzParse(f *testing.F) {
	seeds := []struct {
		parse  func(string) *syntax.Program
		source string
	}{
		{syntax.ParsePython, "def f(a: b = 1):\n  return [f'{c!r}' for c in a[1:]]\n"},
		{syntax.ParseJavaScript, "const a = <T>(b: T) => `${b / 2}` + /c/"},
		{syntax.ParseJavaScript, "import a from 'b'; if (a) <c d={e}>f</c>"},
		{syntax.ParsePowerShell, `if ($a -eq 1) { b -c "$($d.e)" | f @{g = [h]::i()} }`},
	}
	for i, seed := range seeds {
		f.Add(uint8(i), seed.source)
	}
	f.Fuzz(func(t *testing.T, i uint8, source string) {
		program := seeds[int(i)%len(seeds)].parse(source)
		checkSpans(t, program.Body, len(program.Source), map[*syntax.Node]bool{})
	})
}

func checkSpans(t *testing.T, n *syntax.Node, length int, seen map[*syntax.Node]bool) {
	if n == nil || seen[n] {
		return
	}
	seen[n] = true
	if n.Start > n.End || int(n.End) > length {
		t.Fatalf("node %q spans %d to %d of %d bytes", n.Text, n.Start, n.End, length)
	}
	for _, kid := range n.Kids {
		checkSpans(t, kid, length, seen)
	}
}
