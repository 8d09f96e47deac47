package mcp

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/request"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
)

const (
	// sessionWords only open or close the server's own connection.
	sessionWords lexicon.Set = "connect disconnect reconnect"
	// measures end the name of a tool that reports a figure.
	measures lexicon.Set = "rate latency time requests errors count"
	// vagueVerbs count only where no other verb stands beside them: query_logs, but not query_delete.
	vagueVerbs lexicon.Set = `query view check status info watch diff plan preview resolve export download scan ping whoami tail detect help
		monitor index label tag link batch call release snapshot backup commit schedule archive share new up down rollout generate format package`
	// telemetry can be queried, in languages that change nothing.
	telemetry lexicon.Set = "log logs metrics traces promql insights panel"
	// otherStores lose data in bulk on the servers that have them, and smallStores do not.
	otherStores lexicon.Set = "schema branch infrastructure all"
	smallStores lexicon.Set = "key keys cache secret domain"
)

var acronymEnd = lazy.Regexp(`([A-Z])([A-Z][a-z])`)

// nameWords also splits after an acronym, as in InfluxDBListBuckets.
func nameWords(name string) []string {
	return target.Words(acronymEnd().ReplaceAllString(name, "$1 $2"))
}

// lastOf returns the last of words, or "".
func lastOf(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

// verbAt returns the place of the first verb in words, or -1.
func verbAt(words []string) int {
	return slices.IndexFunc(words, func(word string) bool { return lexicon.SenseOf(word).IsVerb() && !vagueVerbs.Has(word) })
}

// action returns the words that say what the call does. A tool whose name has
// no verb, such as manage_resource, takes one as an argument.
func (c *call) action() []string {
	operation := nameWords(c.text("operation", "api_operation", "action", "sub_command", "method", "command"))
	if verbAt(c.words) >= 0 {
		return c.words
	} else if len(operation) > 0 && lexicon.Set("manage management").HasAny(c.words...) && verbAt(operation) < 0 {
		return operation // or its subject would pass for a hint
	}
	return slices.Concat(c.words, operation)
}

func (c *call) impactOfName() effect.Impact {
	words, pipeline := c.action(), c.arguments["pipeline"].Raw
	storesResult := strings.Contains(pipeline, `"$out"`) || strings.Contains(pipeline, `"$merge"`)
	switch mutations, _ := request.Mutations(c.text("query")); {
	case c.exception() != 0:
		return c.exception()
	case len(mutations) > 0 && slices.Contains(words, "graphql"):
		return effect.Write
	case c.isOn("dry_run"), !storesResult && (reads(words) || changesOnlyTheSession(words)):
		return effect.Read
	case !storesResult && verbAt(words) < 0:
		return effect.CannotTell
	case c.family.isInfrastructure() && c.destroys(words):
		return effect.Destructive
	}
	return effect.Write
}

// reads goes by the first verb, as in get_delete_marker.
func reads(words []string) bool {
	verb, ending := verbAt(words), lastOf(words)
	if verb < 0 {
		closesTicket := slices.Contains(words, "resolve") && lexicon.Set("case incident issue alert").HasAny(words...)
		ofSession := sessionWords.HasAny(words...) && !lexicon.Set("source repo repository domain user account").HasAny(words...)
		return !closesTicket && (ofSession || measures.Has(ending) || slices.ContainsFunc(words, func(word string) bool {
			return lexicon.SenseOf(word) == lexicon.Shows || lexicon.SenseOf(word) == lexicon.Reads
		}))
	}
	switch word := words[verb]; {
	case lexicon.SenseOf(word) == lexicon.Reads, word == "lint":
		hasSecondStep := lexicon.Set("and or").HasAny(words...) && lexicon.Strongest(words...).Alters()
		return !hasSecondStep && lexicon.SenseOf(ending) < lexicon.Deletes
	case lexicon.Jobs.Has(word) && lexicon.Set("get list describe status logs history details guide help").Has(ending):
		return true
	}
	return lexicon.Set("run execute start stop cancel").Has(words[verb]) && telemetry.HasAny(words...) &&
		lexicon.Set("query insights").HasAny(words...)
}

// changesOnlyTheSession covers stop_port_forward and set_active_account.
func changesOnlyTheSession(words []string) bool {
	name := strings.Join(words, " ")
	return strings.HasSuffix(name, "port forward") ||
		strings.HasPrefix(name, "set active ") && lexicon.Set("account project connection").Has(lastOf(words))
}

func (c *call) destroys(words []string) bool {
	if lexicon.Strongest(words...) == lexicon.Destroys {
		return !lexicon.Set("index password cache").HasAny(words...) || slices.Contains(words, "flush") && slices.Contains(words, "all")
	}
	deletes := slices.ContainsFunc(words, isDeletion)
	filter, _ := c.argument("filter", "where")
	if slices.Contains(words, "many") && c.text("keys", "ids") == "" && len(filter.Map()) == 0 && filter.Str == "" {
		return deletes || slices.Contains(words, "update")
	}
	subject := slices.DeleteFunc(slices.Clone(words), isDeletion)
	if end := slices.IndexFunc(subject, lexicon.Set("from by in of").Has); end >= 0 {
		subject = subject[:end]
	}
	if lastOf(subject) == "resource" {
		subject = nameWords(c.text("resource_type"))
	}
	holdsData := lexicon.Deletion(subject...) >= lexicon.Holder && !smallStores.Has(lastOf(subject))
	return deletes && (holdsData || otherStores.Has(lastOf(subject)))
}

func isDeletion(word string) bool { return lexicon.SenseOf(word) == lexicon.Deletes }

func (c *call) judgeName() {
	e := effect.Effect{Impact: c.impactOfName(), OnlyProduction: !c.family.isInfrastructure()}
	if c.family.isInfrastructure() {
		e.Resources = c.texts("name", "table", "table_name", "collection", "bucket", "bucket_name", "index", "key")
	}
	if e.Impact == effect.Destructive && slices.Contains(c.words, "database") {
		e.Erases.Kind = target.Database
	}
	subject := append(target.Words(c.text("resource_type", "kind")), c.words...)
	e.PrintsSecret = e.Impact == effect.Read && lexicon.Set("get read show retrieve").HasAny(c.words...) &&
		(lexicon.Set("secret password credentials").HasAny(subject...) || strings.HasSuffix(snakeCase(c.tool), "connection_string"))
	e.Does = "calls " + c.server.name + "'s MCP tool " + c.tool
	if len(e.Resources) > 0 {
		e.Does = tool.Phrase(e.Does+" on", e.Resources...)
	}
	c.report(e)
}
