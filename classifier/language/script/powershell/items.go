package powershell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prodgate/classifier/language/listing"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/library"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// itemCmdlets are those that work on files, folders and the Env: drive.
func itemCmdlets() map[string]cmdlet {
	const picking = " literalpath filter include exclude "
	writes := func(signature, parameter string, appends bool) cmdlet {
		return acts(signature, func(c *command) value { return c.writeContent(parameter, appends || c.isOn("append")) })
	}
	transfers := func(program string, flags ...string) cmdlet {
		return acts("path destination |"+picking+"| recurse force passthru container", func(c *command) value {
			for _, from := range c.paths() {
				c.asCall().Transfer(program, from, c.windowsPath(cmp.Or(c.text("destination"), ".")), flags...)
			}
			return nil
		})
	}
	return map[string]cmdlet{
		"remove-item": acts("path |"+picking+"stream credential | recurse force", (*command).removeItem),
		"move-item":   transfers("mv"),
		"copy-item":   transfers("cp", "-r"),
		"rename-item": acts("path newname | literalpath | force passthru", (*command).renameItem),
		"new-item":    acts("path | name itemtype type value | force", (*command).newItem),
		"new-folder":  reads("path || force", (*command).newItem),
		"set-item":    reads("path value || force", (*command).newItem),
		"set-content": writes("path value | literalpath encoding | force nonewline passthru", "value", false),
		"add-content": writes("path value | literalpath encoding | force nonewline passthru", "value", true),
		"out-file": writes(`filepath encoding | path literalpath inputobject width
			| append force nonewline noclobber`, "inputobject", false),
		"export-csv": writes("path | literalpath inputobject delimiter encoding | append force notypeinformation", "", false),
		"tee-object": writes("filepath | path variable inputobject | append", "inputobject", false),
		"expand-archive": acts("path destinationpath | literalpath | force passthru", func(c *command) value {
			if !c.isOn("force") { // or it overwrites nothing
				return nil
			}
			return c.asCall().Unpack(c.path("path", "literalpath"), c.path("destinationpath"))
		}),
		"clear-content": acts("path |"+picking+"| force", (*command).clearContent),

		"get-item": reads("path |"+picking+"| force", (*command).getItem),
		"get-childitem": reads(`path filter | literalpath include exclude depth attributes
			| recurse force file directory name hidden`, (*command).children),
		"get-content":       reads("path | literalpath encoding totalcount head tail | raw wait", (*command).getContent),
		"test-path":         reads("path | literalpath pathtype", func(c *command) value { return c.Exists(c.path("path")) }),
		"join-path":         reads("path childpath additionalchildpath || resolve", (*command).joinPath),
		"split-path":        reads("path || parent leaf", (*command).splitPath),
		"new-temporaryfile": reads("", func(c *command) value { return script.Path(script.Text(library.MakeTemporary(c.asCall()))) }),
		"get-command":       reads("name", func(c *command) value { return script.OneOf(script.Path(c.path("name")), null{}) }),
		"get-location":      reads("", func(c *command) value { return script.Path(c.View.Dir()) }),
		"set-location":      reads("path | literalpath | passthru", (*command).setLocation),
		"push-location": reads("path | literalpath | passthru", func(c *command) value {
			c.Set(c.Enclosing(script.Module).Own(locationsKey), &list{Items: []value{c.View.Dir(), c.LookUp(locationsKey)}})
			return c.setLocation()
		}),
		"pop-location": reads("|| passthru", func(c *command) value {
			stack := c.LookUp(locationsKey)
			c.View = c.View.Chdir(script.Text(c.Index(stack, 0)))
			c.Set(c.Enclosing(script.Module).Own(locationsKey), c.Index(stack, 1))
			return nil
		}),
	}
}

// locationsKey is the variable that holds Push-Location's stack, as a folder and the rest.
const locationsKey = "location stack"

// paths returns the paths that a cmdlet is given or piped, wildcards expanded.
func (c *command) paths() []string {
	var paths []string
	given := cmp.Or(c.arg("path", "filepath", "literalpath"), c.input)
	for _, item := range script.AsList(given).Possible() {
		for _, option := range script.OptionsOf(item) {
			if name := script.Text(option); script.Is[script.Path](option) || c.arg("literalpath") != nil || isVariablePath(name) {
				paths = append(paths, c.windowsPath(name))
			} else if name != "" {
				paths = append(paths, listing.Expand(c.View, name)...)
			}
		}
	}
	c.Walk.Spend(len(paths))
	return paths
}

