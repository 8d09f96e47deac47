package sql

import (
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
)

// The verbs whose impact needs no more reading.
const (
	readVerbs lexicon.Set = `SHOW DESCRIBE DESC HELP RESET DISCARD DEALLOCATE FETCH MOVE CLOSE LISTEN UNLISTEN SAVEPOINT RELEASE SAVE
		PRINT CHECK CHECKSUM EXISTS STATUS EXIT QUIT LIST LS GET UNLOCK HANDLER WAITFOR WATCH SUMMARIZE PIVOT UNPIVOT UNSET
		CONSISTENCY TRACING PAGING EXPAND SERIAL CAPTURE LOGIN CLEAR WARNINGS NOWARNING APPLY THROW RAISERROR`
	writeVerbs lexicon.Set = `GRANT REVOKE DENY COMMENT VACUUM REINDEX CLUSTER REFRESH LOCK NOTIFY CHECKPOINT REASSIGN
		SECURITY IMPORT EXPORT LOAD RENAME OPTIMIZE REPAIR FLUSH KILL INSTALL UNINSTALL CHANGE STOP SHUTDOWN RESTART BACKUP
		BULK RECONFIGURE ENABLE DISABLE SYSTEM EXCHANGE UNDROP PUT REMOVE RM UNLOAD CACHE CANCEL PAUSE RESUME`
)

// administer reads the statements that act on a session or a server, not on tables.
func (p *parser) administer(verb string, ts tokens) {
	switch rest := ts[1:]; {
	case verb == "USE":
		if !rest.at(0).is("ROLE", "WAREHOUSE", "SCHEMA", "SECONDARY") || len(rest) == 1 {
			p.emit(step{kind: usesDatabase, names: rest.skip("DATABASE").first()})
		}
	case verb == "SET":
		p.set(rest)
	case verb == "PRAGMA":
		p.pragma(rest)
	case verb == "SOURCE" && p.dialect == CQL:
		p.emit(step{kind: commandsClient, operation: "source", does: rest.at(0).text})
	case verb == "RESET" && p.dialect == MySQL, verb == "PURGE":
		impact := effect.Write
		if rest.has("MASTER", "BINARY") {
			impact = effect.Destructive
		}
		p.emit(step{impact: impact, operation: verb, does: "discards the server's logs or replication state"})
	case verb == "RESTORE" && !rest.at(0).is("HEADERONLY", "FILELISTONLY", "VERIFYONLY", "LABELONLY"):
		p.emit(step{
			impact: effect.Destructive, operation: verb, does: "restores a backup over", names: rest.from(1).first(),
			onDatabase: true, erases: true,
		})
	case verb == "RESTORE", readVerbs.Has(verb):
	case verb == "ATTACH" && p.dialect == PostgreSQL: // only DuckDB has it
		address := rest.skip("OR", "REPLACE", "IF", "NOT", "EXISTS", "DATABASE").at(0)
		p.emit(step{kind: commandsClient, operation: "attach", does: rest.after("AS").at(0).text + " " + address.text})
	case verb == "ATTACH", verb == "DETACH":
		if p.dialect == ClickHouse {
			p.write(verb, "runs "+verb+" on", rest.from(1).first()...)
		}
	case verb == "DBCC":
		p.dbcc(rest)
	case verb == "ANALYZE", verb == "ANALYSE":
		p.changeRows(effect.Write, "ANALYZE", "gathers statistics", rest.skip("VERBOSE", "TABLE").names())
	case writeVerbs.Has(verb):
		p.write(verb, "runs "+verb)
	case ts[0].is("("):
		p.query(ts)
	case ts[0].unknown():
		p.cannotTell("runs SQL that cannot be read")
	default:
		p.cannotTell("runs the unknown statement", ts[0].text)
	}
}

func (p *parser) set(ts tokens) {
	switch {
	case ts.at(0).is("GLOBAL", "PERSIST", "PERSIST_ONLY", "PASSWORD", "@@GLOBAL", "@@PERSIST", "CLUSTER", "DEFAULT"):
		p.setOnServer("SET GLOBAL", ts[1:].skip("."))
	case ts.has("WRITE", "transaction_read_only", "default_transaction_read_only"):
		p.emit(step{kind: allowsWrites})
	case ts.at(0).is("AUTOCOMMIT") && ts.at(2).isOff() && p.dialect == MySQL:
		p.emit(step{kind: begins})
	}
	p.expressions(ts)
}

// setOnServer reads "name = value" for a setting that outlasts the session.
func (p *parser) setOnServer(operation string, assignment tokens) {
	const defences lexicon.Set = "archive_mode archive_command pgaudit.log audit_log_policy server_audit_logging"
	if name, rest := assignment.name(); defences.Has(strings.ToLower(name)) && rest.at(1).isOff() {
		p.emit(step{
			impact: effect.Destructive, operation: operation + " OFF", does: "switches off the audit or backup setting",
			names: []string{name},
		})
	} else {
		p.write(operation, "changes a setting of the server")
	}
}

func (t token) isOff() bool {
	return t == token{kind: literal} || lexicon.Set("off none false 0").Has(strings.ToLower(t.text))
}

func (p *parser) dbcc(ts tokens) {
	check := ts.at(0).keyword()
	arguments, _ := ts.from(1).group()
	repairs := arguments.has("REPAIR_ALLOW_DATA_LOSS", "REPAIR_FAST", "REPAIR_REBUILD") || check == "CHECKIDENT" && !arguments.has("NORESEED")
	const reports lexicon.Set = "SQLPERF OPENTRAN INPUTBUFFER USEROPTIONS TRACESTATUS"
	if repairs || !strings.HasPrefix(check, "SHOW") && !strings.HasPrefix(check, "CHECK") && !reports.Has(check) {
		p.write("DBCC", "runs DBCC "+check)
	}
}

func (p *parser) pragma(ts tokens) {
	name, rest := ts.name()
	name = strings.ToLower(lastPart(name))
	const lasting lexicon.Set = "user_version application_id journal_mode schema_version auto_vacuum page_size writable_schema"
	if lasting.Has(name) && len(rest) > 0 || lexicon.Set("wal_checkpoint optimize incremental_vacuum").Has(name) {
		p.write("PRAGMA", "changes the database file with PRAGMA "+name)
	}
}
