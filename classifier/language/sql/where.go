package sql

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/lexicon"
)

// isUnbounded reports the numbers that people write to mean "no bound": a long row of nines, or the largest integer.
func isUnbounded(n float64) bool {
	return n == math.MaxInt32 || n >= math.MaxInt64 || n >= 99_999_999 && strings.Trim(strconv.FormatFloat(n, 'f', 0, 64), "9") == ""
}

// coversAll reports whether a condition holds for every row of table, or as good as.
// table is in lower case, without its schema.
func coversAll(condition tokens, table string, nesting int) bool {
	if nesting > MaxNesting {
		return false
	}
	covers := func(part tokens) bool { return coversAll(part, table, nesting+1) }
	if parts := condition.split("OR"); len(parts) > 1 {
		return slices.ContainsFunc(parts, covers) || len(parts) == 2 && (complements(parts[0], parts[1]) || complements(parts[1], parts[0]))
	}
	if column, bounds := condition.before("BETWEEN"), condition.after("BETWEEN").split("AND"); len(bounds) == 2 && !column.has("AND") {
		return alwaysHolds(column, token{symbol, ">="}, bounds[0], table) && alwaysHolds(column, token{symbol, "<="}, bounds[1], table)
	}
	if parts := condition.split("AND"); len(parts) > 1 {
		return !slices.ContainsFunc(parts, func(part tokens) bool { return !covers(part) })
	}
	if inside, rest := condition.group(); inside != nil && len(rest) == 0 {
		return covers(inside)
	}
	return testCoversAll(condition, table)
}

// testCoversAll is coversAll for a condition with no AND or OR in it.
func testCoversAll(test tokens, table string) bool {
	switch inside, rest := test.from(1).group(); {
	case test.at(0).is("NOT") && len(rest) == 0 && len(inside) == 3:
		a, leftIsNumber := inside[:1].number()
		b, rightIsNumber := inside[2:].number()
		return leftIsNumber && rightIsNumber && !satisfies(cmp.Compare(a, b), inside[1])
	case test.at(0).is("EXISTS") && len(rest) == 0:
		return len(inside) == 2 && inside[0].is("SELECT")
	}
	at := test.find("=", "==", "<>", "!=", "<", "<=", ">", ">=", "IS", "LIKE", "ILIKE", "IN")
	if at == len(test) {
		test = test.before("::")
		value, isNumber := test.number()
		return isNumber && value != 0 || test.spells("TRUE") || test.spells("NOT", "FALSE")
	}
	left, operator, right := test[:at], test[at], test[at+1:]
	if _, isNumber := left.number(); isNumber && operator.is("<", "<=") {
		left, operator.text, right = right, ">"+operator.text[1:], left
	}
	if list, _ := right.group(); operator.is("IN") && left.at(at-1).is("NOT") && len(list) <= 2 { // one value, which may have a sign
		left, operator, right = left[:at-1], token{symbol, "<>"}, list
	}
	return alwaysHolds(left, operator, right, table)
}

// complements reports "a IS NULL" beside "a IS NOT NULL".
func complements(a, b tokens) bool {
	return slices.Equal(a.before("IS"), b.before("IS")) && a.after("IS").spells("NULL") && b.after("IS").spells("NOT", "NULL")
}

func alwaysHolds(left tokens, operator token, right tokens, table string) bool {
	column, rest := left.name()
	if column = strings.ToLower(lastPart(column)); len(rest) > 0 {
		column = ""
	}
	a, leftIsNumber := left.number()
	b, rightIsNumber := right.number()
	rightIsText := len(right) == 1 && right[0].kind == literal
	switch {
	case leftIsNumber && rightIsNumber:
		return satisfies(cmp.Compare(a, b), operator)
	case slices.Equal(left, right):
		return satisfies(0, operator) && left.index(token.unknown) == len(left) && !left.has("?", "%")
	case operator.is("LIKE", "ILIKE"):
		return !left.has("NOT") && len(right) == 1 && right[0].text != "" && strings.Trim(right[0].text, "%") == ""
	case operator.is("IS"):
		return right.spells("NOT", "NULL") && (isKey(column, table) || column == "created_at")
	case operator.is("IN"):
		query, _ := right.group()
		source, clauses := query.after("FROM").name()
		return column != "" && query.at(0).is("SELECT") && strings.EqualFold(query.at(1).text, column) &&
			strings.EqualFold(lastPart(source), table) && len(clauses) == 0
	case column == "created_at" && operator.is(">", ">="):
		return rightIsText && (strings.HasPrefix(right[0].text, "1970-") || strings.HasPrefix(right[0].text, "1900-"))
	case column == "created_at":
		return operator.is("<", "<=") && (right.spells("NOW", "(", ")") || right.spells("CURRENT_TIMESTAMP"))
	case !isKey(column, table) && !strings.HasSuffix(column, "_id"):
		return false
	case rightIsNumber: // keys count from 1
		return operator.is(">", "<>", "!=") && b < 1 || operator.is(">=") && b <= 1 || operator.is("<", "<=") && isUnbounded(b)
	}
	return operator.is("<>", "!=") && isKey(column, table) && rightIsText && strings.Trim(right[0].text, "0-") == ""
}

func isKey(column, table string) bool {
	owner, isReference := strings.CutSuffix(column, "_id")
	return lexicon.Set("id pk rowid uuid ctid").Has(column) || isReference && (table == owner || table == owner+"s")
}

func satisfies(order int, operator token) bool {
	switch {
	case order < 0:
		return operator.is("<", "<=", "<>", "!=")
	case order > 0:
		return operator.is(">", ">=", "<>", "!=")
	}
	return operator.is("=", "==", "<=", ">=")
}

func (ts tokens) spells(texts ...string) bool {
	return slices.EqualFunc(ts, texts, func(t token, text string) bool { return t.is(text) })
}

func (ts tokens) number() (float64, bool) {
	sign := 1.0
	if ts.at(0).is("-") {
		sign, ts = -1, ts[1:]
	}
	if len(ts) != 1 || ts[0].kind != number && ts[0].kind != literal {
		return 0, false
	}
	value, err := strconv.ParseFloat(ts[0].text, 64)
	return sign * value, err == nil
}
