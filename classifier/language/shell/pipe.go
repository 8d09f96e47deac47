package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
)

func (e *evaluator) pipe(f frame, cmd *syntax.BinaryCmd, s state) []state {
	writer, writing := f, s
	writer.output, writer.tested, writing.out = effect.Piped, true, nil
	writer.skimmed = (f.output == effect.Shown || f.skimmed) && e.isFilter(cmd.Y, &s)
	if e.has(cmd.Y, effect.OnlyMeasures) {
		writer.output, writer.skimmed = effect.Kept, true
	}
	earlier := len(e.printers)
	written := e.subshell(writer, writing, func(f frame, s state) []state { return e.statement(f, cmd.X, s) })
	if len(e.printers) > earlier {
		f.printers = e.printers[earlier:]
	}
	f.fed = append(slices.Clip(f.fed), e.variablesPrinted(cmd.X)...)
	return each(written, func(end state) []state {
		reading := s
		reading.view, reading.stdin = end.view, input{end.out.String(), true}
		read := func(f frame, s state) []state { return e.statement(f, cmd.Y, s) }
		var ends []state
		if e.zsh || s.options.has(lastPipe) { // the last part runs in the shell itself
			ends = read(f, reading)
		} else {
			ends = e.subshell(f, reading, read)
		}
		for i := range ends {
			if ends[i].stdin = s.stdin; end.status != effect.Succeeds && ends[i].status == effect.Succeeds {
				ends[i].status = effect.Either // pipefail may be on
			}
		}
		return ends
	})
}

// variablesPrinted names the variables whose values a pipeline echoes.
func (e *evaluator) variablesPrinted(st *syntax.Stmt) []string {
	switch cmd := st.Cmd.(type) {
	case *syntax.BinaryCmd:
		if e.has(cmd.Y, effect.ShowsInput) {
			return append(e.variablesPrinted(cmd.X), e.variablesPrinted(cmd.Y)...)
		}
	case *syntax.CallExpr:
		var names []string
		if slices.Contains([]string{"echo", "printf", "print"}, commandName(st)) {
			for _, word := range cmd.Args {
				names = variablesIn(names, word.Parts)
			}
		}
		return names
	}
	return nil
}

// isFilter reports whether a statement does nothing with its input but print some of it.
func (e *evaluator) isFilter(st *syntax.Stmt, s *state) bool {
	name := commandName(st)
	diverts := slices.ContainsFunc(st.Redirs, func(r *syntax.Redirect) bool { return r.Op != syntax.DplOut })
	return !diverts && s.function(name) == nil && e.has(st, effect.OnlyPrints)
}
