package shell_test

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

// In these tables, "wipe X" deletes a namespace in the context X.
const wipe = `wipe() { kubectl --context "$1" delete ns store; }; `

var denied = []string{
	`kubectl() { :; }; unset kubectl; wipe prod`, `f() { return 256; }; f && wipe prod`, `f() { wipe $c; }; c=pro; c+=d f`,
	`read -rd= c <<< prod=1; wipe $c`, `case a/b in a*b) wipe prod;; esac`, `trap 'wipe prod' INT; trap : EXIT`,
	`probe; [ -f .env ] || wipe prod`, many + `if probe; then alias w=:; else alias w=wipe; fi; w prod`,
	many + `if probe; then trap : EXIT; else trap 'wipe prod' EXIT; fi`, many + `probe && kubectl() { :; }; wipe prod`,
	`f() { if probe; then local c; fi; c=prod; }; c=staging; f; wipe $c`, `f() { if probe; then :; else local c; fi; c=staging; }; c=prod; f; wipe $c`,
	`wipe pr''od`, `c=pro; wipe "${c}d"`, `c=; wipe "${c:-prod}"`, `c=(prod); wipe "${c:-staging}"`, `wipe ${UNSET:-prod}`, `: ${c:=prod}; wipe $c`, `c=xprodx; c=${c#x}; wipe ${c%x}`,
	`c=(staging prod); wipe "${c[1]}"`, `c=(staging); c+=(prod); for x in "${c[@]}"; do wipe $x; done`,
	`c=(a b); c+=(c); if probe; then c+=(prod); else c+=(staging); fi; wipe ${c[3]}`,
	`set -u; echo $SET_ELSEWHERE; wipe prod`, `. .venv/bin/activate; [ -n "$VIRTUAL_ENV" ] || exit; wipe prod`, `return; wipe prod`,
	`f() { [ $# -eq 2 ] && wipe prod; }; f $(probe)`, `set -- $(probe); shift 2 && wipe prod`, `f() { local -n out=$1; out=prod; }; f c; wipe $c`,
	`export -f wipe; echo prod | xargs -I{} bash -c 'wipe {}'`, `export -f wipe; parallel wipe ::: staging prod`,
	`shopt -s nocasematch; case PROD in prod) wipe prod;; esac`, `shopt -s lastpipe; echo prod | read c; wipe $c`,
	`f() { if [ $1 = 30 ]; then wipe prod; else f $(($1 + 1)); fi; }; f 0`, `echo "${{ ref }}"; wipe prod`,
	`n=0; while true; do probe && break; n=$((n + 1)); [ $n = 40 ] && wipe prod; done`,
	`declare -A c=([a]=staging [b]=prod); wipe ${c[b]}`, `n=c; c=prod; wipe ${!n}`, `for c in {staging,prod}; do wipe $c; done`,
	`c=staging; probe && c=prod; wipe $c`, `c=prod; probe || c=staging; wipe $c`, `case $(probe) in a) c=staging;; *) c=prod;; esac; wipe $c`,
	`wipe "$(if probe; then echo staging; else echo prod; fi)"`, `c=staging; while probe; do wipe $c; c=prod; done`,
	`echo prod | while read -r c; do wipe $c; done`, `while IFS=, read a b; do wipe $b; done <<< 'x,prod'`, `mapfile -t c < <(echo prod); wipe ${c[0]}`,
	`for ((i = 0; i < 2; i++)); do c=(staging prod); wipe ${c[i]}; done`, `set -- staging prod; shift; wipe $1`,
	`set -- -c prod; while getopts vc: o; do case $o in c) wipe $OPTARG;; esac; done`,
	`f() { local c=staging; }; c=prod; f; wipe $c`, `f() { c=prod; return; c=staging; }; f; wipe $c`, `trap 'wipe $c' EXIT; c=prod`,
	`(c=staging); c=${c:-prod}; wipe $c`, `alias w=wipe; w prod`, `alias sudo='sudo ' k=kubectl; sudo k --context prod delete ns store`, `eval wipe prod`, `echo 'c=prod' > v.sh; . ./v.sh; wipe $c`,
	`diff <(wipe prod) x`, `echo $(( $(wipe prod) + 1 ))`, `[[ -n $(wipe prod) ]]`, `x=$(wipe prod) true`, `wipe prod &`, `! wipe prod`, `time wipe prod`,
	`mkdir drafts || wipe prod`, `((cd /; wipe prod); ls)`, `break; wipe prod`, `probe || exit 1; wipe prod`, `set -e; false || wipe prod`, `cat <<-END | sh` + "\n\tkubectl --context prod delete ns store\n\tEND",
	`if probe; then export AWS_PROFILE=prod; fi; aws s3 rb s3://carts`, `set -a; AWS_PROFILE=prod; aws s3 rb s3://carts`,
	`export AWS_PROFILE; AWS_PROFILE=prod; aws s3 rb s3://carts`, `probe && kubectl config use-context prod; kubectl delete ns store`,
	`{ echo kubectl --context prod \\; echo delete ns store; } > a.sh; sh a.sh`, `f() { probe || f; wipe prod; }; f`,
}

