package mcp

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/request"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
)

const (
	readVerbs = `get list ls describe show read search find fetch select inspect explain analyze analyse compare validate lint lookup
		retrieve suggest recommend diagnose troubleshoot discover simulate estimate calculate wait is`
	// readHints mean a read only where no verb stands beside them: pods_log, but not log_group_create.
	readHints = `query count view check status log logs top watch diff plan preview resolve info stats schema export download scan keys ping
		whoami connect disconnect reconnect connection aggregate exists type types indexes size history health overview summary metrics
		events cost esql sample tail docs documentation details report audit review detect template manifest deeplink version values
		practices guidance guide help diagnosis troubleshooting analyzer validation modeling`
	writeVerbs = `create add insert update upsert put post set patch apply edit modify alter write save upload load import deploy redeploy
		publish push scale restart reboot failover start stop pause resume rollback undo run execute exec invoke trigger install upgrade
		sync merge rename move migrate restore enable disable grant revoke cancel refund send drain cordon uncordon evict promote replace
		rotate kill complete attach detach register configure provision activate append clear refresh submit approve`
	deleteVerbs = "delete del remove"
	ruinVerbs   = "drop destroy truncate purge wipe flush flushall flushdb terminate uninstall reset teardown"
	changeVerbs = writeVerbs + " " + deleteVerbs + " " + ruinVerbs
	// jobs are verbs that also name what they start, which can be read: deploy_status.
	jobs = "deploy run sync migrate import restore upgrade rollback"
	// telemetry can be queried, in languages that change nothing.
	telemetry = "log logs metrics traces promql insights panel"
	// stores are the things whose deletion loses data in bulk. Two words are joined.
	stores = `database databases db datastore table tables schema collection index bucket volume disk snapshot backup cluster stack stacks
		instance instances namespace project app application branch dataset topic queue infrastructure all resourcegroup storageaccount
		replicationgroup loggroup sqlserver`
)

var acronymEnd = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([A-Z])([A-Z][a-z])`) })

// nameWords also splits after an acronym, as in InfluxDBListBuckets.
func nameWords(name string) []string {
	return target.Words(acronymEnd().ReplaceAllString(name, "$1 $2"))
}

func hasAny(words []string, wanted string) bool {
	for word := range strings.FieldsSeq(wanted) {
		if slices.Contains(words, word) {
			return true
		}
	}
	return false
}

func lastOf(words []string, n int) []string { return words[max(len(words)-n, 0):] }

// verbAt returns the place of the first verb in words, or -1.
func verbAt(words []string) int {
	return slices.IndexFunc(words, func(word string) bool { return hasAny([]string{word}, readVerbs+" "+changeVerbs) })
}

// action returns the words that say what the call does. A tool whose name has
// no verb, such as manage_resource, takes one as an argument.
func (c *call) action() []string {
	operation := nameWords(c.text("operation", "api_operation", "action", "sub_command", "method", "command"))
	if verbAt(c.words) >= 0 {
		return c.words
	} else if len(operation) > 0 && hasAny(c.words, "manage management") && verbAt(operation) < 0 {
		return operation // or its subject would pass for a hint
	}
	return slices.Concat(c.words, operation)
}

func (c *call) impactOfName() effect.Impact {
	words, pipeline := c.action(), c.arguments["pipeline"].Raw
	storesResult := strings.Contains(pipeline, `"$out"`) || strings.Contains(pipeline, `"$merge"`)
	switch mutations, _ := request.Mutations(c.text("query")); {
	case len(mutations) > 0 && hasAny(words, "graphql"):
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
	verb, ending := verbAt(words), lastOf(words, 1)
	switch {
	case verb < 0:
		closesTicket := hasAny(words, "resolve") && hasAny(words, "case incident issue alert")
		return hasAny(words, readHints) && !closesTicket
	case hasAny(words[verb:verb+1], readVerbs):
		hasSecondStep := hasAny(words, "and or") && hasAny(words, changeVerbs)
		return !hasSecondStep && !hasAny(ending, deleteVerbs+" "+ruinVerbs)
	case hasAny(words[verb:verb+1], jobs) && hasAny(ending, "get list describe status logs history details guide help"):
		return true
	}
	return hasAny(words[verb:verb+1], "run execute start stop cancel") && hasAny(words, telemetry) && hasAny(words, "query insights")
}

// changesOnlyTheSession covers stop_port_forward and set_active_account.
func changesOnlyTheSession(words []string) bool {
	name := strings.Join(words, " ")
	return strings.HasSuffix(name, "port forward") || strings.HasPrefix(name, "set active ") && hasAny(lastOf(words, 1), "account project connection")
}

func (c *call) destroys(words []string) bool {
	if hasAny(words, ruinVerbs) {
		return !hasAny(words, "index password cache") || hasAny(words, "flush") && hasAny(words, "all")
	}
	deletes := hasAny(words, deleteVerbs)
	if filter, _ := c.argument("filter", "where"); hasAny(words, "many") && c.text("keys", "ids") == "" && len(filter.Map()) == 0 && filter.Str == "" {
		return deletes || hasAny(words, "update")
	}
	subject := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return hasAny([]string{word}, deleteVerbs) })
	if end := slices.IndexFunc(subject, func(word string) bool { return hasAny([]string{word}, "from by in of") }); end >= 0 {
		subject = subject[:end]
	}
	if hasAny(lastOf(subject, 1), "resource") {
		subject = nameWords(c.text("resource_type"))
	}
	return deletes && hasAny([]string{strings.Join(lastOf(subject, 1), ""), strings.Join(lastOf(subject, 2), "")}, stores)
}

func (c *call) judgeName() {
	e := effect.Effect{Impact: c.impactOfName(), OnlyProduction: !c.family.isInfrastructure()}
	if c.family.isInfrastructure() {
		e.Resources = c.texts("name", "table", "table_name", "collection", "bucket", "bucket_name", "index", "key")
	}
	if e.Impact == effect.Destructive && hasAny(c.words, "database") {
		e.Erases.Kind = target.Database
	}
	subject := append(target.Words(c.text("resource_type", "kind")), c.words...)
	e.PrintsSecret = e.Impact == effect.Read && hasAny(c.words, "get read show retrieve") &&
		(hasAny(subject, "secret password credentials") || strings.HasSuffix(snakeCase(c.tool), "connection_string"))
	e.Does = "calls " + c.server.name + "'s MCP tool " + c.tool
	if len(e.Resources) > 0 {
		e.Does = tool.Phrase(e.Does+" on", e.Resources...)
	}
	c.report(e)
}
