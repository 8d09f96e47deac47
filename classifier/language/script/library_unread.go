package script

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
)

// serverMethods register handlers, which run only when a request comes.
const serverMethods = "get post put patch delete all use route createServer serve tool registerTool"

// iteratingMethods call a function for each of many items.
const iteratingMethods = "map forEach flatMap filter reduce imap imap_unordered starmap apply setInterval"

// forwardingMethods call their first argument, even a library's function, with the others.
const forwardingMethods = "submit to_thread register map"

// callBack evaluates the functions among the arguments, which a library may call with given.
func (c *call) callBack(given value) {
	if c.callee != nil && lexicon.Set(serverMethods).Has(c.callee.method()) {
		return
	}
	times := 0
	if c.callee != nil && lexicon.Set(iteratingMethods).Has(c.callee.method()) {
		times = effect.Unbounded
	}
	candidates := slices.Clip(c.positional)
	for _, named := range c.named.entries {
		candidates = append(candidates, named)
	}
	for i, arg := range candidates {
		f, isRead := arg.(*function)
		isForwarded := i == 0 && c.callee != nil && (isA[*external](arg) || isA[*partial](arg)) && lexicon.Set(forwardingMethods).Has(c.callee.method())
		if !isRead && !isForwarded {
			continue
		}
		var body *syntax.Node
		args := &arguments{positional: []value{given, given}, named: c.named}
		if isRead {
			body, args.named = f.node, &object{open: true}
		}
		if forwarded, ok := c.option("args").(*list); ok { // a thread's
			args.positional = forwarded.items
		} else if c.language.passesOn && i < len(c.positional) {
			args.positional = c.positional[i+1:]
		}
		if items, ok := c.arg(i + 1).(*list); ok && times > 0 { // a pool's map
			c.each(items, nil, func(item value) { c.call(c.node, arg, positional(item)) })
		} else {
			c.repeat(times, body, func() { c.call(c.node, arg, args) })
		}
	}
}

// OnCall implements script.Runtime.
func (s *session) OnCall(at site) value {
	c := s.at(at)
	if c.callee == nil {
		c.callBack(unknown)
		return unknown
	}
	if handle := builtins()[c.callee.name]; handle != nil {
		return handle(c)
	}
	if handle := libraryFunctions()[c.callee.name]; handle != nil {
		return c.inEachWay(handle)
	}
	if !IsInert(c.callee.root()) {
		c.mayFail()
	}
	if result, isPaid := c.paidSDK(); isPaid {
		return result
	}
	if handle := libraries()[libraryOf(c.callee)]; handle != nil {
		return c.inEachWay(handle)
	}
	return c.unread()
}

// inEachWay calls handle with each way of choosing among the arguments.
func (c *call) inEachWay(handle func(*call) value) value {
	return c.eachCombination([]value{&list{items: c.positional}, c.named}, func(settled []value) value {
		return handle(c.given(&arguments{settled[0].(*list).items, settled[1].(*object)}))
	})
}

// unread evaluates a call that nothing is known of.
func (c *call) unread() value {
	if found := c.readVariable(); found != nil {
		return found
	}
	if scope, ok := c.arg(0).(*object); ok && scope == c.enclosing(module) && c.modules[c.callee.root()] != nil {
		c.unsettle(scope)
	}
	root := c.callee.root()
	if mentionsEnv(c.callee) && (IsInert(root) || c.modules[root] == nil) || c.fallback != nil && !IsInert(root) {
		return c.handle()
	}
	if IsInert(root) || c.modules[root] == nil { // what was never imported is the language's own
		c.callBack(unknown)
		return derivedFromCall(c)
	}
	if client := paidPart(c.arg(0)); client != nil { // a wrapper, for tracing or typed answers
		c.calledUnread = true
		return client
	}
	c.databases.hidden = c.databases.hidden || c.language.modules.mayBeOwn(root)
	return c.unreadLibrary()
}

// unreadLibrary notes the database, if any, that the call hands to a library.
func (c *call) unreadLibrary() value {
	c.calledUnread = true
	if !c.sendsEvidentSQL() {
		c.checkChange()
	}
	if address := textOf(cmp.Or(c.option("url", "uri", "connectionString"), c.arg(0))); database.IsConnectionString(address) {
		c.databases.hidden, c.databases.last = true, c.connectionOf(address)
	}
	return c.handle()
}

// changingVerbs begin the names of methods that change what a client is connected to.
const changingVerbs = `add create delete destroy drop flush insert patch post produce publish purge put remove reset restart rm seal
	set stop terminate truncate update upload upsert write`

// holdersOfData end the names of methods that delete more than a few records.
const holdersOfData = "all bucket collection database db files index keyspace namespace schema table topic topics"

// checkChange takes a method that sounds like a change for an unread program, whose
// arguments are those that made its client. It stops only if they name production.
func (c *call) checkChange() {
	verb, noun, _ := strings.Cut(kebab(c.callee.method()), "-")
	if !lexicon.Set(changingVerbs).Has(verb) && !MentionsSQLChange(textOf(c.arg(0))) {
		return
	}
	if server := c.server(); server != nil && lexicon.Set("delete drop destroy flush remove truncate").Has(verb) && lexicon.Set(holdersOfData).Has(noun) {
		c.report(c.node, effect.Effect{
			Impact: effect.Destructive, Operation: c.callee.method(), Does: "calls " + c.callee.method(), OnlyProduction: true, Locate: server,
		})
		return
	}
	inv := c.invocation(c.node, c.callee.method())
	for x := c.callee; x != nil; x = x.parent {
		if x.args != nil {
			inv.Args = append(inv.Args, wordsOf(x.args)...)
		}
	}
	inv.View = inv.View.Settled() // what the line hands the interpreter is judged once, at the end
	c.walk.Opaque(inv)
}

// server returns the target of the host that the callee's client was made with, or nil.
func (c *call) server() func() target.Target {
	made := c.callee.firstCall()
	address := made.option("url", "uri", "host", "hosts", "node", "brokers", "bootstrap_servers", "contact_points", "contactPoints")
	if first := made.arg(0); address == nil && (isA[*list](first) || strings.Contains(textOf(first), "://")) { // a bare name may be a file's
		address = first
	}
	scene, first := c.walk.Scene(c.view), textOf(c.item(asList(address), 0))
	if !strings.Contains(first, ".") || strings.Contains(first, ":///") {
		return nil
	}
	named := c.sourced(first)
	return func() target.Target { return scene.URL(named) }
}

// handle returns the call's result as something on which more can be called.
func (c *call) handle() value {
	result := c.callee.called(c.arguments)
	c.callBack(result)
	return result
}

// derivedFromCall keeps a key secret through the conversions that still show it.
func derivedFromCall(c *call) value {
	if lexicon.Set("repr b64encode btoa inspect pformat format").Has(c.callee.method()) {
		return derived(unknown, c.positional...)
	}
	return unknown
}
