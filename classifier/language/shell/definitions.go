package shell

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"prodgate/envdetect/view"
)

// definitions are the aliases and functions that a start-up file or a shell
// snapshot defines, on any of its branches.
type definitions struct {
	aliases   map[string]snippet
	functions map[string]func() *function
	// options are those that it turns on, of the ones that change what a word means.
	options options
	// loading are the statements that must be evaluated: those that source other files or make
	// an alias from a variable, and the assignments, if there are any such.
	loading []placed
	loads   bool
	// cut says that it has too many faults to be read to its end.
	cut bool
}

type placed struct {
	source *source
	stmt   *syntax.Stmt
}

var definitionsFile = inEachDialect(definitionsIn)

// definitionsIn passes over each line that begins a statement which cannot be parsed.
func definitionsIn(path, text string, zsh bool) *definitions {
	src := parse(path, text, zsh)
	d := &definitions{aliases: map[string]snippet{}, functions: map[string]func() *function{}}
	for skipped := 0; ; {
		for _, st := range src.stmts {
			d.gather(src, st)
		}
		fault := src.fault
		if fault != nil && fault.function == nil {
			src.skipFunction(zsh)
		}
		if skipped++; fault == nil || skipped > 2*maxFaults {
			d.cut = fault != nil
			return d
		}
		if fault.function != nil {
			d.functions[fault.name] = func() *function { return fault.function }
			src = fault.rest
			continue
		}
		line, _, _ := strings.Cut(src.text[fault.at:], "\n")
		src = src.piece(min(fault.at+len(line)+1, len(src.text)), len(src.text), zsh)
	}
}

func (d *definitions) gather(src *source, top *syntax.Stmt) {
	syntax.Walk(top, func(node syntax.Node) bool {
		st, ok := node.(*syntax.Stmt)
		if !ok {
			return true
		}
		switch cmd := st.Cmd.(type) {
		case *syntax.FuncDecl:
			return !d.noteFunction(&function{source: src, body: cmd.Body}, namesOf(cmd), st != top)
		case *syntax.CallExpr:
			d.noteCall(placed{src, st}, cmd, st != top)
		case *syntax.DeclClause:
			d.loading = append(d.loading, placed{src, st})
		case *syntax.ForClause:
			body := src.spelling(cmd)
			if strings.Contains(body, "source ") || strings.Contains(body, ". ") || strings.Contains(body, "alias ") {
				d.loading, d.loads = append(d.loading, placed{src, st}), true
			}
		default:
			return true
		}
		return false
	})
}

// noteFunction reports whether the function has a name. One without runs at once.
func (d *definitions) noteFunction(defined *function, names []string, conditional bool) bool {
	for _, name := range names {
		if before := d.functions[name]; before != nil && conditional {
			d.functions[name] = sync.OnceValue(func() *function { return eitherFunction(before(), defined) })
		} else {
			d.functions[name] = func() *function { return defined }
		}
	}
	return len(names) > 0
}

func (d *definitions) noteCall(at placed, call *syntax.CallExpr, conditional bool) {
	if len(call.Args) == 0 {
		d.loading = append(d.loading, at)
		return
	}
	command := strings.TrimPrefix(call.Args[0].Lit(), `\`)
	if !slices.Contains([]string{"alias", "eval", "source", ".", "setopt", "shopt"}, command) || len(call.Args) == 1 {
		return
	}
	fixed := true
	config := &expand.Config{Env: expand.FuncEnviron(func(name string) string {
		fixed = fixed && (name == "PWD" || name == "IFS")
		return ""
	})}
	args, err := expand.Fields(config, call.Args[1:]...)
	switch fixed = fixed && err == nil && len(args) > 0; {
	case command == "source" || command == "." || command == "alias" && !fixed:
		d.loading, d.loads = append(d.loading, at), true
	case !fixed:
	case command == "alias":
		for name, value := range aliasesIn(args) {
			if conditional && d.aliases[name] != "" {
				value = d.aliases[name].or(value)
			}
			d.aliases[name] = value
		}
	case command == "eval": // bash's snapshot holds each function as eval $'name () …', and most are never called
		if name, _, ok := strings.Cut(args[0], " ()"); ok && !strings.ContainsAny(name, " \n") {
			d.functions[name] = sync.OnceValue(func() *function { return soleFunction(parsePiece(at.source.file, args[0], false)) })
		}
	case !conditional && (command == "setopt" || args[0] == "-s"):
		for _, name := range args {
			d.options.setByName(name, true)
		}
		d.options &= splitWords | dotGlob | nullGlob | globStar | noCaseGlob
	}
}

// learn takes in the definitions of a file, and of those that it sources. The state that it
// returns has their aliases and options, and variables that serve only to find those files.
func (e *evaluator) learn(file string, s state) state {
	d, err := definitionsFile[e.zsh].Load(s.view, file)
	if err == nil && d.cut || err != nil && !isUnseen(err) && !errors.Is(err, view.ErrNotRegular) {
		e.unlearnt = file
	}
	if err != nil || slices.Contains(e.user, d) || len(e.turnsOf(sourcing, file)) > 0 {
		return s
	}
	if d.loads {
		walk, learning := e.walk, e.learning
		e.walk, e.learning = silenced(walk), true
		e.enter(sourcing, file, nil)
		for _, at := range d.loading {
			s = blurred(s, e.statement(frame{source: at.source, skimmed: true, tested: true, exits: new([]state)}, at.stmt, s))
		}
		e.leave()
		e.walk, e.learning = walk, learning
	}
	e.user = append(e.user, d) // last, since a file most often overrides those that it sources
	s.options |= d.options
	return s
}

// learnAll returns s with what files define, and with none of their variables.
func (e *evaluator) learnAll(files []string, s state) state {
	learnt := s
	for _, file := range files {
		learnt = e.learn(s.view.ExpandHome(file), learnt)
	}
	if e.unlearnt != "" {
		s = s.without(e.unlearnt)
	}
	s.aliases, s.options = learnt.aliases, learnt.options&^clouded|s.options&clouded
	return s
}

func (e *evaluator) userFunction(name string) *function {
	for _, d := range slices.Backward(e.user) {
		if defined := d.functions[name]; defined != nil {
			return defined()
		}
	}
	return nil
}
