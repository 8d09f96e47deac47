package reach

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

// A Server is one that the active configuration names.
type Server struct {
	database.Connection
	// IsDatabase is false for a cache, a queue or a search server.
	IsDatabase bool
	// isMain marks a variable by whose name an application's own database goes.
	isMain bool
	// words are those of its setting's name, stages too.
	words []string
}

// stores give, for the words by which settings speak of a server, its protocol. The most telling come first.
var stores = []struct {
	scheme     string
	isDatabase bool
	words      string
}{
	{"redis", false, "redis valkey"},
	{"amqp", false, "amqp rabbit rabbitmq"},
	{"kafka", false, "kafka"},
	{"nats", false, "nats"},
	{"mongodb", true, "mongo mongodb mongoid"},
	{"mysql", true, "mysql mariadb"},
	{"sqlserver", true, "mssql sqlserver"},
	{"postgres", true, "postgres postgresql pg"},
	{"http", false, `elastic elasticsearch opensearch meili meilisearch typesense solr supabase clickhouse influx influxdb qdrant weaviate
		couch couchdb convex pocketbase cassandra scylla memcache memcached cache queue broker celery search es mq mqtt pulsar temporal
		etcd zookeeper milvus chroma arango arangodb surreal surrealdb`},
	{"", true, `db database databases datasource datasources sql sqlalchemy jdbc repo dsn connection connections connectionstrings
		datastore datastores knexfile ormconfig credentials rds oracle cockroach redshift`},
}

func hasStoreWord(words ...string) bool {
	_, _, ok := storeOf(words...)
	return ok
}

// storeIndex gives each word's place in stores.
var storeIndex = sync.OnceValue(func() map[string]int {
	index := map[string]int{}
	for i, store := range stores {
		for word := range strings.FieldsSeq(store.words) {
			index[word] = i
		}
	}
	return index
})

func storeOf(words ...string) (scheme string, isDatabase, ok bool) {
	best := len(stores)
	for _, word := range words {
		if place, isStore := storeIndex()[word]; isStore {
			best = min(best, place)
		}
	}
	if best == len(stores) {
		return "", false, false
	}
	return stores[best].scheme, stores[best].isDatabase, true
}

// schemesByPort give away a server whose setting's name says nothing. "http" is for any that is no database.
var schemesByPort = map[string]string{
	"5432": "postgres", "6432": "postgres", "26257": "postgres", "3306": "mysql", "1433": "sqlserver", "27017": "mongodb",
	"6379": "redis", "5672": "amqp", "9092": "kafka", "4222": "nats",
	"9200": "http", "7700": "http", "8108": "http", "8983": "http", "8123": "http", "9042": "http", "11211": "http", "6333": "http",
}

func schemeByPort(address string) string {
	address, _, _ = strings.Cut(address, ",") // more servers may follow, or options
	at := strings.LastIndexByte(address, ':')
	if at <= 0 || !strings.Contains(address[:at], ".") {
		return ""
	}
	port, _, _ := strings.Cut(address[at+1:], "/")
	return schemesByPort[port]
}

// sibling returns the value of the setting beside s whose last word is one of lasts: its port, or its database's name.
func sibling(all []setting, s *setting, lasts wordset.Set) string {
	isShared := func(word string) bool { return word == s.last || lasts.Has(word) }
	for _, other := range all {
		if lasts.Has(other.last) && other.last != s.last && other.value != "" && !strings.Contains(other.value, "://") &&
			slices.Equal(slices.DeleteFunc(slices.Clone(other.words), isShared), slices.DeleteFunc(slices.Clone(s.words), isShared)) &&
			!wordset.Set("user username").HasAny(other.words...) {
			return other.value
		}
	}
	return ""
}

