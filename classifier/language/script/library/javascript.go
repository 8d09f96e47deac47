package library

import (
	"path/filepath"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/view"
)

// JavaScript includes TypeScript.
var JavaScript = &Language{
	parse:   syntax.ParseJavaScript,
	files:   script.Files(syntax.ParseJavaScript),
	reach:   reach.Node,
	modules: nodeModules{},
	argv: func(v view.View, file string) []string {
		if file == "" {
			return []string{"node"}
		}
		return []string{"node", v.Abs(file)}
	},
	methods:        map[string]string{"replace": "replaceFirst", "split": "splitAll"},
	sqlMethods:     "query",
	loopsOverPairs: true,
	chainsNull:     true,
}

type nodeModules struct{}

func (nodeModules) stems(s *Session, name string) []string {
	here := s.importingFolder()
	switch {
	case strings.IndexAny(name, "./") == 0:
		return []string{here.Abs(name)}
	case !view.Known(name), !strings.Contains(name, "/") && isKnownLibrary(&external{Name: name}), dependencyOn(here, name) != "":
		return nil
	}
	return aliasedStems(here, name)
}

func (s *Session) importingFolder() view.View { return s.View.Chdir(filepath.Dir(s.FileOf(s.Unit))) }

func (nodeModules) find(v view.View, stem string) string {
	if plain, isCompiled := strings.CutSuffix(stem, ".js"); isCompiled && !v.IsFile(stem) {
		stem = plain
	}
	return firstFile(v, stem, "", ".ts", ".js", ".mjs", ".cjs", ".tsx", ".jsx", ".json", "/index.ts", "/index.js")
}

func (nodeModules) folder(*Session, string) *object { return nil }

func (nodeModules) newScope(s *Session, u *script.Unit) *object {
	scope, own, exports := s.NewScope(nil, script.Module), s.NewScope(nil, script.Instance), &object{}
	own.Put("exports", exports)
	scope.Put("module", own)
	scope.Put("exports", exports)
	scope.Put("__filename", s.FileOf(u))
	scope.Put("__dirname", filepath.Dir(s.FileOf(u)))
	return scope
}

// exports returns what CommonJS code has assigned to module.exports, or else the module.
func (nodeModules) exports(scope *object) value {
	if exports := script.Field(scope.Get("module"), "exports"); exports != nil && exports != scope.Get("exports") {
		if o, isObject := exports.(*object); isObject && o.Role == script.Dictionary {
			o.Put("default", o)
			return o
		}
		scope.Put("default", exports)
	}
	return scope
}

func (nodeModules) member(s *Session, scope *object, name string) value {
	if exported := script.Field(scope.Get("exports"), name); exported != nil {
		return exported
	}
	if found := scope.Held(name); found != nil {
		return found
	}
	if name == "default" {
		return scope
	}
	if exported := scope.Get("default"); exported != nil && !script.HasRole(exported, script.Module) {
		return s.Member(exported, name)
	}
	return nil
}

func (nodeModules) missing(s *Session, name string) value {
	s.HasUnread = s.HasUnread || startsWithAny(name, ". / ~ # @/") || loadsProject(name) ||
		startsWithAny(dependencyOn(s.importingFolder(), name), "workspace: file: link:") // another part of the repository
	return nil
}

// loadsProject reports a package that finds the project's files by itself, and runs them.
func loadsProject(name string) bool {
	const loaders lexicon.Set = `next nuxt sails egg payload @strapi/strapi @fastify/autoload @hapi/glue loopback-boot
		consign require-all umzug mocha jest`
	return loaders.Has(name) || startsWithAny(name, "next/dist/cli/ next/dist/server/")
}

// mayBeOwn is false, since the project's modules are told by their paths.
func (nodeModules) mayBeOwn(string) bool { return false }
