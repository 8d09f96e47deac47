package sql

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
)

// objectKinds are the words that say what CREATE, ALTER or DROP acts on.
const objectKinds lexicon.Set = `TABLE TABLES VIEW INDEX SCHEMA DATABASE KEYSPACE DATASET COLUMNFAMILY SEQUENCE FUNCTION
	PROCEDURE PROC TRIGGER TYPE DOMAIN EXTENSION ROLE USER LOGIN GROUP POLICY RULE TABLESPACE OWNED PUBLICATION SUBSCRIPTION
	SERVER EVENT STAGE WAREHOUSE SYSTEM SESSION DICTIONARY PREPARE`

// object returns the kind of thing that a statement acts on, the words before
// that, and what follows.
func (ts tokens) object() (kind string, modifiers, rest tokens) {
	const mostModifiers = 16
	head := ts[:min(len(ts), mostModifiers)]
	at := head.index(func(t token) bool { return t.unknown() || objectKinds.Has(t.keyword()) })
	if at == len(head) {
		at = 0
	}
	return ts.at(at).keyword(), ts[:at], ts.from(at + 1)
}

func (p *parser) isDatabase(kind string) bool {
	return kind == "DATABASE" || kind == "KEYSPACE" || kind == "SCHEMA" && p.dialect == MySQL
}

func (p *parser) create(ts tokens) {
	kind, modifiers, rest := ts.object()
	temporary, replaces := modifiers.has("TEMP", "TEMPORARY", "VOLATILE"), modifiers.has("REPLACE")
	s := step{impact: effect.Write, operation: "CREATE " + kind, does: "creates the " + strings.ToLower(kind), names: rest.first()}
	switch {
	case kind == "TABLE", temporary && kind != "TRIGGER":
		p.createTable(s.names, temporary, replaces)
		p.expressions(rest.after("AS"))
		return
	case replaces && (kind == "SCHEMA" || kind == "DATABASE"):
		s.impact, s.operation, s.does = effect.Destructive, "REPLACE "+kind, "replaces the "+strings.ToLower(kind)
	case p.isDatabase(kind):
		s.makesDatabase = !rest.at(0).is("IF")
	case kind == "INDEX":
		s.does, s.names, s.onTable = "creates an index on", rest.after("ON").first(), true
	}
	p.emit(s)
}

func (p *parser) createTable(names []string, temporary, replaces bool) {
	switch {
	case temporary:
		p.emit(step{kind: makesTemporary, names: names})
	case replaces:
		p.emit(step{impact: effect.Destructive, operation: "REPLACE TABLE", does: "replaces the table", names: names, onTable: true})
	default:
		p.emit(step{impact: effect.Write, operation: "CREATE TABLE", does: "creates the table", names: names, onTable: true})
	}
}

func (p *parser) drop(ts tokens) {
	kind, modifiers, rest := ts.object()
	s := step{impact: effect.Write, operation: "DROP " + kind, does: "drops the " + strings.ToLower(kind), names: rest.names()}
	switch {
	case kind == "PREPARE", modifiers.has("TEMPORARY"):
		return
	case ts.at(len(modifiers)).unknown():
		s.impact, s.does, s.names = effect.CannotTell, "drops something that cannot be read", nil
	case p.isDatabase(kind):
		s.impact, s.onDatabase, s.erases = effect.Destructive, true, true
	case kind == "SCHEMA":
		s.impact, s.erases = effect.Destructive, slices.Contains(s.names, "public")
	case kind == "OWNED":
		s.impact, s.does, s.names = effect.Destructive, "drops all that is owned by", rest.skip("BY").names()
		s.erases = true
	case lexicon.Set("TABLE TABLES COLUMNFAMILY").Has(kind) && !modifiers.has("FOREIGN", "EXTERNAL"):
		s.impact, s.onTable = effect.Destructive, true
	case lexicon.Set("DATASET TABLESPACE STAGE").Has(kind), lexicon.Set("TYPE DOMAIN EXTENSION").Has(kind) && rest.has("CASCADE"):
		s.impact = effect.Destructive // CASCADE takes the columns of that type along
	case kind == "VIEW":
		s.onTable = true
	}
	p.emit(s)
}

func (p *parser) alter(ts tokens) {
	kind, _, rest := ts.object()
	if kind == "SESSION" {
		return
	}
	if kind == "SYSTEM" {
		p.setOnServer("ALTER SYSTEM", rest.skip("SET"))
		return
	}
	names := rest.first()
	_, actions := rest.skip("IF", "EXISTS", "ONLY").name()
	if actions.at(0).is("ON") { // ClickHouse's ON CLUSTER name
		actions = actions.from(3)
	}
	if kind == "TABLE" && actions.at(0).is("UPDATE", "DELETE") {
		p.changeChosenRows(actions[0].keyword(), names, actions[1:])
		return
	}
	s := step{impact: effect.Write, operation: "ALTER " + kind, does: "alters the " + strings.ToLower(kind), names: names}
	s.onTable = kind == "TABLE"
	for _, action := range actions.split(",") {
		if loss := lossIn(action); loss != "" && s.onTable {
			s.impact, s.operation, s.does = effect.Destructive, "ALTER TABLE DROP", loss
		}
	}
	p.emit(s)
}

// lossIn says how one action of ALTER TABLE loses data or a defence, or returns "".
func lossIn(action tokens) string {
	const holdNoData lexicon.Set = "CONSTRAINT INDEX KEY PRIMARY FOREIGN CHECK DEFAULT PROJECTION TRIGGER CLUSTERING SEARCH ROW PERIOD"
	switch verb, object := action.at(0), action.at(1); {
	case verb.is("DISABLE") && object.is("ROW"):
		return "switches off row-level security on"
	case verb.is("ALTER") && action.after("USING").before("::").spells("NULL"):
		return "empties a column of"
	case !verb.is("DROP", "TRUNCATE", "CLEAR") || holdNoData.Has(object.keyword()):
		return ""
	case object.is("PARTITION", "PART", "DETACHED"):
		return "drops a partition of"
	}
	column, _ := action[1:].skip("COLUMN", "IF", "EXISTS").name()
	if plainlyTemporary(column) {
		return ""
	}
	return `drops the column "` + column + `" of`
}
