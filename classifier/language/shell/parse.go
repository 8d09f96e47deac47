package shell

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// MaxWords bounds the syntax tree of one script, and so its memory.
const MaxWords = 400_000

// A source is a parsed script. After a syntax error, it holds the statements
// before the error, which a shell would run.
type source struct {
	text  string
	file  string
	line  int // of the text's first line in file, less one
	stmts []*syntax.Stmt
	err   error
}

var (
	bashFile = view.Format[*source]{Parse: func(path, text string) (*source, error) { return parse(path, text, false), nil }, Growth: 24}
	zshFile  = view.Format[*source]{Parse: func(path, text string) (*source, error) { return parse(path, text, true), nil }, Growth: 24}

	bashParsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.Variant(syntax.LangBash)) }}
	zshParsers  = sync.Pool{New: func() any { return syntax.NewParser(syntax.Variant(syntax.LangZsh)) }}
)

func (e *evaluator) load(script effect.Script, v view.View) (*source, error) {
	switch {
	case script.Text != "" || script.File == "":
		e.spend(len(script.Text) >> 10)
		src := parse(script.File, script.Text, e.zsh)
		src.line = max(script.Line-1, 0)
		return src, nil
	case e.zsh:
		return zshFile.Load(v, script.File)
	}
	return bashFile.Load(v, script.File)
}

// parse falls back to the other dialect, since $SHELL is only a hint of which runs.
func parse(path, text string, zsh bool) *source {
	src := &source{text: strings.ReplaceAll(text, "\x00", ""), file: path}
	src.text = strings.ToValidUTF8(src.text, view.Unknown)
	if len(text) > MaxWords && countWords(text) > MaxWords {
		src.err = fmt.Errorf("it has more than the limit of %d words", MaxWords)
		return src
	}
	first, second := &bashParsers, &zshParsers
	if zsh {
		first, second = second, first
	}
	if src.stmts, src.err = parseWith(first, src.text); src.err != nil {
		if stmts, err := parseWith(second, src.text); err == nil {
			src.stmts, src.err = stmts, nil
		} else if mended, ok := withoutFailedBackquotes(src.text, src.err); ok {
			return parse(path, mended, zsh)
		} else if respelt := lateErrors.Replace(src.text); respelt != src.text {
			if stmts, err := parseWith(first, respelt); err == nil {
				src.text, src.stmts, src.err = respelt, stmts, nil
			}
		}
	}
	return src
}

// lateErrors respells what bash parses and the library does not. Where "((" begins no
// arithmetic, bash reads two subshells; a workflow's "${{" fails only the command that it is in.
var lateErrors = strings.NewReplacer("((", "( (", "${{", "{{")

// maxMended bounds the text that is parsed again for each pair of backquotes.
const maxMended = 4 << 10

// withoutFailedBackquotes drops a one-line `…` that begins with an operator, as
// in a search pattern. Bash reads it only when it gets there, runs none of it, and goes on.
func withoutFailedBackquotes(text string, err error) (string, bool) {
	var failure syntax.ParseError
	if !errors.As(err, &failure) || len(text) > maxMended {
		return "", false
	}
	at := min(int(failure.Pos.Offset()), len(text))
	before, opens := strings.CutSuffix(text[:at], "`")
	body, after, closes := strings.Cut(text[at:], "`")
	return before + after, opens && closes && strings.IndexAny(body, "|)") == 0 && !strings.Contains(body, "\n") && !strings.HasSuffix(body, `\`)
}

func parseWith(pool *sync.Pool, text string) ([]*syntax.Stmt, error) {
	parser := pool.Get().(*syntax.Parser)
	file, err := parser.Parse(strings.NewReader(text), "")
	pool.Put(parser)
	if file == nil {
		return nil, err
	}
	return file.Stmts, err
}

func countWords(text string) int {
	count := 0
	for _, separator := range " \t\n;|&$`'\"<>" {
		count += strings.Count(text, string(separator))
	}
	return count
}

func (s *source) between(start, end syntax.Pos) string {
	to := min(int(end.Offset()), len(s.text))
	return s.text[min(int(start.Offset()), to):to]
}

func (s *source) spelling(node syntax.Node) string { return s.between(node.Pos(), node.End()) }

// origin returns the place of a statement's command, or of its redirections.
func (f frame) origin(st *syntax.Stmt) *effect.Origin {
	start := st.Pos()
	end := start
	if st.Cmd != nil {
		end = st.Cmd.End()
	}
	for _, redirect := range st.Redirs {
		if redirect.Word != nil && redirect.Word.End().After(end) {
			end = redirect.Word.End()
		}
	}
	origin := &effect.Origin{Text: f.source.between(start, end), Times: f.times, Parent: f.parent}
	if f.source.file != "" {
		origin.File, origin.Line = f.source.file, f.source.line+int(start.Line())
	}
	return origin
}

// source runs a parsed script in the current shell.
func (e *evaluator) source(f frame, src *source, s state) []state {
	f.source = src
	ends := e.list(f, src.stmts, []state{s})
	// An installer's payload, or a program in another language, may follow an exit or an exec.
	if src.err != nil && len(ends) > 0 {
		what := "cannot be read as shell"
		if src.file != "" {
			what = "runs " + s.view.Short(src.file) + ", which " + what
		}
		e.unread(effect.Invocation{View: s.view, Origin: f.parent}, what+" ("+src.err.Error()+")")
	}
	return ends
}
