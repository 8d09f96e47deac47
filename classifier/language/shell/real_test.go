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

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/language/shell"
	"prodgate/classifier/testbed"
	"prodgate/classifier/tools"
	"prodgate/envdetect"
	"prodgate/envdetect/view"
)

// A generator writes harmless programs. In them, rec records its arguments and
// $E, coin succeeds at random, and word prints a random word.
type generator struct {
	*rand.Rand
	zsh bool
}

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
	if g.zsh {
		options = append(options, `$V`, `x$V`, `${=V}`, `$list`, `"$list"`, `$list[1]`, `${list[-1]}`, `$list[2,-1]`, `"${(@)list}"`, `$#list`, `$V[2,3]`,
			`${V:u}`, `$V:t`, `${(U)V}`, `${(j:-:)list}`, `${(s:e:)V}`, `${(z)V}`, `${${V#t}%e}`, `${list:#t*}`, `${list/o/0}`, `x${^list}`, `$argv`,
			`${V:-$list}`, `${+V}`, `${(o)list}`, `$list[(i)two]`, `$(( $#list + 1 ))`)
	}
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
	if g.zsh && depth > 0 {
		options = append(options, "for V (W W) { S }", "for a b in W W W; do S; done", "() { S } W", "repeat 2 { S }", "echo W | read V",
			"read -A list <<< W", "list[1]=W", "setopt sh_word_split", "print -r -- W | read V", "{ S } always { S }", "(emulate sh; rec $V)")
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
	asked bool
	steps int
}

