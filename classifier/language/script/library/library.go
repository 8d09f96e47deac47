// Package library is the runtime of Python and JavaScript: their modules, their
// built-in functions, and what a call of each known library amounts to. That is
// said as ordinary invocations, requests and SQL, so that no rule is written twice.
package library

import (
	"strings"
	"sync"

	"prodgate/classifier/guard/paid"
	"prodgate/classifier/language/script"
)

// A handler evaluates a call of a library.
type handler func(*Call) value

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
		return joinTables(builtinFunctions(), typeFunctions(), printers(), mockFunctions())
	})
	libraryFunctions = sync.OnceValue(func() table {
		return joinTables(pathFunctions(), fileFunctions(), processFunctions(), environmentFunctions(), httpFunctions(),
			databaseFunctions(), patternFunctions(), settingsFunctions(), formatFunctions(),
			table{"s3fs.S3FileSystem().rm awswrangler.s3.delete_objects": emptyBucket})
	})
	libraries = sync.OnceValue(func() table { return joinTables(knownLibraries()) })
}

func knownLibraries() table {
	return table{
		"commander":       commander,
		"yargs":           yargs,
		"minimist":        minimist,
		"zod envalid joi": schema,

		postgresDrivers:   driverFor("postgres"),
		mysqlDrivers:      driverFor("mysql"),
		sqliteDrivers:     driverFor("sqlite"),
		otherDrivers:      driverFor(""),
		mappers:           mapper,
		"@prisma/adapter": (*Call).handle,

		"redis ioredis valkey aioredis":                     redis,
		"pymongo motor mongodb mongosh":                     mongo,
		"mongoose":                                          mongoose,
		"elasticsearch opensearchpy @elastic/elasticsearch": elasticsearch,
		"supabase @supabase/supabase-js":                    supabase,

		"boto3 aioboto3 botocore": boto,
		"@aws-sdk":                awsVersion3,
		"aws-sdk":                 awsVersion2,
		"google @google-cloud/storage @google-cloud/bigquery":   googleCloud,
		"firebase-admin firebase_admin @google-cloud/firestore": firebase,
		"kubernetes @kubernetes/client-node":                    kubernetes,
		"docker dockerode":                                      docker,

		"requests niquests httpx aiohttp urllib3 " + nodeClients: httpClient,
		"paramiko fabric pysftp scp":                             secureShell,
		"smtplib nodemailer":                                     smtp,
		paymentLibraries:                                         payment,
		"git":                                                    gitPython,
		"sh":                                                     programByName,
		"github octokit @octokit/rest @octokit/core @octokit/action @actions/github": gitHub,
	}
}

// libraryOf returns the name under which x's library is listed.
func libraryOf(x *external) string {
	root := x.Root()
	if strings.HasPrefix(root, "@aws-sdk/") {
		return "@aws-sdk"
	}
	if strings.HasPrefix(root, "@prisma/adapter-") {
		return "@prisma/adapter"
	}
	if name, _, _ := strings.Cut(root, "/"); !strings.HasPrefix(root, "@") {
		return name // drizzle-orm/pg-core is drizzle-orm
	}
	return root
}

var moduleAliases = sync.OnceValue(func() map[string]string {
	return map[string]string{
		"fs/promises": "fs", "fs-extra": "fs", "graceful-fs": "fs", "path/posix": "path", "posixpath": "os.path",
		"node-fetch": "fetch", "cross-fetch": "fetch", "mysql2/promise": "mysql2", "@dotenvx/dotenvx": "dotenv",
		"fast-glob": "glob", "zx/globals": "zx", "bun": "Bun",
	}
})

func isKnownLibrary(x *external) bool {
	sdk, _ := paid.FindSDK(x.Name)
	return IsInert(x.Root()) || libraries()[libraryOf(x)] != nil || libraryFunctions()[x.Name] != nil || sdk != nil
}

