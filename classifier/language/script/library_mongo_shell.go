package script

import (
	"regexp"
	"strings"
	"sync"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/database"
	"prodgate/envdetect/view"
)

// A mongoShell is JavaScript with the globals of mongosh.
type mongoShell struct {
	*session
	isRead bool
}

// RunMongoShell judges scripts that one shell runs in turn. It reports whether all of them were read.
func RunMongoShell(walk effect.Walk, inv effect.Invocation, connection database.Connection, scripts []string) (view.View, bool) {
	m := New(walk, inv, JavaScript.semantics, func(e *evaluator) *mongoShell { return &mongoShell{NewSession(e), true} })
	m.scope = m.language.modules.newScope(m.session, m.unit)
	db := mongoPlace{connection: connection}.database("")
	m.scope.put("db", db.value())
	for _, name := range []string{"rs", "sh"} {
		m.scope.put(name, db.in(unknown).value())
	}
	for _, name := range []string{"connect", "Mongo", "use", "load"} {
		m.scope.put(name, (&external{name: "mongosh"}).member(name))
	}
	for _, text := range scripts {
		m.runText(text)
	}
	m.hasUnread = false // an unknown value is no more than that, in a script whose server is known
	return m.finish().View, m.isRead
}

var shellHelper = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^|;)[ \t]*(use|show)[ \t]+([^\s;('"]+)`)
})

func (m *mongoShell) runText(text string) {
	m.isRead = m.isRead && !strings.HasPrefix(strings.TrimSpace(text), unknown)
	program := syntax.ParseJavaScript(shellHelper().ReplaceAllString(text, `$1$2("$3")`))
	m.runUnit(&unit{Program: program, isMain: true}, m.enclosing(module))
}

func (m *mongoShell) OnSkipped(*unit) { m.isRead = false }

func (m *mongoShell) OnCall(at site) value {
	switch global := m.enclosing(module); {
	case at.callee == nil:
	case at.callee.name == "mongosh.load":
		m.runText(m.view.Text(textOf(at.arg(0))))
		return true
	case at.callee.name == "mongosh.use":
		m.setMember(global, "db", m.call(at.node, m.member(global.get("db"), "getSiblingDB"), at.arguments))
		return unknown
	}
	return m.session.OnCall(at)
}

// OnMethod takes something that was lost track of for a collection, if MongoDB's own words say so.
func (m *mongoShell) OnMethod(at site, receiver value) value {
	const own lexicon.Set = "drop dropDatabase deleteMany deleteOne updateMany updateOne insertOne insertMany"
	if method := at.callee.name; receiver == unknown && (own.Has(method) || method == "remove" && isA[*object](at.arg(0))) {
		return m.call(at.node, m.member(m.index(m.enclosing(module).get("db"), unknown), method), at.arguments)
	}
	return m.session.OnMethod(at, receiver)
}
