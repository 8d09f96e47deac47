package shell

import (
	"errors"
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/language/shell/zsh"
	"prodgate/envdetect/view"
)

func (x *expander) configured(globs bool) *expand.Config {
	if x.config.Env == nil {
		x.config = expand.Config{
			Env: x, CmdSubst: x.commandSubstitution, ExtGlob: true,
			ProcSubst: func(node *syntax.ProcSubst) (string, error) { return x.pipePath(node), nil },
			GlobStar:  x.options.has(globStar), DotGlob: x.options.has(dotGlob), NullGlob: x.options.has(nullGlob),
			NoCaseGlob: x.options.has(noCaseGlob), NoUnset: x.options.has(noUnset),
		}
	}
	if x.config.ReadDir2 = nil; globs && !x.options.has(noGlob) && x.view.Remote() == nil {
		x.config.ReadDir2 = x.readDir
	}
	return &x.config
}

// fields appends the fields of words to args.
func (x *expander) fields(args []string, words []*syntax.Word, globs bool) []string {
	const fieldsPerStep = 4
	for _, word := range words {
		if value, ok := x.simple(word); ok {
			args = append(args, value)
			continue
		}
		fields := x.expand(word, func(word *syntax.Word) ([]string, error) {
			if x.options.has(zshWords) {
				return x.zshExpander(globs).Fields(word)
			}
			if i := slices.IndexFunc(word.Parts, is[*syntax.ExtGlob]); i >= 0 && globs {
				return x.extendedGlob(word, i)
			}
			return x.boundedFields(word, globs)
		})
		x.e.spend(len(fields) / fieldsPerStep)
		args = append(args, fields...)
		if x.unlisted != "" {
			args, x.unlisted = append(args, x.unlisted+"/"+view.Unknown), ""
		}
	}
	return args
}

// boundedFields gives up on a word long before package expand does, which takes
// a second and 100 MB to reach its own limit.
func (x *expander) boundedFields(word *syntax.Word, globs bool) (fields []string, err error) {
	const maxFields = 100_000
	for field, err := range expand.FieldsSeq(x.configured(globs), word) {
		if err != nil {
			return nil, err
		}
		if fields = append(fields, field); len(fields) > maxFields {
			x.e.spend(maxFields / 4)
			return nil, errors.New("too many fields")
		}
	}
	return fields, nil
}

// A way is how each shell expands a word that stays one string.
type way struct {
	bash func(*expand.Config, *syntax.Word) (string, error)
	zsh  func(*zsh.Expander, *syntax.Word) (string, error)
}

var (
	asValue    = way{expand.AssignValue, (*zsh.Expander).Text}
	asDocument = way{expand.Document, (*zsh.Expander).Document}
)

func (x *expander) single(word *syntax.Word, how way) string {
	if word == nil {
		return ""
	}
	return x.expand(word, func(word *syntax.Word) ([]string, error) {
		if x.options.has(zshWords) {
			value, err := how.zsh(x.zshExpander(false), word)
			return []string{value}, err
		}
		value, err := how.bash(x.configured(false), word)
		return []string{value}, err
	})[0]
}

func (x *expander) literal(word *syntax.Word) string {
	if value, ok := x.simple(word); ok {
		return value
	}
	return x.single(word, asValue)
}

// expand returns a word's expansion, with whatever cannot be worked out unknown.
func (x *expander) expand(word *syntax.Word, how func(*syntax.Word) ([]string, error)) []string {
	x.expanded = variablesIn(x.expanded, word.Parts)
	sawBefore := x.sawUnknown
	x.sawUnknown = false
	fields, err := how(word)
	if unset, ok := errors.AsType[expand.UnsetParameterError](err); ok {
		x.aborted, x.mayGoOn = true, unset.Node.Exp == nil && syntax.ValidName(unset.Node.Param.Value)
	} else if x.options.has(zshWords) {
		x.reportCodeInWord(word, err)
	} else if err != nil || x.sawUnknown {
		if parts, changed := x.withoutComputed(word.Parts, err != nil); changed {
			fields, err = how(&syntax.Word{Parts: parts})
		}
	}
	if err != nil {
		fields, x.sawUnknown = []string{view.Unknown}, true
	}
	for _, field := range fields {
		x.e.spendOn(field)
	}
	x.sawUnknown = x.sawUnknown || sawBefore
	return fields
}

// withoutComputed replaces by Unknown the parts that compute on an unknown
// value, since the library took the placeholder for one real character, and,
// after a failure, those that it cannot expand.
func (x *expander) withoutComputed(parts []syntax.WordPart, failed bool) ([]syntax.WordPart, bool) {
	var replaced []syntax.WordPart
	for i, part := range parts {
		var instead syntax.WordPart
		if quoted, ok := part.(*syntax.DblQuoted); ok {
			if inner, changed := x.withoutComputed(quoted.Parts, failed); changed {
				instead = &syntax.DblQuoted{Parts: inner}
			}
		} else if computes(part) || failed && is[*syntax.ParamExp](part) {
			x.sawUnknown = false
			value, err := expand.Literal(x.configured(false), &syntax.Word{Parts: parts[i : i+1]})
			if err != nil {
				x.runSubstitutions(part)
			}
			if err != nil || x.sawUnknown && view.Known(value) {
				instead = &syntax.Lit{Value: view.Unknown}
			}
			x.sawUnknown = true
		}
		if instead != nil {
			if replaced == nil {
				replaced = slices.Clone(parts)
			}
			replaced[i] = instead
		}
	}
	return replaced, replaced != nil
}

func is[T syntax.WordPart](part syntax.WordPart) bool {
	_, ok := part.(T)
	return ok
}

func computes(part syntax.WordPart) bool {
	if p, ok := part.(*syntax.ParamExp); ok {
		return p.Length || p.Excl || p.Slice != nil || p.Repl != nil || p.Index != nil || p.Exp != nil && !alternates(p)
	}
	return is[*syntax.ArithmExp](part)
}

func alternates(p *syntax.ParamExp) bool {
	return p.Exp != nil && (p.Exp.Op == syntax.AlternateUnset || p.Exp.Op == syntax.AlternateUnsetOrNull)
}

// variablesIn appends to names the variables whose values go into parts.
func variablesIn(names []string, parts []syntax.WordPart) []string {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.DblQuoted:
			names = variablesIn(names, part.Parts)
		case *syntax.ParamExp:
			if part.Param != nil && !part.Length && !alternates(part) {
				names = append(names, part.Param.Value)
			}
			if part.Exp != nil && part.Exp.Word != nil {
				names = variablesIn(names, part.Exp.Word.Parts)
			}
		}
	}
	return names
}
