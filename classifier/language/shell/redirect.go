package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// A sink is a file that a redirection writes to.
type sink struct {
	path    string
	appends bool
	// stdout says that it gets standard output, and nothing else.
	stdout bool
	// ownInput says that the command was to read it, as in sort f > f, and finds it emptied.
	ownInput bool
}

// A redirection is what a statement's redirections add up to.
type redirection struct {
	frame
	sinks []sink
	// diverted says that standard output no longer goes where it did.
	diverted bool
}

// redirected runs body under a statement's redirections.
func (e *evaluator) redirected(f frame, st *syntax.Stmt, s state, body func(frame, state) []state) []state {
	return e.expanding(f, s, func(x *expander) []state {
		r := redirection{frame: f}
		for _, redirect := range st.Redirs {
			x.redirect(&r, st, redirect)
		}
		if x.aborted {
			return x.abort()
		}
		inner := x.state
		if r.diverted {
			inner.out = nil
		}
		r.fed = x.expanded
		before := len(*f.exits)
		ends := body(r.frame, inner)
		for _, states := range [][]state{ends, (*f.exits)[before:]} {
			for i := range states {
				e.finish(&r, st, &states[i], x.state)
				if states[i].stdin != s.stdin && x.stdin != s.stdin && !isBareExec(st) {
					states[i].stdin = s.stdin
				}
			}
		}
		return ends
	})
}

func isBareExec(st *syntax.Stmt) bool {
	call, ok := st.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) == 1 && call.Args[0].Lit() == "exec"
}

func (e *evaluator) finish(r *redirection, st *syntax.Stmt, end *state, start state) {
	for _, file := range r.sinks {
		content := view.Unknown
		if file.stdout && !isBareExec(st) {
			content = end.out.String()
		}
		if file.ownInput {
			content = ""
		}
		inv := effect.Invocation{Args: []string{">"}, View: end.view.Chdir(start.view.Dir()), Origin: r.origin(st)}
		end.view = end.view.After(e.walk.WriteFile(inv, file.path, content, file.appends))
	}
	if r.diverted {
		end.out = start.out
	}
}

func (x *expander) redirect(r *redirection, st *syntax.Stmt, redirect *syntax.Redirect) {
	descriptor := ""
	if redirect.N != nil {
		descriptor = redirect.N.Value
	}
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		x.feed(descriptor, x.hereDocument(redirect))
	case syntax.WordHdoc:
		x.feed(descriptor, x.literal(redirect.Word)+"\n")
	case syntax.RdrIn, syntax.RdrInOut:
		content := ""
		for _, path := range x.paths(redirect.Word) {
			if x.e.has(st, effect.OnlyMeasures) {
				content = view.Unknown
			} else {
				content += x.view.Text(path)
			}
		}
		x.feed(descriptor, content)
	case syntax.DplIn:
		x.feed(descriptor, view.Unknown)
	default:
		for _, path := range x.paths(redirect.Word) {
			x.redirectOutput(r, st, redirect, descriptor, path)
		}
	}
}

func (x *expander) feed(descriptor, content string) {
	if descriptor == "" || descriptor == "0" {
		x.stdin = input{content, true}
	}
}

// paths returns the files of a redirection. zsh opens every one, and bash none unless there is just one.
func (x *expander) paths(word *syntax.Word) []string {
	expanded := x.expanded
	fields := x.fields(nil, []*syntax.Word{word}, true)
	x.expanded = expanded
	if len(fields) == 0 || len(fields) > 1 && !x.e.zsh {
		return []string{"/dev/null"}
	}
	return fields
}

func (x *expander) hereDocument(redirect *syntax.Redirect) string {
	var body string
	switch delimiter := redirect.Word.Lit(); {
	case redirect.Hdoc == nil:
	case delimiter == "" || strings.Contains(delimiter, `\`): // quoted
		body = redirect.Hdoc.Lit()
	default:
		body = x.single(redirect.Hdoc, asDocument)
	}
	if redirect.Op == syntax.DashHdoc {
		lines := strings.SplitAfter(body, "\n")
		for i, line := range lines {
			lines[i] = strings.TrimLeft(line, "\t")
		}
		body = strings.Join(lines, "")
	}
	return body
}

func (x *expander) redirectOutput(r *redirection, st *syntax.Stmt, redirect *syntax.Redirect, descriptor, path string) {
	operator := redirect.Op.String()
	stdout := descriptor == "" || descriptor == "1"
	duplicates := redirect.Op == syntax.DplOut && strings.Trim(path, "0123456789-") == ""
	switch {
	case duplicates || slices.Contains([]string{"/dev/stderr", "/dev/stdout", "/dev/tty"}, path):
		if stdout && path != "1" && path != "/dev/stdout" {
			r.output, r.diverted = effect.Shown, true
		}
	case path == "/dev/null":
		if stdout {
			r.output, r.skimmed, r.diverted = effect.Kept, true, true
		}
	default:
		file := sink{path: path, appends: strings.Contains(operator, ">>"), stdout: stdout && !strings.Contains(operator, "&")}
		file.ownInput = !file.appends && x.filters(st, redirect.Word)
		r.sinks = append(r.sinks, file)
		if stdout {
			r.output, r.skimmed, r.diverted = effect.Kept, false, true
		}
	}
}

// filters reports a filter whose last operand is spelt as file is.
func (x *expander) filters(st *syntax.Stmt, file *syntax.Word) bool {
	if !x.e.has(st, effect.ShowsInput) {
		return false
	}
	args := st.Cmd.(*syntax.CallExpr).Args
	return len(args) > 1 && x.f.source.spelling(args[len(args)-1]) == x.f.source.spelling(file)
}
