package library

import (
	"strings"
	"sync"

	"prodgate/classifier/language/request"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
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
	isHidden := d.hidden || s.HasUnread || d.inModules && (s.calledUnread || s.lostTrack || d.unexplained)
	// A file of variables whose path was not worked out may be any of the project's.
	knowsFiles := view.Known(strings.Join(s.dotenvsRead, ""))
	switch isUnexplained := d.last != nil && !d.used && (d.unexplained || s.calledUnread); {
	case !isHidden && !d.mayBeHidden && !isUnexplained:
		return false
	case !isHidden && knowsFiles: // another's library loads none of the project's files
		code.EnvFiles = append([]string{}, s.dotenvsRead...)
	}
	if d.last != nil {
		code.Also, code.KnowsDatabase, code.Builds = d.last.locate(), knowsFiles, false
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

const flaskDatabase = "SQLALCHEMY_DATABASE_URI"

// followConfiguration notes the database that a call gives to Django or to Flask.
func (c *Call) followConfiguration() {
	switch module := c.View.Getenv("DJANGO_SETTINGS_MODULE"); {
	case c.Callee.Name == "django.setup" && module != "" && view.Known(module):
		c.chooseDatabase(c.Index(c.Member(c.importModule(module), "DATABASES"), "default"))
	case c.Callee.Name == "django.conf.settings.configure":
		c.chooseDatabase(c.Index(script.OrUnknown(c.Option("DATABASES")), "default"))
	case !c.passes(".config."):
	case c.Option(flaskDatabase) != nil:
		c.chooseDatabase(c.Option(flaskDatabase))
	case strings.HasPrefix(c.method(), "from_") && !script.Is[*object](c.Arg(0)): // settings that are not followed
		c.databases.last = nil
	}
}

// chooseDatabase takes a URL, or an entry of Django's DATABASES, for the application's.
// One that is in doubt leaves the matter to the project's configuration.
func (s *Session) chooseDatabase(chosen value) {
	address := script.Text(chosen)
	if entry, isTable := chosen.(*object); isTable {
		part := func(key string) string { return script.Text(entry.Get(key)) }
		address = "postgres://" + part("HOST") + ":" + strings.Trim(part("PORT"), unknown) + "/" + part("NAME")
		if strings.Contains(part("ENGINE"), "sqlite") {
			address = "sqlite:///" + part("NAME")
		} else if strings.Contains(part("ENGINE"), "mysql") {
			address = "mysql" + strings.TrimPrefix(address, "postgres")
		}
	}
	s.databases.last = nil
	if strings.Contains(address, "://") && view.Known(request.Host(address)) {
		s.databases.last = s.At(script.Site{Arguments: script.Positional(address)}).connect("")
	}
}
