package shell

import (
	"io"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

func (x *expander) commandSubstitution(w io.Writer, node *syntax.CmdSubst) error {
	_, err := io.WriteString(w, x.capture(node.Stmts))
	return err
}

// pipePath runs a process substitution, and returns the path that stands for it.
func (x *expander) pipePath(node *syntax.ProcSubst) string {
	if node.Op == syntax.CmdOut {
		fed := x.state
		fed.stdin = input{view.Unknown, true}
		x.e.apart(x.f, fed, node.Stmts...)
		return "/dev/null"
	}
	path := "/dev/fd/" + strconv.Itoa(63+x.pipes)
	x.pipes++
	printed := x.capture(node.Stmts)
	x.view = x.view.WithFile(path, printed)
	return path
}

// capture runs statements in a subshell and returns what they print.
func (x *expander) capture(stmts []*syntax.Stmt) string {
	f, s := x.f, x.state
	f.output, f.skimmed, f.tested, f.fed, s.out = effect.Kept, false, true, nil, nil
	ends := x.e.subshell(f, s, func(f frame, s state) []state {
		if len(stmts) == 1 && stmts[0].Cmd == nil && len(stmts[0].Redirs) == 1 && stmts[0].Redirs[0].Op == syntax.RdrIn { // $(< file)
			return x.e.redirected(f, stmts[0], s, func(f frame, s state) []state {
				s.print(f, s.stdin.text)
				return s.with(effect.Succeeds)
			})
		}
		return x.e.list(f, stmts, []state{s})
	})
	printed := view.Unknown
	if len(ends) > 0 {
		if i := x.choose(len(ends)); i >= 0 {
			x.view, x.substituted, printed = ends[i].view, ends[i].status, ends[i].out.String()
		}
	}
	x.sawUnknown = x.sawUnknown || !view.Known(printed)
	return printed
}

// runSubstitutions judges the commands inside something whose value is not followed.
func (x *expander) runSubstitutions(node syntax.Node) {
	syntax.Walk(node, func(node syntax.Node) bool {
		substitution, ok := node.(*syntax.CmdSubst)
		if ok {
			x.capture(substitution.Stmts)
		}
		return !ok
	})
}
