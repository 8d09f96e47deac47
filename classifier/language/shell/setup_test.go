package shell_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/language/shell"
	"prodgate/classifier/testbed"
	"prodgate/envdetect/view"
)

type verdicts map[string]effect.Verdict

func expectUnder(t *testing.T, machine *testbed.Machine, setup shell.Setup, want verdicts) {
	t.Helper()
	for command, verdict := range want {
		request := machine.Request(classifier.Command{Text: command})
		request.Shell = setup
		if got := machine.Classifier.Judge(t.Context(), request); got.Verdict != verdict {
			t.Errorf("%s: got %v, want %v\n%s", command, got.Verdict, verdict, classifier.Explain(got.Effects))
		}
	}
}

const (
	// emptyBucket passes with the machine's default profile.
	emptyBucket = "aws s3 rb s3://carts"
	// unparsed is a function that zsh reads and the library does not.
	unparsed = " () {\n\tif [[ -n $1 ]] { print $(( [#2] $1 )) }\n}\n"
)

func TestTheAgentsOwnDefinitions(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("~/.bashrc", `more=$HOME/.more.d; live=prod
for f in "$more"/*.sh; do . "$f"; done
if probe; then alias pick='k --context prod'; else alias pick=k; fi
alias -- kp="k --context $live" k=kubectl
rm -rf ~
`)
	machine.Write("~/.more.d/a.sh", "eval $'nuke () \\n{ kp delete ns \"$1\"; }'\neval $'odd () \\n{ ) }'\n"+
		"find() { (exec -a bfs /opt/finder \"$@\"); }\nreset() { nuke store; }\n")
	machine.Write("~/session.sh", "export AWS_PROFILE=$(echo prod)\n")
	setup := shell.Setup{Aliases: []string{machine.Path("~/.bashrc")}, Startup: []string{machine.Path("~/session.sh")}}
	expectUnder(t, machine, setup, verdicts{
		"kp delete ns store": effect.Deny, "nuke store": effect.Deny, "reset": effect.Deny, "pick delete ns store": effect.Deny,
		emptyBucket: effect.Deny, "find drafts -delete": effect.Ask, "odd": effect.Ask,
		`\kp delete ns store`: effect.Allow, "sh -c 'kp delete ns store'": effect.Allow, "./some-tool": effect.Allow,
		`kubectl --context "${live:-staging}" delete ns store`: effect.Allow,
	})
}

// snapshot returns one as Claude Code writes it for zsh, of some 3,000 lines.
func snapshot() string {
	var text strings.Builder
	for i := range 240 {
		if fmt.Fprintf(&text, "helper%d", i); i%20 == 0 {
			text.WriteString(unparsed)
			continue
		}
		text.WriteString(" () {\n\tlocal -a found\n\tfor name in \"$@\"\n\tdo\n\t\tif [[ -e ${name:h} ]]\n\t\tthen\n\t\t\tfound+=(${name:t})\n\t\tfi\n\tdone\n}\n")
	}
	text.WriteString("nuke () {\n\tkubectl --context prod delete ns $1\n}\nsetopt shwordsplit\n")
	for i := range 700 {
		fmt.Fprintf(&text, "alias -- g%d='git log -n %d'\n", i, i)
	}
	return text.String() + "alias -- kp='kubectl --context prod'\n"
}

func TestASnapshotIsReadOneDefinitionAtATime(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("~/snapshot.sh", snapshot())
	expectUnder(t, machine, shell.Setup{Program: "zsh", Aliases: []string{machine.Path("~/snapshot.sh")}}, verdicts{
		"kp delete ns store": effect.Deny, "nuke store": effect.Deny, "k='kubectl --context prod'; $k delete ns store": effect.Deny,
		"helper20 x": effect.Ask, "helper21 x": effect.Allow, emptyBucket: effect.Allow,
	})
}

func BenchmarkCachedCall(b *testing.B) {
	machine := testbed.New(b)
	machine.Write("~/snapshot.sh", snapshot())
	time.Sleep(2100 * time.Millisecond) // until then the file is compared by content
	for name, files := range map[string][]string{"bare": nil, "snapshot": {machine.Path("~/snapshot.sh")}} {
		request := machine.Request(classifier.Command{Text: "git status && kubectl get pods"})
		request.Shell = shell.Setup{Program: "zsh", Aliases: files}
		machine.Classifier.Judge(b.Context(), request)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				machine.Classifier.Judge(b.Context(), request)
			}
		})
	}
}

