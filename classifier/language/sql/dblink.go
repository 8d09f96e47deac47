package sql

import (
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A link is the second connection on which dblink runs a statement. The zero link is the session's own.
type link struct {
	host, database string
	// name is that of a connection or a foreign server that is defined elsewhere.
	name string
}

// remoteSQL reads the statement that dblink sends: ([connection,] statement [, fail_on_error]).
func (p *parser) remoteSQL(call tokens) {
	const longestCall = 256
	inside, _ := call[:min(len(call), longestCall)].group()
	arguments := inside.split(",")
	if len(arguments) == 0 {
		return
	}
	far := link{name: view.Unknown}
	if len(arguments) > 1 && !arguments[1].at(0).is("TRUE", "FALSE") {
		far, arguments = parseLink(textOf(arguments[0], 0)), arguments[1:]
	}
	emit := p.emit
	p.emit = func(next step) {
		if next.kind == changes {
			next.link = far
			emit(next)
		}
	}
	p.dynamic(arguments[0])
	p.emit = emit
}

var (
	linkHost     = lazy.Regexp(`(?:\bhost(?:addr)?\s*=\s*'?|://(?:[^/]*@)?)([^\s'/:,?&]+)`)
	linkDatabase = lazy.Regexp(`(?:\bdbname\s*=\s*'?|://[^/]*/)([^\s'?&@]+)`)
)

func parseLink(connection string) (l link) {
	if !strings.ContainsAny(connection, "=:") {
		return link{name: connection}
	}
	if match := linkHost().FindStringSubmatch(connection); match != nil && !envdetect.IsLoopback(match[1]) {
		l.host = strings.ToLower(match[1])
	}
	if match := linkDatabase().FindStringSubmatch(connection); match != nil {
		l.database = match[1]
	}
	if l.host == "" && (l.database == "" || !view.Known(connection) || strings.Contains(connection, "service")) {
		l.name = view.Unknown
	}
	return l
}

// target returns the far end, given the server that dials it.
func (l link) target(near target.Target) target.Target {
	const source = "dblink's connection"
	switch {
	case l.host != "":
		far := target.Of(target.Host, l.host, source).With(target.Database, l.database, source)
		far.Via = []target.Target{near}
		return far
	case l.name == view.Unknown:
		return target.All(near, target.Target{Doubt: "prodgate cannot tell which server dblink reaches"})
	case l.name != "":
		return target.All(near, target.Of(target.Alias, l.name, source))
	}
	return near.With(target.Database, l.database, source)
}