// serverOf returns the server that a setting names by its value, or by its name and a value that is an address.
func (r *reading) serverOf(all []setting, s *setting) (Server, bool) {
	scheme, isDatabase, isStore := storeOf(s.words...)
	text := envdetect.Setting{Value: s.value, Source: s.source}
	server := Server{IsDatabase: isDatabase, words: slices.Concat(s.words, slices.Concat(s.guards...))}
	isAddressed := s.value != "" && addressWords.Has(s.last) && !wordset.Set("string connection source").Has(s.last) && isAddress(s.value)
	switch {
	case s.value == "" || isBareScheme(s.value):
		return server, false
	case containsAny(s.value, "jdbc:h2: jdbc:hsqldb: jdbc:derby: jdbc:tc:"): // in the process, or in a container of the tests' own
		server.Connection, server.IsDatabase = database.Connection{Scheme: "sqlite", File: ":memory:", Source: s.source}, true
	case database.IsConnectionString(s.value), isDatabase && s.last != "host" && isDataSourceName(s.value):
		server.Connection = database.Resolve(r.loaded, text)
		_, isDatabase, isStore = storeOf(server.Scheme)
		server.IsDatabase = isDatabase || !isStore
	case r.run.Browses && wordset.Set("url host").Has(s.last) && wordset.Set("base baseurl").HasAny(s.words...),
		r.run.Browses && s.last == "baseurl":
		server.Connection = database.At("https", text, "", "")
	case s.last == "path" && isDatabase && scheme != "" && sibling(all, s, "port") != "" && isAddress(s.value):
		server.Connection = database.At(scheme, text, sibling(all, s, "port"), "")
	case (!isStore || !isAddressed) && schemeByPort(s.value) != "" && !strings.Contains(s.value, " "):
		text.Value, _, _ = strings.Cut(text.Value, ",")
		server.Connection = database.At(schemeByPort(s.value), text, "", "")
		_, server.IsDatabase, _ = storeOf(server.Scheme)
	case !isAddressed:
		return server, false
	case wordset.Set("mail smtp email mailer allowed origin origins cors redirect proxy docs sentry").HasAny(s.words...):
		return server, false
	case isStore:
		server.Connection = database.At(cmp.Or(scheme, "postgres"), text, strings.Trim(sibling(all, s, "port"), view.Unknown), "")
		if server.IsDatabase = isDatabase && !strings.HasPrefix(s.value, "http"); server.IsDatabase {
			server.Name = sibling(all, s, nameWords)
		}
	case s.last == "host" && sibling(all, s, "database db dbname") != "": // ORDERS_HOST beside ORDERS_DB
		server.Connection, server.IsDatabase = database.At("postgres", text, "", sibling(all, s, "database db dbname")), true
	case s.last == "host" && hasStoreWord(sibling(all, s, driverWords)): // beside "adapter: mysql"
		scheme, server.IsDatabase, _ = storeOf(sibling(all, s, driverWords))
		server.Connection = database.At(scheme, text, sibling(all, s, "port"), "")
	case s.last == "host" && schemesByPort[sibling(all, s, "port")] != "":
		port := sibling(all, s, "port")
		server.Connection = database.At(schemesByPort[port], text, port, "")
		_, server.IsDatabase, _ = storeOf(server.Scheme)
	default:
		return server, false
	}
	return server, true
}

// isDataSourceName reports the forms that are a connection only under a name that says so.
func isDataSourceName(value string) bool {
	return containsAny(strings.ToLower(strings.ReplaceAll(value, " =", "=")), "server= host= source= sqlite: jdbc:") ||
		strings.HasPrefix(value, "file:") || wordset.Set(".sqlite .sqlite3 .db").Has(path.Ext(value))
}

// isBareScheme reports a piece of a URL, as code tests for or replaces. SQLite's is a whole one, in memory.
func isBareScheme(value string) bool {
	return strings.HasSuffix(value, "://") && !strings.HasPrefix(value, "sqlite")
}

func isAddress(value string) bool {
	if _, rest, isURL := strings.Cut(value, "://"); isURL {
		return rest != ""
	}
	return !strings.ContainsAny(value, " (){}<>=\\*") && (value[0] == '/' || !strings.Contains(value, "/"))
}

