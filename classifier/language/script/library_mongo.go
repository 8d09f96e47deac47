package script

import (
	"cmp"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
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
	place, _ := x.through.(*mongoPlace)
	if place == nil || x.parent == nil || x.parent.through != x.through {
		return place
	}
	return mongoPlaceOf(x.parent).in(strings.Replace(strings.TrimPrefix(x.name, x.parent.name+"."), "[]", unknown, 1))
}

func (p mongoPlace) value() *external { return &external{name: "mongosh.Mongo()", through: &p} }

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

func (c *call) mongoServer(address value) mongoPlace {
	return mongoPlace{connection: MongoAddress(c.view, c.sourced(textOf(address)), envdetect.Setting{}, "")}
}

// mongo evaluates a call of the official drivers, or of the shell.
func mongo(c *call) value {
	method, first := camel(c.callee.method()), textOf(c.arg(0, "name"))
	switch {
	case c.callee.through != nil && c.callee.parent != nil:
	case c.callee.name == "mongosh.connect":
		return c.mongoServer(c.arg(0)).database("").value()
	case strings.HasSuffix(method, "Client") || method == "Mongo" || method == "connect":
		client := c.mongoServer(c.arg(0, "host")).value()
		c.callBack(client)
		return client
	default:
		return c.handle()
	}
	place := mongoPlaceOf(c.callee.parent)
	switch {
	case lexicon.Set("db getDB getSiblingDB getSisterDB getDatabase getDefaultDatabase").Has(method):
		return place.database(first).value()
	case method == "collection" || method == "getCollection":
		return place.in(first).value()
	case lexicon.Set("connect admin getMongo startSession withOptions").Has(method):
		c.callBack(place.value())
		return place.value()
	case method == "explain":
		return &external{name: "Object"}
	case lexicon.Set(clientOwn).Has(method):
	case method == "dropDatabase" && isA[string](c.arg(0)):
		c.mongoMethod(place.database(first), method)
	case method == "dropCollection":
		c.mongoMethod(place.in(first), "drop")
	case lexicon.Set("command runCommand adminCommand").Has(method):
		c.mongoCommand(place)
	default:
		c.mongoMethod(place, strings.Replace(method, "[]", unknown, 1))
	}
	c.callBack(unknown)
	return unknown
}

// mongoCommand judges a command, whose document begins with its name. PyMongo also takes the two apart.
func (c *call) mongoCommand(place *mongoPlace) {
	name, subject := textOf(c.arg(0)), c.arg(1)
	document, _ := c.arg(0).(*object)
	for name, subject = range document.entries {
		break
	}
	if isA[string](subject) {
		place = place.in(textOf(subject))
	}
	c.given(&arguments{[]value{unknown, c.arg(0)}, c.named}).mongoMethod(place, name)
}

// mongoose works out only reads, and the calls that lose data in bulk.
func mongoose(c *call) value {
	method := c.callee.method()
	switch method {
	case "connect", "createConnection":
		c.configure("mongoose", "url", c.arg(0))
	case "dropDatabase", "deleteMany", "drop":
		own := cmp.Or(c.callee.madeBy("createConnection"), positional())
		if url := cmp.Or(own.arg(0), c.setting("mongoose", "url")); url != nil {
			place := c.mongoServer(url).database("")
			if method != "dropDatabase" {
				place.collection = cmp.Or(textOf(cmp.Or(c.callee.madeBy("model", "collection"), positional()).arg(0)), unknown)
			}
			c.mongoMethod(place, method)
		}
	}
	if onlyLooks(method) || lexicon.Set("model Schema collection toArray").Has(method) {
		return c.handle()
	}
	return mapper(c)
}
