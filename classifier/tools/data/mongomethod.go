package data

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
)

const (
	mongoReadPrefixes = "find count get list print is current estimated"
	mongoReads        = `aggregate distinct explain stats collStats collstats dbStats dbstats dataSize storageSize totalSize totalIndexSize latencyStats validate watch help version
		status conf config hello ping hostInfo serverStatus serverBuildInfo buildInfo buildinfo serverCmdLineOpts connectionStatus replSetGetStatus
		top dbHash connPoolStats checkMetadataConsistency replSetGetConfig usersInfo rolesInfo auth logout secondaryOk slaveOk setReadPref startSession toString`
	mongoWritePrefixes = "insert update replace delete remove create drop rename findOneAnd findAnd bulk save ensure grant revoke kill set add enable disable shard step reconfig"
)

// method judges one call on a database or a collection.
func (s *mongoScript) method(handle *mongoHandle, method string, arguments []*syntax.Node) {
	e := effect.Effect{
		Impact: tool.Write, Operation: "mongo " + method, Does: "calls " + method + "()",
		Locate: func() target.Target { return handle.connection.Target(s.call.Scene()) },
	}
	if handle.collection != "" {
		e.Resources, e.Does = []string{handle.collection}, e.Does+" on"
	}
	switch {
	case method == "dropDatabase":
		e.Resources = []string{handle.connection.Name}
		e.Impact, e.Does, e.Erases = deletion(e.Resources...), "drops the database", target.Clue{Kind: target.Database}
	case method == "drop":
		e.Impact, e.Does = deletion(e.Resources...), "drops the collection"
	case method == "renameCollection" && len(arguments) > 1 && s.isTrue(arguments[1]):
		e.Resources = []string{s.text(arguments[0])}
		e.Impact, e.Does = deletion(e.Resources...), "replaces the collection"
	case s.changesAll(method, arguments):
		e.Impact, e.Does = deletion(e.Resources...), "changes or deletes every document of"
	case method == "aggregate" && s.nested(arguments, "$out") != nil:
		e.Resources = []string{s.text(s.nested(arguments, "$out"))}
		e.Impact, e.Does = deletion(e.Resources...), "replaces the collection"
	case method == "aggregate" && s.nested(arguments, "$merge") != nil, startsWithAny(method, mongoWritePrefixes) && method != "setReadPref":
	case lexicon.Set(mongoReads).Has(method), startsWithAny(method, mongoReadPrefixes):
		return
	default:
		e.Impact = tool.CannotTell
	}
	e.Does = tool.Phrase(e.Does, e.Resources...)
	s.call.Emit(e)
}

// changesAll reports a call that changes or deletes every document of its collection.
func (s *mongoScript) changesAll(method string, arguments []*syntax.Node) bool {
	unfiltered := len(arguments) == 0 || s.matchesAll(arguments[0])
	switch method {
	case "deleteMany", "updateMany":
		return unfiltered
	case "remove":
		justOne := len(arguments) > 1 && (s.isTrue(arguments[1]) || s.isTrue(s.nested(arguments[1:], "justOne")))
		return unfiltered && !justOne
	case "update": // the method, or the command
		return (unfiltered || s.matchesAll(s.nested(arguments, "q"))) && s.isTrue(s.nested(arguments, "multi"))
	case "delete":
		return s.matchesAll(s.nested(arguments, "q")) && s.value(s.nested(arguments, "limit")).Text != "1"
	case "bulkWrite":
		return s.matchesAll(s.field(s.value(cmp.Or(s.nested(arguments, "deleteMany"), s.nested(arguments, "updateMany"))), "filter"))
	}
	return false
}

func (s *mongoScript) isTrue(n *syntax.Node) bool { return s.value(n).Text == "true" }

func startsWithAny(word, prefixes string) bool {
	return slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.HasPrefix(word, prefix) })
}

// matchesAll reports a filter that is empty, or asks only that _id exists.
func (s *mongoScript) matchesAll(filter *syntax.Node) bool {
	if filter = s.value(filter); filter.Kind != syntax.Object {
		return false
	}
	condition := s.value(s.field(filter, "_id"))
	return len(filter.Kids) == 0 ||
		len(filter.Kids) == 1 && (s.isTrue(s.field(condition, "$exists")) || s.value(s.field(condition, "$ne")).Text == "null")
}

func (s *mongoScript) field(object *syntax.Node, key string) *syntax.Node {
	for _, entry := range object.Kids {
		if entry != nil && entry.Kind == syntax.Entry && s.text(entry.Kids[0]) == key {
			return entry.Kids[1]
		}
	}
	return nil
}

// nested returns the value under a key anywhere in a call's arguments, or nil.
func (s *mongoScript) nested(nodes []*syntax.Node, key string) *syntax.Node {
	const deepest = 4 // a command's document, its entry, the list, the stage
	seen := map[*syntax.Node]bool{}
	for range deepest {
		var below []*syntax.Node
		for _, n := range nodes {
			if n = s.value(n); seen[n] {
				continue
			}
			if found := s.field(n, key); found != nil {
				return found
			}
			seen[n], below = true, append(below, n.Kids...)
		}
		nodes = below
	}
	return nil
}
