package library

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script"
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
func (c *Call) callBack(given value) {
	if c.Callee != nil && lexicon.Set(serverMethods).Has(c.Callee.Method()) {
		return
	}
	times := 0
	if c.Callee != nil && lexicon.Set(iteratingMethods).Has(c.Callee.Method()) {
		times = effect.Unbounded
	}
	candidates := slices.Clip(c.Positional)
	for _, named := range c.Named.Entries {
		candidates = append(candidates, named)
	}
	for i, arg := range candidates {
		f, isRead := arg.(*function)
		isForwarded := i == 0 && c.Callee != nil && (script.Is[*external](arg) || script.Is[*script.Partial](arg)) && lexicon.Set(forwardingMethods).Has(c.Callee.Method())
		if !isRead && !isForwarded {
			continue
		}
		var body *syntax.Node
		args := &arguments{Positional: []value{given, given}, Named: c.Named}
		if isRead {
			body, args.Named = f.Node, &object{Open: true}
		}
		if forwarded, ok := c.Option("args").(*list); ok { // a thread's
			args.Positional = forwarded.Items
		} else if c.language.passesOn && i < len(c.Positional) {
			args.Positional = c.Positional[i+1:]
		}
		if items, ok := c.Arg(i + 1).(*list); ok && times > 0 { // a pool's map
			c.Each(items, nil, func(item value) { c.Call(c.Node, arg, script.Positional(item)) })
		} else {
			c.Repeat(times, body, func() { c.Call(c.Node, arg, args) })
		}
	}
}

// OnCall implements script.Runtime.
func (s *Session) OnCall(at script.Site) value {
	c := s.At(at)
	if c.Callee == nil {
		c.callBack(unknown)
		return unknown
	}
	if handle := builtins()[c.Callee.Name]; handle != nil {
		return handle(c)
	}
	if handle := libraryFunctions()[c.Callee.Name]; handle != nil {
		return c.InEachWay(handle)
	}
	if !IsInert(c.Callee.Root()) {
		c.MayFail()
	}
	if result, isPaid := c.paidSDK(); isPaid {
		return result
	}
	if handle := libraries()[libraryOf(c.Callee)]; handle != nil {
		return c.InEachWay(handle)
	}
	return c.unread()
}

// InEachWay calls handle with each way of choosing among the arguments.
func (c *Call) InEachWay(handle func(*Call) value) value {
	return c.EachCombination([]value{&list{Items: c.Positional}, c.Named}, func(settled []value) value {
		return handle(c.given(&arguments{Positional: settled[0].(*list).Items, Named: settled[1].(*object)}))
	})
}

// unread evaluates a call that nothing is known of.
func (c *Call) unread() value {
	if found := c.readVariable(); found != nil {
		return found
	}
	if scope, ok := c.Arg(0).(*object); ok && scope == c.Enclosing(script.Module) && c.modules[c.Callee.Root()] != nil {
		c.Unsettle(scope)
	}
	root := c.Callee.Root()
	if mentionsEnv(c.Callee) && (IsInert(root) || c.modules[root] == nil) || c.fallback != nil && !IsInert(root) {
		return c.handle()
	}
	if IsInert(root) || c.modules[root] == nil { // what was never imported is the language's own
		c.callBack(unknown)
		return derivedFromCall(c)
	}
	if client := paidPart(c.Arg(0)); client != nil { // a wrapper, for tracing or typed answers
		c.calledUnread = true
		return client
	}
	c.databases.hidden = c.databases.hidden || c.language.modules.mayBeOwn(root)
	return c.unreadLibrary()
}

// unreadLibrary notes the database, if any, that the call hands to a library.
func (c *Call) unreadLibrary() value {
	c.calledUnread = true
	if !c.sendsEvidentSQL() {
		c.checkChange()
	}
	if address := script.Text(cmp.Or(c.Option("url", "uri", "connectionString"), c.Arg(0))); database.IsConnectionString(address) {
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
func (c *Call) checkChange() {
	verb, noun, _ := strings.Cut(Kebab(c.Callee.Method()), "-")
	if !lexicon.Set(changingVerbs).Has(verb) && !MentionsSQLChange(script.Text(c.Arg(0))) {
		return
	}
	if server := c.server(); server != nil && lexicon.Set("delete drop destroy flush remove truncate").Has(verb) && lexicon.Set(holdersOfData).Has(noun) {
		c.Report(c.Node, effect.Effect{
			Impact: effect.Destructive, Operation: c.Callee.Method(), Does: "calls " + c.Callee.Method(), OnlyProduction: true, Locate: server,
		})
		return
	}
	inv := c.Invocation(c.Node, c.Callee.Method())
	for x := c.Callee; x != nil; x = x.Parent {
		if x.Args != nil {
			inv.Args = append(inv.Args, wordsOf(x.Args)...)
		}
	}
	inv.View = inv.View.Settled() // what the line hands the interpreter is judged once, at the end
	c.Walk.Opaque(inv)
}

// server returns the target of the host that the callee's client was made with, or nil.
func (c *Call) server() func() target.Target {
	made := c.Callee.FirstCall()
	address := made.Option("url", "uri", "host", "hosts", "node", "brokers", "bootstrap_servers", "contact_points", "contactPoints")
	if first := made.Arg(0); address == nil && (script.Is[*list](first) || strings.Contains(script.Text(first), "://")) { // a bare name may be a file's
		address = first
	}
	scene, first := c.Walk.Scene(c.View), script.Text(c.Item(script.AsList(address), 0))
	if !strings.Contains(first, ".") || strings.Contains(first, ":///") {
		return nil
	}
	named := c.sourced(first)
	return func() target.Target { return scene.URL(named) }
}

// handle returns the call's result as something on which more can be called.
func (c *Call) handle() value {
	result := c.Callee.Called(c.Arguments)
	c.callBack(result)
	return result
}

// derivedFromCall keeps a key secret through the conversions that still show it.
func derivedFromCall(c *Call) value {
	if lexicon.Set("repr b64encode btoa inspect pformat format").Has(c.Callee.Method()) {
		return script.Derived(unknown, c.Positional...)
	}
	return unknown
}
