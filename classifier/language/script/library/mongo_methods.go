package library

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
)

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
		loses("replaces the collection", script.Text(c.Arg(0)))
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

func startsWithAny(word, prefixes string) bool {
	return slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.HasPrefix(word, prefix) })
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
