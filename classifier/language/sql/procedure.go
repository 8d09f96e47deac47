package sql

import (
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// skipControl drops the procedural words before a statement: BEGIN, IF … THEN,
// FOR … LOOP. Every branch counts, so the conditions matter only for what they call.
func (p *parser) skipControl(ts tokens) tokens {
	for len(ts) > 0 {
		switch first, second := ts[0], ts.at(1); {
		case first.is("BEGIN") && p.opensBlock(second):
			ts = ts[1:].skip("TRY", "CATCH", "ATOMIC", "UNLOGGED", "LOGGED", "COUNTER", "BATCH")
		case first.is("ELSE", "LOOP", "EXCEPTION", "REPEAT"):
			ts = ts[1:]
		case first.is("IF", "ELSIF", "ELSEIF", "WHEN", "WHILE", "FOR", "FOREACH", "CASE"):
			header := ts[1:].before("THEN", "LOOP", "DO")
			p.loopSource(header)
			ts = ts.from(len(header) + 2)
		case first.is("END") && (p.inBlock || p.dialect != PostgreSQL && p.dialect != SQLite):
			return nil
		case !p.inBlock:
			return ts
		case first.is("<"): // <<label>>
			ts = ts.from(5)
		case first.is("DECLARE") && !second.is("BEGIN"):
			p.expressions(ts)
			p.declaring = true
			return nil
		case first.is("DECLARE"):
			ts = ts[1:]
		case p.declaring, first.is("RAISE", "RETURN", "NULL", "CONTINUE", "EXIT", "ASSERT", "OPEN"), isAssignment(ts):
			p.expressions(ts)
			return nil
		default:
			return ts
		}
		p.declaring = false
	}
	return nil
}

func isAssignment(ts tokens) bool {
	_, rest := ts.name()
	return rest.at(0).is(":=", "=")
}

// opensBlock tells BEGIN … END from the start of a transaction by the word after BEGIN.
func (p *parser) opensBlock(next token) bool {
	if next.kind == endOfText {
		return p.inBlock || p.dialect == TSQL
	}
	return !next.is("TRANSACTION", "TRAN", "WORK", "ISOLATION", "READ", "NOT", "DEFERRABLE",
		"DEFERRED", "IMMEDIATE", "EXCLUSIVE", "DISTRIBUTED", "NAME")
}

func (p *parser) loopSource(header tokens) {
	if source := header.after("IN"); source.at(0).is("EXECUTE", "INSERT", "UPDATE", "DELETE", "WITH") {
		p.nested(func() { p.statement(source) })
	} else {
		p.expressions(header)
	}
}

func (p *parser) do(ts tokens) {
	language, _ := ts.after("LANGUAGE").name()
	body := ts.before("LANGUAGE")
	if len(body) == 0 {
		body = ts.from(2)
	}
	switch {
	case p.dialect == MySQL:
		p.expressions(ts)
	case body.at(0).kind != literal, language != "" && !strings.EqualFold(language, "plpgsql"):
		p.cannotTell("runs a DO block that cannot be read")
	default:
		p.parseInner(body[0].text, true)
	}
}

// prepare judges a statement where it is prepared, as if it were run.
func (p *parser) prepare(ts tokens) {
	if ts.at(0).is("TRANSACTION") {
		p.emit(step{kind: commits})
		return
	}
	if p.prepared == nil {
		p.prepared = map[string]bool{}
	}
	p.prepared[ts.at(0).keyword()] = true
	if ts.at(1).is("FROM") {
		p.dynamic(ts[2:])
	} else {
		p.nested(func() { p.statement(ts.after("AS")) })
	}
}

func (p *parser) execute(ts tokens) {
	name, arguments := ts.name()
	procedure := strings.ToLower(lastPart(name))
	switch {
	case p.prepared[strings.ToUpper(name)]:
	case ts.at(0).is("IMMEDIATE"):
		p.dynamic(ts[1:].before("USING", "INTO"))
	case procedure == "sp_executesql":
		p.dynamic(arguments.before(","))
	case procedure == "sp_msforeachtable":
		p.parseInner(strings.ReplaceAll(textOf(arguments.before(","), 0), "?", view.Unknown), false)
	case ts.at(0).is("(", "FORMAT"), ts.at(0).kind == literal:
		p.dynamic(ts.before("USING", "INTO"))
	case strings.HasPrefix(procedure, "sp_help"),
		lexicon.Set("sp_who sp_who2 sp_columns sp_tables sp_databases sp_spaceused sp_lock sp_depends sp_pkeys sp_fkeys").Has(procedure):
	default:
		p.cannotTell("calls the stored code", name)
	}
}