// servers returns the servers that settings name, strongest first.
func (r *reading) servers(all []setting) (servers []Server, hasUnread bool) {
	var unread []Server
	for i := range all {
		server, ok := r.serverOf(all, &all[i])
		switch {
		case !ok || all[i].isVariable && !r.isRead(&all[i]):
		case len(server.Servers) > 0 && server.Servers[0].Host == view.Unknown:
			if all[i].isVariable {
				servers = append(servers, server)
			} else if server.IsDatabase {
				unread = append(unread, server)
			}
		default:
			server.isMain = all[i].isVariable && r.isConventional(&all[i])
			servers = append(servers, server)
		}
	}
	isDatabase := func(s Server) bool { return s.IsDatabase }
	switch {
	case slices.ContainsFunc(servers, func(s Server) bool { return s.IsDatabase && s.File == "" }):
		// What could not be read is most often worked out from one of these.
	case r.loaded.Getenv("PGHOST")+r.loaded.Getenv("PGSERVICE")+r.loaded.Getenv("PGHOSTADDR") != "":
		servers = append(servers, Server{Connection: database.Postgres(r.loaded, database.Parameters{}), IsDatabase: true})
	case len(unread) > 0:
		servers = append(servers, unread[0])
	case !slices.ContainsFunc(servers, isDatabase):
		servers = append(servers, r.hostless(all)...)
	}
	return servers, len(unread) > 0
}

// hostless returns the database of settings that name no server for it, which is therefore on this machine.
func (r *reading) hostless(all []setting) []Server {
	for i, s := range all {
		if _, isDatabase, _ := storeOf(s.words...); !isDatabase || !r.stages.admit(s.guards) {
			continue
		}
		c := database.Connection{Source: s.source}
		switch {
		case driverWords.Has(s.last) && strings.Contains(s.value, "sqlite"):
			c.Scheme, c.File = "sqlite", cmp.Or(sibling(all, &all[i], nameWords), view.Unknown)
		case nameWords.Has(s.last) && s.value != "" && view.Known(s.value) && !slices.Contains(s.words, "user"):
			c.Name = s.value
		case addressWords.Has(s.last) && s.value == "": // its variable is not set
		default:
			continue
		}
		return []Server{{Connection: c, IsDatabase: true, words: s.words}}
	}
	return nil
}

// Chosen returns the databases that a selector picks: "reports" by its words, or "ReportsContext" as .NET writes it.
func (r Reach) Chosen(selector string) (chosen []Server) {
	wanted, lower := target.Words(selector), strings.ToLower(selector)
	for _, server := range r.Servers {
		lacks := func(word string) bool { return !slices.Contains(server.words, cmp.Or(stageOf(word), word)) }
		isPart := func(word string) bool { return !hasStoreWord(word) && strings.Contains(lower, word) }
		picked := !slices.ContainsFunc(wanted, lacks) || strings.HasSuffix(lower, "context") && slices.ContainsFunc(server.words, isPart)
		if server.IsDatabase && picked {
			chosen = append(chosen, server)
		}
	}
	return chosen
}

// The doubts that make a production target a guess.
const (
	oneOfSeveral  = "it is one of several databases that the configuration names"
	unknownFolder = "the folder that it runs in cannot be worked out"
)

// Either returns the target of a command that acts on one of the servers.
func Either(scene envdetect.Scene, servers []Server) target.Target {
	var targets []target.Target
	var production []int
	for i, server := range servers {
		targets = append(targets, server.Target(scene))
		if scene.Place(targets[i]).Tier == target.Production {
			production = append(production, i)
		}
	}
	if len(production) > 0 && len(production) < len(servers) && (production[0] > 0 || !servers[0].isMain) {
		targets[production[0]].Doubt = oneOfSeveral
	}
	return target.All(targets...)
}

// IsGuess reports whether a target from Either is production only by one of its candidates, or one from FromLikelyFolder by its folder.
func IsGuess(t target.Target) bool {
	return t.Doubt == oneOfSeveral || t.Doubt == unknownFolder || slices.ContainsFunc(t.Also, IsGuess)
}
