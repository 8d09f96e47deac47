package framework

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/guard/local"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A setup is what an application's configuration says about its database.
type setup struct {
	// connections may each be the one. With none, the project's reach decides.
	connections []database.Connection
	// exact says that no other setting can be the tool's: with no connection, it has none or its local default.
	exact bool
	// routed says that the application may send a query to any of its databases.
	routed bool
	// byConvention says that the connection is a usual variable in .env, which the application may load from another file.
	byConvention bool
	// stage is the application's own switch, such as RAILS_ENV.
	stage envdetect.Setting
	// folder is where the application lies, and the path of a database file starts, if not in the working folder.
	folder string
	// run is what the framework knows of how the rest of the configuration is loaded.
	run reach.Run
}

// A finder reads one framework's configuration.
type finder func(*tool.Call) setup

// found returns the connection in a list, if there is one.
func found(connection database.Connection, ok bool) []database.Connection {
	if !ok {
		return nil
	}
	return []database.Connection{connection}
}

// given returns the connection that a string names, if it is not empty.
func given(v view.View, text envdetect.Setting) []database.Connection {
	if text.Value == "" {
		return nil
	}
	return []database.Connection{database.Resolve(v, text)}
}

// orApplication falls back on the conventional variables where the
// configuration says nothing, or nothing that can be read.
func orApplication(configured []database.Connection, variables database.Variables) []database.Connection {
	if application, ok := variables.Connection(); ok && !slices.ContainsFunc(configured, isRead) {
		return []database.Connection{application}
	}
	return configured
}

// target is a declaration's Target.
func (find finder) target(c *tool.Call) target.Target {
	return reach.FromLikelyFolder(c.Scene(), func(scene envdetect.Scene) target.Target {
		moved := *c
		moved.View = scene.View
		return find(&moved).target(scene)
	})
}

func (s setup) reachRun() reach.Run {
	s.run.Entry, s.run.Stage = cmp.Or(s.run.Entry, s.folder), s.run.Stage.Or(s.stage)
	return s.run
}

func (s setup) target(scene envdetect.Scene) target.Target {
	// Where the evaluator lost its way in a library, the scan may still see every setting's value.
	isLost := s.run.Language == reach.Node && !slices.ContainsFunc(s.connections, isRead)
	if len(s.connections) > 0 && !isLost && !s.routed && !s.byConvention {
		return s.targetOf(scene, s.connections)
	}
	all, servers := s.candidates(scene)
	if len(s.connections) > 0 && s.byConvention {
		variable, _, _ := strings.Cut(s.connections[0].Source, " ")
		isOther := func(server reach.Server) bool { return !strings.HasPrefix(server.Source+" ", variable+" ") }
		servers = slices.DeleteFunc(servers, isOther)
		all.HasUnread = len(servers) == 0
	}
	switch {
	case len(s.connections) > 0 && s.routed && servers != nil:
		return target.All(s.targetOf(scene, s.connections), reach.Either(scene, servers))
	case len(s.connections) > 0 && (all.HasUnread || servers == nil):
		return s.targetOf(scene, s.connections)
	case len(servers) == 1:
		return s.targetOf(scene, []database.Connection{servers[0].Connection})
	case len(servers) > 1:
		return s.withStage(scene, reach.Either(scene, servers), servers[0].Source)
	case all.Root != "" && scene.View.Remote() == nil:
		return s.withStage(scene, target.Target{Doubt: "no setting that names the project's database was found"}, "")
	case s.stage.Value == "test": // settings that cannot be seen, as in a container, still set that database apart
		return scene.Here().With(target.Database, s.stage.Value, s.stage.Source)
	}
	return s.withStage(scene, scene.Here(), "")
}

// candidates returns the databases in the project's reach, or those of them that the tool's selector picks.
func (s setup) candidates(scene envdetect.Scene) (all reach.Reach, servers []reach.Server) {
	if s.exact {
		return all, nil
	}
	run := s.reachRun()
	if all = reach.Of(scene, run); all.Chosen("") == nil && all.Root != "" && all.Root != scene.Project {
		run.Entry = filepath.Dir(all.Root) // a library takes its settings from an application beside it
		all.Servers = reach.Of(scene, run).Servers
	}
	if servers = all.Chosen(s.run.Choice); servers == nil {
		servers = all.Chosen("")
	}
	return all, servers
}

