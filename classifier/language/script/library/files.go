package library

import (
	"cmp"
	"strings"

	"prodgate/classifier/language/listing"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

const standardInput = "/dev/stdin"

// An openFile is a file object of Python's, or standard input.
type openFile struct {
	path string
	// written is what the file holds after the writes so far.
	written string
	born    script.Moment
	// before is the view in which opening it emptied it, if it did.
	before *view.View
}

func fileFunctions() table {
	does := func(act func(c *Call, first, second string)) handler {
		return func(c *Call) value {
			act(c, c.Text(0, "path", "src"), c.Text(1, "dst"))
			return c.finished()
		}
	}
	transfers := func(program string, flags ...string) handler {
		return does(func(c *Call, from, to string) { c.Transfer(program, from, to, flags...) })
	}
	return table{
		"open codecs.open": func(c *Call) value { return c.open(c.Text(0, "file"), c.Text(1, "mode")) },
		"fs.readFileSync fs.readFile Deno.readTextFile Deno.readTextFileSync": readWhole,

		"os.remove os.unlink fs.unlinkSync fs.unlink": does(func(c *Call, name, _ string) { c.Remove(name, false) }),
		"shutil.rmtree fs.removeSync fs.remove":       does(func(c *Call, name, _ string) { c.Remove(name, true) }),
		"fs.emptyDirSync fs.emptyDir": does(func(c *Call, name, _ string) {
			c.Remove(name, true)
			c.View = c.View.WithDir(name)
		}),
		"fs.rmSync fs.rm fs.rmdirSync fs.rmdir Deno.remove Deno.removeSync": does(func(c *Call, name, _ string) {
			c.Remove(name, script.MayHold(c.Option("recursive")))
		}),
		"rimraf rimraf.sync rimraf.rimraf rimraf.rimrafSync del del.deleteAsync del.deleteSync": func(c *Call) value {
			for _, name := range script.Texts(c.Arg(0)) {
				matches := []string{name}
				if strings.Contains(name, "*") {
					matches = listing.Glob(c.View, name, false)
				}
				for _, match := range matches {
					c.Remove(match, true)
				}
			}
			return unknown
		},
		"tarfile.open zipfile.ZipFile": (*Call).handle,
		"tarfile.open().extractall zipfile.ZipFile().extractall": func(c *Call) value {
			return c.Unpack(c.client().Arg(0, "name", "file"), c.Arg(0, "path"))
		},
		"tarfile.open().extract zipfile.ZipFile().extract": func(c *Call) value {
			return c.Unpack(c.client().Arg(0, "name", "file"), c.Arg(1, "path"))
		},
		"shutil.unpack_archive": func(c *Call) value { return c.Unpack(c.Arg(0, "filename"), c.Arg(1, "extract_dir")) },
		"tar.x tar.extract":     func(c *Call) value { return c.Unpack(c.Option("file", "f"), c.Option("cwd", "C")) },
		// Their unlink() deletes no file.
		"multiprocessing.shared_memory.SharedMemory xml.dom.minidom.parse xml.dom.minidom.parseString": (*Call).handle,
		"os.truncate fs.truncateSync fs.truncate Deno.truncate Deno.truncateSync": does(func(c *Call, name, size string) {
			c.runs("truncate", "-s", "0"+size, "--", name)
		}),
		"os.rename os.renames os.replace shutil.move Deno.rename Deno.renameSync":                              transfers("mv"),
		"fs.renameSync fs.rename fs.moveSync fs.move":                                                          transfers("mv"),
		"shutil.copy shutil.copy2 shutil.copyfile fs.copyFileSync fs.copyFile Deno.copyFile Deno.copyFileSync": transfers("cp"),
		"shutil.copytree fs.cpSync fs.cp fs.copySync fs.copy":                                                  transfers("cp", "-rT"),

		`fs.writeFileSync fs.writeFile fs.outputFileSync fs.outputFile Bun.write
			Deno.writeTextFile Deno.writeTextFileSync Deno.writeFile Deno.writeFileSync`: does(func(c *Call, name, text string) {
			c.WriteFile(name, text, strings.HasPrefix(c.OptionText("flag"), "a"))
		}),
		"fs.createWriteStream fs.writeJsonSync fs.writeJson": does(func(c *Call, name, _ string) { c.WriteFile(name, unknown, false) }),
		"fs.appendFileSync fs.appendFile":                    does(func(c *Call, name, text string) { c.WriteFile(name, text, true) }),
		"os.mkdir os.makedirs fs.mkdirSync fs.mkdir":         does(func(c *Call, name, _ string) { c.View = c.View.WithDir(name) }),
	}
}

// maxRead bounds the files whose text is worth following through a program.
const maxRead = 256 << 10

var smallText = view.Format[string]{Parse: func(_, text string) (string, error) { return text, nil }, MaxSize: maxRead}

// ReadFile returns the text of a small file, or of standard input.
func (s *Session) ReadFile(name string) value {
	if name == standardInput && s.Inv.HasStdin {
		return s.Inv.Stdin
	}
	if text, err := smallText.Load(s.View, name); err == nil {
		s.filesRead = append(s.filesRead, fileRead{s.View.Abs(name), text})
		return text
	}
	return unknown
}

// content returns the text of an open file, or any other value as it is.
func (s *Session) content(v value) value {
	if file, ok := v.(*openFile); ok {
		return s.ReadFile(file.path)
	}
	return v
}

func readWhole(c *Call) value {
	c.MayFail()
	c.callBack(unknown)
	if c.Arg(0) == 0 {
		return c.ReadFile(standardInput)
	}
	return c.ReadFile(c.Text(0))
}

func (c *Call) open(name, mode string) value {
	c.MayFail()
	file := &openFile{path: name, born: c.Moment()}
	if before := c.View; strings.Contains(mode, "w") {
		file.before = &before
	}
	if strings.ContainsAny(mode, "a+") && !strings.Contains(mode, "w") {
		file.written = script.Text(c.ReadFile(name))
	}
	if strings.ContainsAny(mode, "wax+") {
		c.WriteFile(name, unknown, strings.Contains(mode, "a"))
	}
	return file
}

func (c *Call) fileMethod(file *openFile) value {
	switch c.Callee.Name {
	case "read":
		return c.ReadFile(file.path)
	case "readlines":
		return script.Lines(c.ReadFile(file.path))
	case "close", "truncate":
		if file.before != nil && c.Node.Kids[0].Kids[0].Kind == syntax.Call { // open(…, "w").close()
			c.View = *file.before
			c.WriteFile(file.path, "", false)
		}
		return unknown
	case "write":
		file.written += c.Text(0)
		if c.Moment() != file.born || len(file.written) > script.MaxText {
			file.written = unknown
		}
		if view.Known(file.path) {
			c.View = c.View.WithFile(file.path, file.written)
		}
		return unknown
	}
	return nil
}

// WriteFile judges a write, as Remove does a deletion.
func (c *Call) WriteFile(name, text string, appends bool) {
	if c.isWorthJudging(name) {
		c.View = c.Walk.WriteFile(c.Invocation(c.Node, c.Inv.Args...), name, text, appends)
	}
}

// isWorthJudging is false for a path that is not known in an imported module or a test: that is its own housekeeping.
func (c *Call) isWorthJudging(name string) bool {
	if name == "" || view.Known(name) || c.Unit.IsMain && !c.Testing {
		return name != ""
	}
	c.Walk.PassOver(c.Inv)
	return false
}

// Remove judges a deletion as that of rm. Only a test may delete what cannot be worked out.
func (c *Call) Remove(name string, recursive bool) {
	switch {
	case name == "" || c.Testing && !c.isWorthJudging(name):
	case recursive:
		c.runs("rm", "-r", "--", name)
	default:
		c.runs("rm", "--", name)
	}
}

// Transfer judges a move or a copy as that of program.
func (c *Call) Transfer(program, from, to string, flags ...string) {
	if from != "" && c.isWorthJudging(to) {
		c.runs(append(append([]string{program}, flags...), "--", from, to)...)
	}
}

// OnItems implements script.Runtime.
func (s *Session) OnItems(v value) *list {
	if file, isFile := v.(*openFile); isFile {
		return script.Lines(s.ReadFile(file.path))
	}
	if o, isObject := v.(*object); isObject && s.language.loopsOverPairs {
		return s.pairsOf(o)
	}
	return nil
}

// Unpack judges the unpacking of an archive into a folder, or else here.
func (c *Call) Unpack(archive, folder value) value {
	from, to := script.Text(script.OrUnknown(archive)), cmp.Or(script.Text(folder), ".")
	switch {
	case !c.isWorthJudging(to):
	case strings.HasSuffix(from, ".zip") || c.Callee.Root() == "zipfile":
		c.runs("unzip", "-o", from, "-d", to)
	default:
		c.runs("tar", "-xf", from, "-C", to)
	}
	return unknown
}
