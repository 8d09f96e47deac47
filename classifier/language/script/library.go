package script

import (
	"strings"
	"sync"

	"prodgate/classifier/guard/paid"
)

// A handler evaluates a call of a library.
type handler func(*call) value

// A table gives handlers by name. A key may hold several names, with spaces between them.
type table map[string]handler

func joinTables(tables ...table) table {
	joined := table{}
	for _, t := range tables {
		for names, handle := range t {
			for name := range strings.FieldsSeq(names) {
				joined[name] = handle
			}
		}
	}
	return joined
}

// The tables are built on first use. They are assigned in init because their handlers refer back to them.
var (
	// builtins take their arguments as they are, choices and all.
	builtins func() table
	// libraryFunctions are found by a function's whole name, and libraries by the module's.
	libraryFunctions, libraries func() table
)

func init() {
	builtins = sync.OnceValue(func() table {
		return joinTables(builtinFunctions(), printers(), mockFunctions())
	})
	libraryFunctions = sync.OnceValue(func() table {
		return joinTables(pathFunctions(), fileFunctions(), processFunctions(), environmentFunctions(), httpFunctions(), dataFrameFunctions(),
			patternFunctions(), bucketFunctions(), settingsFunctions())
	})
	libraries = sync.OnceValue(func() table {
		return joinTables(httpLibraries(), awsLibraries(), databaseLibraries(), storeLibraries(), table{"commander": commander})
	})
}

// libraryOf returns the name under which x's library is listed.
func libraryOf(x *external) string {
	root := x.root()
	if strings.HasPrefix(root, "@aws-sdk/") {
		return "@aws-sdk"
	}
	if name, _, _ := strings.Cut(root, "/"); !strings.HasPrefix(root, "@") {
		return name // drizzle-orm/pg-core is drizzle-orm
	}
	return root
}

var moduleAliases = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"fs/promises": "fs", "fs-extra": "fs", "graceful-fs": "fs", "path/posix": "path", "posixpath": "os.path", "node-fetch": "fetch",
		"cross-fetch": "fetch", "mysql2/promise": "mysql2", "@dotenvx/dotenvx": "dotenv", "fast-glob": "glob", "zx/globals": "zx", "bun": "Bun",
	}
})

func isKnownLibrary(x *external) bool {
	sdk, _ := paid.FindSDK(x.name)
	return IsInert(x.root()) || libraries()[libraryOf(x)] != nil || libraryFunctions()[x.name] != nil || sdk != nil
}

// OnMember implements script.Runtime.
func (s *session) OnMember(owner value, name string) value {
	switch o := owner.(type) {
	case *external:
		return s.externalMember(o, name)
	case *object:
		if o.role == module {
			return s.moduleMember(o, name)
		}
	case filePath:
		return pathPart(o, name)
	case pattern: // a method that is handed on, as to filter
		return &partial{positional(&external{name: "re." + name}, o.source)}
	case string:
		if name == "value" || name == "name" && strings.HasSuffix(o, temporaryName) { // of an Enum, or a TemporaryDirectory
			return o
		}
	case *openFile:
		if name == "name" {
			return o.path
		}
	case *list:
		if (name == "length" || name == "count") && o.isExact() {
			return len(o.items)
		}
	}
	return nil
}

// OnAssign implements script.Runtime.
func (s *session) OnAssign(owner *external, name string, v value) {
	if owner.name == "sys" && name == "argv" && len(textsOf(v)) > 0 {
		s.argv, s.parsed = s.sequence(v), *newParsedArguments(textsOf(v))
	}
	s.configure(owner.root(), name, v)
}

// externalMember returns a member of a library, which for a few is a value that is known.
func (s *session) externalMember(x *external, name string) value {
	if x.args == nil && (name == "default" || name == "promises" || name == "posix") {
		return x
	}
	if (name == "api_key" || name == "apiKey") && paidPart(x) != nil {
		return secret{unknown, name}
	}
	if isVariableName(name) && mentionsEnv(x) {
		return s.dictionaryEntry(s.environ, name, unknown) // its schema may have a default
	}
	member := x.member(name)
	switch member.name {
	case "os.environ", "process.env", "Bun.env", "Deno.env", "import.meta.env":
		return s.environ
	case "sys.argv", "process.argv", "Bun.argv":
		return s.argv
	case "Deno.args":
		return slice(s.argv, 2, nil)
	case "os.sep", "path.sep":
		return "/"
	case "sys.executable":
		return "python"
	case "process.execPath":
		return "node"
	case "import.meta.url":
		return "file://" + s.fileOf(s.unit)
	case "import.meta.filename":
		return s.fileOf(s.unit)
	case "import.meta.dirname", "import.meta.dir":
		return pathPart(filePath(s.fileOf(s.unit)), "parent")
	case "import.meta.main":
		return s.unit.isMain
	case "require.main":
		if s.unit.isMain {
			return s.lookUp("module")
		}
		return null{}
	case "sys.stdin", "process.stdin":
		return &openFile{path: standardInput}
	case "Bun.sql", "Bun.SQL": // which is used as that client is
		return &external{name: "postgres"}
	case "zx.fs", "zx.path", "zx.glob", "undici.fetch", "globalThis.fetch", "globalThis.process", "builtins.open", "io.open":
		return &external{name: name}
	}
	return member
}

// configure records a library's setting, as in openai.base_url = ….
func (s *session) configure(library, key string, v value) {
	if s.settings[library] == nil {
		s.settings[library] = &arguments{named: &object{}}
	}
	s.settings[library].named.own(key).value = v
}

// setting returns what a library was given as its default under any of keys, or nil.
func (s *session) setting(library string, keys ...string) value {
	if given := s.settings[library]; given != nil {
		return given.option(keys...)
	}
	return nil
}

// storeLibraries are clients whose calls become those of a command-line client of the same server.
func storeLibraries() table {
	return table{
		"redis ioredis valkey aioredis": redis, "pymongo motor mongodb mongosh": mongo, "mongoose": mongoose, "kubernetes @kubernetes/client-node": kubernetes,
		"elasticsearch opensearchpy @elastic/elasticsearch": elasticsearch, "paramiko fabric": secureShell, "google": googleCloud,
		"supabase @supabase/supabase-js": supabase, "git": gitPython, "sh": programByName,
	}
}

// defaults returns all that configure has recorded of a library, or nil.
func (s *session) defaults(library string) *arguments { return s.settings[library] }
