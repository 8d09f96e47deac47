package sql

import "strings"

// statement reads one statement, without its semicolon.
func (p *parser) statement(ts tokens) {
	ts = p.skipControl(ts)
	if len(ts) == 0 {
		return
	}
	verb, rest := ts[0].keyword(), ts[1:]
	switch verb {
	case "SELECT", "VALUES", "TABLE", "FROM", "PERFORM":
		p.query(ts)
	case "WITH":
		p.with(rest)
	case "INSERT", "REPLACE", "UPSERT":
		p.insert(rest)
	case "UPDATE", "DELETE":
		p.modify(verb, rest)
	case "MERGE":
		p.merge(rest)
	case "TRUNCATE":
		p.truncate(rest)
	case "COPY":
		if p.copyRows(rest) {
			p.skipRows()
		}
		if rest.after("TO", "FROM").at(0).is("PROGRAM") {
			p.cannotTell("runs a program on the server with COPY")
		}
	case "CREATE":
		p.create(rest)
	case "ALTER":
		p.alter(rest)
	case "DROP":
		p.drop(rest)
	case "EXPLAIN", "DESCRIBE", "DESC":
		p.explain(rest)
	case "DO":
		p.do(rest)
	case "PREPARE":
		p.prepare(rest)
	case "EXECUTE", "EXEC", "CALL":
		p.execute(rest)
	case "DECLARE":
		p.expressions(rest)
	case "BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT":
		p.transaction(verb, rest)
	default:
		p.administer(verb, ts)
	}
}

func (p *parser) transaction(verb string, rest tokens) {
	switch {
	case verb == "START" && !rest.at(0).is("TRANSACTION"):
		p.write(verb, "starts replication")
	case rest.at(0).is("PREPARED"):
		p.write(verb+" PREPARED", "settles a prepared transaction")
	case rest.has("TO"): // a savepoint: the transaction goes on
	case rest.has("ONLY"):
		p.emit(step{kind: beginsReadOnly})
	case verb == "BEGIN", verb == "START":
		if rest.has("WRITE") {
			p.emit(step{kind: allowsWrites})
		}
		p.emit(step{kind: begins})
	case verb == "COMMIT", verb == "END":
		p.emit(step{kind: commits})
	default:
		p.emit(step{kind: rollsBack})
	}
}

// explain reads the statement too if ANALYZE makes the server run it.
func (p *parser) explain(ts tokens) {
	options, rest := ts.group()
	if options.at(0).is("SELECT", "WITH") {
		return
	}
	runs := rest.skip("VERBOSE").at(0).is("ANALYZE", "ANALYSE")
	for _, option := range options.split(",") {
		isOn := !option.at(1).is("FALSE", "OFF") && option.at(1).text != "0"
		runs = runs || option.at(0).unknown() || option.at(0).is("ANALYZE", "ANALYSE") && isOn
	}
	if runs {
		p.nested(func() { p.statement(rest.skip("ANALYZE", "ANALYSE", "VERBOSE", "FORMAT", "=", "TREE", "JSON")) })
	}
}

func (p *parser) with(ts tokens) {
	main := ts.find("SELECT", "INSERT", "UPDATE", "DELETE", "MERGE", "VALUES", "TABLE")
	p.expressions(ts[:main])
	if main == len(ts) && ts.index(token.unknown) < len(ts) {
		p.cannotTell("runs SQL that cannot be read")
	}
	p.nested(func() { p.statement(ts[main:]) })
}

func (p *parser) query(ts tokens) {
	p.expressions(ts)
	p.unknownCalls(ts)
	into := ts.after("INTO")
	switch {
	case len(into) == 0, p.inBlock, strings.HasPrefix(into[0].text, "@"):
	case into[0].is("OUTFILE", "DUMPFILE"):
		if p.dialect == MySQL {
			p.write("SELECT INTO OUTFILE", "writes a file on the server")
		}
	default:
		p.createTable(into.skip("TEMP", "TEMPORARY", "UNLOGGED", "TABLE").first(), into[0].is("TEMP", "TEMPORARY"), false)
	}
}

// expressions finds what hides in any part of a statement: changes inside
// parentheses, row locks, and functions with side effects.
func (p *parser) expressions(ts tokens) {
	for i := 0; i < len(ts); i++ {
		switch t, next := ts[i], ts.at(i+1); {
		case t.is("(") && next.is("INSERT", "UPDATE", "DELETE", "MERGE") && ts.at(i+2).isName():
			inside, _ := ts[i:].group()
			p.nested(func() { p.statement(inside) })
			i += len(inside)
		case t.is("FOR") && next.is("UPDATE", "SHARE", "NO", "KEY"):
			p.write("SELECT FOR UPDATE", "locks rows")
		case t.isName() && next.is("(") && !t.is("VALUES", "IN") && !ts.at(i-1).is("AS", "INTO", "WITH", "RECURSIVE", ")"):
			p.function(t.text, ts[i+1:])
		}
	}
}
