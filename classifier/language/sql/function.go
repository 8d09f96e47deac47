package sql

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
)

const (
	// writingFunctions come with the server or a common extension, and change something.
	writingFunctions lexicon.Set = `nextval setval pg_terminate_backend pg_cancel_backend pg_reload_conf pg_rotate_logfile pg_promote pg_notify
		pg_switch_wal pg_backup_start pg_backup_stop pg_start_backup pg_stop_backup pg_wal_replay_pause pg_wal_replay_resume
		pg_advisory_lock pg_advisory_xact_lock pg_try_advisory_lock pg_logical_slot_get_changes pg_logical_slot_get_binary_changes
		pg_logical_emit_message pg_replication_slot_advance pg_import_system_collations pg_file_write pg_file_unlink pg_file_rename
		lo_import lo_export lo_unlink lo_creat lo_create lo_put lo_from_bytea lo_truncate lowrite
		brin_summarize_new_values brin_summarize_range brin_desummarize_range gin_clean_pending_list
		schedule unschedule alter_job compress_chunk decompress_chunk http_post http_put http_delete get_lock`

	// changingWords in the name of a team's own function say that it is no mere query.
	changingWords lexicon.Set = `add alter anonymize apply archive backfill cancel clean cleanup clear create delete destroy disable drop enable
		enqueue erase expire fix grant import insert kill merge migrate move nuke process prune purge rebuild recalculate refresh refund
		reindex remove rename repair reset restore revoke rotate run seed send set sync terminate truncate update upsert vacuum wipe`

	// erasingWords say so even as a whole name, which no built-in function has.
	erasingWords lexicon.Set = "anonymize backfill cleanup destroy erase nuke prune purge wipe"
)

func soundsChanging(name string) bool {
	if !strings.Contains(name, "_") {
		return erasingWords.Has(name)
	}
	return slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool { return changingWords.Has(word) })
}

// function judges one call; call begins at its opening parenthesis.
func (p *parser) function(name string, call tokens) {
	name = strings.ToLower(name)
	switch {
	case p.dialect == Snowflake && (strings.HasPrefix(name, "system$abort") || strings.HasPrefix(name, "system$cancel")):
		p.write(name, "calls "+name)
	case !p.grammar.functionsWrite:
	case name == "dblink", name == "dblink_exec", name == "dblink_send_query":
		p.remoteSQL(call)
	case name == "drop_chunks":
		p.emit(step{impact: effect.Destructive, operation: name, does: "drops chunks of", names: tokens{call.at(1)}.first()})
	case writingFunctions.Has(name),
		soundsChanging(name) && !isPure(name) && !strings.HasPrefix(name, "pg_stat_get_") && !strings.HasPrefix(name, "pg_get_"):
		p.write(name, "calls "+name+"(), which changes something,")
	}
}

// unknownCalls judges a query's calls of the team's own functions: any of them may write.
func (p *parser) unknownCalls(query tokens) {
	for i, t := range query {
		if !p.grammar.functionsWrite || !t.isName() || !query.at(i+1).is("(") || namesColumns(query, i) {
			continue
		}
		name := strings.ToLower(t.text)
		if !isPure(name) && !strings.HasPrefix(name, "pg_") && !strings.HasPrefix(name, "dblink") &&
			!soundsChanging(name) && !writingFunctions.Has(name) {
			p.emit(step{
				impact: effect.CannotTell, operation: name, does: "calls the unknown function", names: []string{t.text},
				mayOnlyRead: true,
			})
		}
	}
}

// namesColumns reports whether the name at i is a type, an alias or a common table, and the list after it no arguments.
func namesColumns(query tokens, i int) bool {
	if query.at(i-1).is("AS", "INTO", "WITH", "RECURSIVE", ")", "::", ":") {
		return true
	}
	if !query.at(i - 1).is(",") {
		return false
	}
	_, rest := query[i+1:].group()
	return rest.at(0).is("AS") && rest.at(1).is("(", "MATERIALIZED", "NOT")
}
