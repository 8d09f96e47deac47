package script

import (
	"strings"

	"prodgate/classifier/language/listing"
	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/view"
)

const standardInput = "/dev/stdin"

// An openFile is a file object of Python's, or standard input.
type openFile struct {
	path string
	// written is what the file holds after the writes so far.
	written string
	born    moment
	// before is the view in which opening it emptied it, if it did.
	before *view.View
}

func fileFunctions() table {
	does := func(act func(c *call, first, second string)) handler {
		return func(c *call) value {
			act(c, textOf(c.arg(0, "path", "src")), textOf(c.arg(1, "dst")))
			c.callBack(unknown)
			return unknown
		}
	}
	return table{
		"open codecs.open": func(c *call) value { return c.open(textOf(c.arg(0, "file")), textOf(c.arg(1, "mode"))) },
		"fs.readFileSync fs.readFile Deno.readTextFile Deno.readTextFileSync": readWhole,

		"os.remove os.unlink fs.unlinkSync fs.unlink": does(func(c *call, name, _ string) { c.remove(name) }),
		"shutil.rmtree fs.removeSync fs.remove":       does(func(c *call, name, _ string) { c.remove(name, "-r") }),
		"fs.emptyDirSync fs.emptyDir": does(func(c *call, name, _ string) {
			c.remove(name, "-r")
			c.view = c.view.WithDir(name)
		}),
		"fs.rmSync fs.rm fs.rmdirSync fs.rmdir Deno.remove Deno.removeSync": does(func(c *call, name, _ string) {
			if truthOf(c.option("recursive")) == no {
				c.remove(name)
			} else {
				c.remove(name, "-r")
			}
		}),
		"rimraf rimraf.sync rimraf.rimraf rimraf.rimrafSync del del.deleteAsync del.deleteSync": func(c *call) value {
			for _, name := range textsOf(c.arg(0)) {
				matches := []string{name}
				if strings.Contains(name, "*") {
					matches = listing.Glob(c.view, name, false)
				}
				for _, match := range matches {
					c.remove(match, "-r")
				}
			}
			return unknown
		},
		// Their unlink() deletes no file.
		"multiprocessing.shared_memory.SharedMemory xml.dom.minidom.parse xml.dom.minidom.parseString": (*call).handle,
		"os.truncate fs.truncateSync fs.truncate": does(func(c *call, name, size string) {
			c.run(c.node, "truncate", "-s", "0"+size, "--", name)
		}),
		"os.rename os.replace shutil.move fs.renameSync fs.rename fs.moveSync fs.move Deno.rename": does(func(c *call, from, to string) {
			c.transfer("mv", from, to)
		}),
		"shutil.copy shutil.copy2 shutil.copyfile fs.copyFileSync fs.copyFile": does(func(c *call, from, to string) { c.transfer("cp", from, to) }),
		"shutil.copytree fs.cpSync fs.cp fs.copySync fs.copy":                  does(func(c *call, from, to string) { c.transfer("cp", from, to, "-rT") }),

		"fs.writeFileSync fs.writeFile fs.outputFileSync fs.outputFile Bun.write Deno.writeTextFile": does(func(c *call, name, text string) {
			c.writeFile(name, text, strings.HasPrefix(textOf(c.option("flag")), "a"))
		}),
		"fs.createWriteStream fs.writeJsonSync fs.writeJson": does(func(c *call, name, _ string) { c.writeFile(name, unknown, false) }),
		"fs.appendFileSync fs.appendFile":                    does(func(c *call, name, text string) { c.writeFile(name, text, true) }),
		"os.mkdir os.makedirs fs.mkdirSync fs.mkdir":         does(func(c *call, name, _ string) { c.view = c.view.WithDir(name) }),
	}
}

// maxRead bounds the files whose text is worth following through a program.
const maxRead = 256 << 10

var smallText = view.Format[string]{Parse: func(_, text string) (string, error) { return text, nil }, MaxSize: maxRead}

func (s *session) read(name string) value {
	if name == standardInput && s.inv.HasStdin {
		return s.inv.Stdin
	}
	if text, err := smallText.Load(s.view, name); err == nil {
		s.filesRead = append(s.filesRead, fileRead{s.view.Abs(name), text})
		return text
	}
	return unknown
}

// content returns the text of an open file, or any other value as it is.
func (s *session) content(v value) value {
	if file, ok := v.(*openFile); ok {
		return s.read(file.path)
	}
	return v
}

func readWhole(c *call) value {
	c.mayFail()
	c.callBack(unknown)
	if c.arg(0) == 0 {
		return c.read(standardInput)
	}
	return c.read(textOf(c.arg(0)))
}

func (c *call) open(name, mode string) value {
	c.mayFail()
	file := &openFile{path: name, born: c.moment()}
	if before := c.view; strings.Contains(mode, "w") {
		file.before = &before
	}
	if strings.ContainsAny(mode, "a+") && !strings.Contains(mode, "w") {
		file.written = textOf(c.read(name))
	}
	if strings.ContainsAny(mode, "wax+") {
		c.writeFile(name, unknown, strings.Contains(mode, "a"))
	}
	return file
}

func (c *call) fileMethod(file *openFile) value {
	switch c.callee.name {
	case "read":
		return c.read(file.path)
	case "readlines":
		return lines(c.read(file.path))
	case "close", "truncate":
		if file.before != nil && c.node.Kids[0].Kids[0].Kind == syntax.Call { // open(…, "w").close()
			c.view = *file.before
			c.writeFile(file.path, "", false)
		}
		return unknown
	case "write":
		file.written += textOf(c.arg(0))
		if c.moment() != file.born || len(file.written) > maxText {
			file.written = unknown
		}
		if view.Known(file.path) {
			c.view = c.view.WithFile(file.path, file.written)
		}
		return unknown
	}
	return nil
}

// writeFile leaves alone a path that is not known: programs write where they compute, all day.
func (c *call) writeFile(name, text string, appends bool) {
	if name != "" && view.Known(name) {
		c.view = c.walk.WriteFile(c.invocation(c.node, c.inv.Args...), name, text, appends)
	}
}

// remove leaves alone what an imported module or a test deletes by a path that
// is not known: that is its own housekeeping.
func (c *call) remove(name string, flags ...string) {
	if name != "" && (view.Known(name) || c.unit.isMain && !c.testing) {
		c.run(c.node, append(append([]string{"rm"}, flags...), "--", name)...)
	}
}

func (c *call) transfer(program, from, to string, flags ...string) {
	if from != "" && to != "" && view.Known(to) {
		c.run(c.node, append(append([]string{program}, flags...), "--", from, to)...)
	}
}

// OnItems implements script.Runtime.
func (s *session) OnItems(v value) *list {
	if file, isFile := v.(*openFile); isFile {
		return lines(s.read(file.path))
	}
	return nil
}
