// Package compose reads a project's Compose files.
package compose

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/shell"

	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/view"
)

var defaultNames = []string{"compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"}

// Options are what a command's flags say of its project.
type Options struct {
	Files, EnvFiles []string
	Name, Dir       string
}

// A Project is a set of Compose files, as one command would merge them.
type Project struct {
	Name string
	// Files are absolute paths, weakest first.
	Files []string
	// Unread says why one of the files could not be read, or is "".
	Unread string

	parsed []file // with the files that they include
	// variables fill the files' references; its folder is the project's.
	variables view.View
}

type file struct {
	// dir is where the file's relative paths start, if not in the project's folder.
	dir string
	// named holds the services by their container_name.
	named map[string]string

	Name     string
	Include  yaml.Node
	Services table[service]
	Volumes  table[volume]
}

type volume struct {
	Name     string
	External yaml.Node
}

// A table is a mapping that is decoded in parts, as the library compares every key with every other.
type table[T any] map[string]T

func (t *table[T]) UnmarshalYAML(n *yaml.Node) error {
	part := *n
	for part.Content = range slices.Chunk(n.Content, 200) {
		// Compose's own tag may stand in place of any value.
		if err := part.Decode((*map[string]T)(t)); err != nil && !strings.Contains(err.Error(), "!reset") {
			return err
		}
	}
	return nil
}

// Most of a service's keys have a short and a long form, so they stay nodes.
type service struct {
	Image                                              string
	Profiles                                           []string
	Build                                              yaml.Node
	Command, Entrypoint, Environment, Volumes, Extends yaml.Node
	EnvFile                                            yaml.Node `yaml:"env_file"`
	ContainerName                                      string    `yaml:"container_name"`
	WorkingDir                                         string    `yaml:"working_dir"`
	NetworkMode                                        string    `yaml:"network_mode"`
}

var format = view.Format[file]{Parse: func(_, text string) (f file, err error) {
	if yaml.Unmarshal([]byte(text), &f) != nil && view.Known(text) {
		// The library's message can quote the file, secrets included.
		err = errors.New("it is not a valid Compose file; docker compose config says why")
	}
	f.named = map[string]string{}
	for name, s := range f.Services {
		if s.ContainerName != "" {
			f.named[s.ContainerName] = name
		}
	}
	return f, err
}}

// read returns what can be made of a file. One that is absent or on another machine is empty.
func (p *Project) read(v view.View, path string) file {
	f, err := format.Load(v, path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, view.ErrUnseen) && !errors.Is(err, view.ErrNotRegular) {
		p.Unread = v.Short(v.Abs(path)) + " cannot be read (" + cmp.Or(errors.Unwrap(err), err).Error() + ")"
	}
	return f
}

// Load returns the project that a command in v would use.
func Load(v view.View, options Options) *Project {
	v = v.Setenv("PWD", v.Dir()) // as the shell that starts Compose does
	p := &Project{variables: dotenv.Load(v, filepath.Join(cmp.Or(options.Dir, "."), ".env"))}
	if len(options.EnvFiles) > 0 {
		strongestFirst := slices.Clone(options.EnvFiles)
		slices.Reverse(strongestFirst)
		p.variables = dotenv.Load(v, strongestFirst...)
	}
	files := options.Files
	if len(files) == 0 {
		files = filepath.SplitList(p.variables.Getenv("COMPOSE_FILE"))
	}
	if len(files) == 0 {
		files = defaultFiles(v.Chdir(options.Dir))
	}
	for _, path := range files {
		parsed := p.read(v, path)
		p.Files, p.parsed = append(p.Files, v.Abs(path)), append(p.parsed, parsed)
		p.Name = cmp.Or(parsed.Name, p.Name)
	}
	dir := v.Abs(options.Dir)
	if options.Dir == "" && len(files) > 0 {
		dir = filepath.Dir(p.Files[0])
	}
	if p.variables = p.variables.Chdir(dir); len(options.EnvFiles) == 0 {
		p.variables = dotenv.Load(p.variables, ".env")
	}
	for i := 0; i < min(len(p.parsed), maxFiles); i++ {
		for _, path := range p.list(p.parsed[i].Include, "path") {
			p.parsed = append(p.parsed, p.fileAt(p.parsed[i], path))
		}
	}
	p.Name = cmp.Or(options.Name, p.variables.Getenv("COMPOSE_PROJECT_NAME"), p.fill(p.Name), strings.ToLower(filepath.Base(dir)))
	p.variables = p.variables.Setenv("COMPOSE_PROJECT_NAME", p.Name)
	return p
}

// maxFiles bounds the files that are followed through include and extends, which may form a cycle.
const maxFiles = 64

// fileAt reads the file that another one names.
func (p *Project) fileAt(from file, path string) file {
	path = p.variables.Chdir(from.dir).Abs(path)
	f := p.read(p.variables, path)
	f.dir = filepath.Dir(path)
	return f
}

func defaultFiles(v view.View) []string {
	main := v.FindUp(defaultNames...)
	if main == "" {
		return nil
	}
	for _, extension := range []string{".yaml", ".yml"} {
		if override := strings.TrimSuffix(main, filepath.Ext(main)) + ".override" + extension; v.IsFile(override) {
			return []string{main, override}
		}
	}
	return []string{main}
}

// fill replaces references such as ${NAME:-default}.
func (p *Project) fill(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	escaped := strings.NewReplacer(`\`, `\\`, "`", "\\`", "$$", `\$`, "$(", `\$(`).Replace(text)
	filled, err := shell.Expand(escaped, p.variables.Getenv)
	if err != nil {
		return view.Unknown
	}
	return filled
}

// HasService reports whether the nearest project has a service or a container of that name.
func HasService(v view.View, name string) bool {
	return Load(v, Options{}).ServiceOf(name) != ""
}

// Services returns the sorted names of the services.
func (p *Project) Services() []string {
	var names []string
	for _, f := range p.parsed {
		names = slices.AppendSeq(names, maps.Keys(f.Services))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ServiceOf returns the service that a service's or container's name stands for, or "".
func (p *Project) ServiceOf(container string) string {
	// Compose names a container PROJECT-SERVICE-N; its first version and podman-compose use underscores.
	names := []string{container}
	stem, ours := strings.CutPrefix(strings.TrimRight(container, "0123456789"), p.Name)
	if name := strings.Trim(stem, "-_"); ours && (stem == "-"+name+"-" || stem == "_"+name+"_") {
		names = append(names, name)
	}
	for _, f := range p.parsed {
		for _, name := range names {
			if _, ok := f.Services[name]; ok {
				return name
			}
		}
		if name := f.named[container]; name != "" {
			return name
		}
		for written, name := range f.named {
			if p.fill(written) == container {
				return name
			}
		}
	}
	return ""
}

// Volumes returns those that "down --volumes" removes, which external ones are
// not: the engine's name for each, by its key in the files.
func (p *Project) Volumes() map[string]string {
	names := map[string]string{}
	for _, f := range p.parsed {
		for key, declared := range f.Volumes {
			names[key] = cmp.Or(p.fill(declared.Name), names[key], p.Name+"_"+key)
			if declared.External.Value == "true" || declared.External.Kind == yaml.MappingNode {
				delete(names, key)
			}
		}
	}
	return names
}
