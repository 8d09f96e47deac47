package request

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect/target"
)

// queryEndings are last path segments under which a POST only reads, or only logs in.
const queryEndings lexicon.Set = `search multi-search multi_search query_range query_exemplars series login signin sign_in
	introspect health healthz ping`

// queryPaths end the paths of Prometheus, Grafana, Qdrant and Azure that take a query as a POST.
var queryPaths = []string{
	"/api/v1/query", "/api/v1/labels", "/api/ds/query", "/points/query", "/points/scroll", "/points/count",
	"/Microsoft.ResourceGraph/resources", "/Microsoft.CostManagement/query",
}

// reads reports whether the request changes nothing, which its method alone does not say.
func (m *message) reads() bool {
	if procedure := m.procedure(); procedure != "" {
		return ProcedureReads(procedure)
	}
	isDeployHook := m.host == "api.render.com" && m.after("deploy") != "" // it takes a GET too
	return m.isSafe() && !isDeployHook && !m.asksForChange() || m.Method == "POST" && m.isQuery()
}

// asksForChange reports a verb in the URL's query, as in ?action=delete or ?purge=1: such servers take it from a GET too.
func (m *message) asksForChange() bool {
	for key, values := range m.query {
		words := append(target.Words(key), "")
		if lexicon.Set("delete remove purge flush drop destroy truncate wipe").Has(words[0]) && isOn(values[0]) {
			return true
		}
		for _, value := range values {
			isVerb := lexicon.Set("action op operation cmd command do method _method").Has(strings.ToLower(key))
			if isVerb && m.isChangingVerb(value) {
				return true
			}
		}
	}
	return m.ending() == "update" && m.query.Has("stream.body") // Solr's body for a GET
}

func (m *message) isChangingVerb(verb string) bool {
	if !lexicon.IsPlain(verb) || verb == "edit" || verb == "index" { // these two name pages
		return false
	}
	sense := lexicon.SenseOfName(target.Words(verb))
	// Solr has many verbs, and those that only read say so.
	return sense.Alters() || sense == lexicon.NoSense && m.after("solr") == "admin" && !strings.Contains(strings.ToLower(verb), "list")
}

func isOn(value string) bool {
	return value == "" || lexicon.Set("1 true yes on all").Has(strings.ToLower(value))
}

func (m *message) isQuery() bool {
	ending := m.ending()
	switch _, verb, isCustom := strings.Cut(ending, ":"); {
	case isCustom: // Google's custom methods
		return lexicon.Set("list search get batchGet getIamPolicy testIamPermissions runQuery query").Has(verb)
	case ending == "token":
		return strings.Contains(m.host+m.path, "auth") || strings.Contains(m.path, "openid-connect")
	case ending == "select":
		return m.after("solr") != ""
	}
	return queryEndings.Has(ending) || slices.ContainsFunc(queryPaths, func(path string) bool { return strings.HasSuffix(m.path, path) })
}

func (m *message) ending() string {
	if len(m.segments) == 0 {
		return ""
	}
	return m.segments[len(m.segments)-1]
}

// procedure returns the name of the remote procedure that is called, or "".
func (m *message) procedure() string {
	if strings.HasSuffix(m.host, ".amazonaws.com") && isProviderAPI(m.host) {
		form, _ := url.ParseQuery(m.Body) // what can be read of it is enough
		return cmp.Or(m.header("X-Amz-Target"), m.query.Get("Action"), form.Get("Action"))
	}
	if m.Method != "POST" {
		return ""
	}
	// Twirp and Connect: /store.Orders/GetOrder
	if n := len(m.segments); n > 1 && strings.Contains(m.segments[n-2], ".") && m.ending()[0]-'A' < 26 {
		return m.ending()
	}
	if strings.Contains(m.Body, `"jsonrpc"`) {
		return gjson.Get(m.Body, "method").Str
	}
	return ""
}

// ProcedureReads goes by the verb of a name such as store.Orders/GetOrder.
func ProcedureReads(name string) bool {
	words := target.Words(name[strings.LastIndexAny(name, "./")+1:])
	if len(words) == 0 || lexicon.Set("or and in out").HasAny(words...) {
		return false
	}
	return words[0] == "count" || lexicon.SenseOf(words[0]) == lexicon.Reads && !lexicon.Set("verify resolve follow").Has(words[0])
}
