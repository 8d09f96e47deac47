package library

import (
	"cmp"
	"os"
	"path"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/envdetect/view"
)

func pathFunctions() table {
	return table{
		"pathlib.Path pathlib.PurePath pathlib.PosixPath": func(c *Call) value { return script.Path(JoinPath(c.Texts()...)) },
		"pathlib.Path.home": func(c *Call) value { return script.Path(c.View.Home()) },
		"pathlib.Path.cwd":  func(c *Call) value { return script.Path(c.View.Dir()) },
		`pathlib.Path.unlink pathlib.Path.rename pathlib.Path.replace pathlib.Path.write_text pathlib.Path.read_text
			pathlib.Path.open`: func(c *Call) value { return c.given(c.From(1)).pathMethod(c.Text(0), c.method()) },
		"os.path.join": func(c *Call) value { return JoinPath(c.Texts()...) },
		"path.join":    func(c *Call) value { return Tidy(strings.Join(c.Texts(), "/")) },
		"path.resolve os.path.abspath os.path.realpath": func(c *Call) value { return c.View.Abs(JoinPath(c.Texts()...)) },
		"os.path.dirname path.dirname":                  dirname,
		"os.path.basename path.basename":                func(c *Call) value { return path.Base(c.Text(0)) },
		"os.path.splitext": func(c *Call) value {
			name := c.Text(0)
			return script.ListOf([]string{strings.TrimSuffix(name, path.Ext(name)), extensionOf(name)})
		},
		"path.extname":                                 func(c *Call) value { return extensionOf(c.Text(0)) },
		"os.path.expanduser":                           func(c *Call) value { return c.View.ExpandHome(c.Text(0)) },
		"os.path.expandvars":                           func(c *Call) value { return os.Expand(c.Text(0), c.View.Getenv) },
		"os.path.normpath path.normalize os.fspath":    firstArgument,
		"url.fileURLToPath":                            func(c *Call) value { return strings.TrimPrefix(c.Text(0), "file://") },
		"URL url.URL urllib.parse.urljoin":             resolveURL,
		"os.path.exists os.path.lexists fs.existsSync": func(c *Call) value { return c.Exists(c.Text(0)) },
		"os.path.isdir":                                func(c *Call) value { return c.IsFolder(c.Text(0)).Value() },
		"os.path.isfile":                               func(c *Call) value { return c.IsFolder(c.Text(0)).Not().Value() },
		"tempfile.gettempdir os.tmpdir":                func(c *Call) value { return c.TemporaryFolder() },
		"glob.glob glob.iglob glob glob.sync glob.globSync fs.globSync": func(c *Call) value {
			return script.Listed(c.glob(c.Text(0), false), asText)
		},
		"os.listdir fs.readdirSync fs.readdir": listNames,
		"os.walk":                              func(c *Call) value { return c.walkFolders(c.Text(0), asText) },
		"os.scandir":                           func(c *Call) value { return c.entriesOf(c.Text(0)) },
		// What is asked of these is answered by a path's own methods.
		"fs.statSync fs.lstatSync fs.stat fs.lstat Bun.file": func(c *Call) value {
			c.callBack(unknown)
			return AsPath(c.Text(0))
		},

		"tempfile.mkdtemp tempfile.TemporaryDirectory tempfile.mktemp fs.mkdtempSync fs.mkdtemp Deno.makeTempDir": MakeTemporary,
		"tempfile.mkstemp":            func(c *Call) value { return &list{Items: []value{unknown, MakeTemporary(c)}} },
		"tempfile.NamedTemporaryFile": func(c *Call) value { return &openFile{path: script.Text(MakeTemporary(c))} },
	}
}

// JoinPath joins as Python does: an absolute part drops those before it.
func JoinPath(parts ...string) string {
	joined := ""
	for _, part := range parts {
		if joined == "" || strings.HasPrefix(part, "/") {
			joined = part
		} else {
			joined += "/" + part
		}
	}
	return Tidy(joined)
}

// Tidy cleans a path, unless ".." would then cancel a stretch that is unknown.
func Tidy(name string) string {
	if len(name) > script.MaxSplit {
		return unknown
	}
	if !view.Known(name) {
		return name
	}
	return path.Clean(name)
}

