package script

import (
	"path/filepath"
	"strings"

	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

// JavaScript includes TypeScript.
var JavaScript = &Language{
	parse:   syntax.ParseJavaScript,
	files:   Files(syntax.ParseJavaScript),
	modules: nodeModules{},
	argv: func(v view.View, file string) []string {
		if file == "" {
			return []string{"node"}
		}
		return []string{"node", v.Abs(file)}
	},
	methods:    map[string]string{"replace": "replaceFirst", "split": "splitAll"},
	sqlMethods: "query",
}

type nodeModules struct{}

func (nodeModules) stems(s *session, name string) []string {
	if len(name) > 2 && (name[:2] == "@/" || name[:2] == "~/") {
		return []string{s.view.Abs("src" + name[1:]), s.view.Abs(name[2:])}
	}
	if strings.IndexAny(name, "./") != 0 {
		return nil
	}
	return []string{s.view.Chdir(filepath.Dir(s.fileOf(s.unit))).Abs(name)}
}

func (nodeModules) find(v view.View, stem string) string {
	if plain, isCompiled := strings.CutSuffix(stem, ".js"); isCompiled && !v.IsFile(stem) {
		stem = plain
	}
	return firstFile(v, stem, "", ".ts", ".js", ".mjs", ".cjs", ".tsx", ".jsx", ".json", "/index.ts", "/index.js")
}

func (nodeModules) folder(*session, string) *object { return nil }

func (nodeModules) newScope(s *session, u *unit) *object {
	scope, own, exports := s.newScope(nil, module), s.newScope(nil, instance), &object{}
	own.put("exports", exports)
	scope.put("module", own)
	scope.put("exports", exports)
	scope.put("__filename", s.fileOf(u))
	scope.put("__dirname", filepath.Dir(s.fileOf(u)))
	return scope
}

// exports returns what CommonJS code has assigned to module.exports, or else the module.
func (nodeModules) exports(scope *object) value {
	if exports := field(field(scope, "module"), "exports"); exports != nil && exports != field(scope, "exports") {
		if o, isObject := exports.(*object); isObject && o.role == dictionary {
			o.put("default", o)
			return o
		}
		scope.put("default", exports)
	}
	return scope
}

func (nodeModules) member(s *session, scope *object, name string) value {
	if exported := field(field(scope, "exports"), name); exported != nil {
		return exported
	}
	if found := scope.find(name); found != nil && found.value != nil {
		return found.value
	}
	if name == "default" {
		return scope
	}
	if exported := field(scope, "default"); exported != nil && !hasRole(exported, module) {
		return s.member(exported, name)
	}
	return nil
}

func (nodeModules) missing(s *session, name string) value {
	s.hasUnread = s.hasUnread || strings.IndexAny(name, "./~#") == 0 || strings.HasPrefix(name, "@/")
	return nil
}

// mayBeOwn is false, since the project's modules are told by their paths.
func (nodeModules) mayBeOwn(string) bool { return false }
