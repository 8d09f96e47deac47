package script

import (
	"strings"

	"prodgate/classifier/language/script/syntax"
)

// OnCall evaluates the static methods of .NET that are followed.
func (s *shellState) OnCall(at site) value {
	if at.callee == nil || !strings.HasPrefix(at.callee.name, "[") {
		return s.session.OnCall(at)
	}
	return s.at(at).inEachWay(s.staticMethod)
}

func (s *shellState) staticMethod(c *call) value {
	const recycler = "[microsoft.visualbasic.fileio.filesystem]"
	switch first, second := s.windowsPath(c.arg(0)), s.windowsPath(c.arg(1)); c.callee.name {
	case "[io.file].delete":
		c.remove(first)
	case "[io.directory].delete":
		if truthOf(c.arg(1)) != no {
			c.remove(first, "-r")
		}
	case recycler + ".deletefile", recycler + ".deletedirectory":
		if !strings.Contains(strings.ToLower(c.unit.Source[c.node.Start:c.node.End]), "sendtorecyclebin") {
			c.remove(first, "-r")
		}
	case "[io.file].move", "[io.directory].move":
		c.transfer("mv", first, second)
	case "[io.file].copy":
		c.transfer("cp", first, second)
	case "[io.file].writealltext", "[io.file].writealllines", "[io.file].writeallbytes", "[io.file].create", "[io.file].appendalltext":
		c.writeFile(first, textOf(c.arg(1)), c.callee.method() == "appendalltext")
	case "[io.file].readalltext":
		return c.read(first)
	case "[io.path].combine":
		return joinPath(c.texts()...)
	case "[io.path].gettemppath":
		return c.temporaryFolder() + "/"
	case "[io.path].gettempfilename":
		return makeTemporary(c)
	case "[environment].getenvironmentvariable":
		return s.Getenv(textOf(c.arg(0)))
	case "[environment].setenvironmentvariable":
		s.Setenv(textOf(c.arg(0)), c.arg(1))
	case "[scriptblock].create":
		u := &unit{Program: syntax.ParsePowerShell(textOf(c.arg(0))), file: c.unit.file, isMain: true}
		c.checkRead(u)
		return &function{node: u.Body, unit: u}
	default:
		return s.session.OnCall(c.site)
	}
	return null{}
}

// dotNetMethods are the other languages' names for the methods of .NET's strings and collections.
var dotNetMethods = map[string]string{
	"tostring": "toString", "tolower": "lower", "toupper": "upper", "trimend": "trimEnd", "trimstart": "trimStart", "replace": "replaceAll",
	"contains": "includes", "moveto": "rename",
}

// OnMethod implements script.Runtime.
func (s *shellState) OnMethod(at site, receiver value) value {
	if block, isBlock := receiver.(*function); isBlock {
		inner := &command{shellState: s, node: at.node}
		inner.splat(&list{items: at.positional})
		return inner.invoke(block, false)
	}
	if renamed := dotNetMethods[at.callee.name]; renamed != "" && !isA[*external](receiver) {
		at.callee = &external{name: renamed}
	}
	return s.session.OnMethod(at, receiver)
}

// OnMember ignores case, and gives for a list the member of each item.
func (s *shellState) OnMember(owner value, name string) value {
	switch o := owner.(type) {
	case filePath:
		return s.itemProperty(o, name)
	case secret:
		if name == "value" { // of an item of the Env: drive
			return o
		}
	case *object:
		if o.find(name) == nil {
			return o.inAnyCase(name)
		}
	case *list:
		if name != "length" && name != "count" {
			return listed(o.possible(), func(item value) value {
				if search(item, isA[*list]) != nil && !isA[*object](item) { // it may be this very list
					return unknown
				}
				return orUnknown(s.member(item, name))
			})
		}
	}
	return s.session.OnMember(owner, name)
}

// OnItems implements script.Runtime.
func (s *shellState) OnItems(v value) *list { return asList(v) }
