package compose

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/shell"

	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/view"
)

// A Container describes a container, as a service or a command line does.
type Container struct {
	Image, Dir          string
	Entrypoint, Command []string
	// Context is the folder that its image is built from, if the project builds it.
	Context string
	// ImageDir is the working folder that its Dockerfile sets, if any.
	ImageDir string
	// Stranger is the name of a running container that nothing describes.
	Stranger string
	// Variables are NAME=value pairs, weakest first.
	Variables []string
	// Sources gives the file and line of each of those pairs that comes from a file.
	Sources     map[string]string
	Mounts      []view.Mount
	HostNetwork bool
	// Optional marks a service that starts only when it, or its profile, is named.
	Optional bool
	// Unread says why some of this may be missing, or is "".
	Unread string
}

// AddVariable adds NAME=value, or for a bare NAME the value that it has in v.
func (c *Container) AddVariable(v view.View, text string) {
	if value, set := v.LookupEnv(text); set {
		text += "=" + value
	}
	if strings.Contains(text, "=") {
		c.Variables = append(c.Variables, text)
	}
}

// AddVariables adds those of a file. One that cannot be read adds nothing.
func (c *Container) AddVariables(v view.View, file string) {
	variables, _ := dotenv.Read(v, file)
	if c.Sources == nil {
		c.Sources = map[string]string{}
	}
	for _, variable := range variables {
		pair := variable.Name + "=" + variable.Value
		c.Variables, c.Sources[pair] = append(c.Variables, pair), v.Short(v.Abs(file))+":"+strconv.Itoa(variable.Line)
	}
}

// AddMount adds [SOURCE:]TO[:OPTIONS], where the source is a path or a volume's name.
func (c *Container) AddMount(v view.View, text string) {
	source, rest, hasSource := strings.Cut(text, ":")
	if !hasSource {
		source, rest = "", text
	}
	to, options, _ := strings.Cut(rest, ":")
	readOnly := slices.Contains(strings.Split(options, ","), "ro") || options == "true" // the long form's read_only
	mount := view.Mount{Volume: source, To: path.Clean(to), ReadOnly: readOnly}
	if strings.IndexAny(source, "/.~"+view.Unknown) == 0 {
		mount.From, mount.Volume = v.Abs(v.ExpandHome(source)), ""
	}
	c.Mounts = append(c.Mounts, mount)
}

// A definition is one file's part of a service, and the view from that file.
type definition struct {
	service
	view view.View
}

// definitions returns a service's parts, weakest first: each follows those that it extends.
func (p *Project) definitions(name string) []definition {
	var all []definition
	for _, f := range p.parsed {
		var chain []definition
		for next := name; next != "" && len(chain) < maxFiles; {
			s := f.Services[next]
			chain = append(chain, definition{s, p.variables.Chdir(f.dir)})
			base := struct{ File, Service string }{Service: s.Extends.Value}
			_ = s.Extends.Decode(&base) // the short form is the service's name
			if next = base.Service; base.File != "" {
				f = p.fileAt(f, p.fill(base.File))
			}
		}
		slices.Reverse(chain)
		all = append(all, chain...)
	}
	return all
}

// Container returns the container that a service starts.
func (p *Project) Container(name string) Container {
	definitions := p.definitions(name)
	c := Container{Unread: p.Unread}
	for _, s := range definitions { // any file's environment beats every env_file
		for _, file := range p.list(s.EnvFile, "path") {
			c.AddVariables(s.view, file)
		}
	}
	var built build
	for _, s := range definitions {
		c.Image, c.Dir = cmp.Or(p.fill(s.Image), c.Image), cmp.Or(p.fill(s.WorkingDir), c.Dir)
		built.amend(p, s.view, s.Build)
		c.HostNetwork, c.Optional = c.HostNetwork || s.NetworkMode == "host", c.Optional || len(s.Profiles) > 0
		c.Entrypoint, c.Command = p.words(s.Entrypoint, c.Entrypoint), p.words(s.Command, c.Command)
		for _, mount := range p.list(s.Volumes, "source", "target", "read_only") {
			c.AddMount(s.view, mount)
		}
		var byName map[string]*string
		if s.Environment.Decode(&byName) != nil {
			for _, text := range p.list(s.Environment) {
				c.AddVariable(p.variables, text)
			}
		}
		for text, value := range byName {
			if value != nil {
				text += "=" + p.fill(*value)
			}
			c.AddVariable(p.variables, text)
		}
	}
	c.Context, c.ImageDir = built.Context, built.dir(p.variables)
	return c
}

// list reads one value or a list of them. Of an item in the long form, it joins
// the values of keys with colons, as the short form does.
func (p *Project) list(n yaml.Node, keys ...string) []string {
	var items []yaml.Node
	if n.IsZero() {
		return nil
	} else if n.Decode(&items) != nil {
		items = []yaml.Node{n}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		var long map[string]yaml.Node
		if item.Decode(&texts[i]) != nil && item.Decode(&long) == nil {
			values := make([]string, len(keys))
			for j, key := range keys {
				values[j] = long[key].Value
			}
			texts[i] = strings.Join(values, ":")
		}
		texts[i] = p.fill(texts[i])
	}
	return texts
}

// words reads a command, which replaces the one that an earlier file gave.
func (p *Project) words(n yaml.Node, earlier []string) []string {
	var line string
	if n.IsZero() {
		return earlier
	} else if n.Decode(&line) != nil {
		return p.list(n)
	}
	words, err := shell.Fields(p.fill(line), func(name string) string { return "$" + name })
	if err != nil {
		return []string{view.Unknown}
	}
	return slices.Clip(words)
}