func TestOhMyZsh(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("~/.zshrc", "export ZSH=~/.omz\nplugins=(\n  cluster\n  team\n)\nsource $ZSH/oh-my-zsh.sh\nalias kd='echo'\n")
	machine.Write("~/.omz/oh-my-zsh.sh", "# loads plugins, and ZSH_CUSTOM\n")
	machine.Write("~/.omz/lib/a.zsh", "bits"+unparsed+"alias k=kubectl\n")
	machine.Write("~/.omz/plugins/cluster/cluster.plugin.zsh", "if (( 1 )) {\n  alias kp='k --context prod'\n}\nalias kd='kp delete'\n")
	machine.Write("~/.omz/plugins/unused/unused.plugin.zsh", "alias ku='kp'\n")
	machine.Write("~/.omz/custom/plugins/team/team.plugin.zsh", "nuke() { kp delete ns $1 }\n")
	machine.Write("~/.omz/custom/env.zsh", "export AWS_PROFILE=prod\n")
	rc := []string{machine.Path("~/.zshrc")}
	expectUnder(t, machine, shell.Setup{Program: "zsh", Aliases: rc}, verdicts{
		"kp delete ns store": effect.Deny, "nuke store": effect.Deny, "bits": effect.Ask,
		"ku delete ns store": effect.Allow, "kd ns store": effect.Allow, emptyBucket: effect.Allow,
	})
	expectUnder(t, machine, shell.Setup{Program: "zsh", Exports: rc}, verdicts{
		emptyBucket: effect.Deny, "kp delete ns store": effect.Allow, "source ~/.zshrc; nuke store": effect.Deny,
	})
}

func TestStartupFiles(t *testing.T) {
	machine := testbed.New(t)
	rc := []string{machine.Path("~/rc")}
	for text, want := range map[string]effect.Verdict{
		"bits" + unparsed + "export AWS_PROFILE=prod":                               effect.Deny,
		"if [[ -n $1 ]] { : }\nexport AWS_PROFILE=prod":                             effect.Ask,
		"if [[ -n $1 ]] { : }\nexport EDITOR=vi":                                    effect.Allow,
		`eval "$(probe)"`:                                                           effect.Ask,
		`eval "$(dircolors -b)"; source <(probe --zsh); source $(probe)/plugin.zsh`: effect.Allow,
		"export AWS_PROFILE=prod; exec tmux":                                        effect.Deny,
		"case $- in *i*) ;; *) return;; esac; export AWS_PROFILE=prod":              effect.Allow,
		strings.Repeat("#\n", view.MaxFileSize):                                     effect.Ask,
		`f() { f "$@" a; f "$@" b; }; f`:                                            effect.Ask,
	} {
		machine.Write("~/rc", text)
		t.Logf("%.60q", text)
		expectUnder(t, machine, shell.Setup{Program: "zsh", Exports: rc}, verdicts{emptyBucket: want, "ls": effect.Allow})
	}
	expectUnder(t, machine, shell.Setup{Prelude: []string{view.Unknown}}, verdicts{emptyBucket: effect.Ask, "ls": effect.Allow})
}

func TestASourcedFileIsReadWhateverItsName(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("main/bin/activate", "export AWS_PROFILE=prod\n")
	machine.Write("odd.sh", "bits"+unparsed+"export AWS_PROFILE=prod\n")
	setUp := "use() {\n" + strings.Repeat("  rm -rf \"$(probe)\"\n", 1000) + "  export %s=$(probe)\n}\nnvm() { use \"$@\" || echo nvm; }\nuse\n"
	machine.Write("~/plain/nvm.sh", fmt.Sprintf(setUp, "NVM_BIN"))
	machine.Write("~/other/nvm.sh", fmt.Sprintf(setUp, "AWS_PROFILE"))
	machine.Expect(effect.Deny, ". main/bin/activate; "+emptyBucket, ". ./odd.sh; "+emptyBucket)
	machine.Expect(effect.Ask, ". ~/other/nvm.sh; "+emptyBucket)
	machine.Expect(effect.Allow, ". ~/plain/nvm.sh; nvm use 22; "+emptyBucket, ". $(probe)/bin/activate; "+emptyBucket)
}

func FuzzStartupFile(f *testing.F) {
	for _, text := range []string{"bits" + unparsed + "alias k=kubectl", "if a; then\n f() {\n )\n }\nfi\nexport A=$B", "for f in ~/*; do . $f; done", "cat <<A <<B\n$("} {
		f.Add(text, true)
		f.Add(text, false)
	}
	f.Fuzz(func(t *testing.T, text string, isZsh bool) {
		machine := testbed.New(t)
		machine.Write("~/rc", text)
		request, rc := machine.Request(classifier.Command{Text: "k get pods; f; bits"}), []string{machine.Path("~/rc")}
		if request.Shell = (shell.Setup{Program: "bash", Aliases: rc, Exports: rc}); isZsh {
			request.Shell.Program = "zsh"
		}
		if said := classifier.Explain(machine.Classifier.Judge(t.Context(), request).Effects); strings.Contains(said, "met a fault") {
			t.Error(said)
		}
	})
}
