package framework

import (
	"path/filepath"
	"slices"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A setup is what an application's configuration says about its database.
type setup struct {
	// connections may each be the one. With none, the framework's default holds, which is local.
	connections []database.Connection
	// stage is the application's own switch, such as RAILS_ENV.
	stage envdetect.Setting
	// folder is where the path of a database file starts, if not in the working folder.
	folder string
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
	readable := slices.ContainsFunc(configured, func(c database.Connection) bool {
		return len(c.Servers) == 0 || view.Known(c.Servers[0].Host)
	})
	if application, ok := variables.Connection(); ok && !readable {
		return []database.Connection{application}
	}
	return configured
}

// target is a declaration's Target.
func (find finder) target(c *tool.Call) target.Target { return find(c).target(c.Scene()) }

func (s setup) target(scene envdetect.Scene) target.Target {
	var targets []target.Target
	exported := false
	for _, connection := range s.connections {
		t := connection.Target(scene).With(target.Alias, s.productionStage(scene), s.stage.Source)
		if s.holdsNothing(scene.View, connection.File) {
			t = t.With(target.Database, "scratch", "")
		}
		targets, exported = append(targets, t), exported || scene.View.Getenv(connection.Source) != ""
	}
	if len(targets) == 0 {
		here := scene.Here()
		if s.stage.Value == "test" { // settings that cannot be seen, as in a container, still set that database apart
			here = here.With(target.Database, s.stage.Value, s.stage.Source)
		}
		targets = append(targets, here)
	}
	// Production's settings seldom lie in the files that can be seen, so only a
	// variable that is already exported outweighs the switch.
	if stage := s.productionStage(scene); stage != "" && !exported {
		targets = slices.Insert(targets, 0, target.Of(target.Stage, stage, s.stage.Source))
	}
	return target.All(targets...)
}

// productionStage returns the stage if it is production, or may be.
func (s setup) productionStage(scene envdetect.Scene) string {
	if s.stage.Value == "" {
		return ""
	}
	if here := scene.Place(scene.Here()); here.Tier == target.NonProduction && !here.Local {
		return "" // a staging server runs in production mode too
	}
	if !view.Known(s.stage.Value) || scene.Place(target.Of(target.Stage, s.stage.Value, "")).Tier == target.Production {
		return s.stage.Value
	}
	return ""
}

// holdsNothing reports a database that is in memory, or in a file that is not there yet.
func (s setup) holdsNothing(v view.View, file string) bool {
	return file != "" && view.Known(v.Abs(file)) && !v.IsFile(file) && !v.IsFile(filepath.Join(s.folder, file))
}

// runs returns what judges code that cannot be read, such as tests or a task:
// it asks only if its database is production.
func (find finder) runs(what string) func(*tool.Call) {
	return func(c *tool.Call) {
		if s := find(c); len(s.connections) > 0 || s.stage.Value != "" {
			scene := c.Scene()
			t := s.target(scene)
			c.Emit(effect.Effect{
				Impact: tool.CannotTell, Does: "runs " + what + " against the project's database", OnlyProduction: true,
				Locate: func() target.Target { return t },
			})
			if scene.Place(t).Tier == target.Production {
				return
			}
		}
		c.Opaque()
	}
}

// sendsSQL reports what text does to the application's database.
func (find finder) sendsSQL(c *tool.Call, text string) {
	var connection database.Connection
	if s := find(c); len(s.connections) > 0 {
		connection = s.connections[0]
		connection.File = firstFile(c.View, connection.File, filepath.Join(s.folder, connection.File))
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
	return setup{connections: given(v, url.Or(envdetect.Setting{Value: view.Unknown, Source: "the database's URL in its configuration"})), stage: stage}
}
