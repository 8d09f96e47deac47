package sql

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
)

const (
	// writingFunctions come with the server or a common extension, and change something.
	writingFunctions = `nextval setval pg_terminate_backend pg_cancel_backend pg_reload_conf pg_rotate_logfile pg_promote pg_notify
		pg_switch_wal pg_backup_start pg_backup_stop pg_start_backup pg_stop_backup pg_wal_replay_pause pg_wal_replay_resume
		pg_advisory_lock pg_advisory_xact_lock pg_try_advisory_lock pg_logical_slot_get_changes pg_logical_slot_get_binary_changes
		pg_logical_emit_message pg_replication_slot_advance pg_import_system_collations pg_file_write pg_file_unlink pg_file_rename
		lo_import lo_export lo_unlink lo_creat lo_create lo_put lo_from_bytea lo_truncate lowrite
		brin_summarize_new_values brin_summarize_range brin_desummarize_range gin_clean_pending_list
		schedule unschedule alter_job compress_chunk decompress_chunk http_post http_put http_delete get_lock`

	// changingWords in the name of a team's own function say that it is no mere query.
	changingWords = `add alter anonymize apply archive backfill cancel clean cleanup clear create delete destroy disable drop enable
		enqueue erase expire fix grant import insert kill merge migrate move nuke process prune purge rebuild recalculate refresh refund
		reindex remove rename repair reset restore revoke rotate run seed send set sync terminate truncate update upsert vacuum wipe`

	// erasingWords say so even as a whole name, which no built-in function has.
	erasingWords = "anonymize backfill cleanup destroy erase nuke prune purge wipe"

	// pureFamilies begin the names of built-in functions that only compute.
	pureFamilies = `json array_ to_ st_ regexp_ date_ time current_ has_ inet_ make_ quote_ string_ ts_ uuid gen_random_ txid_ generate_
		get_ is_ list_ count_ utc_ str_ from_ unix_ char bit_ postgis_ hypertable_ enum_ range_ xml hstore`

	pureFunctions = `abs acos add_months adddate addtime age all and any array ascii asin atan atan2 avg bin bin_to_uuid bool_and bool_or broadcast btrim
		cardinality case cast cbrt ceil ceiling charset chr clock_timestamp coalesce col_description collation concat concat_ws connection_id conv
		convert convert_from convert_to convert_tz cos count crc32 crypt curdate currval curtime database date datediff day dayname dayofmonth
		dayofweek dayofyear decimal decode degrees digest div else elt encode every exists exp export_set extract factorial family field find_in_set
		floor format format_bytes format_pico_time format_type found_rows gcd gen_salt greatest group_concat gtid_subset gtid_subtract hex hmac host
		hour if ifnull in initcap insert instr interval isfinite isnull justify_days justify_hours justify_interval last_day last_insert_id lastval lcase
		lcm least left length ln locate log log10 log2 lower lpad ltrim makedate maketime masklen max md5 microsecond mid min minute mod month
		monthname network normalize not now nullif num_nonnulls num_nulls numeric obj_description octet_length or ord overlay parse_ident period_add
		period_diff pg_extension_update_paths phraseto_tsquery pi plainto_tsquery position pow power quarter quote radians rand random repeat
		replace reverse right round row row_count row_security_active row_to_json rpad rtrim scale schema sec_to_time second select session_user
		set_bit set_byte set_config set_masklen setseed sha1 sha2 sha224 sha256 sha384 sha512 shobj_description sign similarity sin sleep soundex
		space split_part sqrt starts_with statement_timestamp strcmp strpos subdate substr substring substring_index subtime sum sysdate system_user
		tan then transaction_timestamp translate trim trunc truncate ucase unaccent unhex unnest upper user values varchar version
		websearch_to_tsquery week weekday weekofyear when where width_bucket year yearweek`
)

func isPure(name string) bool {
	if listed(pureFunctions, name) {
		return true
	}
	for family := range strings.FieldsSeq(pureFamilies) {
		if strings.HasPrefix(name, family) {
			return true
		}
	}
	return false
}

func soundsChanging(name string) bool {
	if !strings.Contains(name, "_") {
		return listed(erasingWords, name)
	}
	return slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool { return listed(changingWords, word) })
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
	case listed(writingFunctions, name), soundsChanging(name) && !isPure(name) && !strings.HasPrefix(name, "pg_stat_get_") && !strings.HasPrefix(name, "pg_get_"):
		p.write(name, "calls "+name+"(), which changes something,")
	}
}

// bareCalls judges the columns of a SELECT with no FROM. That is how a function
// is run for its side effects, so one that is not known is no read.
func (p *parser) bareCalls(columns tokens) {
	for _, column := range columns.split(",") {
		qualified, rest := column.name()
		name := strings.ToLower(lastPart(qualified))
		known := isPure(name) || strings.HasPrefix(name, "pg_") || soundsChanging(name) || listed(writingFunctions, name)
		if p.grammar.functionsWrite && name != "" && rest.at(0).is("(") && !known {
			p.emit(step{impact: effect.CannotTell, operation: name, does: "calls the unknown function", names: []string{qualified}, mayOnlyRead: true})
		}
	}
}
