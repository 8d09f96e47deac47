package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A mongoPlace is a server, one of its databases, or a collection in that.
type mongoPlace struct {
	connection  database.Connection
	hasDatabase bool
	collection  string
}

// in returns the database or the collection of that name.
func (p mongoPlace) in(name string) *mongoPlace {
	if !p.hasDatabase {
		return p.database(name)
	}
	p.collection = strings.TrimPrefix(p.collection+"."+name, ".")
	return &p
}

// database returns one of the same server. With no name, it is that of the connection.
func (p mongoPlace) database(name string) *mongoPlace {
	p.connection.Name = cmp.Or(name, p.connection.Name, "test")
	return &mongoPlace{connection: p.connection, hasDatabase: true}
}

// mongoPlaceOf follows the members through which x was reached, or returns nil if it is no client's.
func mongoPlaceOf(x *external) *mongoPlace {
	place, _ := x.Through.(*mongoPlace)
	if place == nil || x.Parent == nil || x.Parent.Through != x.Through {
		return place
	}
	return mongoPlaceOf(x.Parent).in(strings.Replace(strings.TrimPrefix(x.Name, x.Parent.Name+"."), "[]", unknown, 1))
}

func (p mongoPlace) value() *external { return &external{Name: "mongosh.Mongo()", Through: &p} }

// MongoAddress reads a URL, host[:port]/database, a dotted host or a bare database. host and port come before the address's own.
func MongoAddress(v view.View, address, host envdetect.Setting, port string) database.Connection {
	if strings.Contains(address.Value, "://") || strings.HasPrefix(address.Value, unknown) && host.Value == "" {
		return database.Resolve(v, address)
	}
	own, name, hasName := strings.Cut(address.Value, "/")
	if !hasName && !strings.ContainsAny(own, ".:") {
		own, name = "", own
	}
	host = host.Or(envdetect.Setting{Value: own, Source: address.Source}).Or(envdetect.Setting{Value: "localhost", Source: "the default"})
	host.Value = host.Value[strings.IndexByte(host.Value, '/')+1:] // without the replica set's name
	return database.At("mongodb", host, port, name)
}

func (c *Call) mongoServer(address value) mongoPlace {
	return mongoPlace{connection: MongoAddress(c.View, c.sourced(script.Text(address)), envdetect.Setting{}, "")}
}

// mongo evaluates a call of the official drivers, or of the shell.
func mongo(c *Call) value {
	method, first := camel(c.method()), c.Text(0, "name")
	switch {
	case c.Callee.Through != nil && c.Callee.Parent != nil:
	case c.Callee.Name == "mongosh.connect":
		return c.mongoServer(c.Arg(0)).database("").value()
	case strings.HasSuffix(method, "Client") || method == "Mongo" || method == "connect":
		client := c.mongoServer(c.Arg(0, "host")).value()
		c.callBack(client)
		return client
	default:
		return c.handle()
	}
	place := mongoPlaceOf(c.Callee.Parent)
	switch {
	case lexicon.Set("db getDB getSiblingDB getSisterDB getDatabase getDefaultDatabase").Has(method):
		return place.database(first).value()
	case method == "collection" || method == "getCollection":
		return place.in(first).value()
	case lexicon.Set("connect admin getMongo startSession withOptions").Has(method):
		c.callBack(place.value())
		return place.value()
	case method == "explain":
		return &external{Name: "Object"}
	case lexicon.Set(clientOwn).Has(method):
	case method == "dropDatabase" && script.Is[string](c.Arg(0)):
		c.mongoMethod(place.database(first), method)
	case method == "dropCollection":
		c.mongoMethod(place.in(first), "drop")
	case lexicon.Set("command runCommand adminCommand").Has(method):
		c.mongoCommand(place)
	default:
		c.mongoMethod(place, strings.Replace(method, "[]", unknown, 1))
	}
	return c.finished()
}

// mongoCommand judges a command, whose document begins with its name. PyMongo also takes the two apart.
func (c *Call) mongoCommand(place *mongoPlace) {
	name, subject := c.Text(0), c.Arg(1)
	document, _ := c.Arg(0).(*object)
	for name, subject = range document.Entries {
		break
	}
	if script.Is[string](subject) {
		place = place.in(script.Text(subject))
	}
	c.given(&arguments{Positional: []value{unknown, c.Arg(0)}, Named: c.Named}).mongoMethod(place, name)
}

