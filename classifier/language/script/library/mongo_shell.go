package library

import (
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/database"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

// A mongoShell is JavaScript with the globals of mongosh.
type mongoShell struct {
	*Session
	isRead bool
}

// RunMongoShell judges scripts that one shell runs in turn. It reports whether all of them were read.
func RunMongoShell(walk effect.Walk, inv effect.Invocation, connection database.Connection, scripts []string) (view.View, bool) {
	newShell := func(e *script.Evaluator) *mongoShell { return &mongoShell{NewSession(e), true} }
	m := script.New(walk, inv, JavaScript.semantics, newShell)
	m.Scope = m.language.modules.newScope(m.Session, m.Unit)
	db := mongoPlace{connection: connection}.database("")
	m.Scope.Put("db", db.value())
	for _, name := range []string{"rs", "sh"} {
		m.Scope.Put(name, db.in(unknown).value())
	}
	for _, name := range []string{"connect", "Mongo", "use", "load"} {
		m.Scope.Put(name, (&external{Name: "mongosh"}).Member(name))
	}
	for _, text := range scripts {
		m.runText(text)
	}
	m.HasUnread = false // an unknown value is no more than that, in a script whose server is known
	return m.finish().View, m.isRead
}

var shellHelper = lazy.Regexp(`(?m)(^|;)[ \t]*(use|show)[ \t]+([^\s;('"]+)`)

func (m *mongoShell) runText(text string) {
	m.isRead = m.isRead && !strings.HasPrefix(strings.TrimSpace(text), unknown)
	program := syntax.ParseJavaScript(shellHelper().ReplaceAllString(text, `$1$2("$3")`))
	m.RunUnit(&script.Unit{Program: program, IsMain: true}, m.Enclosing(script.Module))
}

func (m *mongoShell) OnSkipped(*script.Unit) { m.isRead = false }

func (m *mongoShell) OnCall(at script.Site) value {
	switch global := m.Enclosing(script.Module); {
	case at.Callee == nil:
	case at.Callee.Name == "mongosh.load":
		m.runText(m.View.Text(at.Text(0)))
		return true
	case at.Callee.Name == "mongosh.use":
		m.SetMember(global, "db", m.Call(at.Node, m.Member(global.Get("db"), "getSiblingDB"), at.Arguments))
		return unknown
	}
	return m.Session.OnCall(at)
}

// OnMethod takes something that was lost track of for a collection, if MongoDB's own words say so.
func (m *mongoShell) OnMethod(at script.Site, receiver value) value {
	const own lexicon.Set = "drop dropDatabase deleteMany deleteOne updateMany updateOne insertOne insertMany"
	if method := at.Callee.Name; receiver == unknown && (own.Has(method) || method == "remove" && script.Is[*object](at.Arg(0))) {
		return m.Call(at.Node, m.Member(m.Index(m.Enclosing(script.Module).Get("db"), unknown), method), at.Arguments)
	}
	return m.Session.OnMethod(at, receiver)
}