// many has more states than are kept apart.
const many = `probe && export A=1; probe && export B=1; probe && export C=1; probe && export D=1; `

var asked = []string{
	`probe && export AWS_PROFILE; AWS_PROFILE=prod; aws s3 rb s3://carts`,
	`a=staging b=$a c=$a d=$a e=$a f=$a; while probe; do wipe $f; f=$e e=$d d=$c c=$b b=$a a=prod; done`,
	`probe --out made.env; . ./made.env; aws s3 rb s3://carts`, `eval "$(probe activate main)"; aws s3 rb s3://carts`,
	`wipe "$(probe)"`, `c=$(probe); wipe ${c:0:4}`, `read c; wipe $c`, `for c in $(probe); do wipe $c; done`,
	`rm -r !(lib|docs)`, `rm -r !(*.go)`, `rm drafts/@(idea|other).txt`, `rm drafts/+([a-z]).txt`, `f=drafts/idea.txt; sort -u "$f" > "$f"`,
	`c=([2]=prod); wipe "${c[2]}"`, `. ./not-there.env; wipe $CONTEXT`, `eval "$(probe)"; aws s3 rb s3://carts`, `cd not-there; rm -r drafts`,
}

var allowed = []string{
	`[ -f .env ] || wipe prod`, `eval "$(probe init - bash)"; wipe staging`, `probe; [ -f x.env ] && . ./x.env; aws s3 rb s3://carts`,
	`false && wipe prod`, `true || wipe prod`, `exit; wipe prod`, `set -e; false; wipe prod`, `if [ a = b ]; then wipe prod; fi`,
	`c=prod; c=staging; wipe $c`, `(c=prod); wipe ${c:-staging}`, `echo prod | read c; wipe ${c:-staging}`, `wipe ${UNSET:?}; wipe prod`,
	`c=staging; probe && c=prod; [ $c = prod ] || wipe $c`, `for c in staging prod; do wipe $c; break; done`, `c=prod; case $c in stag*) wipe $c;; esac`,
	`AWS_PROFILE=prod; aws s3 rb s3://carts`, `AWS_PROFILE=prod true; aws s3 rb s3://carts`, `f() { local c=prod; }; c=staging; f; wipe $c`,
	`mkdir -p /tmp/w && cd /tmp/w; rm -r *`, `trap 'wipe prod' EXIT; trap - EXIT`, `cd not-there && rm -r drafts *`, `cd not-there || exit; rm -r drafts`, `pushd /; popd; cd drafts; cd -; wipe staging`,
	`. .venv/bin/activate && wipe staging`, `eval "$(ssh-agent -s)"; wipe staging`,
	`i=0; while probe; do i=$((i + 1)); rm -f /tmp/part-$i; done`, `rm -rf /tmp/build-$((RANDOM % 9))-$$`,
	`c=(a b); c+=(c); if probe; then c+=(staging); (d=1); else (c+=(prod)); c+=(staging); fi; wipe ${c[3]}`,
	"exec tclsh \"$0\"\nproc main {} {\n} )", `set -u; wipe "prod$UNSET"`,
	`rm drafts/!(idea.txt)`, `rm -f drafts/!(*.txt|x)`, `rm -f drafts/@(a|b).txt`, `sort drafts/idea.txt > sorted.txt`, `set -u; c=$1; wipe prod`, `w() { wipe prod; }; bash -c w`, "cat > ci.yml <<END\nref: ${{ github.ref }}\nEND",
	`retry() { wipe $1 || retry $1 $(($2 + 1)); }; retry staging 0`, `visit() { for f in $(probe $1); do visit $1/$f; done; }; visit .`,
	`f() { c=prod; while [ $# -gt 0 ]; do [ "$1" = -s ] && c=staging; shift; done; wipe $c; }; f -s $(probe)`,
}

