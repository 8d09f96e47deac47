package request

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/target"
)

// searchReads are the endpoints of Elasticsearch and OpenSearch that read whatever the method.
const searchReads lexicon.Set = `_search _msearch _count _mget _explain _validate _field_caps _analyze _termvectors
	_mtermvectors _async_search _pit _eql _sql _query _rank_eval _render _simulate _simulate_index _terms_enum _search_shards
	_knn_search _refresh`

// isSearchServer goes by port and name, since deleting an index names no endpoint.
func (m *message) isSearchServer() bool {
	return len(m.port) == 4 && strings.HasPrefix(m.port, "92") || strings.HasSuffix(m.port, "9200") ||
		lexicon.Set("es search elastic elasticsearch opensearch elk aoss").HasAny(target.Words(m.host)...)
}

func (m *message) elasticsearch() (effect.Effect, bool) {
	if len(m.segments) == 0 {
		return effect.Effect{}, false
	}
	first, deletes := m.segments[0], m.Method == "DELETE"
	switch {
	case searchReads.HasAny(m.segments...),
		strings.HasSuffix(m.path, "/_cluster/allocation/explain"), m.path == "/_cluster/reroute" && m.query.Get("dry_run") == "true":
		return effect.Effect{Impact: effect.Read, Does: "searches " + m.host}, true
	case slices.Contains(m.segments, "_delete_by_query") && m.matchesAll():
		return destroys("deletes every document of the index", strings.Split(first, ",")...)
	case slices.Contains(m.segments, "_update_by_query") && m.matchesAll() && gjson.Get(m.Body, "script").Exists():
		return destroys("rewrites every document of the index", strings.Split(first, ",")...)
	case deletes && (first == "_snapshot" || first == "_data_stream"):
		return destroys("deletes the "+strings.ReplaceAll(first[1:], "_", " "), m.ending())
	case deletes && len(m.segments) == 1 && (first == "_all" || first[0] != '_' && m.isSearchServer()):
		return destroys("deletes the index", strings.Split(first, ",")...)
	case first == "_aliases" && gjson.Get(m.Body, "actions.#.remove_index.index|0").Exists():
		return destroys("deletes the index", gjson.Get(m.Body, "actions.#.remove_index.index|0").String())
	case first[0] != '_' && len(m.segments) > 1 && m.segments[1][0] == '_':
		e := m.change()
		e.Resources = strings.Split(first, ",")
		return e, true
	}
	return effect.Effect{}, false
}

func (m *message) matchesAll() bool {
	q := m.query.Get("q")
	return q == "*" || q == "*:*" || gjson.Get(m.Body, "query.match_all").Exists()
}
