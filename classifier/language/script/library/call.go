package library

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
)

// serverMethods register handlers, which run only when a request comes.
const serverMethods lexicon.Set = "get post put patch delete all use route createServer serve tool registerTool"

// iteratingMethods call a function for each of many items.
const iteratingMethods lexicon.Set = "map forEach flatMap filter reduce imap imap_unordered starmap apply setInterval"

// forwardingMethods call the first callable among their arguments, even a library's function, with the others.
const forwardingMethods lexicon.Set = "submit to_thread run_in_executor register map Thread Process"

// callBack evaluates the functions among the arguments, which a library may call with given.
func (c *Call) callBack(given value) {
	method := ""
	if c.Callee != nil {
		method = c.method()
	}
	forwards := forwardingMethods.Has(method)
	if !forwards && !c.Hold(script.Is[*function]) {
		return
	}
	if serverMethods.Has(method) {
		c.lostTrack = c.lostTrack || slices.ContainsFunc(c.Positional, script.Is[*function])
		return
	}
	times := 0
	if iteratingMethods.Has(method) {
		times = effect.Unbounded
	}
	candidates := slices.Clip(c.Positional)
	for _, named := range c.Named.Entries {
		candidates = append(candidates, named)
	}
	for _, given := range candidates {
		for _, step := range script.AsList(given).Items {
			if work := script.Field(step, "task", "run"); script.HasRole(step, script.Dictionary) && script.Is[*function](work) {
				candidates = append(candidates, work)
			}
		}
	}
	for i, arg := range candidates {
		isRead := script.Is[*function](arg)
		isForwarded := forwards && (script.Is[*external](arg) || script.Is[*script.Partial](arg))
		forwards = forwards && !isRead && !isForwarded
		if !isRead && !isForwarded {
			continue
		}
		args := &arguments{Positional: []value{given, given}, Named: c.Named}
		if isRead {
			args.Named = &object{Open: true}
		}
		if forwarded, ok := c.Option("args").(*list); ok { // a thread's
			args.Positional = forwarded.Items
		} else if c.language.passesOn && i < len(c.Positional) {
			args.Positional = c.Positional[i+1:]
		}
		if items, ok := c.Arg(i + 1).(*list); ok && times > 0 { // a pool's map
			c.Each(items, nil, func(item value) { c.apply(arg, item) })
		} else {
			c.Repeat(times, bodyOf(arg), func() { c.Call(c.Node, arg, args) })
		}
	}
}

// bodyOf returns the source of a callable, or nil.
func bodyOf(callable value) *syntax.Node {
	if f, isRead := callable.(*function); isRead {
		return f.Node
	}
	return nil
}

// OnCall implements script.Runtime.
func (s *Session) OnCall(at script.Site) value {
	c := s.At(at)
	if c.Callee == nil {
		s.lostTrack = true
		return c.finished()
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
	if !c.HasChoice() {
		c.Charge(script.NodesPerStep)
		return handle(c)
	}
	return c.EachCombination([]value{&list{Items: c.Positional}, c.Named}, func(settled []value) value {
		return handle(c.given(&arguments{Positional: settled[0].(*list).Items, Named: settled[1].(*object)}))
	})
}

// A Call is one call of a library.
type Call struct {
	*Session
	script.Site
}

// At returns the call at a site.
func (s *Session) At(place script.Site) *Call { return &Call{s, place} }

// given returns the same call with other arguments.
func (c *Call) given(args *arguments) *Call {
	return c.At(script.Site{Arguments: args, Node: c.Node, Callee: c.Callee})
}

// handle returns the call's result as something on which more can be called.
func (c *Call) handle() value {
	result := c.Callee.Called(c.Arguments)
	c.callBack(result)
	return result
}

// finished is the result of a call that gives nothing to follow, and may have been handed a callback.
func (c *Call) finished() value {
	c.callBack(unknown)
	return unknown
}

// runs judges the call as a program that does the same.
func (c *Call) runs(words ...string) value {
	c.Run(c.Node, words...)
	return unknown
}

// apply calls f on the library's behalf.
func (c *Call) apply(f value, args ...value) value {
	return c.Call(c.Node, f, script.Positional(args...))
}

func (c *Call) method() string { return c.Callee.Method() }

// client returns the arguments of the first call on the way to the callee, which mostly made a client.
func (c *Call) client() *arguments { return c.Callee.FirstCall() }

// passes reports whether any of parts lies on the way to the callee.
func (c *Call) passes(parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(c.Callee.Name, part) })
}

// isOnResult reports a method of what an earlier call gave, and not a function of the module.
func (c *Call) isOnResult() bool { return c.passes("().") }
