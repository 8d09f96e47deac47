package justfile

import (
	"path/filepath"
	"runtime"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/makefile"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

// maxDepth is the nesting past which an expression is unknown.
const maxDepth = 40

// An expression is being evaluated from the front of tokens.
type expression struct {
	*run
	tokens []string
	locals map[string]string
	// skipping says that this branch is not taken, so its backticks do not run.
	skipping bool
}

func (r *run) evaluate(tokens []string, locals map[string]string) string {
	return (&expression{run: r, tokens: tokens, locals: locals}).sum()
}

func (e *expression) next() string {
	if len(e.tokens) == 0 {
		return ""
	}
	token := e.tokens[0]
	e.tokens = e.tokens[1:]
	return token
}

func (e *expression) accept(token string) bool {
	found := len(e.tokens) > 0 && e.tokens[0] == token
	if found {
		e.next()
	}
	return found
}

func (e *expression) sum() string {
	e.depth++
	if e.depth > maxDepth || !e.walk.Spend(1) {
		e.depth, e.tokens = e.depth-1, nil
		return view.Unknown
	}
	defer func() { e.depth-- }()
	if e.accept("if") {
		return e.conditional()
	}
	if e.accept("/") {
		return "/" + e.sum()
	}
	switch value := e.value(); {
	case !e.walk.Spend(len(value) >> 8):
		return view.Unknown
	case e.accept("+"):
		return value + e.sum()
	case e.accept("/"):
		return value + "/" + e.sum()
	case e.accept("||"), e.accept("&&"):
		e.sum()
		return view.Unknown
	default:
		return value
	}
}

func (e *expression) conditional() string {
	left, operator, right := e.sum(), e.next(), e.sum()
	known := view.Known(left+right) && (operator == "==" || operator == "!=")
	holds, skipping := left == right == (operator == "=="), e.skipping
	branch := func(taken bool) string {
		braced := e.accept("{")
		e.skipping = skipping || known && !taken
		value := e.sum()
		e.skipping = skipping
		if braced {
			e.accept("}")
		}
		return value
	}
	then := branch(holds)
	e.accept("else")
	switch otherwise := branch(!holds); {
	case !known && then != otherwise:
		return view.Unknown
	case holds:
		return then
	default:
		return otherwise
	}
}

func (e *expression) value() string {
	switch token := e.next(); {
	case isString(token):
		return unquote(token)
	case strings.HasPrefix(token, "`"):
		return e.backtick(strings.Trim(token, "`"))
	case token == "(":
		defer e.accept(")")
		return e.sum()
	case !isName(token):
		return view.Unknown
	case e.accept("("):
		var args []string
		for len(e.tokens) > 0 && !e.accept(")") {
			args = append(args, e.sum())
			e.accept(",")
		}
		return e.call(token, args)
	default:
		if value, ok := e.locals[token]; ok {
			return value
		}
		return e.variable(token)
	}
}

func (e *expression) backtick(command string) string {
	if e.skipping {
		return view.Unknown
	}
	inv := e.inv
	inv.Args, inv.Output, inv.Skimmed = []string{"sh"}, effect.Kept, false
	output := strings.TrimSuffix(e.walk.Shell(effect.Script{Text: command}, inv).Stdout, "\n")
	return makefile.OrChosenProgram(e.walk, inv, command, output)
}

func (e *expression) call(name string, args []string) string {
	first := at(args, 0)
	switch strings.TrimSuffix(name, "ectory") {
	case "env", "env_var", "env_var_or_default":
		if value, ok := e.inv.View.LookupEnv(first); ok {
			return value
		} else if len(args) > 1 && e.inv.View.UnreadVariables() == "" {
			return args[1]
		}
	case "justfile_dir", "source_dir":
		return filepath.Dir(e.path)
	case "invocation_dir":
		return e.startDir
	case "home_dir":
		return e.inv.View.Home()
	case "just_executable":
		return "just"
	case "justfile":
		return e.path
	case "os":
		if e.inv.View.Remote() == nil {
			return strings.Replace(runtime.GOOS, "darwin", "macos", 1)
		}
	case "join":
		return filepath.Join(args...)
	case "parent_dir":
		if view.Known(first) {
			return filepath.Dir(first)
		}
	case "absolute_path":
		return e.inv.View.Chdir(filepath.Dir(e.path)).Abs(first)
	case "require", "which":
		return first
	case "quote":
		return shellword.Quote(first)
	case "trim":
		return strings.TrimSpace(first)
	case "lowercase":
		return strings.ToLower(first)
	case "uppercase":
		return strings.ToUpper(first)
	case "shell":
		return e.backtick("set -- " + shellword.Quote(args[min(1, len(args)):]...) + "\n" + first)
	}
	return view.Unknown
}

// interpolate fills the {{…}} of a recipe's line.
func (r *run) interpolate(text string, locals map[string]string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "{{")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		text, found = strings.CutPrefix(rest, "{{")
		if found {
			out.WriteString("{{")
			continue
		}
		inner, after, _ := strings.Cut(rest, "}}")
		tokens, _ := tokenize(inner)
		out.WriteString(r.evaluate(tokens, locals))
		text = after
	}
}
