package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
)

// split sorts states by status. One whose status is not known goes both ways.
func split(states []state) (succeeded, failed, jumping []state) {
	if len(states) == 1 && states[0].jump.kind == 0 && states[0].status == effect.Succeeds {
		return states, nil, nil
	} else if len(states) == 1 && states[0].jump.kind == 0 && states[0].status == effect.Fails {
		return nil, states, nil
	}
	for _, s := range states {
		if s.jump.kind != 0 {
			jumping = append(jumping, s)
			continue
		}
		status := s.status
		if status != effect.Fails {
			s.status = effect.Succeeds
			succeeded = append(succeeded, s)
		}
		if status != effect.Succeeds {
			s.status = effect.Fails
			failed = append(failed, s)
		}
	}
	return succeeded, failed, jumping
}

func withStatus(states []state, status effect.Status) []state {
	for i := range states {
		states[i].status = status
	}
	return states
}

func negate(states []state) {
	for i := range states {
		states[i].status = not(states[i].status)
	}
}

func (f frame) testing() frame {
	f.tested, f.recovers = true, true
	return f
}

func (e *evaluator) andOr(f frame, cmd *syntax.BinaryCmd, s state) []state {
	left := f.testing()
	left.recovers = f.recovers || cmd.Op == syntax.OrStmt
	left.depth-- // a long chain leans left, and is not nesting
	goOn, stop, jumping := split(e.statement(left, cmd.X, s))
	if cmd.Op == syntax.OrStmt {
		goOn, stop = stop, goOn
	}
	ends := each(goOn, func(s state) []state { return e.statement(f, cmd.Y, s) })
	return join(append(append(ends, stop...), jumping...), true)
}

func (e *evaluator) ifClause(f frame, clause *syntax.IfClause, states []state) []state {
	if clause == nil {
		return withStatus(states, effect.Succeeds)
	}
	if len(clause.Cond) == 0 { // else
		return e.list(f, clause.Then, states)
	}
	met, unmet, jumping := split(e.list(f.testing(), clause.Cond, states))
	ends := append(e.list(f, clause.Then, met), jumping...)
	if len(unmet) > 0 {
		ends = append(ends, e.ifClause(f, clause.Else, unmet)...)
	}
	return join(ends, true)
}

func (x *expander) caseClause(clause *syntax.CaseClause) []state {
	word := x.literal(clause.Word)
	var ends, falling []state
	open := true
	for _, item := range clause.Items {
		matched := effect.Fails
		for _, pattern := range item.Patterns {
			if open {
				matched = or(matched, x.matches(word, pattern))
			}
		}
		entering := falling
		if matched != effect.Fails {
			entering = append(entering, x.with(effect.Succeeds)...)
		}
		after := x.e.list(x.f, item.Stmts, entering)
		if falling = nil; item.Op == syntax.Fallthrough {
			falling, after = after, nil
		}
		if item.Op == syntax.Resume || item.Op == syntax.ResumeKorn {
			if i := slices.IndexFunc(after, func(s state) bool { return s.jump.kind == 0 }); i >= 0 {
				x.state = x.blur(after[i])
			}
		} else if matched == effect.Succeeds {
			open = false
		}
		ends = append(ends, after...)
	}
	if ends = append(ends, falling...); open {
		ends = append(ends, x.with(effect.Succeeds)...)
	}
	return ends
}

func (e *evaluator) calculate(f frame, s state, exprs ...syntax.ArithmExpr) []state {
	return e.expanding(f, s, func(x *expander) []state {
		status := effect.Either
		for _, expr := range exprs {
			value, known := x.arithmetic(expr)
			status = statusOf(value != 0, known)
		}
		return x.with(status)
	})
}
