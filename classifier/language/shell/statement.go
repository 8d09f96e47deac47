package shell

import (
	"fmt"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// MaxNesting is how deeply statements, functions and substitutions may nest.
const MaxNesting = 200

// each runs step in every state that is not on its way out of a loop or function.
func each(states []state, step func(state) []state) []state {
	if len(states) == 1 && states[0].jump.kind == 0 {
		return step(states[0])
	}
	var ends []state
	for _, s := range states {
		if s.jump.kind != 0 {
			ends = append(ends, s)
		} else {
			ends = append(ends, step(s)...)
		}
	}
	return join(ends, true)
}

func (e *evaluator) list(f frame, stmts []*syntax.Stmt, states []state) []state {
	for i, st := range stmts {
		if i > 0 {
			states = join(states, false)
		}
		if i > 0 && len(states) == 1 && states[0].jump.kind == 0 { // the usual case, in a slice that is now this list's own
			e.spare = states[:0]
			states = e.statement(f, st, states[0])
			continue
		}
		states = each(states, func(s state) []state { return e.statement(f, st, s) })
	}
	return states
}

func (e *evaluator) statement(f frame, st *syntax.Stmt, s state) []state {
	if !e.spend(1) {
		return nil
	}
	if f.depth++; f.depth > MaxNesting {
		e.unread(s, f.parent, fmt.Sprintf("nests deeper than the limit of %d levels", MaxNesting))
		return s.with(effect.Either)
	}
	if st.Background || st.Coprocess || st.Disown {
		ends := e.subshell(f, s, func(f frame, s state) []state { return e.foreground(f, st, s) })
		return join(withStatus(ends, effect.Succeeds), true)
	}
	return e.foreground(f, st, s)
}

func (e *evaluator) foreground(f frame, st *syntax.Stmt, s state) []state {
	if st.Negated {
		f = f.testing()
	}
	var ends []state
	if len(st.Redirs) == 0 {
		ends = e.command(f, st, s)
	} else {
		ends = e.redirected(f, st, s, func(f frame, s state) []state { return e.command(f, st, s) })
	}
	if st.Negated {
		negate(ends)
	}
	switch st.Cmd.(type) {
	case *syntax.CallExpr, *syntax.Subshell:
		if !f.tested {
			return slices.DeleteFunc(ends, func(end state) bool {
				failed := end.status == effect.Fails && end.options.has(errExit) && end.jump.kind == 0
				if failed {
					*f.exits = append(*f.exits, end)
				}
				return failed
			})
		}
	}
	return ends
}

func (e *evaluator) command(f frame, st *syntax.Stmt, s state) []state {
	switch cmd := st.Cmd.(type) {
	case nil:
		return s.with(effect.Succeeds)
	case *syntax.CallExpr:
		return e.expanding(f, s, func(x *expander) []state { return x.call(st, cmd) })
	case *syntax.DeclClause:
		return e.expanding(f, s, func(x *expander) []state { return x.declare(st, cmd) })
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll {
			return e.pipe(f, cmd, s)
		}
		return e.andOr(f, cmd, s)
	case *syntax.Block:
		return e.list(f, cmd.Stmts, s.with(s.status))
	case *syntax.TryClause:
		return e.list(f, cmd.Always.Stmts, e.list(f, cmd.Try.Stmts, s.with(s.status)))
	case *syntax.Subshell:
		return e.apart(f, s, cmd.Stmts...)
	case *syntax.IfClause:
		return e.ifClause(f, cmd, []state{s})
	case *syntax.CaseClause:
		return e.expanding(f, s, func(x *expander) []state { return x.caseClause(cmd) })
	case *syntax.WhileClause:
		return e.whileClause(f, cmd, s)
	case *syntax.ForClause:
		return e.forClause(f, cmd, s)
	case *syntax.RepeatClause:
		return e.repeatClause(f, cmd, s)
	case *syntax.TestClause:
		return e.expanding(f, s, func(x *expander) []state { return x.with(x.test(cmd.X)) })
	case *syntax.ArithmCmd:
		return e.calculate(f, s, cmd.X)
	case *syntax.LetClause:
		return e.calculate(f, s, cmd.Exprs...)
	case *syntax.FuncDecl:
		return e.define(f, cmd, s)
	case *syntax.TimeClause:
		if cmd.Stmt == nil {
			return s.with(effect.Succeeds)
		}
		return e.statement(f, cmd.Stmt, s)
	case *syntax.CoprocClause:
		return e.apart(f, s, cmd.Stmt)
	}
	e.unread(s, f.origin(st), "uses shell syntax that prodgate does not follow")
	return s.with(effect.Either)
}

// subshell runs body in a copy of the shell. Its files, facts, output and status last.
func (e *evaluator) subshell(f frame, s state, body func(frame, state) []state) []state {
	var exits []state
	f.exits = &exits
	inner := s
	inner.traps = view.Table[snippet]{}
	ends := body(f, inner)
	ends = append(ends, exits...)
	if slices.ContainsFunc(ends, func(end state) bool { return !end.traps.Empty() }) {
		for i := range ends {
			ends[i].jump = jump{}
		}
		ends = each(join(ends, true), func(end state) []state { return e.runTraps(f, end) })
	}
	for i, end := range ends {
		ends[i] = s
		ends[i].view, ends[i].out, ends[i].status = s.view.After(end.view), end.out, end.status
	}
	return join(ends, true)
}

// apart runs statements in a subshell.
func (e *evaluator) apart(f frame, s state, stmts ...*syntax.Stmt) []state {
	return e.subshell(f, s, func(f frame, s state) []state { return e.list(f, stmts, []state{s}) })
}

// runTraps runs every trap once, since any signal may come. Only what the one for EXIT does lasts.
func (e *evaluator) runTraps(f frame, s state) []state {
	f.exits = new([]state)
	onExit, _ := s.traps.Get("EXIT")
	all := onExit
	for _, actions := range s.traps.All() {
		all = all.or(actions)
	}
	var ends []state
	for _, action := range all.texts() {
		if after := e.eval(f, action, s); slices.Contains(onExit.texts(), action) {
			ends = append(ends, after...)
		}
	}
	if len(ends) == 0 {
		return []state{s}
	}
	return withStatus(ends, s.status)
}