func (r *recorder) Run(inv effect.Invocation) effect.Result {
	if inv.Args[0] == "rec" {
		r.calls = append(r.calls, strings.Join(append(slices.Clone(inv.Args[1:]), "E="+inv.View.Getenv("E")), "|"))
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
func (r *recorder) Report(_ effect.Invocation, e effect.Effect) {
	r.asked = r.asked || e.Kind == effect.Unread
}
func (r *recorder) Guess(effect.Invocation)  {}
func (r *recorder) Opaque(effect.Invocation) {}
func (r *recorder) Scene(v view.View) envdetect.Scene {
	return envdetect.Scene{View: v, Request: &envdetect.Request{}}
}
func (r *recorder) StepsLeft() int { return classifier.MaxSteps - r.steps }
func (r *recorder) Spend(steps int) bool {
	r.steps += steps
	return r.steps < classifier.MaxSteps
}

func (r *recorder) Traits(program string) effect.Traits { return tools.Lookup(program).AllTraits() }

func (r *recorder) predicts(call string) bool {
	return slices.ContainsFunc(r.calls, func(predicted string) bool {
		// A word that is wholly unknown may be no word at all.
		anything := strings.NewReplacer(view.Unknown+`\|`, `(.*\|)?`, view.Unknown, ".*")
		return regexp.MustCompile("^" + anything.Replace(regexp.QuoteMeta(predicted)) + "$").MatchString(call)
	})
}

// A trial runs programs both in a real shell and in the evaluator.
type trial struct {
	*testbed.Machine
	t          *testing.T
	name, path string
}

func newTrial(t *testing.T, name string) trial {
	machine := testbed.New(t)
	machine.Write("~/bin/rec", "#!/bin/sh\nIFS='|'\nset -- \"$@\" \"E=$E\"\nprintf '%s\\n' \"$*\" >> \"$HOME/calls\"\n")
	machine.Write("~/bin/coin", "#!/bin/sh\nread n < \"$HOME/seed\"\nn=$(((n * 75 + 74) % 65537))\necho $n > \"$HOME/seed\"\nexit $((n / 8 % 2))\n")
	machine.Write("~/bin/word", "#!/bin/sh\ncoin && echo one || echo three\n")
	machine.Write("~/seed", "7\n")
	machine.Setenv("PATH", machine.Path("~/bin")+":/usr/bin:/bin")
	machine.Setenv("LC_ALL", "C")
	return trial{machine, t, name, testbed.RealTool(t, name)}
}

// run returns the calls of rec that the real shell made, and those that the evaluator foresaw.
func (tr trial) run(program string) (made []string, foreseen *recorder) {
	foreseen = &recorder{}
	inv := effect.Invocation{Args: []string{tr.name}, View: view.New(view.NewCache(), tr.Project, tr.Environ)}
	shell.Run(foreseen, effect.Script{Text: program, Zsh: tr.name == "zsh"}, inv)
	tr.Write("~/calls", "")
	run := exec.CommandContext(tr.t.Context(), tr.path, "-c", program)
	run.Dir, run.Env = tr.Project, tr.Environ
	_ = run.Run() // its status is as random as the program
	recorded, err := os.ReadFile(tr.Path("~/calls"))
	if err != nil {
		tr.t.Fatal(err)
	}
	return strings.FieldsFunc(string(recorded), func(r rune) bool { return r == '\n' }), foreseen
}

func inEachShell(t *testing.T, test func(tr trial, g generator)) {
	testbed.RealTool(t, "zsh")
	if !testbed.Isolate(t) {
		return
	}
	for _, name := range []string{"bash", "zsh"} {
		t.Run(name, func(t *testing.T) { test(newTrial(t, name), generator{rand.New(rand.NewPCG(1, 2)), name == "zsh"}) })
	}
}

func TestRealShellsRunNothingUnpredicted(t *testing.T) {
	inEachShell(t, func(tr trial, g generator) {
		calls, exact := 0, 0
		for range 400 {
			program := g.fill("S; S; rec W", 3)
			made, foreseen := tr.run(program)
			for _, call := range made {
				if calls++; slices.Contains(foreseen.calls, call) {
					exact++
				} else if !foreseen.predicts(call) {
					tr.t.Errorf("%s\nran %q, but the evaluator has only %q", program, call, foreseen.calls)
					break
				}
			}
		}
		if tr.t.Logf("%d calls, %d predicted exactly", calls, exact); exact < calls*3/4 {
			tr.t.Error("the evaluator calls too much unknown")
		}
	})
}

// Each program here has lost or gained a character, which most often makes a syntax error.
func TestASlipPassesOnlyWhereRealShellsRefuseIt(t *testing.T) {
	inEachShell(t, func(tr trial, g generator) {
		refused, passed := 0, 0
		for range 300 {
			program := g.fill("S; rec W", 1)
			marks := regexp.MustCompile(`["'(){};]`).FindAllStringIndex(program, -1)
			at := marks[g.IntN(len(marks))][0]
			program = program[:at] + g.pick("", "", "'", `"`, "(", ")", ";;", "| |") + program[at+1:]
			made, foreseen := tr.run(program)
			if len(made) > 0 && len(foreseen.calls) == 0 && !foreseen.asked {
				tr.t.Errorf("%s\nran %q, but the evaluator saw nothing and asked nothing", program, made)
			}
			if exec.CommandContext(t.Context(), tr.path, "-n", "-c", program).Run() != nil {
				if refused++; !foreseen.asked {
					passed++
				}
			}
		}
		if tr.t.Logf("%d refused, %d of them without an ask", refused, passed); passed < refused*2/3 {
			tr.t.Error("too many harmless slips ask")
		}
	})
}

var zshLines = []string{
	`rec $s x$s "$s" ${=s} $(echo $s) "$(echo $s)" $e "$e" $none`, `rec $a "$a" "$a[@]" x${a}y x${^a}y "${(@)a}" $#a $#s ${#a[2]}`,
	`rec $a[1] $a[-1] $a[0] $a[9] $a[2,3] $a[2,-1] "$a[1,2]" $a[n] $a[n+1] $a[$n] $s[2] $s[2,-2] ${a[2][1]} ${a:1} ${a:1:1} ${s:1:3} ${s: -2}`,
	`rec $a[(i)t*] $a[(I)t*] $a[(r)t*] $a[(R)t*] $a[(Ie)none] $a[(i)none]`, `rec ${m[k]} $m[k] ${(ok)m} ${(o)m} ${+m[k]} ${+m[x]} ${+none} $#m`,
	`rec $p:h $p:t $p:r $p:e $p:t:r $p:u ${p:h:h} ${p:s/b/c/} ${p:gs/t/T/} $s:latest $s:5432 "$p:t" ${a:u} ${n:h} ${e:h}`,
	`rec ${p#*/} ${p##*/} ${p%.*} ${p%%.*} ${p/t/T} ${p//t/T} ${p/#?/x} ${p/%z/x} ${p//(a|b)/-} ${p//[.\/]} ${a#t} ${a:#t*} ${s:#x*}`,
	`rec ${e:-d} ${e-d} ${none-d} ${e:+d} ${s:+d} ${none:-$a} "${none:-x y}" ${none:=v} $none ${:-w} ${${p:t}%%.*} ${${(s:/:)p}[2]}`,
	`rec ${(U)s} ${(j:,:)a} "${(j:,:)a}" ${(s:.:)p} "${(s:/:)p}" "${(@s:/:)p}" ${(O)a} ${(u)${:-x}} ${(P)${:-s}} ${(f)"$(printf 'a b\nc')"}`,
	`c="k 'a b' c"; rec ${(z)c} ${(Q)${(z)c}}; eval rec ${(q)s}`, `set -- 'a b' '' c; rec $@ "$@" "$*" $* $# $argv[1] $@[2,-1] "${@:2}"; shift 2; rec $1`,
	`rec g/*.(md|txt) g/(a|b).* g/t<1-3>.wav g/t<2->.wav g/[ab].* g/?.md g/*/ g/**/*.md`, `rec g/*(.) g/*(/) g/*(D) g/*.no(N) g/*.md(:t:r) g/{a,b}.*(N)`,
	`setopt extended_glob; rec g/^*.wav g/*.wav~*1* g/t[0-9]##.wav g/(#i)A.MD ${p##[a-z/]#}`, `setopt globdots nullglob; rec g/* g/*.no`,
	`w='g/*.md'; rec $w ${~w} "g/*.md" g/\*.md $(echo 'g/*.md'); noglob rec g/*`, `[[ $s == $s && t2 == t<1-3> && b == (a|b) ]] && rec yes`,
	`w='t*'; [[ two == $w ]] || rec text; [[ two == $~w ]] && rec pattern; case b in (a|b) rec b;; esac`,
	`rec $(( $#a + ${#s} * $n )) $(( a[1] == 0 )); for ((i = 1; i <= $#a; i++)) rec $a[i]`, `a[2]=x; a+=(y); a+=z; shift a; rec $a`,
	`rec "$(echo 'a\tb')" "$(echo -E 'a\tb')" "$(print -r -- 'a\tb')" $(print -l a b) "$(print -n a b)"; print -v v x; rec $v`,
	`setopt shwordsplit; rec $s; unsetopt SH_WORD_SPLIT; rec $s; emulate sh -c 'rec $s'; f() { emulate -L sh; rec $s }; f; rec $s`,
	`read -A r <<< 'a b'; rec $r[2]; for k v in 1 2 3; do rec $k "$v"; done; f() { rec $0 $argv }; f x; rec ~ ~/x {1..3}`,
	`echo x > {o1,o2}; rec $(cat o1) $(<o2) $(cat =(echo y))`, `path=(/x $path); rec $path[1] ${PATH%%:*}`,
}

func TestZshExpandsAsTheRealOne(t *testing.T) {
	testbed.RealTool(t, "zsh")
	if !testbed.Isolate(t) {
		return
	}
	tr := newTrial(t, "zsh")
	for _, name := range strings.Fields("a.md b.txt .hidden t1.wav t2.wav t12.wav sub/c.md") {
		tr.Write("g/"+name, "")
	}
	const given = `s='q r s'; e=; n=2; p=/a/b/text.tar.gz; a=(one 'two 2' three); typeset -A m; m=(k v l w); `
	for _, line := range zshLines {
		if made, foreseen := tr.run(given + line); len(made) == 0 || !slices.Equal(made, foreseen.calls) {
			t.Errorf("%s\n      ran %q\nforeseen %q", line, made, foreseen.calls)
		}
	}
}
