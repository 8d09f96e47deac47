package sql

import (
	"strings"

	"prodgate/classifier/lexicon"
)

const (
	// pureFamilies begin the names of built-in functions that only compute.
	pureFamilies = `json array_ to_ st_ regexp_ date_ time current_ has_ inet_ make_ quote_ string_ ts_ uuid gen_random_ txid_ generate_
		get_ is_ list_ count_ utc_ str_ from_ unix_ char bit_ postgis_ hypertable_ enum_ range_ xml hstore regr_ pgp_ mbr`

	pureFunctions lexicon.Set = `abbrev abs acldefault aclexplode acos acosd acosh add_months adddate addtime aes_decrypt aes_encrypt age akeys any_value
		area ascii asin asind asinh atan atan2 atan2d atand atanh avals avg benchmark bin bin_to_uuid bool bool_and bool_or
		bound_box box broadcast btrim cardinality casefold cbrt ceil ceiling center charset chr cidr circle clock_timestamp
		coalesce col_description collation compress concat concat_ws connection_id conv convert convert_from convert_timezone
		convert_to convert_tz corr cos cosd cosh cot cotd count covar_pop covar_samp crc32 crosstab crypt cume_dist curdate
		currval curtime database date dateadd datediff datemultirange datepart daterange day dayname dayofmonth dayofweek
		dayofyear decimal decode defined degrees dense_rank diameter difference digest div each earth_distance elt encode erf
		erfc every exist exp export_set extract extractvalue factorial family field find_in_set first first_value float float4
		float8 floor format format_bytes format_pico_time format_type found_rows gamma gcd gen_salt getdatabaseencoding getdate
		greatest group_array group_concat grouping gtid_subset gtid_subtract height hex histogram hmac host hostmask hour if iff
		ifnull inet inet6_aton inet6_ntoa initcap insert instr int int2 int4 int4multirange int4range int8 int8multirange
		int8range interpolate isclosed isempty isfinite isnull isopen justify_days justify_hours justify_interval lag last
		last_day last_insert_id last_value lastval lcase lcm lead least left len length levenshtein line listagg ll_to_earth ln
		locate locf log log10 log2 lower lower_inc lower_inf lpad lseg ltrim make_set makedate maketime masklen max md5 median
		metaphone microsecond mid min min_scale minute mod mode month monthname multirange mxid_age name name_const netmask
		network nlevel normalize now npoints nth_value ntile nullif num_nonnulls num_nulls numeric nummultirange numnode
		numrange nvl nvl2 obj_description oct octet_length oid oidvectortypes ord overlay parse_ident path percent_rank
		percentile_cont percentile_disc period_add period_diff pg_extension_update_paths pgstatindex pgstattuple
		phraseto_tsquery pi plainto_tsquery point polygon position pow power quarter query_to_xml querytree quote radians radius
		rand random random_bytes random_normal rank repeat replace reverse right round row_count row_number row_security_active
		row_to_json rpad rtrim scale schema sec_to_time second session_user set_bit set_byte set_config set_masklen setseed
		setweight sha1 sha2 sha224 sha256 sha384 sha512 shobj_description sign similarity sin sind sinh skeys sleep slope
		soundex space split_part sqrt starts_with statement_timestamp std stddev stddev_pop stddev_samp strcmp strip strpos
		subdate subpath substr substring substring_index subtime sum svals sysdate system_user table_to_xml tan tand tanh text
		transaction_timestamp translate trim trim_array trim_scale trunc truncate tsmultirange tsquery_phrase tsrange
		tstzmultirange tstzrange ucase unaccent uncompress uncompressed_length unhex unistr unnest upper upper_inc upper_inf
		user var_pop var_samp varchar variance version websearch_to_tsquery week weekday weekofyear weight_string width
		width_bucket word_similarity xpath xpath_exists year yearweek`

	// callLikeKeywords may stand before a parenthesis, and call nothing.
	callLikeKeywords lexicon.Set = `against all and any array as bernoulli between binary bit by case cast character columns cube distinct double else
		escape except exists filter from group having ilike in index intersect interval is join key lateral like limit match
		materialized nchar next not offset on only or over overlaps partition precision regexp repeatable rlike rollup row rows
		select sets similar some system then to union using values varying when where window within xor zone`
)

// isPure reports a function of PostgreSQL, MySQL or a common extension that changes nothing.
func isPure(name string) bool {
	if pureFunctions.Has(name) || callLikeKeywords.Has(name) {
		return true
	}
	for family := range strings.FieldsSeq(pureFamilies) {
		if strings.HasPrefix(name, family) {
			return true
		}
	}
	return false
}
