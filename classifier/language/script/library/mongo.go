package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/language/script"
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
	method, first := camel(c.Callee.Method()), script.Text(c.Arg(0, "name"))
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
	c.callBack(unknown)
	return unknown
}

// mongoCommand judges a command, whose document begins with its name. PyMongo also takes the two apart.
func (c *Call) mongoCommand(place *mongoPlace) {
	name, subject := script.Text(c.Arg(0)), c.Arg(1)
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
	method := c.Callee.Method()
	switch method {
	case "connect", "createConnection":
		c.Configure("mongoose", "url", c.Arg(0))
	case "dropDatabase", "deleteMany", "drop":
		own := cmp.Or(c.Callee.MadeBy("createConnection"), script.Positional())
		if url := cmp.Or(own.Arg(0), c.Setting("mongoose", "url")); url != nil {
			place := c.mongoServer(url).database("")
			if method != "dropDatabase" {
				place.collection = cmp.Or(script.Text(cmp.Or(c.Callee.MadeBy("model", "collection"), script.Positional()).Arg(0)), unknown)
			}
			c.mongoMethod(place, method)
		}
	}
	if onlyLooks(method) || lexicon.Set("model Schema collection toArray").Has(method) {
		return c.handle()
	}
	return mapper(c)
}
