// Package sql reads SQL text, which may be partly unknown, and says what it
// would do. It knows each dialect's quoting and verbs, not its whole grammar.
package sql

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// Effects returns what text does on the server that locate finds, ready to be
// reported. Text that changes nothing has one effect, a read.
func Effects(dialect Dialect, text string, locate func() target.Target) []effect.Effect {
	session := Session{Dialect: dialect, Locate: locate}
	session.Run(text)
	return session.Close()
}

// A Session is one connection, whose transaction and temporary tables last
// from one piece of text to the next.
type Session struct {
	Dialect Dialect
	// Locate finds the server.
	Locate func() target.Target
	// Variables, if not nil, are filled in for psql's :name.
	Variables map[string]string
	// Command, if set, takes the client's own commands, such as `\i` or ".read".
	// Without it they cannot be told.
	Command func(name, argument string)
	// ReadOnly says that the connection's transactions are read-only unless they ask otherwise.
	ReadOnly bool
	// StopsAtError says that nothing runs after a statement that fails.
	StopsAtError bool
	// Made lists the databases that are new if the session has not stopped.
	Made []string

	database      string // chosen by USE
	temporary     map[string]bool
	inTransaction bool
	beganReadOnly bool
	// undone holds what a ROLLBACK took back, until it is certain that no COMMIT stands beside it.
	pending, undone, done tally
}

// Run reads text.
func (s *Session) Run(text string) {
	p := parser{lexer: newLexer(s.Dialect, text), emit: s.take}
	p.variables = s.Variables
	p.parse()
}

// Unread adds input that cannot be read. does ends the sentence "this …".
func (s *Session) Unread(does string) {
	s.take(step{impact: effect.CannotTell, operation: "unread", does: does})
}

// Use moves the session to another database of the same server.
func (s *Session) Use(database string) { s.database = database }

func (s *Session) take(next step) {
	switch next.kind {
	case changes:
		s.change(next)
	case allowsWrites:
		s.ReadOnly, s.beganReadOnly = false, false
	case begins, beginsReadOnly:
		s.settleRollback()
		s.beganReadOnly = next.kind == beginsReadOnly
		s.inTransaction = s.Dialect != CQL && s.Dialect != ClickHouse
	case commits:
		// With no BEGIN since a ROLLBACK, the two are branches of an IF, or that one went to a savepoint.
		s.undone.moveTo(&s.done)
		s.endTransaction(&s.done)
	case rollsBack:
		s.endTransaction(&s.undone)
	case makesTemporary:
		if s.temporary == nil {
			s.temporary = map[string]bool{}
		}
		s.temporary[strings.ToLower(strings.Join(next.names, ""))] = true
	case usesDatabase:
		s.Use(strings.Join(next.names, ""))
	case commandsClient:
		if s.Command != nil {
			s.Command(next.operation, next.does)
		} else {
			s.Unread("runs the client's command " + next.operation)
		}
	}
}

func (s *Session) endTransaction(into *tally) {
	s.pending.moveTo(into)
	s.inTransaction, s.beganReadOnly = false, false
}

func (s *Session) settleRollback() {
	for i := range s.undone.entries {
		if e := &s.undone.entries[i]; e.impact == effect.Destructive {
			e.impact, e.erases, e.does = effect.Write, false, "tries, and rolls back, SQL that "+e.does
		}
	}
	s.undone.moveTo(&s.done)
}

func (s *Session) change(next step) {
	if next.link != (link{}) { // out of reach of this session's transaction
		s.done.add(entry{likeness{next.does, "", next.link, next.impact, next.erases}, next.operation, next.names})
		return
	}
	if next.onTable && len(next.names) > 0 && s.onlyTemporary(next) || next.mayOnlyRead && (s.ReadOnly || s.beganReadOnly) {
		return
	}
	if next.impact == effect.Destructive && len(next.names) > 0 && all(next.names, plainlyTemporary) {
		next.impact = effect.Write
	}
	if next.makesDatabase && s.StopsAtError {
		s.Made = append(s.Made, next.names...)
	}
	if next.erases && next.onDatabase && len(next.names) == 1 && view.Known(next.names[0]) && slices.Contains(s.Made, next.names[0]) {
		next.impact, next.erases = effect.Write, false
		s.Made = slices.DeleteFunc(s.Made, func(name string) bool { return name == next.names[0] })
	}
	if !next.onRows && next.impact != effect.CannotTell && !grammars[s.Dialect].undoesSchema || next.onDatabase {
		s.endTransaction(&s.done) // such a statement ends the transaction, or cannot be in one
	}
	into := &s.done
	if s.inTransaction {
		into = &s.pending
	}
	into.add(entry{likeness{next.does, s.databaseOf(next), link{}, next.impact, next.erases}, next.operation, next.names})
}

// onlyTemporary reports whether a step touches only the session's temporary tables.
// Once one is dropped, its name means a lasting table again.
func (s *Session) onlyTemporary(next step) bool {
	return all(next.names, func(name string) bool {
		name = strings.ToLower(name)
		temporary := s.temporary[name] || strings.HasPrefix(name, "pg_temp.") ||
			s.Dialect == TSQL && (strings.HasPrefix(name, "#") || strings.HasPrefix(name, "@"))
		if next.drops() {
			delete(s.temporary, name)
		}
		return temporary
	})
}

func all(names []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !holds(name) })
}

func plainlyTemporary(name string) bool { return target.PlainlyTemporary(lastPart(name)) }

// Close ends the connection and returns its effects, like statements joined
// into one. The session may then be used again, as a new connection.
func (s *Session) Close() []effect.Effect {
	s.settleRollback()
	s.endTransaction(&s.done)
	effects := s.done.effects(s.Locate)
	s.done, s.temporary, s.database = tally{}, nil, ""
	return effects
}

// databaseOf returns the database that a step names or runs in, or "" for the connection's.
func (s *Session) databaseOf(next step) string {
	for _, name := range next.names {
		if next.onDatabase {
			return name
		}
		if next.onTable && strings.Count(name, ".")+1 == grammars[s.Dialect].databaseParts {
			return name[:strings.IndexByte(name, '.')]
		}
	}
	return s.database
}