// OnMember implements script.Runtime.
func (s *Session) OnMember(owner value, name string) value {
	switch o := owner.(type) {
	case *external:
		return s.externalMember(o, name)
	case *object:
		if o.Role == script.Module {
			return s.moduleMember(o, name)
		}
	case null:
		if s.language.chainsNull {
			return o
		}
	case script.Path:
		return PathPart(o, name)
	case pattern: // a method that is handed on, as to filter
		return &script.Partial{Arguments: script.Positional(&external{Name: "re." + name}, o.source)}
	case string:
		if name == "value" || name == "name" && strings.HasSuffix(o, temporaryName) { // of an Enum, or a TemporaryDirectory
			return o
		}
		return urlPart(o, name)
	case *openFile:
		if name == "name" {
			return o.path
		}
	case *list:
		if (name == "length" || name == "count") && o.IsExact() {
			return len(o.Items)
		}
	}
	return nil
}

// OnAssign implements script.Runtime.
func (s *Session) OnAssign(owner *external, name string, v value) {
	if owner.Name == "sys" && name == "argv" && len(script.Texts(v)) > 0 {
		s.argv, s.parsed = s.Sequence(v), newParsedArguments(script.Texts(v))
	}
	if alchemies.Has(owner.Root()) && strings.Contains(owner.Name, "().") { // a row, which its session will save
		s.databases.hidden = true
	}
	if name == flaskDatabase {
		s.chooseDatabase(v)
	}
	if !strings.Contains(owner.Name, "(") {
		s.replace(owner.Member(name), v)
	}
	s.Configure(owner.Root(), name, v)
}

// externalMember returns a member of a library, which for a few is a value that is known.
func (s *Session) externalMember(x *external, name string) value {
	if x.Args == nil && (name == "default" || name == "promises" || name == "posix") {
		return x
	}
	if (name == "api_key" || name == "apiKey") && paidPart(x) != nil {
		return script.Secret{Text: unknown, Name: name}
	}
	if isVariableName(name) && mentionsEnv(x) {
		return s.variableOr(name, declaredDefault(x, name))
	}
	if section := s.Setting("configparser", name); section != nil && x.Root() == "configparser" {
		return section
	}
	if name == "args" && x.Root() == "commander" {
		return s.parsed.operandList()
	}
	if name == "argv" && libraryOf(x) == "yargs" {
		return s.runYargs(nil)
	}
	member := x.Member(name)
	if replacement := s.replaced.Find(member.Name); replacement != nil {
		return replacement.Value
	}
	switch member.Name {
	case "os.environ", "process.env", "Bun.env", "Deno.env", "import.meta.env":
		return s.Environ
	case "sys.argv", "process.argv", "Bun.argv":
		return s.argv
	case "Deno.args":
		return script.Slice(s.argv, 2, nil)
	case "os.sep", "path.sep":
		return "/"
	case "sys.executable":
		return "python"
	case "process.execPath":
		return "node"
	case "import.meta.url":
		return "file://" + s.FileOf(s.Unit)
	case "import.meta.filename":
		return s.FileOf(s.Unit)
	case "import.meta.dirname", "import.meta.dir":
		return PathPart(script.Path(s.FileOf(s.Unit)), "parent")
	case "import.meta.main":
		return s.Unit.IsMain
	case "require.main":
		if s.Unit.IsMain {
			return s.LookUp("module")
		}
		return null{}
	case "sys.stdin", "process.stdin":
		return &openFile{path: standardInput}
	case "Bun.sql", "Bun.SQL": // which is used as that client is
		return &external{Name: "postgres"}
	case "zx.fs", "zx.path", "zx.glob", "undici.fetch", "globalThis.fetch", "globalThis.process", "builtins.open", "io.open":
		return &external{Name: name}
	}
	return member
}

// Configure records a library's setting, as in openai.base_url = ….
func (s *Session) Configure(library, key string, v value) {
	if s.settings[library] == nil {
		s.settings[library] = &arguments{Named: &object{}}
	}
	s.settings[library].Named.Put(key, v)
}

// Setting returns what a library was given as its default under any of keys, or nil.
func (s *Session) Setting(library string, keys ...string) value {
	return s.settings[library].Option(keys...)
}

// Defaults returns all that Configure has recorded of a library, or nil.
func (s *Session) Defaults(library string) *arguments { return s.settings[library] }
