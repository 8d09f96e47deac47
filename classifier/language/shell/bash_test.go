package shell_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/shell"
	"prodgate/classifier/testbed"
	"prodgate/classifier/tools"
	"prodgate/envdetect/view"
)

// A generator writes harmless programs. In them, rec records its arguments and
// $E, coin succeeds at random, and word prints a random word.
type generator struct{ *rand.Rand }

func (g generator) pick(options ...string) string { return options[g.IntN(len(options))] }

// fill replaces W with a word, V with a variable, C with a condition and S with statements.
func (g generator) fill(template string, depth int) string {
	return regexp.MustCompile(`\b[WVCS]\b`).ReplaceAllStringFunc(template, func(hole string) string {
		switch hole {
		case "W":
			return g.word(depth - 1)
		case "V":
			return g.pick("a", "b", "E")
		case "C":
			return g.fill(g.pick("coin", "true", "false", "! coin", `[ "$V" = W ]`, `[[ -z $V ]]`, `[[ $V == o* ]]`, `test -n "$V"`, `(( ${#V} > 3 ))`), 0)
		}
		return g.statement(depth-1) + g.pick("", "; "+g.statement(depth-1))
	})
}

func (g generator) word(depth int) string {
	options := []string{"one", "two", `"$V"`, `"x${V}y"`, `"${V:-none}"`, `"${V%e}"`, `"${V/o/0}"`, `"${V:1:2}"`, `"${#V}"`, `'q r'`, `"$1"`, `"${list[1]}"`, `"$(word)"`}
	if depth > 0 {
		options = append(options, `"$(echo W)"`, `"$(printf '%s-' W W)"`, `"$(echo W | cut -c2-)"`, `"$(echo W | tr a-z A-Z)"`, `"$(echo W | sed s/o/i/)"`, `"$( C && echo W)"`)
	}
	return g.fill(g.pick(options...), depth)
}

func (g generator) statement(depth int) string {
	options := []string{"rec W W", "rec W", "rec {l,r}W", `rec "${list[@]}"`, "V=W", "V+=W", "export V=W", "unset V", "E=W rec", "list=(W W)", "list+=(W)", "set -- W W", "shift"}
	if depth > 0 {
		options = append(options, options[:5]...)
		options = append(options,
			"if C; then S; fi", "if C; then S; elif C; then S; else S; fi", "C && { S; }", "C || { S; }", "( S )", "{ S; } | cat",
			"for V in W W; do S; done", "for V in W W; do C && continue; S; C && break; done", "for ((i = 0; i < 2; i++)); do rec $i; V=W; done",
			"for n in 1 2 3; do coin || break; S; done", "case W in one) S;; t*|x*) S;; *) S;; esac", "fn() { local V=W; S; C && return; S; }; fn W",
			"while read -r V; do S; done <<< W", "eval 'rec W'", "( trap 'rec \"$V\"' EXIT; S )", "bash -c 'rec \"$V\" \"$1\"' _ W",
			"echo W > file; rec \"$(cat file)\"", "C && exit", "echo one two | xargs -n1 rec", "env E=W rec",
		)
	}
	template := g.pick(options...)
	if strings.HasPrefix(template, "eval") {
		return "eval 'rec \"$a\"'"
	}
	if strings.HasPrefix(template, "fn()") { // a name for each depth, so that none calls itself
		template = strings.ReplaceAll(template, "fn", fmt.Sprint("fn", depth))
	}
	return g.fill(strings.Replace(template, "}W", "} W", 1), depth)
}

// A recorder is a walk that notes what rec would be called with.
type recorder struct {
	effect.Walk
	calls []string
}

func (r *recorder) Run(inv effect.Invocation) effect.Result {
	if inv.Args[0] == "rec" {
		r.calls = append(r.calls, strings.Join(inv.Args[1:], "|")+"|E="+inv.View.Getenv("E"))
	} else if declared := tools.Lookup(inv.Args[0]); declared != nil {
		return declared.Run(r, inv)
	}
	return effect.Result{View: inv.View, Stdout: view.Unknown}
}

func (r *recorder) Shell(script effect.Script, inv effect.Invocation) effect.Result {
	return shell.Run(r, script, inv)
}

func (r *recorder) WriteFile(inv effect.Invocation, path, text string, _ bool) view.View {
	return inv.View.WithFile(path, text)
}
func (r *recorder) Report(effect.Invocation, effect.Effect) {}
func (r *recorder) Spend(int) bool                          { return true }
func (r *recorder) Traits(program string) effect.Traits     { return tools.Lookup(program).AllTraits() }

func (r *recorder) predicts(call string) bool {
	return slices.ContainsFunc(r.calls, func(predicted string) bool {
		return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(predicted), view.Unknown, ".*") + "$").MatchString(call)
	})
}

func TestRealBashRunsNothingUnpredicted(t *testing.T) {
	bash := testbed.RealTool(t, "bash")
	if !testbed.Isolate(t) {
		return
	}
	machine := testbed.New(t)
	machine.Write("~/bin/rec", "#!/bin/sh\nIFS='|'\nprintf '%s|E=%s\\n' \"$*\" \"$E\" >> \"$HOME/calls\"\n")
	machine.Write("~/bin/coin", "#!/bin/sh\nread n < \"$HOME/seed\"\nn=$(((n * 75 + 74) % 65537))\necho $n > \"$HOME/seed\"\nexit $((n / 8 % 2))\n")
	machine.Write("~/bin/word", "#!/bin/sh\ncoin && echo one || echo three\n")
	machine.Write("~/seed", "7\n")
	machine.Setenv("PATH", machine.Path("~/bin")+":/usr/bin:/bin")
	g := generator{rand.New(rand.NewPCG(1, 2))}
	calls, exact := 0, 0
	for range 400 {
		program := g.fill("S; S; rec W", 3)
		machine.Write("~/calls", "")
		run := exec.CommandContext(t.Context(), bash, "-c", program)
		run.Dir, run.Env = machine.Project, machine.Environ
		_ = run.Run() // its status is as random as the program
		recorded, err := os.ReadFile(machine.Path("~/calls"))
		if err != nil {
			t.Fatal(err)
		}
		walk := &recorder{}
		shell.Run(walk, effect.Script{Text: program}, effect.Invocation{Args: []string{"bash"}, View: view.New(view.NewCache(), machine.Project, machine.Environ)})
		for line := range strings.Lines(string(recorded)) {
			call := strings.TrimSuffix(line, "\n")
			if calls++; slices.Contains(walk.calls, call) {
				exact++
			} else if !walk.predicts(call) {
				t.Fatalf("%s\nran %q, but the evaluator has only %q", program, call, walk.calls)
			}
		}
	}
	if t.Logf("%d calls, %d predicted exactly", calls, exact); exact < calls*3/4 {
		t.Error("the evaluator calls too much unknown")
	}
}
