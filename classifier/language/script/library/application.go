package library

import (
	"sync"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/target"
)

// ownCode describes the program as a run of its project's code.
func (s *Session) ownCode() owncode.Code {
	if s.entry != nil {
		return owncode.Program(s.language.reach, s.entry)
	}
	return owncode.Code{Run: reach.Run{Language: s.language.reach}, Operation: tool.ProgramName(s.Inv.Args[0]), What: "application code"}
}

// reportHidden accounts for what code that was not read may reach, and reports whether that stops the command.
// It is the database that the program has plainly chosen, or else all that its project's configuration names.
func (s *Session) reportHidden() (stops bool) {
	d, code := s.databases, s.ownCode()
	isHidden := d.hidden || s.HasUnread
	switch isUnexplained := d.last != nil && !d.used && (d.unexplained || s.calledUnread); {
	case !isHidden && !d.mayBeHidden && !isUnexplained:
		return false
	case !isHidden: // another's library loads none of the project's files
		code.EnvFiles = append([]string{}, s.dotenvsRead...)
	}
	if d.last != nil {
		code.Also, code.KnowsDatabase, code.Builds = d.last.locate(), true, false
	}
	return owncode.Judge(s.Walk, s.Invocation(nil, s.Inv.Args...), code)
}

// applicationConnection returns the database that the project's configuration names.
func (s *Session) applicationConnection() *connection {
	scene := s.Walk.Scene(s.View)
	return &connection{dialect: sql.PostgreSQL, locate: sync.OnceValue(func() target.Target {
		return reach.Either(scene, s.applicationDatabases(scene))
	})}
}

func (s *Session) applicationDatabases(scene envdetect.Scene) []reach.Server {
	return reach.Of(scene, s.ownCode().Run).Chosen("")
}