func ParentOf(name string) string {
	if name == unknown {
		return unknown
	}
	return path.Dir(name)
}

func extensionOf(name string) string {
	if extension := path.Ext(name); extension != "" || view.Known(path.Base(name)) {
		return extension
	}
	return unknown
}

// PathPart returns a property of a pathlib.Path, such as its stem.
func PathPart(p script.Path, part string) value {
	name := string(p)
	switch part {
	case "path": // of os.scandir's entries
		return name
	case "parent", "parentPath":
		return script.Path(ParentOf(name))
	case "parents":
		parents := &list{}
		for range strings.Count(name, "/") {
			name = ParentOf(name)
			parents.Items = append(parents.Items, script.Path(name))
		}
		return parents
	case "name":
		return path.Base(name)
	case "suffix":
		return extensionOf(name)
	case "stem":
		return strings.TrimSuffix(path.Base(name), path.Ext(name))
	case "parts":
		if view.Known(name) {
			return script.ListOf(strings.Split(name, "/"))
		}
	}
	return unknown
}

func resolveURL(c *Call) value {
	reference, base := c.Text(0), c.Text(1)
	if c.method() == "urljoin" {
		reference, base = base, reference
	}
	if file, isFile := strings.CutPrefix(base, "file://"); isFile {
		return JoinPath(path.Dir(file), reference)
	}
	return joinURL(base, reference)
}

func (s *Session) TemporaryFolder() string { return cmp.Or(s.View.Getenv("TMPDIR"), "/tmp") }

// temporaryName is one that nothing on disk has.
const temporaryName = "made-by-the-script"

// MakeTemporary returns the path of a new temporary file or folder.
func MakeTemporary(c *Call) value {
	if c.Callee.Root() == "fs" && script.Is[string](c.Arg(0)) {
		return c.Text(0) + temporaryName
	}
	return JoinPath(cmp.Or(c.OptionText("dir"), c.TemporaryFolder()), temporaryName)
}

// Exists answers only for what is there: the program may itself make what is not.
func (s *Session) Exists(name string) value {
	if s.IsFolder(name) == script.Maybe {
		return unknown
	}
	return true
}

func (s *Session) IsFolder(name string) script.Truth {
	info, err := s.View.Stat(name)
	if err != nil {
		return script.Maybe
	}
	return script.TruthFrom(info.Mode.IsDir())
}

// pathMethod evaluates a method of pathlib's.
func (c *Call) pathMethod(name, method string) value {
	first := c.Text(0)
	switch method {
	case "resolve", "absolute":
		return script.Path(c.View.Abs(name))
	case "expanduser":
		return script.Path(c.View.ExpandHome(name))
	case "joinpath":
		return script.Path(JoinPath(append([]string{name}, c.Texts()...)...))
	case "with_name":
		return script.Path(JoinPath(ParentOf(name), first))
	case "with_suffix":
		return script.Path(strings.TrimSuffix(name, path.Ext(name)) + first)
	case "as_posix":
		return name
	case "exists":
		return c.Exists(name)
	case "is_dir", "isDirectory":
		return c.IsFolder(name).Value()
	case "is_file", "isFile":
		return c.IsFolder(name).Not().Value()
	case "iterdir":
		return c.entriesOf(name)
	case "match":
		if !strings.Contains(first, "/") {
			return MatchesWildcard(path.Base(name), first).Value()
		}
	case "walk":
		return c.walkFolders(name, AsPath)
	case "glob":
		return script.Listed(c.glob(JoinPath(name, first), true), AsPath)
	case "rglob":
		return script.Listed(c.glob(JoinPath(name, "**", first), true), AsPath)
	case "read_text", "read_bytes":
		return c.ReadFile(name)
	case "write_text", "write_bytes":
		c.WriteFile(name, first, false)
	case "open":
		return c.open(name, c.Text(0, "mode"))
	case "unlink", "delete":
		c.Remove(name, method == "delete" && script.MayHold(c.Arg(0)))
	case "rename", "replace":
		c.Transfer("mv", name, first)
	case "mkdir":
		c.View = c.View.WithDir(name)
	}
	return unknown
}

// dirname gives null, which reads as "", no folder: the real call throws.
func dirname(c *Call) value {
	if c.Text(0) == "" {
		return ""
	}
	return ParentOf(c.Text(0))
}
