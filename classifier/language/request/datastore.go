package request

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
)

const (
	// sqlEndings are the last path segments that take SQL. ClickHouse takes it at its root.
	sqlEndings lexicon.Set = "query queries sql statement statements"
	sqlVerbs   lexicon.Set = "SELECT WITH SHOW DESCRIBE EXPLAIN INSERT UPDATE CREATE ALTER DELETE DROP TRUNCATE OPTIMIZE BEGIN"
)

// postedSQL returns the SQL that the request carries, as its body or as a field of it, or "".
func (m *message) postedSQL() string {
	if m.Method != "POST" || len(m.segments) > 0 && !sqlEndings.Has(m.ending()) {
		return ""
	}
	candidates := []string{m.query.Get("query") + " " + m.Body, m.query.Get("q")}
	if form, isForm := strings.CutPrefix(m.Body, "q="); isForm {
		decoded, _ := url.QueryUnescape(form) // if it fails, curl was still to encode it
		candidates = append(candidates, cmp.Or(decoded, form))
	}
	for _, field := range gjson.GetMany(m.Body, "sql", "query", "statement", "args.sql") {
		candidates = append(candidates, field.Str)
	}
	for _, text := range candidates {
		for verb := range strings.FieldsSeq(text) {
			if sqlVerbs.Has(strings.ToUpper(verb)) {
				return text
			}
			break
		}
	}
	return ""
}

func (m *message) dialect() sql.Dialect {
	if m.path == "/" {
		return sql.ClickHouse
	}
	return sql.DialectOf(m.host)
}

// bulkDeletions are the paths at which Qdrant, Typesense, Meilisearch, Weaviate
// and RabbitMQ delete a whole store, with the place of its name in each.
var bulkDeletions = []struct {
	pattern, does string
	name          int
}{
	{"collections/[^0-9]*", "deletes the collection", 1},
	{"indexes/*", "deletes the index", 1},
	{"indexes/*/documents", "deletes every document of the index", 1},
	{"v1/schema/[A-Z]*", "deletes the collection", 2},
	{"api/vhosts/*", "deletes the virtual host", 2},
	{"api/queues/*/*", "deletes the queue", 3},
	{"api/queues/*/*/contents", "empties the queue", 3},
}

func (m *message) dataStore() (effect.Effect, bool) {
	route, core := strings.Join(m.segments, "/"), m.after("solr")
	switch {
	case core != "" && strings.Contains(m.Body, "delete") && strings.Contains(m.Body, "*:*"):
		return destroys("deletes every document of the collection", core)
	case strings.HasSuffix(route, "admin/tsdb/delete_series"): // Prometheus
		return destroys("deletes the history of the series", m.query["match[]"]...)
	case m.Method != "DELETE":
		return effect.Effect{}, false
	case strings.HasPrefix(route, "v1/kv") && m.query.Has("recurse"): // Consul
		return destroys("deletes every key below", strings.TrimPrefix(m.path, "/v1/kv"))
	case len(m.segments) == 1 && m.port == "5984": // CouchDB
		return destroys("deletes the database", route)
	case len(m.segments) == 1 && strings.HasSuffix(m.host, ".firebaseio.com"):
		return destroys("deletes all data below", strings.TrimSuffix(m.path, ".json"))
	}
	for _, deletion := range bulkDeletions {
		if matches, _ := path.Match(deletion.pattern, route); matches {
			return destroys(deletion.does, m.segments[deletion.name])
		}
	}
	return effect.Effect{}, false
}
