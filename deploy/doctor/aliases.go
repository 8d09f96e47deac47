package doctor

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	fields "mvdan.cc/sh/v3/shell"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/deploy"
)

// aliases asks the real shell for its aliases, and checks that each is judged as what it stands for.
func (x *examination) aliases(ctx context.Context, a deploy.Agent) {
	const subject, shown = "aliases", 5
	request := classifier.Request{
		Dir: x.View.Dir(), Project: x.ProjectDir(), Environ: x.environ, Shell: a.Shell(x.View), Offline: true, Explain: true,
	}
	program := request.Shell.Program
	if _, err := exec.LookPath(program); err != nil {
		return // there is no such shell to have aliases, as on Windows
	}
	defined, err := x.realAliases(ctx, program)
	if err != nil {
		x.note(Warning, subject, "not tried, since "+program+" does not list them: "+err.Error(),
			"see that `"+program+" -l -c alias` works")
		return
	}
	judge := classifier.New()
	operations := func(text string) (found []string) {
		request.Action = classifier.Command{Text: text}
		for _, e := range judge.Judge(ctx, request).Effects {
			if e.Kind == effect.Remote || e.Verdict != effect.Allow {
				found = append(found, e.Operation+" "+e.Verdict.String())
			}
		}
		return found
	}
	var missed []string
	for _, name := range slices.Sorted(maps.Keys(defined)) {
		// The operand gives a bare tool, as in k=kubectl, something to do.
		if want := operations(defined[name] + " doctor"); len(want) > 0 && len(operations(name+" doctor")) == 0 {
			missed = append(missed, name)
		}
	}
	if len(missed) > 0 {
		err = fmt.Errorf("%d of %s's aliases go unseen under %s, and so does what they run: %s",
			len(missed), program, a.Title, strings.Join(missed[:min(shown, len(missed))], ", "))
	}
	x.proved(subject, err, fmt.Sprintf("agrees with %s, which has %d, on what they run under %s", program, len(defined), a.Title),
		"if they are new, restart the agent; else define them with a plain `alias` line in the shell's rc file")
}

// realAliases starts the shell as an agent does to take its snapshot.
func (x *examination) realAliases(ctx context.Context, program string) (map[string]string, error) {
	script := `. ~/.bashrc >/dev/null; alias -p`
	if program == "zsh" {
		script = `. "${ZDOTDIR:-$HOME}/.zshrc" >/dev/null; alias -L`
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	shell := exec.CommandContext(ctx, program, "-l", "-c", script)
	shell.Env, shell.WaitDelay = x.environ, time.Second
	output, err := shell.Output()
	defined := map[string]string{}
	for line := range strings.Lines(string(output)) {
		// An alias of several lines is left out, as are zsh's global and suffix ones.
		words, _ := fields.Fields(line, func(string) string { return "" })
		if words = slices.DeleteFunc(words, func(word string) bool { return word == "--" }); len(words) == 2 && words[0] == "alias" {
			name, value, _ := strings.Cut(words[1], "=")
			defined[name] = value
		}
	}
	if len(defined) > 0 {
		return defined, nil // something that the shell started may outlive it
	}
	return nil, err
}
