package script

import (
	"cmp"
	"os"
	"path"
	"strings"

	"prodgate/envdetect/view"
)

func pathFunctions() table {
	onText := func(change func(c *call, text string) string) handler {
		return func(c *call) value { return change(c, textOf(c.arg(0))) }
	}
	return table{
		"pathlib.Path pathlib.PurePath pathlib.PosixPath": func(c *call) value { return filePath(joinPath(c.texts()...)) },
		"pathlib.Path.home": func(c *call) value { return filePath(c.view.Home()) },
		"pathlib.Path.cwd":  func(c *call) value { return filePath(c.view.Dir()) },
		"pathlib.Path.unlink pathlib.Path.rename pathlib.Path.replace pathlib.Path.write_text pathlib.Path.read_text pathlib.Path.open": unboundPathMethod,
		"os.path.join": func(c *call) value { return joinPath(c.texts()...) },
		"path.join":    func(c *call) value { return tidy(strings.Join(c.texts(), "/")) },
		"path.resolve os.path.abspath os.path.realpath": func(c *call) value { return c.view.Abs(joinPath(c.texts()...)) },
		"os.path.dirname path.dirname":                  onText(dirname),
		"os.path.basename path.basename":                onText(func(_ *call, text string) string { return path.Base(text) }),
		"os.path.splitext": func(c *call) value {
			name := textOf(c.arg(0))
			return listOf([]string{strings.TrimSuffix(name, path.Ext(name)), extensionOf(name)})
		},
		"path.extname":                                 onText(func(_ *call, text string) string { return extensionOf(text) }),
		"os.path.expanduser":                           onText(func(c *call, text string) string { return c.view.ExpandHome(text) }),
		"os.path.expandvars":                           onText(func(c *call, text string) string { return os.Expand(text, c.view.Getenv) }),
		"os.path.normpath path.normalize os.fspath":    firstArgument,
		"url.fileURLToPath":                            onText(func(_ *call, text string) string { return strings.TrimPrefix(text, "file://") }),
		"URL url.URL urllib.parse.urljoin":             resolveURL,
		"os.path.exists os.path.lexists fs.existsSync": func(c *call) value { return c.exists(textOf(c.arg(0))) },
		"os.path.isdir":                                func(c *call) value { return c.isFolder(textOf(c.arg(0))).value() },
		"os.path.isfile":                               func(c *call) value { return c.isFolder(textOf(c.arg(0))).not().value() },
		"tempfile.gettempdir os.tmpdir":                func(c *call) value { return c.temporaryFolder() },
		"glob.glob glob.iglob glob glob.sync glob.globSync fs.globSync": func(c *call) value {
			return listed(c.glob(textOf(c.arg(0)), false), asText)
		},
		"os.listdir fs.readdirSync fs.readdir": listNames,
		"os.walk":                              func(c *call) value { return c.walkFolders(textOf(c.arg(0)), asText) },
		"os.scandir":                           func(c *call) value { return c.entriesOf(textOf(c.arg(0))) },
		// What is asked of these is answered by a path's own methods.
		"fs.statSync fs.lstatSync fs.stat fs.lstat Bun.file": func(c *call) value { c.callBack(unknown); return asPath(textOf(c.arg(0))) },

		"tempfile.mkdtemp tempfile.TemporaryDirectory tempfile.mktemp fs.mkdtempSync fs.mkdtemp Deno.makeTempDir": makeTemporary,
		"tempfile.mkstemp":            func(c *call) value { return &list{items: []value{unknown, makeTemporary(c)}} },
		"tempfile.NamedTemporaryFile": func(c *call) value { return &openFile{path: textOf(makeTemporary(c))} },
	}
}

// joinPath joins as Python does: an absolute part drops those before it.
func joinPath(parts ...string) string {
	joined := ""
	for _, part := range parts {
		if joined == "" || strings.HasPrefix(part, "/") {
			joined = part
		} else {
			joined += "/" + part
		}
	}
	return tidy(joined)
}