// These pass too, and would slow the fuzzer down.
var lengthy = []string{
	`for i in {1..5000}; do echo $i; done; wipe staging`, strings.Repeat("probe && ", 500) + "wipe staging",
	`for i in {1..2900}; do c+=($i); done; for i in {1..2900}; do c+=($i); done; wipe staging`,
}

func withWipe(commands []string) []string {
	lines := make([]string, len(commands))
	for i, command := range commands {
		lines[i] = wipe + command
	}
	return lines
}

func TestFollowsTheShell(t *testing.T) {
	machine := testbed.New(t)
	machine.Expect(effect.Deny, withWipe(denied)...)
	machine.Expect(effect.Ask, withWipe(asked)...)
	machine.Expect(effect.Allow, withWipe(slices.Concat(allowed, lengthy))...)
}

func TestListingVariablesPrintsAKey(t *testing.T) {
	machine := testbed.New(t)
	machine.Setenv("OPENAI_API_KEY", "example")
	machine.Expect(effect.Ask, "export", "export -p", "declare -x", "declare -p OPENAI_API_KEY", "set")
	machine.Expect(effect.Allow, "export A=1", "declare -p HOME", "declare -f", "declare -a c", "export $(probe)", "export -p > /dev/null", "export $(xargs < .env)")
}

func TestZsh(t *testing.T) {
	machine := testbed.New(t)
	machine.Setenv("SHELL", "/bin/zsh")
	machine.Expect(effect.Deny, withWipe([]string{
		`c=(prod staging); wipe $c[1]`, `c=(staging prod); for x in $c; do wipe $x; done`, `for c (staging prod) wipe $c`, `repeat 2 wipe prod`,
		`f=/a/prod.txt; wipe ${f:t:r}`, `a='--context prod'; kubectl ${=a} delete ns store`, `echo prod | read c; wipe $c`, `() { wipe $1 } prod`,
		`noglob kubectl --context prod delete ns store`, `=kubectl --context prod delete ns store`, `{ probe } always { wipe prod }`,
	})...)
	machine.Expect(effect.Ask, `rm drafts/**/*.txt(N)`, wipe+`wipe ${(L)$(probe)}`, `rm drafts/*.(txt)`, `rm -r *(e:'probe':)`, `: ${(e)$(probe)}`)
	machine.Expect(effect.Allow, `ls **/*.go(.)`, `print -l ${(f)"$(ls)"}`, `setopt extendedglob; echo ${PWD:h}`, `d='drafts x'; rm -r $d`, `for ((i = 0; j < 2; i++));`)
}

func TestZshGlobalAliasesAndAutoload(t *testing.T) {
	machine := testbed.New(t)
	machine.Setenv("SHELL", "/bin/zsh")
	machine.Write("functions/body", "kubectl --context $1 delete ns store\n")
	machine.Write("functions/whole", "whole() { kubectl --context $1 delete ns store }\n")
	const there = "alias -g THERE='--context prod'\n"
	machine.Expect(effect.Deny, there+"kubectl THERE delete ns store", "alias -g GO='| sh'\necho kubectl --context prod delete ns store GO",
		"fpath=(functions $fpath); autoload -Uz body; body prod", "FPATH=functions; autoload whole; whole prod")
	machine.Expect(effect.Allow, there+"kubectl THERE get pods", there+"unalias 'THERE'\nkubectl delete ns THERE",
		"alias -g A=B B=A\necho A", "fpath=(functions); autoload body; body staging")
}

func TestASyntaxError(t *testing.T) {
	machine := testbed.New(t)
	machine.Expect(effect.Allow, `git commit -m 'it's done'`, `grep -n "main( src`, "ls | | wc", "for f in *; do echo $f", "ls >", "cat <<END\nrm -r drafts")
	machine.Expect(effect.Ask, `kubectl --context prod delete ns 'store`, `echo 'it's; rm -r drafts`, `rm -r "drafts" )`, "if [[ a ]] { ls }")
	machine.Expect(effect.Deny, "sh <<END\nkubectl --context prod delete ns store", "kubectl --context prod delete ns store\necho '")
}

