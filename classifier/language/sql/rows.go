package sql

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
)

func (p *parser) changeRows(impact effect.Impact, operation, does string, tables []string) {
	p.emit(step{impact: impact, operation: operation, does: does, names: tables, onRows: true, onTable: true})
}

func (p *parser) insert(ts tokens) {
	ts = ts.skip("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "IGNORE", "OR", "REPLACE", "ABORT", "FAIL", "ROLLBACK")
	table := ts.skip("OVERWRITE", "INTO", "TABLE")
	if ts.at(0).is("OVERWRITE") {
		p.changeRows(effect.Destructive, "INSERT OVERWRITE", "replaces every row of", table.first())
	} else {
		p.changeRows(effect.Write, "INSERT", "inserts rows into", table.first())
	}
	_, rest := table.name()
	p.expressions(rest)
}

// modify reads an UPDATE or a DELETE.
func (p *parser) modify(verb string, ts tokens) {
	if verb == "UPDATE" && ts.at(0).is("STATISTICS") {
		p.write("UPDATE STATISTICS", "updates statistics")
		return
	}
	table := ts.skip("LOW_PRIORITY", "QUICK", "IGNORE", "OR", "REPLACE", "ABORT", "FAIL", "ROLLBACK")
	if table.at(0).is("TOP") {
		_, table = table[1:].group()
		table = table.skip("PERCENT")
	}
	if verb == "DELETE" && table.has("FROM") {
		table = table.after("FROM")
	}
	p.changeChosenRows(verb, table.first(), ts)
	p.expressions(ts)
}

// changeChosenRows weighs an UPDATE or a DELETE by the rows that its clauses choose.
func (p *parser) changeChosenRows(verb string, tables []string, clauses tokens) {
	does := strings.ToLower(verb) + "s"
	where := clauses.after("WHERE").before("RETURNING", "ORDER", "LIMIT", "OPTION", "SETTINGS")
	last := clauses.at(len(clauses) - 1)
	switch {
	case isLimited(clauses), clauses.has("JOIN") && len(where) == 0,
		len(where) > 0 && !coversAll(where, strings.ToLower(lastPart(strings.Join(tables, ""))), 0):
		p.changeRows(effect.Write, verb, does+" rows of", tables)
	case len(where) == 0 && last.unknown() && !clauses.at(len(clauses)-2).is("FROM", "=", ".", "ONLY"):
		p.changeRows(effect.CannotTell, verb, does+" rows, perhaps all, of", tables)
	default:
		p.changeRows(effect.Destructive, verb+" ALL", does+" every row of", tables)
	}
}

// isLimited reports a LIMIT or a TOP that leaves some rows out.
func isLimited(clauses tokens) bool {
	limit := clauses.after("LIMIT", "TOP")
	count, rest := limit.group()
	if count == nil {
		count = limit
	}
	rows, _ := count.number()
	return len(limit) > 0 && !isUnbounded(rows) && (rows < 100 || !rest.at(0).is("PERCENT"))
}

func (p *parser) merge(ts tokens) {
	table := ts.skip("INTO").first()
	// Rows that the source lacks are deleted: all of them, if it is empty.
	if slices.ContainsFunc(ts.split("WHEN"), func(clause tokens) bool {
		return len(clause) == 6 && clause[3].is("SOURCE") && clause[5].is("DELETE")
	}) {
		p.changeRows(effect.Destructive, "MERGE DELETE", "deletes every unmatched row of", table)
	} else {
		p.changeRows(effect.Write, "MERGE", "merges rows into", table)
	}
	p.expressions(ts)
}

func (p *parser) truncate(ts tokens) {
	p.emit(step{impact: effect.Destructive, operation: "TRUNCATE", does: "empties the table", names: ts.skip("TABLE").names(), onTable: true})
}

// copyRows reads COPY or psql's \copy, and reports whether rows follow in the text.
func (p *parser) copyRows(ts tokens) bool {
	if query, _ := ts.group(); query != nil {
		p.nested(func() { p.statement(query) })
	}
	source := ts.after("FROM")
	switch {
	case ts.at(0).is("INTO") && (ts.at(1).kind == literal || strings.HasPrefix(ts.at(1).text, "@")):
	case ts.find("FROM") < ts.find("TO"):
		p.changeRows(effect.Write, "COPY", "loads rows into", ts.skip("INTO").first())
		return source.at(0).is("STDIN")
	case !ts.has("TO"):
		p.cannotTell("runs a COPY that cannot be read")
	}
	return false
}