func (s setup) targetOf(scene envdetect.Scene, connections []database.Connection) target.Target {
	var targets []target.Target
	for _, connection := range connections {
		connection.File = s.fileOf(scene.View, connection)
		t := pinpointed(scene.View, connection).Target(scene).With(target.Alias, reach.ProductionStage(scene, s.stage.Value), s.stage.Source)
		if file := connection.File; file != "" && view.Known(scene.View.Abs(file)) && !scene.View.IsFile(file) {
			t = t.With(target.Database, "scratch", "") // it is in memory, or not there yet
		}
		targets = append(targets, t)
	}
	return s.withStage(scene, target.All(targets...), connections[0].Source)
}

// withStage adds a switch that says production. Production's settings seldom lie in the files
// that can be seen, so only a source that is a variable, and already exported, outweighs it.
func (s setup) withStage(scene envdetect.Scene, t target.Target, source string) target.Target {
	variable, _, _ := strings.Cut(source, " ")
	if stage := reach.ProductionStage(scene, s.stage.Value); stage != "" && scene.View.Getenv(variable) == "" {
		return target.All(target.Of(target.Stage, stage, s.stage.Source), t)
	}
	return t
}

// fileOf returns the path of a database's file, which starts at the application's folder if it is found there.
func (s setup) fileOf(v view.View, c database.Connection) string {
	path := filepath.Join(s.folder, c.File)
	if c.File != "" && !filepath.IsAbs(c.File) && v.Abs(path) != v.Abs(c.File) && v.IsFile(path) {
		return path
	}
	return c.File
}

// in returns the finder of a framework that has no lookup of its own.
func in(language reach.Language) finder {
	return func(*tool.Call) setup { return setup{run: reach.Run{Language: language}} }
}

// runs returns what judges application code, which is not read. A task that only builds or generates reaches nothing.
func (find finder) runs(what string) func(*tool.Call) {
	return func(c *tool.Call) {
		if strings.HasPrefix(what, "an application") && owncode.OnlyBuilds(c.Verb, c.Object(0)) {
			c.Opaque()
			return
		}
		find(c).judge(c, what)
	}
}

// tests judges a test run, of the first file or folder among the operands.
func (find finder) tests(c *tool.Call) {
	s := find(c)
	s.run.Tests, s.run.Program = true, c.Name
	for _, operand := range c.Operands {
		path, _, _ := strings.Cut(strings.TrimSuffix(operand, "/..."), "::")
		if _, isSource := reach.LanguageOf(path); isSource && c.View.IsFile(path) {
			s.run.TestFiles = append(s.run.TestFiles, path)
		}
		if s.run.Entry != "" || s.folder != "" || !strings.ContainsAny(path, "/.") && len(c.Operands) > 1 {
			continue
		}
		if c.View.IsFile(path) {
			s.run.Entry = filepath.Dir(path)
		} else if c.View.IsDir(path) {
			s.run.Entry = path
		}
	}
	s.judge(c, "tests")
}

func (s setup) judge(c *tool.Call, what string) {
	code := owncode.Code{Run: s.reachRun(), Operation: c.Operation(), What: what}
	code.Command = owncode.Command{Framework: c.Name, Root: s.folder, Name: c.Verb, Args: c.Args[1:]}
	if len(s.connections) > 0 {
		code.Also = s.targetOf(c.Scene(), s.connections)
		code.IsRelational = s.connections[0].Scheme != "mongodb"
		code.KnowsDatabase = !s.routed && !slices.ContainsFunc(s.connections, func(c database.Connection) bool { return !isRead(c) })
	} else if stage := reach.ProductionStage(c.Scene(), s.stage.Value); stage != "" && c.View.Getenv("DATABASE_URL") == "" {
		code.Also = target.Of(target.Stage, stage, s.stage.Source)
	}
	if c.IsDryRun() {
		c.Report(tool.Read, "makes a dry run")
	} else if !owncode.Judge(c.Walk, c.Invocation, code) {
		c.Opaque()
	}
}

func isRead(c database.Connection) bool { return len(c.Servers) == 0 || view.Known(c.Servers[0].Host) }

// sendsSQL reports what text does to the application's database.
func (find finder) sendsSQL(c *tool.Call, text string) {
	var connection database.Connection
	if s := find(c); len(s.connections) > 0 {
		connection = s.connections[0]
		connection.File = s.fileOf(c.View, connection)
	}
	effects := sql.Effects(sql.DialectOf(connection.Scheme), text, c.Locate)
	for _, e := range effects {
		c.Emit(e)
	}
	local.BackUpBeforeLoss(c, connection.File, effects)
}

// required returns the setup of a tool that has no default: a URL that is not
// found is in some place that was not read.
func required(v view.View, url, stage envdetect.Setting) setup {
	url = url.Or(envdetect.Setting{Value: view.Unknown, Source: "the database's URL in its configuration"})
	return setup{connections: given(v, url), stage: stage}
}
