package shell

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/shell/zsh"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// zshShell implements zsh.Shell.
type zshShell struct{ *expander }

func (x *expander) zshExpander(globs bool) *zsh.Expander {
	has := x.options.has
	return &zsh.Expander{
		Shell: zshShell{x}, Splits: has(splitWords), Extended: has(extendedPatterns), Dots: has(dotGlob), Null: has(nullGlob),
		NoGlob: !globs || has(noGlob) || x.view.Remote() != nil, NoUnset: has(noUnset),
	}
}

func (z zshShell) Substitute(part syntax.WordPart) string {
	if command, ok := part.(*syntax.CmdSubst); ok {
		return z.capture(command.Stmts)
	}
	return z.pipePath(part.(*syntax.ProcSubst))
}

func (z zshShell) Calculate(expr syntax.ArithmExpr) (int, bool) { return z.arithmetic(expr) }
func (z zshShell) View() view.View                              { return z.view }
func (z zshShell) ReadDir(path string) ([]fs.DirEntry, error)   { return z.list(path) }
func (z zshShell) MayHaveBuilt() bool                           { return z.mayHaveBuilt() }
func (z zshShell) Spend(steps int) bool                         { return z.e.spend(steps) }

func (x *expander) reportCodeInWord(word *syntax.Word, err error) {
	if errors.Is(err, zsh.ErrRunsCode) {
		origin := &effect.Origin{Text: x.f.source.spelling(word), Parent: x.f.parent}
		x.e.unread(x.state, origin, "has a zsh expansion that runs code of its own")
	}
}

// zshsOwn are variables that zsh keeps up by itself.
const zshsOwn lexicon.Set = `pipestatus commands functions aliases galiases options parameters builtins modules funcstack fpath
	cdpath manpath dirstack match MATCH USERNAME TTY ZSH_EVAL_CONTEXT ZSH_SCRIPT ZSH_ARGZERO ZSH_SUBSHELL CPUTYPE VENDOR`

// zshVariable returns a variable that zsh has, or lacks, unlike bash.
func (x *expander) zshVariable(name string) (expand.Variable, bool) {
	if own, _ := x.vars.Get(name); own != nil {
		return expand.Variable{}, false
	}
	switch name {
	case "argv":
		return array(*x.args), true
	case "ARGC":
		return x.lookUp("#"), true
	case "status":
		return x.lookUp("?"), true
	case "path":
		return array(filepath.SplitList(x.view.Getenv("PATH"))), true
	case "ZSH_NAME":
		return text("zsh"), true
	case "ZSH_VERSION":
		return text("5." + view.Unknown), true
	case "0":
		for _, running := range slices.Backward(x.e.active) {
			if running.kind != aliasing {
				return text(running.name), true
			}
		}
	}
	if strings.HasPrefix(name, "BASH") {
		return expand.Variable{}, true
	}
	return text(view.Unknown), len(name) > 2 && zshsOwn.Has(name)
}

// setTied assigns one of zsh's arrays that are another name for something, and reports whether it is one.
func (x *expander) setTied(name string, value expand.Variable) bool {
	switch {
	case value.Kind != expand.Indexed:
		return false
	case name == "argv":
		x.args = &value.List
	case name == "path":
		x.export("PATH", strings.Join(value.List, string(filepath.ListSeparator)))
	}
	return name == "argv" || name == "path"
}

// withZshOperands returns an expression whose expansions are done, since package expand would do them as bash does.
func (x *expander) withZshOperands(expr syntax.ArithmExpr) syntax.ArithmExpr {
	if name := assignedBy(expr); name != "" && x.lookUp(name).Kind > expand.String {
		x.sawUnknown = true // an item is assigned
	}
	switch expr := expr.(type) {
	case *syntax.BinaryArithm:
		return &syntax.BinaryArithm{Op: expr.Op, X: x.withZshOperands(expr.X), Y: x.withZshOperands(expr.Y)}
	case *syntax.UnaryArithm:
		return &syntax.UnaryArithm{Op: expr.Op, Post: expr.Post, X: x.withZshOperands(expr.X)}
	case *syntax.ParenArithm:
		return &syntax.ParenArithm{X: x.withZshOperands(expr.X)}
	case *syntax.Word:
		if expr.Lit() != "" {
			return expr
		}
		sawUnknown := x.sawUnknown
		value, err := x.zshExpander(false).Text(expr)
		_, notNumber := strconv.Atoi(value)
		x.sawUnknown = sawUnknown || err != nil || !view.Known(value) || notNumber != nil && value != "" && !syntax.ValidName(value)
		return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: value}}}
	}
	return expr
}
