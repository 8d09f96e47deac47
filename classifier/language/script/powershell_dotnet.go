package script

import "strings"

// dotNetFunctions are the static methods of .NET that are followed.
func dotNetFunctions() table {
	onPaths := func(act func(c *call, first, second string)) handler {
		return func(c *call) value {
			act(c, c.windowsPath(c.arg(0)), c.windowsPath(c.arg(1)))
			return null{}
		}
	}
	return table{
		"[io.file].delete": onPaths(func(c *call, name, _ string) { c.remove(name) }),
		"[io.directory].delete": onPaths(func(c *call, name, _ string) {
			if truthOf(c.arg(1)) != no {
				c.remove(name, "-r")
			}
		}),
		"[microsoft.visualbasic.fileio.filesystem].deletefile [microsoft.visualbasic.fileio.filesystem].deletedirectory": onPaths(func(c *call, name, _ string) {
			if !strings.Contains(strings.ToLower(c.unit.Source[c.node.Start:c.node.End]), "sendtorecyclebin") {
				c.remove(name, "-r")
			}
		}),
		"[io.file].move [io.directory].move": onPaths(func(c *call, from, to string) { c.transfer("mv", from, to) }),
		"[io.file].copy":                     onPaths(func(c *call, from, to string) { c.transfer("cp", from, to) }),
		"[io.file].writealltext [io.file].writealllines [io.file].writeallbytes [io.file].create": onPaths(func(c *call, name, _ string) {
			c.write(name, textOf(c.arg(1)), false)
		}),
		"[io.file].appendalltext":              onPaths(func(c *call, name, _ string) { c.write(name, textOf(c.arg(1)), true) }),
		"[io.file].readalltext":                func(c *call) value { return c.read(c.windowsPath(c.arg(0))) },
		"[io.path].combine":                    func(c *call) value { return joinPath(c.texts()...) },
		"[io.path].gettemppath":                func(c *call) value { return c.temporaryFolder() + "/" },
		"[io.path].gettempfilename":            makeTemporary,
		"[environment].getenvironmentvariable": func(c *call) value { return c.getenv(textOf(c.arg(0))) },
		"[environment].setenvironmentvariable": func(c *call) value { c.setWindowsVariable(textOf(c.arg(0)), c.arg(1)); return null{} },
		"[scriptblock].create": func(c *call) value {
			u := &unit{Program: PowerShell.parse(textOf(c.arg(0))), file: c.unit.file, isMain: true}
			c.checkRead(u)
			return &function{node: u.Body, unit: u}
		},
	}
}

// dotNetMethods are the other languages' names for the methods of .NET's strings and collections.
var dotNetMethods = map[string]string{
	"tostring": "toString", "tolower": "lower", "toupper": "upper", "trimend": "trimEnd", "trimstart": "trimStart", "replace": "replaceAll",
	"contains": "includes", "delete": "unlink", "moveto": "rename",
}