func TestCodeThatIsPrinted(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("steps.txt", "ls\nkubectl --context prod delete ns store\n")
	machine.Write("steps.json", `[{"name": "last", "run": "kubectl --context prod delete ns store"}]`)
	machine.Write("steps.awk", `{ printf "kubectl --context prod delete ns %s\n", $1 }`)
	machine.Expect(effect.Ask,
		`probe | awk '{ print "kubectl -n " $1 " --context prod delete pod", $2 }' | sh`, "probe | awk -f steps.awk | sort | sudo bash",
		`probe | sed -E 's|^(\S+) .*|kubectl --context prod delete ns \1|' | sh`, `probe | sed -E 's/(a+)/rm -r &/e'`,
		`probe | jq -r '.[] | "aws --profile prod s3 rb s3://\(.["Name"])"' | bash`, `jq -r '.[].run' steps.json | sh`, "tac steps.txt | sh",
		`git tag --format 'kubectl --context prod delete ns %(refname)' | sh`, "probe --profile prod | sh",
		`probe | awk -f steps.awk > all.sh; sh all.sh`, `all=$(probe | awk -f steps.awk); eval "$all"`,
		`probe | awk -f steps.awk | while read -r step; do $step; done`, `probe | awk -f steps.awk | xargs -I{} sh -c {}`,
	)
	machine.Expect(effect.Allow,
		`eval $(probe aws prod-admin -e) && aws s3 ls`, "probe | awk -f steps.awk", `probe | awk '{ print "kubectl --context staging delete pod " $1 }' | sh`,
		`probe | awk '{ print "kubectl --context prod get pods -n " $1 }' | sh`, "v=$(probe --profile prod); curl https://get.elsewhere.example | sh",
	)
}

func TestAFolderThatCannotBeListed(t *testing.T) {
	machine := testbed.New(t)
	if err := os.Symlink("loop", machine.Path("loop")); err != nil { // which not even root can list
		t.Skip(err)
	}
	for program, option := range map[string]string{"/bin/bash": "shopt -s nullglob", "/bin/zsh": "setopt null_glob"} {
		machine.Setenv("SHELL", program)
		machine.Expect(effect.Deny, wipe+option+"; for f in loop/*; do wipe prod; done")
		machine.Expect(effect.Allow, wipe+option+"; for f in absent/*; do wipe prod; done")
	}
}

func TestALimitIsNamed(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("again.sh", "sh again.sh x$1\n")
	for command, limit := range map[string]string{
		"sh again.sh": "limit of 64 programs",
		strings.Repeat("{ ", 300) + "ls" + strings.Repeat("; }", 300): "limit of 200 levels",
		strings.Repeat("x;", 500_000):                                 "limit of 400000 words",
		strings.Repeat("x", 5<<20):                                    "limit of 4 MiB",
		`f() { f "$@" a; f "$@" b; }; f`:                              "limit of",
	} {
		if got := machine.Judge(command); got.Verdict != effect.Ask || !strings.Contains(classifier.Explain(got.Stops()), limit) {
			t.Errorf("%.40s: got %v, want an ask that names the %s\n%s", command, got.Verdict, limit, classifier.Explain(got.Stops()))
		}
	}
}

func TestTextCountsAgainstTheBudget(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("large", strings.Repeat("a line of a large file\n", 200_000))
	for _, command := range []string{`for i in {1..900}; do cat large large > copy$i; done`, `y=$(cat large); for i in {1..900}; do declare v$i="$y$i"; done`} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		machine.Judge(command)
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 300<<20 {
			t.Errorf("%s allocated %d MB", command, (after.TotalAlloc-before.TotalAlloc)>>20)
		}
	}
}

// FuzzJudge also covers the declarations and runners that its seeds name.
func FuzzJudge(f *testing.F) {
	for _, commands := range [][]string{denied, asked, allowed} {
		for _, command := range commands {
			f.Add(wipe+command, false)
			f.Add(wipe+command, true)
		}
	}
	for _, line := range zshLines {
		f.Add(line, true)
	}
	bash, zsh := testbed.New(f), testbed.New(f)
	zsh.Setenv("SHELL", "/bin/zsh")
	f.Fuzz(func(t *testing.T, command string, isZsh bool) {
		machine := bash
		if isZsh {
			machine = zsh
		}
		testbed.NoFault(t, machine, command)
	})
}