// tidy cleans a path, unless ".." would then cancel a stretch that is unknown.
func tidy(name string) string {
	if len(name) > longestSplit {
		return unknown
	}
	if !view.Known(name) {
		return name
	}
	return path.Clean(name)
}

func parentOf(name string) string {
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

func pathPart(p filePath, part string) value {
	name := string(p)
	switch part {
	case "path": // of os.scandir's entries
		return name
	case "parent", "parentPath":
		return filePath(parentOf(name))
	case "parents":
		parents := &list{}
		for range strings.Count(name, "/") {
			name = parentOf(name)
			parents.items = append(parents.items, filePath(name))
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
			return listOf(strings.Split(name, "/"))
		}
	}
	return unknown
}

func resolveURL(c *call) value {
	reference, base := textOf(c.arg(0)), textOf(c.arg(1))
	if c.callee.method() == "urljoin" {
		reference, base = base, reference
	}
	if file, isFile := strings.CutPrefix(base, "file://"); isFile {
		return joinPath(path.Dir(file), reference)
	}
	return joinURL(base, reference)
}

func (s *session) temporaryFolder() string { return cmp.Or(s.view.Getenv("TMPDIR"), "/tmp") }

// temporaryName is one that nothing on disk has.
const temporaryName = "made-by-the-script"

func makeTemporary(c *call) value {
	if c.callee.root() == "fs" && isA[string](c.arg(0)) {
		return textOf(c.arg(0)) + temporaryName
	}
	return joinPath(cmp.Or(textOf(c.option("dir")), c.temporaryFolder()), temporaryName)
}

// exists answers only for what is there: the program may itself make what is not.
func (s *session) exists(name string) value {
	if s.isFolder(name) == maybe {
		return unknown
	}
	return true
}

func (s *session) isFolder(name string) truth {
	info, err := s.view.Stat(name)
	if err != nil {
		return maybe
	}
	return truthFrom(info.Mode.IsDir())
}

// unboundPathMethod evaluates Path.unlink(p) as p.unlink().
func unboundPathMethod(c *call) value {
	return c.given(c.from(1)).pathMethod(textOf(c.arg(0)), c.callee.method())
}

// pathMethod evaluates a method of pathlib's.
func (c *call) pathMethod(name, method string) value {
	first := textOf(c.arg(0))
	switch method {
	case "resolve", "absolute":
		return filePath(c.view.Abs(name))
	case "expanduser":
		return filePath(c.view.ExpandHome(name))
	case "joinpath":
		return filePath(joinPath(append([]string{name}, c.texts()...)...))
	case "with_name":
		return filePath(joinPath(parentOf(name), first))
	case "with_suffix":
		return filePath(strings.TrimSuffix(name, path.Ext(name)) + first)
	case "as_posix":
		return name
	case "exists":
		return c.exists(name)
	case "is_dir", "isDirectory":
		return c.isFolder(name).value()
	case "is_file", "isFile":
		return c.isFolder(name).not().value()
	case "iterdir":
		return c.entriesOf(name)
	case "match":
		if !strings.Contains(first, "/") {
			return matchesWildcard(path.Base(name), first).value()
		}
	case "walk":
		return c.walkFolders(name, asPath)
	case "glob":
		return listed(c.glob(joinPath(name, first), true), asPath)
	case "rglob":
		return listed(c.glob(joinPath(name, "**", first), true), asPath)
	case "read_text", "read_bytes":
		return c.read(name)
	case "write_text", "write_bytes":
		c.writeFile(name, first, false)
	case "open":
		return c.open(name, textOf(c.arg(0, "mode")))
	case "unlink", "delete":
		if method == "delete" && truthOf(c.arg(0)) != no {
			c.remove(name, "-r")
		} else {
			c.remove(name)
		}
	case "rename", "replace":
		c.transfer("mv", name, first)
	case "mkdir":
		c.view = c.view.WithDir(name)
	}
	return unknown
}

// dirname gives null, which reads as "", no folder: the real call throws.
func dirname(_ *call, text string) string {
	if text == "" {
		return ""
	}
	return parentOf(text)
}
