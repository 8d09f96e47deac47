package library

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/database"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/target"
)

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
	c.databases.mayBeHidden = c.databases.mayBeHidden || c.language.modules.mayBeOwn(root) || c.mayRunOwnCode()
	return c.unreadLibrary()
}

// mayRunOwnCode reports a library that is told to start, or is handed a source file, as schedulers and pools of workers are.
func (c *Call) mayRunOwnCode() bool {
	file := script.Text(cmp.Or(c.Option("filename", "script"), c.Arg(0)))
	_, isSource := reach.LanguageOf(file)
	isWorker := isSource && (isConstructor(c.method()) || lexicon.Set("pool spawn").Has(c.method()) || c.method() == c.Callee.Root())
	return isWorker || lexicon.Set("start run work fork boot bootstrap up migrate").Has(c.method())
}

// unreadLibrary notes the database, if any, that the call hands to a library.
func (c *Call) unreadLibrary() value {
	c.calledUnread = true
	c.followConfiguration()
	if !c.sendsEvidentSQL() {
		c.checkChange()
	}
	if address := script.Text(cmp.Or(c.Option("url", "uri", "connectionString"), c.Arg(0))); database.IsConnectionString(address) {
		c.databases.hidden, c.databases.last = true, c.connectionOf(address)
	}
	return c.handle()
}

// clientVerbs sound like changes, and on a client or its answers seldom are.
const clientVerbs lexicon.Set = "close start run load call copy index append replace new make ack commit batch link subscribe bind extend"

// senseOf returns what the first verb in a method's name says that it does, and the other words.
func senseOf(method string) (lexicon.Sense, []string) {
	words := strings.Split(strings.TrimPrefix(Kebab(method), "bulk-"), "-")
	if clientVerbs.Has(words[0]) && len(words) == 1 || isConstructor(method) {
		return lexicon.NoSense, nil
	}
	for i, word := range words { // queue_purge, begin_delete
		if sense := lexicon.SenseOf(word); sense.IsVerb() && (i == 0 || !lexicon.Jobs.Has(word) && !clientVerbs.Has(word)) {
			return sense, slices.Delete(words, i, i+1)
		}
	}
	return lexicon.NoSense, nil
}

func isConstructor(method string) bool {
	return IsCapitalised(method) || strings.HasPrefix(method, "create") && strings.HasSuffix(strings.ToLower(method), "client")
}

// checkChange takes a method that sounds like a change for an unread program, whose
// arguments are those that made its client. It stops only if they name production.
func (c *Call) checkChange() {
	method := c.method()
	alters, isSeen := c.altering[method]
	if !isSeen {
		sense, _ := senseOf(method)
		alters = sense.Alters()
		c.altering[method] = alters
	}
	if !alters && !MentionsSQLChange(c.Text(0)) {
		return
	}
	sense, object := senseOf(method)
	change := effect.Effect{Impact: effect.Write, Operation: method, Does: "calls " + method, OnlyProduction: true}
	if mode, isKeyed := c.keyMode(); isKeyed {
		change.Locate = func() target.Target { return mode }
		c.Report(c.Node, change)
	}
	losesData := len(object) > 0 && (lexicon.Deletion(object...) >= lexicon.Holder || lexicon.Set("all files schema").Has(object[0]))
	losesData = losesData && (sense >= lexicon.Deletes) && !lexicon.Set("key keys secret").Has(object[len(object)-1])
	change.Locate = c.server()
	if change.Locate != nil && losesData {
		change.Impact = effect.Destructive
		c.Report(c.Node, change)
		return
	}
	if name := c.Text(0, "name"); losesData && name != "" { // only its name can say where it is
		change.Does, change.Resources, change.MayDestroy = tool.Phrase(change.Does+" on", name), []string{name}, true
		change.Locate = func() target.Target { return target.Of(target.Database, name, "its name") }
		c.Report(c.Node, change)
	}
	c.judgeAsProgram()
}

// judgeAsProgram judges an unread method by the arguments of the calls that led to it, once.
func (c *Call) judgeAsProgram() {
	words := []string{c.method() + "()"}
	for x := c.Callee; x != nil; x = x.Parent {
		if x.Args != nil {
			words = append(words, wordsOf(x.Args)...)
		}
	}
	if startsWithAny(c.Callee.Name, "azure.mgmt @azure/arm-") {
		words = append(words, "--subscription="+c.client().Text(1))
	}
	judged, key := c.recall().judged, strings.Join(words, "\x00")
	if judged[key] {
		return
	}
	judged[key] = true
	inv := c.Invocation(c.Node, words...)
	inv.View = inv.View.Settled() // what the line hands the interpreter is judged once, at the end
	c.Walk.Opaque(inv)
}

// server returns the target of the host that the callee's client was made with, or nil.
func (c *Call) server() func() target.Target {
	made := c.client()
	address := made.Option("url", "uri", "host", "hosts", "node", "brokers", "bootstrap_servers", "contact_points", "contactPoints")
	if script.Is[*list](made.Arg(0)) || strings.Contains(made.Text(0), "://") { // a bare name may be a file's
		address = cmp.Or(address, made.Arg(0))
	}
	first := script.Text(c.Item(script.AsList(address), 0))
	if !strings.Contains(first, ".") || strings.Contains(first, ":///") {
		return nil
	}
	scene, named := c.Walk.Scene(c.View), c.sourced(first)
	return func() target.Target { return scene.URL(named) }
}

// derivedFromCall keeps a key secret through the conversions that still show it.
func derivedFromCall(c *Call) value {
	if lexicon.Set("repr b64encode btoa inspect pformat format").Has(c.method()) {
		return script.Derived(unknown, c.Positional...)
	}
	return unknown
}