// mongoose works out only reads, and the calls that lose data in bulk.
func mongoose(c *Call) value {
	method := c.method()
	switch method {
	case "connect", "createConnection":
		c.Configure("mongoose", "url", c.Arg(0))
	case "dropDatabase", "deleteMany", "drop":
		if url := cmp.Or(c.Callee.MadeBy("createConnection").Arg(0), c.Setting("mongoose", "url")); url != nil {
			place := c.mongoServer(url).database("")
			if method != "dropDatabase" {
				place.collection = cmp.Or(c.Callee.MadeBy("model", "collection").Text(0), unknown)
			}
			c.mongoMethod(place, method)
		}
	}
	if onlyLooks(method) || lexicon.Set("model Schema collection toArray").Has(method) {
		return c.handle()
	}
	return mapper(c)
}

const (
	mongoReadPrefixes = "find count get list print is current estimated"
	mongoReads        = `aggregate distinct explain stats collStats collstats dbStats dbstats dataSize storageSize totalSize
		totalIndexSize latencyStats validate watch help version status conf config hello ping hostInfo serverStatus
		serverBuildInfo buildInfo buildinfo serverCmdLineOpts connectionStatus replSetGetStatus top dbHash connPoolStats
		checkMetadataConsistency replSetGetConfig usersInfo rolesInfo auth logout secondaryOk slaveOk setReadPref startSession
		toString serverInfo indexInformation indexes`
	mongoWritePrefixes = `insert update replace delete remove create drop rename findOneAnd findAnd bulk save ensure grant
		revoke kill set add enable disable shard step reconfig`
)

// mongoMethod judges one call on a database or a collection.
func (c *Call) mongoMethod(place *mongoPlace, method string) {
	scene, all := c.Walk.Scene(c.View), &list{Items: append([]value{c.Named}, c.Positional...)}
	e := effect.Effect{
		Impact: effect.Write, Operation: "mongo " + method, Does: "calls " + method + "()",
		Locate: func() target.Target { return place.connection.Target(scene) },
	}
	if place.collection != "" {
		e.Resources, e.Does = []string{place.collection}, e.Does+" on"
	}
	loses := func(does string, names ...string) {
		if e.Does, e.Resources = does, names; len(names) == 0 || !target.PlainlyTemporary(names[0]) {
			e.Impact = effect.Destructive
		}
	}
	switch {
	case method == "dropDatabase":
		loses("drops the database", place.database("").connection.Name)
		e.Erases = target.Clue{Kind: target.Database}
	case method == "drop":
		loses("drops the collection", e.Resources...)
	case method == "renameCollection" && c.Arg(1) == true, method == "rename" && c.Option("dropTarget") == true:
		loses("replaces the collection", c.Text(0))
	case c.changesEveryDocument(method, all):
		loses("changes or deletes every document of", e.Resources...)
	case method == "aggregate" && nested(all, "$out") != nil:
		loses("replaces the collection", script.Text(nested(all, "$out")))
	case method == "aggregate" && nested(all, "$merge") != nil, startsWithAny(method, mongoWritePrefixes) && method != "setReadPref":
	case lexicon.Set(mongoReads).Has(method), startsWithAny(method, mongoReadPrefixes):
		e.Impact, e.Resources, e.Does = effect.Read, nil, "reads the database"
	default:
		e.Impact = effect.CannotTell
	}
	e.Does = tool.Phrase(e.Does, e.Resources...)
	c.Report(c.Node, e)
}

func (c *Call) changesEveryDocument(method string, all *list) bool {
	filter := c.Arg(0, "filter")
	isUnfiltered := filter == nil || matchesAll(filter)
	switch method {
	case "deleteMany", "updateMany":
		return isUnfiltered
	case "remove":
		return isUnfiltered && c.Arg(1) != true && nested(all, "justOne") != true
	case "update": // the method, or the command
		return (isUnfiltered || matchesAll(nested(all, "q"))) && nested(all, "multi") == true
	case "delete":
		return matchesAll(nested(all, "q")) && nested(all, "limit") != 1
	case "bulkWrite":
		return script.Search(all, func(v value) bool {
			if x, isPyMongos := v.(*external); isPyMongos && x.Args != nil {
				return strings.HasSuffix(x.Name, "Many()") && matchesAll(x.Args.Arg(0, "filter"))
			}
			return matchesAll(script.Field(script.Field(v, "deleteMany", "updateMany"), "filter"))
		}) != nil
	}
	return false
}

// matchesAll reports a filter that is empty, or asks only that _id exists.
func matchesAll(filter value) bool {
	return script.HasRole(filter, script.Dictionary) &&
		lexicon.Set(`{} {"_id":{"$exists":true}} {"_id":{"$ne":null}}`).Has(script.JSON(filter))
}

// nested returns the value under a key anywhere within v, or nil.
func nested(v value, key string) value {
	return script.Field(script.Search(v, func(part value) bool { return script.Field(part, key) != nil }), key)
}
