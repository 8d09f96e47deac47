package sql

import (
	_ "embed"
	"strings"

	"prodgate/classifier/lexicon"
)

const (
	// pureFamilies begin the names of built-in functions that only compute.
	pureFamilies = `json array_ to_ st_ regexp_ date_ time current_ has_ inet_ make_ quote_ string_ ts_ uuid gen_random_ txid_ generate_
		get_ is_ list_ count_ utc_ str_ from_ unix_ char bit_ postgis_ hypertable_ enum_ range_ xml hstore regr_ pgp_ mbr`

	pureFunctions lexicon.Set = `add_months adddate addtime aes_decrypt aes_encrypt akeys any_value avals benchmark bin
		bin_to_uuid bool_and bool_or casefold charset clock_timestamp coalesce collation compress connection_id conv
		convert_timezone convert_tz crc32 crosstab crypt curdate currval curtime database dateadd datediff datepart day dayname
		dayofmonth dayofweek dayofyear decimal defined difference digest each earth_distance elt erf erfc every exist export_set
		extractvalue field find_in_set first float format_bytes format_pico_time found_rows gamma gen_salt getdate greatest
		group_array group_concat grouping gtid_subset gtid_subtract hex histogram hmac hour if iff ifnull inet inet6_aton inet6_ntoa
		insert instr int interpolate isnull last last_day last_insert_id lastval lcase least len levenshtein listagg ll_to_earth
		locate locf log2 make_set makedate maketime median metaphone microsecond mid minute month monthname name_const nlevel nullif
		nvl nvl2 oct ord period_add period_diff pg_extension_update_paths pgstatindex pgstattuple quarter query_to_xml quote rand
		random random_bytes random_normal row_count schema sec_to_time second set_config setseed sha1 sha2 similarity skeys sleep
		soundex space starts_with std strcmp subdate subpath substring_index subtime svals sysdate system_user trim truncate ucase
		unaccent uncompress uncompressed_length unhex user week weekday weekofyear weight_string word_similarity year yearweek`

	// callLikeKeywords may stand before a parenthesis, and call nothing.
	callLikeKeywords lexicon.Set = `against all and any array as bernoulli between binary bit by case cast character columns
		cube distinct double else escape except exists filter from group having ilike in index intersect interval is join key
		lateral like limit match materialized nchar next not offset on only or over overlaps partition precision regexp repeatable
		rlike rollup row rows select sets similar some system then to union using values varying when where window within xor zone`
)

// stableInPostgres lists, outside pureFamilies, what pg_proc calls stable or immutable. A test holds it to the real server.
//
//go:embed postgres_stable.txt
var stableInPostgres lexicon.Set

// isPure reports a function of PostgreSQL, MySQL or a common extension that changes nothing.
func isPure(name string) bool {
	if pureFunctions.Has(name) || callLikeKeywords.Has(name) || stableInPostgres.Has(name) {
		return true
	}
	for family := range strings.FieldsSeq(pureFamilies) {
		if strings.HasPrefix(name, family) {
			return true
		}
	}
	return false
}
