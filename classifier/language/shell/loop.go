package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// loopSteps is how many steps a loop is followed turn by turn. Its further turns
// are judged together, with whatever changes between them unknown.
const loopSteps = 3000

// A loop gathers the states that have left it.
type loop struct {
	e     *evaluator
	body  []*syntax.Stmt
	until int // the step at which it stops being followed turn by turn
	left  []state
	// endless says that only its body can end it.
	endless bool
}

func (e *evaluator) newLoop(body []*syntax.Stmt) *loop {
	return &loop{e: e, body: body, until: e.steps + loopSteps}
}

// turn runs the body once, and returns the states that go round again.
func (l *loop) turn(f frame, states []state) []state {
	if len(l.body) == 0 && !l.e.spend(1) { // zsh allows an empty body
		return nil
	}
	var next []state
	f.loops++
	for _, s := range l.e.list(f, l.body, states) {
		kind := s.jump.kind
		if kind == breaking || kind == continuing {
			if s.jump.loops--; s.jump.loops <= 0 {
				s.jump = jump{}
			}
		}
		if s.jump.kind == 0 && kind != breaking {
			next = append(next, s)
		} else {
			l.left = append(l.left, s)
		}
	}
	l.left = join(l.left, true)
	return join(next, false)
}

// many stands for any number of turns, each of which begins with begin.
func (l *loop) many(f frame, times int, states []state, begin func(frame, []state) []state) []state {
	// Past these, only a variable that is not yet unknown leads to another.
	const passes = 4
	f.times = effect.Multiply(f.times, times)
	all := slices.Clone(states)
	for pass := 0; len(states) > 0 && l.e.spend(1); pass++ {
		before := blurred(states[0], states)
		states = l.turn(f, begin(f, states))
		again := false
		for i := range states {
			widened := states[i]
			changed, news := widened.widen(before)
			again = again || news || changed && pass+1 < passes
			if pass > 0 { // the first turn's values are exact
				states[i] = widened
			}
			states[i].print(f, view.Unknown)
		}
		all = join(append(all, states...), false)
		if !again {
			break
		}
		f.times = 0
	}
	return all
}

func (l *loop) end(states []state) []state {
	ends := append(l.left, states...)
	for i := range ends {
		if ends[i].jump.kind == 0 {
			ends[i].status = effect.Either
		}
	}
	return join(ends, true)
}

func (e *evaluator) whileClause(f frame, clause *syntax.WhileClause, s state) []state {
	l := e.newLoop(clause.Do)
	l.endless = len(clause.Cond) == 1 && slices.Contains([]string{":", "true", "false"}, commandName(clause.Cond[0]))
	return l.while(f, []state{s}, func(f frame, states []state) []state {
		states = e.list(f.testing(), clause.Cond, states)
		if clause.Until {
			negate(states)
		}
		return states
	})
}

// while follows a loop turn by turn for as long as its condition is known and makes progress.
func (l *loop) while(f frame, states []state, condition func(frame, []state) []state) []state {
	const pollingTurns = 3
	certain, turns, exited := true, 0, len(*f.exits)
	begin := func(f frame, states []state) []state {
		states = condition(f, states)
		certain = !slices.ContainsFunc(states, func(s state) bool { return s.status == effect.Either })
		met, unmet, jumping := split(states)
		l.left = append(append(l.left, unmet...), jumping...)
		return met
	}
	for len(states) > 0 && l.e.steps < l.until {
		before := states[0]
		entering := begin(f, states)
		if !certain {
			f.times = effect.Unbounded
		}
		states = l.turn(f, entering)
		// A loop that polls may have left at any turn, and further ones show nothing new.
		if turns++; l.endless && turns >= pollingTurns && len(l.left)+len(*f.exits) > exited {
			break
		}
		stalls := len(states) > 0 && states[0].vars == before.vars && states[0].stdin == before.stdin && states[0].args == before.args
		if !certain || stalls {
			break
		}
	}
	if rest := l.many(f, effect.Unbounded, states, begin); len(l.left) == 0 {
		return l.end(rest) // only a signal ends it, and then the script may go on
	}
	return l.end(nil)
}

func (e *evaluator) forClause(f frame, clause *syntax.ForClause, s state) []state {
	if counting, ok := clause.Loop.(*syntax.CStyleLoop); ok {
		step := counting.Init
		return e.newLoop(clause.Do).while(f, []state{s}, func(f frame, states []state) []state {
			states = each(states, func(s state) []state { return e.calculate(f, s, step, counting.Cond) })
			step = counting.Post
			return states
		})
	}
	words := clause.Loop.(*syntax.WordIter)
	return e.expanding(f, s, func(x *expander) []state {
		items := *x.args
		if words.InPos.IsValid() || words.Lparen.IsValid() {
			items = x.fields(nil, words.Items, true)
		}
		if x.aborted {
			return x.abort()
		}
		if clause.Select || len(words.Names) > 1 && slices.Contains(items, view.Unknown) {
			items = []string{view.Unknown}
		}
		names := words.Names
		if words.Name != nil {
			names = []*syntax.Lit{words.Name}
		}
		return e.newLoop(clause.Do).over(f, names, items, x.with(effect.Succeeds))
	})
}

func (e *evaluator) repeatClause(f frame, clause *syntax.RepeatClause, s state) []state {
	return e.expanding(f, s, func(x *expander) []state {
		times, err := strconv.Atoi(x.literal(clause.Count))
		if err != nil {
			times = effect.Unbounded
		}
		l, asTheyAre := e.newLoop(clause.Do), func(_ frame, states []state) []state { return states }
		return l.end(l.many(f, min(times, effect.Unbounded), x.with(effect.Succeeds), asTheyAre))
	})
}

// over gives the items to the names in turn. Only zsh has more than one name.
func (l *loop) over(f frame, names []*syntax.Lit, items []string, states []state) []state {
	with := func(values ...string) func(frame, []state) []state {
		return func(_ frame, states []state) []state {
			states = slices.Clone(states)
			for i := range states {
				for n, name := range names {
					states[i].set(name.Value, text(values[min(n, len(values)-1)]))
				}
			}
			return states
		}
	}
	for i := 0; i < len(items); i += max(len(names), 1) {
		turn := append(slices.Clip(items[i:min(i+len(names), len(items))]), "")
		switch item := items[i]; {
		case len(states) == 0:
			return l.end(nil)
		case l.e.steps >= l.until:
			rest := with(sharedShape(items[i:]))
			return l.end(l.many(f, len(items)-i, rest(f, states), rest))
		case !view.Known(item) && (len(names) == 1 || item == view.Unknown): // which may be any number of words
			states = l.many(f, effect.Unbounded, with(item)(f, states), with(item))
		default:
			states = l.turn(f, with(turn...)(f, states))
		}
	}
	return l.end(states)
}

// sharedShape returns what all items begin with, and then Unknown.
func sharedShape(items []string) string {
	prefix := items[0]
	for _, item := range items {
		for !strings.HasPrefix(item, prefix) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	prefix, _, _ = strings.Cut(prefix, view.Unknown)
	return strings.ToValidUTF8(prefix, "") + view.Unknown
}