func isVariablePath(name string) bool { return strings.HasPrefix(strings.ToLower(name), "env:") }

func variableOf(name string) string { return strings.TrimLeft(name[len("env:"):], `/\`) }

// picks reports whether a path passes -Filter, -Include and -Exclude.
func (c *command) picks(name string) bool {
	mayMatch := func(pattern string) bool { return like(path.Base(name), pattern) != script.No }
	matches := func(pattern string) bool { return like(path.Base(name), pattern) == script.Yes }
	passes := func(patterns value) bool {
		return patterns == nil || slices.ContainsFunc(script.Texts(patterns), mayMatch)
	}
	isExcluded := c.arg("exclude") != nil && slices.ContainsFunc(script.Texts(c.arg("exclude")), matches)
	return passes(c.arg("filter")) && passes(c.arg("include")) && !isExcluded
}

// below returns the entries in dir down to depth. If they cannot be listed, one stands for them all.
func (c *command) below(dir string, depth int) []listing.Entry {
	entries, whole := listing.Below(c.View, dir, depth)
	c.Walk.Spend(len(entries) / 10)
	if !whole {
		return []listing.Entry{{Path: library.JoinPath(dir, unknown)}}
	}
	return entries
}

func (c *command) removeItem() value {
	var doomed []string
	isSelective := c.arg("include", "filter") != nil
	for _, name := range c.paths() {
		switch {
		case isVariablePath(name):
			c.Setenv(variableOf(name), "")
		case lexicon.Set("variable alias function hklm hkcu").Has(strings.ToLower(name[:max(strings.IndexByte(name, ':'), 0)])):
		case c.picks(name):
			doomed = append(doomed, name)
		case isSelective && c.isOn("recurse"):
			for _, entry := range c.below(name, -1) {
				if c.picks(entry.Path) {
					doomed = append(doomed, entry.Path)
				}
			}
		}
	}
	if len(doomed) > 0 {
		c.Run(c.node, append([]string{"rm", "-r", "--"}, doomed...)...)
	}
	return nil
}

func (c *command) renameItem() value {
	for _, from := range c.paths() {
		c.asCall().Transfer("mv", from, library.JoinPath(library.ParentOf(from), path.Base(c.path("newname"))))
	}
	return nil
}

func (c *command) newItem() value {
	if c.arg("path") == nil {
		c.bound.Put("path", ".")
	}
	kind := strings.ToLower(cmp.Or(c.text("itemtype", "type"), "file"))
	for _, name := range c.paths() {
		switch full := library.JoinPath(name, c.text("name")); {
		case isVariablePath(name):
			c.Setenv(variableOf(name)+c.text("name"), c.arg("value"))
		case strings.HasPrefix(kind, "d") || cmdletName(c.name) == "new-folder":
			c.View = c.View.WithDir(full)
		case strings.HasPrefix(kind, "f") && (c.isOn("force") || !c.View.IsFile(full)):
			c.writeTo(full, c.text("value"), false)
		}
	}
	return unknown
}

func (c *command) writeContent(parameter string, appends bool) value {
	input, text := c.input, unknown
	if parameter != "" {
		text = linesOf(cmp.Or(c.arg(parameter), input))
	}
	c.input = nil
	for _, name := range c.paths() {
		c.writeTo(name, text, appends)
	}
	if cmdletName(c.name) == "tee-object" {
		return input
	}
	return nil
}

func (c *command) clearContent() value {
	if paths := c.paths(); len(paths) > 0 {
		c.Run(c.node, append([]string{"truncate", "-s", "0", "--"}, paths...)...)
	}
	return nil
}

// variables returns what a path on the Env: drive shows.
func (c *command) variables(name string) value {
	pattern := cmp.Or(variableOf(name), "*")
	if !strings.Contains(pattern, "*") {
		return c.Getenv(pattern)
	}
	shown := c.NewList()
	for _, candidate := range c.View.Names() {
		if like(candidate, pattern) == script.Yes {
			entry := &object{}
			entry.Put("name", candidate)
			entry.Put("value", c.Getenv(candidate))
			shown.Items = append(shown.Items, entry)
		}
	}
	return shown
}

func (c *command) getItem() value {
	paths := c.paths()
	if len(paths) == 1 && isVariablePath(paths[0]) {
		return c.variables(paths[0])
	}
	return unwrap(script.Listed(paths, func(name string) value { return script.Path(c.View.Abs(name)) }))
}

func (c *command) children() value {
	depth, root := 1, c.text("path")
	if levels, ok := c.arg("depth").(int); ok {
		depth = levels + 1
	} else if c.isOn("recurse") {
		depth = -1
	}
	switch isWild := strings.Contains(path.Base(c.windowsPath(root)), "*"); {
	case isVariablePath(root):
		return c.variables(root)
	case c.onlyShown:
		return unknown
	case isWild && depth != 1: // the wildcard is then a filter at every level
		root = c.windowsPath(root)
		c.bound.Put("path", library.ParentOf(root))
		c.bound.Put("filter", cmp.Or(c.text("filter"), path.Base(root)))
	case isWild:
		depth = 0
	case root == "" && c.input == nil && c.arg("literalpath") == nil:
		c.bound.Put("path", ".")
	}
	found := c.childrenOf(c.paths(), depth)
	if len(found) > script.MaxItems {
		found = []string{c.View.Abs(library.JoinPath(c.windowsPath(cmp.Or(c.text("path"), ".")), unknown))}
	}
	return script.Listed(found, library.AsPath)
}

// childrenOf returns the entries that Get-ChildItem's parameters let through.
func (c *command) childrenOf(paths []string, depth int) (found []string) {
	for _, name := range paths {
		entries := []listing.Entry{{Path: name, IsDir: c.View.IsDir(name)}}
		if depth != 0 && !c.View.IsFile(name) {
			entries = c.below(name, depth)
		}
		for _, entry := range entries {
			isHidden := strings.Contains("/"+strings.TrimPrefix(entry.Path, name+"/"), "/.") && entry.Path != name && !c.isOn("force")
			isOtherKind := c.isOn("file") && entry.IsDir || c.isOn("directory") && !entry.IsDir && view.Known(entry.Path)
			if !isHidden && !isOtherKind && c.picks(entry.Path) {
				found = append(found, c.View.Abs(entry.Path))
			}
		}
	}
	return found
}

func (c *command) getContent() value {
	var texts []value
	for _, name := range c.paths() {
		if isVariablePath(name) {
			return c.variables(name)
		}
		texts = append(texts, c.ReadFile(name))
	}
	whole := script.Concatenate(texts)
	if c.isOn("raw") || len(script.Text(whole)) > script.MaxSplit {
		return whole
	}
	return unwrap(script.Lines(whole))
}

func (c *command) joinPath() value {
	parts := []string{cmp.Or(c.text("path"), unknown), c.text("childpath"), c.text("additionalchildpath")}
	return library.Tidy(c.windowsPath(strings.Join(parts, "/")))
}

func (c *command) splitPath() value {
	name := c.windowsPath(cmp.Or(c.arg("path"), c.input))
	if c.isOn("leaf") {
		return path.Base(name)
	}
	return library.ParentOf(name)
}

func (c *command) setLocation() value {
	switch paths := c.paths(); {
	case len(paths) == 1 && paths[0] != "-":
		c.View = c.View.Chdir(paths[0])
	case len(paths) > 0:
		c.View = c.View.Chdir(unknown)
	case cmdletName(c.name) == "set-location":
		c.View = c.View.Chdir(c.View.Home())
	}
	return nil
}

// itemProperty returns a property of a file or a folder.
func (s *shell) itemProperty(item script.Path, name string) value {
	switch name {
	case "fullname", "path", "pspath", "providerpath", "source":
		return string(item)
	case "psiscontainer":
		return s.IsFolder(string(item)).Value()
	}
	parts := map[string]string{
		"name": "name", "extension": "suffix", "basename": "stem", "directory": "parent", "directoryname": "parent", "parent": "parent",
	}
	return library.PathPart(item, parts[name])
}
