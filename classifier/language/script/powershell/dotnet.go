package powershell

import (
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/library"
	"prodgate/classifier/language/script/syntax"
)

// OnCall evaluates the static methods of .NET that are followed.
func (s *shell) OnCall(at script.Site) value {
	if at.Callee == nil || !strings.HasPrefix(at.Callee.Name, "[") {
		return s.Session.OnCall(at)
	}
	return s.At(at).InEachWay(s.staticMethod)
}

func (s *shell) staticMethod(c *library.Call) value {
	const recycler = "[microsoft.visualbasic.fileio.filesystem]"
	switch first, second := s.windowsPath(c.Arg(0)), s.windowsPath(c.Arg(1)); c.Callee.Name {
	case "[io.file].delete":
		c.Remove(first, false)
	case "[io.directory].delete":
		if script.MayHold(c.Arg(1)) {
			c.Remove(first, true)
		}
	case recycler + ".deletefile", recycler + ".deletedirectory":
		if !strings.Contains(strings.ToLower(c.Unit.Source[c.Node.Start:c.Node.End]), "sendtorecyclebin") {
			c.Remove(first, true)
		}
	case "[io.file].move", "[io.directory].move":
		c.Transfer("mv", first, second)
	case "[io.file].copy":
		c.Transfer("cp", first, second)
	case "[io.file].writealltext", "[io.file].writealllines", "[io.file].writeallbytes", "[io.file].create":
		c.WriteFile(first, c.Text(1), false)
	case "[io.file].appendalltext":
		c.WriteFile(first, c.Text(1), true)
	case "[io.file].readalltext":
		return c.ReadFile(first)
	case "[io.path].combine":
		return library.JoinPath(c.Texts()...)
	case "[io.path].gettemppath":
		return c.TemporaryFolder() + "/"
	case "[io.path].gettempfilename":
		return library.MakeTemporary(c)
	case "[environment].getenvironmentvariable":
		return s.Getenv(c.Text(0))
	case "[environment].setenvironmentvariable":
		s.Setenv(c.Text(0), c.Arg(1))
	case "[scriptblock].create":
		u := &script.Unit{Program: syntax.ParsePowerShell(c.Text(0)), File: c.Unit.File, IsMain: true}
		c.CheckRead(u)
		return &function{Node: u.Body, Unit: u}
	default:
		return s.Session.OnCall(c.Site)
	}
	return null{}
}

// dotNetMethods are the other languages' names for the methods of .NET's strings and collections.
var dotNetMethods = map[string]string{
	"tostring": "toString", "tolower": "lower", "toupper": "upper", "trimend": "trimEnd", "trimstart": "trimStart", "replace": "replaceAll",
	"contains": "includes", "moveto": "rename",
}

// OnMethod implements script.Runtime.
func (s *shell) OnMethod(at script.Site, receiver value) value {
	if block, isBlock := receiver.(*function); isBlock {
		return s.calling(at.Node, &list{Items: at.Positional}).invoke(block, false)
	}
	if class, isType := receiver.(*external); isType && at.Callee.Name == "new" {
		s.guessMethod(at.Node, strings.Trim(class.Name, "[]"), at.Positional)
	} else if isType || receiver == unknown {
		s.guessMethod(at.Node, at.Callee.Name, at.Positional)
	}
	if renamed := dotNetMethods[at.Callee.Name]; renamed != "" && !script.Is[*external](receiver) {
		at.Callee = &external{Name: renamed}
	}
	return s.Session.OnMethod(at, receiver)
}

// guessMethod evaluates each method or constructor of that name, since the classes of objects are not followed.
func (s *shell) guessMethod(n *syntax.Node, name string, args []value) {
	wasGuessing := s.IsGuessing
	for _, option := range script.OptionsOf(s.Scope.Get(syntax.MethodPrefix + name)) {
		if method, isRead := option.(*function); isRead {
			s.IsGuessing = true
			s.Perhaps(func() { s.calling(n, &list{Items: args}).invoke(method, false) })
		}
	}
	s.IsGuessing = wasGuessing
}

// OnMember ignores case, and gives for a list the member of each item.
func (s *shell) OnMember(owner value, name string) value {
	switch o := owner.(type) {
	case script.Path:
		return s.itemProperty(o, name)
	case script.Secret:
		if name == "value" { // of an item of the Env: drive
			return o
		}
	case *object:
		if o.Find(name) == nil {
			return o.InAnyCase(name)
		}
	case *list:
		if name != "length" && name != "count" {
			return script.Listed(o.Possible(), func(item value) value {
				if script.Search(item, script.Is[*list]) != nil && !script.Is[*object](item) { // it may be this very list
					return unknown
				}
				return script.OrUnknown(s.Member(item, name))
			})
		}
	}
	return s.Session.OnMember(owner, name)
}

// OnItems implements script.Runtime.
func (s *shell) OnItems(v value) *list { return script.AsList(v) }
