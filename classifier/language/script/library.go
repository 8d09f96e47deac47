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
		return joinTables(pathFunctions(), fileFunctions(), processFunctions(), environmentFunctions(), httpFunctions(), dataFrameFunctions(), dotNetFunctions(),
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

// externalMember returns a member of a library, which for a few is a value that is known.
func (e *evaluator) externalMember(x *external, name string) value {
	if x.args == nil && (name == "default" || name == "promises" || name == "posix") {
		return x
	}
	if (name == "api_key" || name == "apiKey") && paidPart(x) != nil {
		return secret{unknown, name}
	}
	if isVariableName(name) && mentionsEnv(x) {
		return e.dictionaryEntry(e.environ, name, unknown) // its schema may have a default
	}
	member := x.member(name)
	switch member.name {
	case "os.environ", "process.env", "Bun.env", "Deno.env", "import.meta.env":
		return e.environ
	case "sys.argv", "process.argv", "Bun.argv":
		return e.argv
	case "Deno.args":
		return slice(e.argv, 2, nil)
	case "os.sep", "path.sep":
		return "/"
	case "sys.executable":
		return "python"
	case "process.execPath":
		return "node"
	case "import.meta.url":
		return "file://" + e.fileOf(e.unit)
	case "import.meta.filename":
		return e.fileOf(e.unit)
	case "import.meta.dirname", "import.meta.dir":
		return pathPart(filePath(e.fileOf(e.unit)), "parent")
	case "import.meta.main":
		return e.unit.isMain
	case "require.main":
		if e.unit.isMain {
			return e.lookUp("module")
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
func (e *evaluator) configure(library, key string, v value) {
	if e.settings[library] == nil {
		e.settings[library] = &arguments{named: &object{}}
	}
	e.settings[library].named.own(key).value = v
}

// setting returns what a library was given as its default under any of keys, or nil.
func (e *evaluator) setting(library string, keys ...string) value {
	if given := e.settings[library]; given != nil {
		return given.option(keys...)
	}
	return nil
}

// storeLibraries are clients whose calls become those of a command-line client of the same server.
func storeLibraries() table {
	return table{
		"redis ioredis valkey aioredis": redis, "pymongo motor mongodb": mongo, "mongoose": mongoose, "kubernetes @kubernetes/client-node": kubernetes,
		"elasticsearch opensearchpy @elastic/elasticsearch": elasticsearch, "paramiko fabric": secureShell, "google": googleCloud,
		"supabase @supabase/supabase-js": supabase, "git": gitPython, "sh": programByName,
	}
}
