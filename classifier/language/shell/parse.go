package shell

import (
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
	fault *fault
	// reaches remembers the reach of each function's body.
	reaches sync.Map
}

// inEachDialect returns the formats of a kind of file, by whether zsh reads it.
func inEachDialect[T any](read func(path, text string, zsh bool) T) map[bool]*view.Format[T] {
	format := func(zsh bool) *view.Format[T] {
		return &view.Format[T]{Growth: 24, Parse: func(path, text string) (T, error) { return read(path, text, zsh), nil }}
	}
	return map[bool]*view.Format[T]{false: format(false), true: format(true)}
}

var (
	scriptFile = inEachDialect(parse)
	parsers    = map[bool]*sync.Pool{
		false: {New: func() any { return syntax.NewParser(syntax.Variant(syntax.LangBash)) }},
		true:  {New: func() any { return syntax.NewParser(syntax.Variant(syntax.LangZsh)) }},
	}
)

func (e *evaluator) load(script effect.Script, v view.View) (*source, error) {
	if script.Text == "" && script.File != "" {
		return scriptFile[e.zsh].Load(v, script.File)
	}
	e.spend(len(script.Text) >> 10)
	src := parse(script.File, script.Text, e.zsh)
	for piece := src; piece != nil; piece = piece.next() {
		piece.line += max(script.Line-1, 0)
	}
	return src, nil
}

func parse(path, text string, zsh bool) *source {
	if len(text) > MaxWords && countWords(text) > MaxWords {
		return &source{text: text, file: path, fault: &fault{err: fmt.Errorf("it has more than the limit of %d words", MaxWords)}}
	}
	first := parsePiece(path, strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), view.Unknown), zsh)
	// One function that cannot be read must not hide the others.
	for piece, n := first, 0; piece.fault != nil && n < maxFaults && piece.skipFunction(zsh); n++ {
		piece = piece.next()
	}
	return first
}

// parsePiece falls back to the other dialect, since a script's name or $SHELL is only a hint of which runs.
func parsePiece(path, text string, zsh bool) *source {
	stmts, err := parseAs(zsh, text)
	if err == nil {
		return &source{text: text, file: path, stmts: stmts}
	}
	if stmts, err := parseAs(!zsh, text); err == nil {
		return &source{text: text, file: path, stmts: stmts}
	}
	if mended, ok := mend(text, err); ok {
		return parsePiece(path, mended, zsh)
	}
	if respelt := lateErrors.Replace(text); respelt != text {
		if stmts, err := parseAs(zsh, respelt); err == nil {
			return &source{text: respelt, file: path, stmts: stmts}
		}
	}
	return &source{text: text, file: path, stmts: stmts, fault: faultAfter(stmts, text, err)}
}

// parseAs returns the whole statements that come before any error.
func parseAs(zsh bool, text string) (stmts []*syntax.Stmt, err error) {
	parser := parsers[zsh].Get().(*syntax.Parser)
	defer parsers[zsh].Put(parser)
	for st, err := range parser.StmtsSeq(strings.NewReader(text)) {
		if err != nil {
			return withoutOpenDocuments(stmts, err), err
		}
		stmts = append(stmts, st)
	}
	return stmts, nil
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
	ends := []state{s}
	// An installer's payload, or a program in another language, may follow an exit or an exec.
	for ; src != nil && len(ends) > 0; src = src.next() {
		f.source = src
		ends = e.list(f, src.stmts, ends)
		if src.fault != nil {
			ends = each(ends, func(s state) []state { return e.pastFault(f, s) })
		}
	}
	return ends
}
