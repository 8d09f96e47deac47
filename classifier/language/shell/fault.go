package shell

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

// maxFaults bounds how often parsing starts again after an error in one file.
const maxFaults = 128

// A fault is a statement that cannot be parsed.
type fault struct {
	err error
	// at is where the statement begins in its source.
	at int
	// If it defines a function, rest is what follows that.
	function *function
	name     string
	rest     *source
}

func faultAfter(stmts []*syntax.Stmt, text string, err error) *fault {
	at := 0
	if len(stmts) > 0 {
		at = min(int(stmts[len(stmts)-1].End().Offset()), len(text))
	}
	rest := strings.TrimLeft(text[at:], " \t\n;")
	for strings.HasPrefix(rest, "#") {
		_, rest, _ = strings.Cut(rest, "\n")
		rest = strings.TrimLeft(rest, " \t\n")
	}
	return &fault{err: err, at: len(text) - len(rest)}
}

// withoutOpenDocuments drops the statements of a line whose here-document has the error, since its body is half made.
func withoutOpenDocuments(stmts []*syntax.Stmt, err error) []*syntax.Stmt {
	failure, _ := errors.AsType[syntax.ParseError](err)
	open := slices.IndexFunc(stmts, func(st *syntax.Stmt) bool {
		return slices.ContainsFunc(st.Redirs, func(r *syntax.Redirect) bool {
			return (r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc) && (r.Hdoc == nil || !failure.Pos.After(r.End()))
		})
	})
	if open >= 0 {
		return stmts[:open]
	}
	return stmts
}

// next returns the part of the script after a function that cannot be parsed, or nil.
func (s *source) next() *source {
	if s.fault == nil {
		return nil
	}
	return s.fault.rest
}

// piece parses the text between two offsets by itself.
func (s *source) piece(from, to int, zsh bool) *source {
	piece := parsePiece(s.file, s.text[from:to], zsh)
	piece.line = s.line + strings.Count(s.text[:from], "\n")
	return piece
}

var functionHeader = lazy.Regexp(`^(?:function +([^\s(){};]+)(?: *\(\))?|([^\s(){};=]+) *\(\))\s*\{[ \t]*(?:#.*)?\n`)

// skipFunction goes on after the faulty statement, if that is a function whose closing brace stands alone below its name.
func (s *source) skipFunction(zsh bool) bool {
	at := s.fault.at
	header := functionHeader().FindStringSubmatch(s.text[at:min(at+256, len(s.text))])
	closer := "\n" + s.text[strings.LastIndexByte(s.text[:at], '\n')+1:at] + "}\n"
	length := strings.Index(s.text[at:]+"\n", closer)
	if header == nil || length < 0 {
		return false
	}
	end := min(at+length+len(closer), len(s.text))
	s.fault.name, s.fault.rest = header[1]+header[2], s.piece(end, len(s.text), zsh)
	s.fault.function = soleFunction(s.piece(at, end, zsh))
	return true
}

// soleFunction returns the function that a source defines, which has no body if it cannot be parsed.
func soleFunction(src *source) *function {
	defined := &function{source: src}
	if src.fault == nil && len(src.stmts) == 1 {
		if declaration, ok := src.stmts[0].Cmd.(*syntax.FuncDecl); ok {
			defined.body = declaration.Body
		}
	}
	return defined
}

// lateErrors respells what bash parses and the library does not. Where "((" begins no
// arithmetic, bash reads two subshells; a workflow's "${{" fails only the command that it is in.
var lateErrors = strings.NewReplacer("((", "( (", "${{", "{{")

// mend rewrites text that shells run though the library refuses it. The end of the text closes
// a here-document. A one-line `…` that begins with an operator, as in a search pattern, only fails.
func mend(text string, err error) (string, bool) {
	const maxMended = 4 << 10 // it is parsed again for each pair of backquotes
	failure, ok := errors.AsType[syntax.ParseError](err)
	if !ok {
		return "", false
	}
	if delimiter, open := strings.CutPrefix(failure.Text, "unclosed here-document "); open {
		closer := "\n" + strings.Trim(delimiter, "`") + "\n"
		return text + closer, !strings.Contains(text[max(len(text)-maxMended, 0):], closer) && strings.Count(text, "<<") < maxFaults
	}
	at := min(int(failure.Pos.Offset()), len(text))
	before, opens := strings.CutSuffix(text[:at], "`")
	body, after, closes := strings.Cut(text[at:], "`")
	fails := strings.IndexAny(body, "|)") == 0 && !strings.Contains(body, "\n") && !strings.HasSuffix(body, `\`)
	return before + after, opens && closes && fails && len(text) <= maxMended
}

// refusals are the library's words for the slips that every shell refuses too.
var refusals = []string{
	"without closing quote", "reached EOF without matching", "can only be used", "can only immediately follow a statement",
	"must be followed by a statement", "must be followed by a word", "statement must end with", "can only contain words and redirects",
}

func isRefused(text string, err error) bool {
	failure, ok := errors.AsType[syntax.ParseError](err)
	says := func(words string) bool { return strings.Contains(failure.Text, words) }
	return ok && view.Known(text) && slices.ContainsFunc(refusals, says)
}

// pastFault returns the states after the statement of f's source that cannot be parsed.
func (e *evaluator) pastFault(f frame, s state) []state {
	src, fault := f.source, f.source.fault
	rest := src.text[fault.at:]
	switch {
	case fault.function != nil:
		s.functions = s.functions.Set(fault.name, fault.function)
	case e.startingUp():
		s.blurExports(exportedIn(rest))
	case src.file == "" && isRefused(rest, fault.err):
		// Should a shell take it after all, what it might do is still judged.
		f.parent = &effect.Origin{Text: strings.TrimSpace(rest), Parent: f.parent, Guessed: true}
		e.subshell(f, s, func(f frame, s state) []state { return e.roughly(f, rest, s) })
	default:
		what := "cannot be read as shell"
		if src.file != "" {
			what = "runs " + s.view.Short(src.file) + ", which " + what
		}
		e.unread(s, f.parent, what+" ("+fault.err.Error()+")")
	}
	return s.with(effect.Either)
}

// roughly runs text as simple commands one after another, whatever its quotes, brackets and keywords.
func (e *evaluator) roughly(f frame, text string, s state) []state {
	ends := []state{s}
	text = strings.NewReplacer("\\\n", " ", ">&", ">", "&>", ">").Replace(text)
	for command := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("\n;&|()`", r) }) {
		words := strings.Fields(command)
		for len(words) > 0 && syntax.IsKeyword(words[0]) {
			words = words[1:]
		}
		command = strings.Join(words, " ")
		src := parsePiece("", command, e.zsh)
		if src.fault != nil {
			bare := strings.NewReplacer(`"`, "", "'", "", "${", "$", "}", "", "<<", "").Replace(command)
			src = parsePiece("", strings.TrimRight(bare, "<> "), e.zsh)
		}
		if !e.spend(1+len(command)>>8) || src.fault != nil {
			e.unread(s, f.parent, "cannot be read as shell")
			break
		}
		f.source, f.tested = src, true
		if after := e.list(f, src.stmts, slices.Clone(ends)); len(after) > 0 { // an exit may have been in a branch
			ends = after
		}
	}
	return ends
}
