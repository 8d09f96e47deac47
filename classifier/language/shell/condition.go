package shell

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

func statusOf(holds, known bool) effect.Status {
	switch {
	case !known:
		return effect.Either
	case holds:
		return effect.Succeeds
	}
	return effect.Fails
}

func or(a, b effect.Status) effect.Status {
	if a == effect.Succeeds || b == effect.Fails {
		return a
	}
	return b
}

func not(status effect.Status) effect.Status {
	return statusOf(status == effect.Fails, status != effect.Either)
}

func and(a, b effect.Status) effect.Status { return not(or(not(a), not(b))) }

func (x *expander) matches(word string, against *syntax.Word) effect.Status {
	if x.options.has(zshWords) {
		return statusOf(x.zshExpander(false).Matches(word, against))
	}
	glob := x.single(against, way{bash: expand.Pattern})
	if x.options.has(noCaseMatch) {
		word, glob = strings.ToLower(word), strings.ToLower(glob)
	}
	switch {
	case glob == "*":
		return effect.Succeeds
	case !view.Known(word) || !view.Known(glob):
		return effect.Either
	case !strings.ContainsAny(glob, `*?[\(`):
		return statusOf(word == glob, true)
	case !strings.ContainsAny(glob, "[("): // which spares compiling an expression; a slash is like any other character
		matched, err := path.Match(strings.ReplaceAll(glob, "/", "\x00"), strings.ReplaceAll(word, "/", "\x00"))
		return statusOf(matched, err == nil)
	}
	expression, err := pattern.Regexp(glob, pattern.EntireString|pattern.ExtendedOperators)
	if err != nil {
		return effect.Either
	}
	matched, err := regexp.MatchString(expression, word)
	return statusOf(matched, err == nil)
}

// test evaluates [[ … ]].
func (x *expander) test(expr syntax.TestExpr) effect.Status {
	operand := func(expr syntax.TestExpr) *syntax.Word {
		word, _ := expr.(*syntax.Word)
		return word
	}
	switch expr := expr.(type) {
	case *syntax.Word:
		return x.unary("-n", x.literal(expr))
	case *syntax.ParenTest:
		return x.test(expr.X)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return not(x.test(expr.X))
		}
		return x.unary(expr.Op.String(), x.literal(operand(expr.X)))
	case *syntax.BinaryTest:
		switch expr.Op {
		case syntax.AndTest:
			if left := x.test(expr.X); left != effect.Fails {
				return and(left, x.test(expr.Y))
			}
			return effect.Fails
		case syntax.OrTest:
			if left := x.test(expr.X); left != effect.Succeeds {
				return or(left, x.test(expr.Y))
			}
			return effect.Succeeds
		case syntax.TsMatch, syntax.TsMatchShort:
			return x.matches(x.literal(operand(expr.X)), operand(expr.Y))
		case syntax.TsNoMatch:
			return not(x.matches(x.literal(operand(expr.X)), operand(expr.Y)))
		case syntax.TsReMatch:
			word, expression := x.literal(operand(expr.X)), x.single(operand(expr.Y), asDocument)
			matched, err := regexp.MatchString(expression, word)
			return statusOf(matched, err == nil && view.Known(word+expression) && operand(expr.Y).Lit() != "")
		}
		return binary(x.literal(operand(expr.X)), expr.Op.String(), x.literal(operand(expr.Y)))
	}
	return effect.Either
}

// classicTest evaluates the arguments of test and [.
func (x *expander) classicTest(args []string) effect.Status {
	if len(args) > 3 {
		inner := args[1 : len(args)-1]
		if i := slices.Index(inner, "-o") + 1; i > 0 {
			return or(x.classicTest(args[:i]), x.classicTest(args[i+1:]))
		} else if i := slices.Index(inner, "-a") + 1; i > 0 {
			return and(x.classicTest(args[:i]), x.classicTest(args[i+1:]))
		}
	}
	switch {
	case len(args) == 0:
		return effect.Fails
	case len(args) == 1:
		return x.unary("-n", args[0])
	case args[0] == "!" && (len(args) != 3 || !strings.HasSuffix(args[1], "=")):
		return not(x.classicTest(args[1:]))
	case len(args) == 2:
		return x.unary(args[0], args[1])
	case len(args) == 3:
		return binary(args[0], args[1], args[2])
	}
	return effect.Either
}

func (x *expander) unary(operator, operand string) effect.Status {
	switch operator {
	case "-n":
		return statusOf(operand != "", operand == "" || strings.ReplaceAll(operand, view.Unknown, "") != "")
	case "-z":
		return not(x.unary("-n", operand))
	case "-v":
		value := x.lookUp(operand)
		return statusOf(value.Set, syntax.ValidName(operand) && value.Str != view.Unknown)
	case "-e", "-f", "-d", "-r":
		// An earlier program may make a file that is missing now, and delete one that is there.
		info, err := x.view.Stat(operand)
		certain := err == nil && !x.view.Perhaps(operand) && !x.mayHaveDeleted(info)
		holds := operator == "-e" || operator == "-r" || info.Mode.IsDir() == (operator == "-d")
		return statusOf(holds && operand != "", certain || operand == "")
	}
	return effect.Either
}

// mayHaveDeleted reports a file in the project that was there before a program whose doings are not known.
func (x *expander) mayHaveDeleted(file view.Info) bool {
	return file.OnDisk != "" && x.mayHaveBuilt() && x.inProject(file.OnDisk)
}

// comparisons gives the results of cmp.Compare for which each holds.
var comparisons = map[string][]int{"-eq": {0}, "-ne": {-1, 1}, "-lt": {-1}, "-le": {-1, 0}, "-gt": {1}, "-ge": {0, 1}}

func binary(left, operator, right string) effect.Status {
	if !view.Known(left) || !view.Known(right) {
		return effect.Either
	}
	switch operator {
	case "=", "==":
		return statusOf(left == right, true)
	case "!=":
		return statusOf(left != right, true)
	}
	a, errLeft := strconv.Atoi(strings.TrimSpace(left))
	b, errRight := strconv.Atoi(strings.TrimSpace(right))
	order, known := cmp.Compare(a, b), errLeft == nil && errRight == nil
	orders, compares := comparisons[operator]
	return statusOf(slices.Contains(orders, order), known && compares)
}
