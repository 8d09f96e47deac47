package syntax_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/testbed"
)

// realWords only parses its input. It prints, for each line, every command's words
// in the form that wordsOf gives, or null for a line with a syntax error.
const realWords = `
using namespace System.Management.Automation.Language
function Show($node) {
    if ($node -is [StringConstantExpressionAst]) { return $node.Value }
    if ($node -is [ConstantExpressionAst]) { return $node.Extent.Text }
    if ($node -is [ArrayLiteralAst]) { return ($node.Elements | ForEach-Object { Show $_ }) -join ',' }
    if ($node -is [CommandParameterAst] -and $node.Argument) { return "-$($node.ParameterName):$(Show $node.Argument)" }
    if ($node -is [CommandParameterAst]) { return $node.Extent.Text }
    '?'
}
foreach ($line in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
    $errors = $null
    $tree = [Parser]::ParseInput($line, [ref]$null, [ref]$errors)
    if ($errors) { 'null'; continue }
    $commands = foreach ($command in $tree.FindAll({ $args[0] -is [CommandAst] }, $true)) {
        ($command.CommandElements | ForEach-Object { Show $_ }) -join ' ~ '
    }
    ConvertTo-Json -Compress -InputObject @($commands)
}
`

func show(n *syntax.Node) string {
	var parts []string
	switch {
	case n.Kind == syntax.String, n.Kind == syntax.Parameter && n.Kids[0] == nil:
		return n.Text
	case n.Kind == syntax.Parameter:
		return n.Text + ":" + show(n.Kids[0])
	case n.Kind == syntax.List && n.Text == ",":
		for _, item := range n.Kids {
			parts = append(parts, show(item))
		}
		return strings.Join(parts, ",")
	}
	return "?"
}

// wordsOf returns each command under n, with "?" for a word that is not constant.
func wordsOf(n *syntax.Node) (commands []string) {
	if n == nil {
		return nil
	}
	if n.Kind == syntax.Command {
		var words []string
		for _, word := range n.Kids {
			if word.Kind != syntax.Redirect {
				words = append(words, show(word))
			}
		}
		commands = append(commands, strings.Join(words, " ~ "))
	}
	for _, kid := range n.Kids {
		commands = append(commands, wordsOf(kid)...)
	}
	return commands
}

func generateLine(random *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	fill := func(form string) string {
		for strings.Contains(form, "§") {
			inner := "leaf x"
			if depth < 2 {
				inner = generateLine(random, depth+1)
			}
			form = strings.Replace(form, "§", inner, 1)
		}
		return form
	}
	command := pick("tool", "Get-Thing", `.\run.ps1`, "./bin/tool", "& 'my tool'", "& $exe", "7z", ". ./lib.ps1")
	for range random.IntN(5) {
		command += pick(" ", " ", "  ", "\t", " `\n ", " <# note #> ") + fill(pick(
			"word", "-f", "-Force", "--long", "--key=value", "-Name:value", "-On:$false", `a\b\c`, `C:\Temp\*.txt`, "s3://b/k", "a#b", "a>b", "42", "-1",
			"1.5.2", "a,b", "a, 'b c'", "'it''s'", `"say ""hi"""`, "\"tab`there\"", "\"`$literal\"", "a` b", "a`;b", `pre"mid dle"post`, `k='v w'`, `"a"b`,
			"''", "$v", "$v.Name", "$v[0]", `$v\sub`, "$env:HOME/x", "${a b}", `"$v.txt"`, "x$v", "@all", "'$v; # |'", "100%", "a=b", "[x]", "~/x", "“smart one”",
			"2>&1", "2>$null", "$(§)", `"in $(tool "a b" 'c') it"`, "@(§)", "{ § }", "(tool y).Name", "@{a = tool z; b = 2}", "@'\ntool $(x) '\n'@", "@\"\nplain \"text\"\n\"@",
		))
	}
	return strings.Replace(fill(pick("¶", "¶", "¶ | §", "¶ |\n §", "¶; §", "¶ && tool w", "¶ || tool w", "¶\n§", "$x = ¶", "¶ > out.txt", "¶ # tool | x\n",
		"if ($a -eq 1) { ¶ } else { § }", "foreach ($i in 1..3) { ¶ }", "try { ¶ } catch [Exception] { § }", "function f($p) { ¶ }",
		"while (-not $done) { ¶ }", "[void](¶)", "1, 2 | ¶")), "¶", command, 1)
}

func TestWordsAgreeWithPowerShell(t *testing.T) {
	pwsh := testbed.RealTool(t, "pwsh")
	if !testbed.Isolate(t) {
		return
	}
	random := rand.New(rand.NewPCG(1, 2))
	lines := make([]string, 1000)
	for i := range lines {
		lines[i] = generateLine(random, 0)
	}
	input, err := json.Marshal(lines)
	if err != nil {
		t.Fatal(err)
	}
	run := exec.CommandContext(t.Context(), pwsh, "-NoProfile", "-NonInteractive", "-Command", realWords)
	run.Stdin, run.Env = bytes.NewReader(input), append(run.Environ(), "HOME="+t.TempDir(), "POWERSHELL_TELEMETRY_OPTOUT=1", "LANG=C.UTF-8")
	output, err := run.Output()
	if err != nil {
		t.Fatal(err)
	}
	answers, compared := json.NewDecoder(bytes.NewReader(output)), 0
	for _, line := range lines {
		var want []string
		if err := answers.Decode(&want); err != nil {
			t.Fatal(err)
		}
		if want == nil {
			continue
		}
		compared++
		program := syntax.ParsePowerShell(line)
		got := wordsOf(program.Body)
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) || program.SkippedLine > 0 {
			t.Errorf("%s\n  got %q\n want %q", line, got, want)
		}
	}
	t.Logf("compared %d lines", compared)
	if compared < len(lines)*3/4 {
		t.Error("too few lines were valid")
	}
}
