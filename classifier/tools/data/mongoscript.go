package data

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/view"
)

// A mongoHandle is what an expression stands for: a database, or a collection in it.
type mongoHandle struct {
	connection database.Connection
	collection string
}

// A mongoScript reads the JavaScript of a MongoDB shell, in which every call counts, reached or not.
type mongoScript struct {
	call    *tool.Call
	handles map[string]*mongoHandle
	values  map[string]*syntax.Node
	loads   int
}

func newMongoScript(c *tool.Call, connection database.Connection) *mongoScript {
	server := &mongoHandle{connection: connection, collection: view.Unknown}
	return &mongoScript{
		call: c, values: map[string]*syntax.Node{},
		handles: map[string]*mongoHandle{"db": {connection: connection}, "rs": server, "sh": server},
	}
}

var shellHelper = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^|;)[ \t]*(use|show)[ \t]+([^\s;('"]+)`)
})

func (s *mongoScript) run(text string) {
	program := syntax.ParseJavaScript(shellHelper().ReplaceAllString(text, `$1$2("$3")`))
	if program.SkippedLine > 0 || strings.HasPrefix(strings.TrimSpace(text), view.Unknown) {
		s.call.Report(tool.CannotTell, "runs a script that cannot be read")
	}
	s.evaluate(program.Body)
}

func (s *mongoScript) evaluate(n *syntax.Node) *mongoHandle {
	if n == nil {
		return nil
	}
	switch n.Kind {
	case syntax.Name:
		return s.handles[n.Text]
	case syntax.Member:
		return s.evaluate(n.Kids[0]).in(n.Text)
	case syntax.Index:
		return s.evaluate(n.Kids[0]).in(s.text(n.Kids[1]))
	case syntax.Call:
		return s.invoke(n.Kids[0], n.Kids[1:])
	case syntax.Assign:
		handle := s.evaluate(n.Kids[1])
		if name := n.Kids[0]; name != nil && name.Kind == syntax.Name {
			s.handles[name.Text], s.values[name.Text] = cmp.Or(handle, s.handles[name.Text]), s.value(n.Kids[1])
		} else if name != nil && len(name.Kids) > 0 && name.Kids[0] != nil {
			delete(s.values, name.Kids[0].Text) // a filter that is filled in later is no longer empty
		}
		return handle
	}
	var last *mongoHandle
	for _, kid := range n.Kids {
		last = s.evaluate(kid)
	}
	return last
}

func (h *mongoHandle) in(collection string) *mongoHandle {
	if h == nil {
		return nil
	}
	return &mongoHandle{h.connection, strings.TrimPrefix(h.collection+"."+collection, ".")}
}

func (h *mongoHandle) sibling(name string) *mongoHandle {
	other := mongoHandle{connection: h.connection}
	other.connection.Name = name
	return &other
}

// value returns what a variable was set to, or else n. It is never nil.
func (s *mongoScript) value(n *syntax.Node) *syntax.Node {
	if n == nil {
		return &syntax.Node{}
	}
	if n.Kind == syntax.Name {
		return cmp.Or(s.values[n.Text], n)
	}
	return n
}

func (s *mongoScript) text(n *syntax.Node) string {
	if n = s.value(n); n.Kind == syntax.String {
		return n.Text
	}
	return view.Unknown
}

func (s *mongoScript) invoke(callee *syntax.Node, arguments []*syntax.Node) *mongoHandle {
	var first *syntax.Node
	for i, argument := range arguments {
		if s.evaluate(argument); i == 0 {
			first = argument
		}
	}
	if callee == nil || !s.call.Walk.Spend(1) {
		return nil
	}
	if callee.Kind != syntax.Member && callee.Kind != syntax.Index {
		s.evaluate(callee)
		return s.global(callee.Text, s.text(first))
	}
	method, handle := callee.Text, s.evaluate(callee.Kids[0])
	if callee.Kind == syntax.Index {
		method = s.text(callee.Kids[1])
	}
	switch {
	case handle == nil:
		// A function's parameter or result may be a collection too. Only MongoDB's own words say so.
		isMongos := lexicon.Set("drop dropDatabase deleteMany deleteOne updateMany updateOne insertOne insertMany").Has(method) ||
			method == "remove" && s.value(first).Kind == syntax.Object
		if isMongos && !callsExplain(callee.Kids[0]) {
			s.method(s.handles["db"].in(view.Unknown), method, arguments)
		}
	case method == "getCollection", method == "collection":
		return handle.in(s.text(first))
	case lexicon.Set("getSiblingDB getSisterDB getDB getDatabase").Has(method):
		return handle.sibling(s.text(first))
	case method == "getMongo", method == "startSession":
		return handle
	case method == "runCommand", method == "adminCommand":
		s.command(handle, s.value(first))
	default:
		s.method(handle, method, arguments)
	}
	return nil
}

func callsExplain(n *syntax.Node) bool {
	return n != nil && n.Kind == syntax.Call && n.Kids[0] != nil && n.Kids[0].Text == "explain"
}

func (s *mongoScript) global(function, argument string) *mongoHandle {
	const maxLoads = 64
	switch function {
	case "use":
		s.handles["db"] = s.handles["db"].sibling(argument)
	case "connect", "Mongo":
		return &mongoHandle{connection: mongoAddress(&tool.Call{Invocation: s.call.Invocation}, envdetect.Setting{Value: argument, Source: function + "()"})}
	case "load":
		if s.loads++; s.loads > maxLoads {
			argument = view.Unknown
		}
		s.run(s.call.Input(argument))
	}
	return nil
}

// command judges runCommand, whose document begins with the command's name.
func (s *mongoScript) command(handle *mongoHandle, document *syntax.Node) {
	name := s.text(document)
	if document.Kind == syntax.Object && len(document.Kids) > 0 && document.Kids[0].Kind == syntax.Entry {
		entry := document.Kids[0]
		if name = s.text(entry.Kids[0]); s.value(entry.Kids[1]).Kind == syntax.String {
			handle = handle.in(s.text(entry.Kids[1]))
		}
	}
	s.method(handle, name, []*syntax.Node{nil, document})
}
