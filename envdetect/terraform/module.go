package terraform

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"prodgate/envdetect"
	"prodgate/envdetect/view"
)

// A module is what bears on targets in a file, or in all those of a folder.
type module struct {
	backendType string
	backend     block
	providers   []provider
	// variables holds the defaults, which are nil for variables that have none.
	variables, locals block
	// uses names the providers that its resources and registry modules imply.
	uses []string
	// children are the sources of its local modules.
	children []string
	unread   string
}

type provider struct {
	name, alias string
	settings    block
	file        string
}

var moduleFormat = view.Format[*module]{Describes: true, Parse: parseModule, MaxSize: 2 << 20}

// Warm parses the configuration among the files that tracked finds by their paths.
func Warm(scene envdetect.Scene, tracked func(func(path string) bool) []string) {
	endingIn := func(ending string) []string {
		return tracked(func(path string) bool {
			return strings.HasSuffix(path, ending) && !strings.HasSuffix(path, ".lock.hcl")
		})
	}
	if len(endingIn(unitFile)) > 0 {
		unitFormat.Preload(scene.Context, scene.View, endingIn(".hcl"))
		variablesAsJSON.Preload(scene.Context, scene.View, endingIn(".tfvars"))
	}
	moduleFormat.Preload(scene.Context, scene.View, endingIn(".tf"))
}

// declarations returns the top-level blocks that bear on a target.
func declarations(path, text string) (hcl.Blocks, error) {
	wanted := map[string]int{"terraform": 0, "provider": 1, "variable": 1, "locals": 0, "resource": 2, "module": 1}
	if !strings.HasSuffix(path, ".json") {
		blocks, rest := skim(text)
		if body, err := parseBody(path, rest); err == nil {
			return append(blocks, blocksOf(body, wanted)...), nil
		}
	}
	body, err := parseBody(path, text)
	if err != nil {
		return nil, err
	}
	return blocksOf(body, wanted), nil
}

func parseModule(path, text string) (*module, error) {
	blocks, err := declarations(path, text)
	if err != nil {
		return nil, err
	}
	m := newModule()
	for _, b := range blocks {
		switch b.Type {
		case "terraform":
			for _, inner := range blocksOf(b.Body, map[string]int{"backend": 1, "cloud": 0}) {
				m.backendType, m.backend = append(inner.Labels, inner.Type)[0], blockOf(inner.Body)
			}
		case "provider":
			settings := blockOf(b.Body)
			m.providers = append(m.providers, provider{b.Labels[0], constants().text(settings["alias"]), settings, path})
		case "variable":
			m.variables[b.Labels[0]] = blockOf(b.Body)["default"]
		case "locals":
			maps.Copy(m.locals, blockOf(b.Body))
		case "resource":
			name, _, _ := strings.Cut(b.Labels[0], "_")
			if inertProviders.Has(name) && len(blocksOf(b.Body, map[string]int{"provisioner": 1})) > 0 {
				name = anyProvider
			}
			m.use(name)
		case "module":
			m.call(constants().text(blockOf(b.Body)["source"]))
		}
	}
	return m, nil
}

func (m *module) use(names ...string) {
	for _, name := range names {
		if !slices.Contains(m.uses, name) {
			m.uses = append(m.uses, name)
		}
	}
}

// call notes a module's source: a folder, NAMESPACE/NAME/PROVIDER in a registry, or another address.
func (m *module) call(source string) {
	address, _, _ := strings.Cut(source, "//")
	switch parts := strings.Split(address, "/"); {
	case strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../"):
		m.children = append(m.children, source)
	case len(parts) == 3 && !strings.ContainsAny(parts[0], ".:") || len(parts) == 4 && !strings.Contains(address, ":"):
		m.use(parts[len(parts)-1])
	default:
		m.use(anyProvider)
	}
}

// merge adds a later file, whose blocks override those of the same name.
func (m *module) merge(file *module) {
	if file.backendType != "" {
		m.backendType, m.backend = file.backendType, file.backend
	}
	for _, p := range file.providers {
		if i := slices.IndexFunc(m.providers, func(old provider) bool { return old.name == p.name && old.alias == p.alias }); i >= 0 {
			maps.Copy(m.providers[i].settings, p.settings)
		} else {
			p.settings = maps.Clone(p.settings) // the file's own are shared
			m.providers = append(m.providers, p)
		}
	}
	for name, value := range file.variables {
		if _, declared := m.variables[name]; value != nil || !declared {
			m.variables[name] = value
		}
	}
	maps.Copy(m.locals, file.locals)
	m.use(file.uses...)
	m.children, m.unread = append(m.children, file.children...), cmp.Or(m.unread, file.unread)
}

func newModule() *module { return &module{variables: block{}, locals: block{}} }

// configFiles returns those of a folder's names that are configuration, overrides last.
func configFiles(names []string, tofu bool) []string {
	var plain, overrides []string
	for _, name := range names {
		native := strings.TrimSuffix(name, ".json")
		extension := filepath.Ext(native)
		stem := strings.TrimSuffix(native, extension)
		switch {
		case strings.HasPrefix(name, "."), extension != ".tf" && (extension != ".tofu" || !tofu):
		case tofu && extension == ".tf" && slices.Contains(names, stem+".tofu"+name[len(native):]):
		case stem == "override" || strings.HasSuffix(stem, "_override"):
			overrides = append(overrides, name)
		default:
			plain = append(plain, name)
		}
	}
	return append(plain, overrides...)
}

func namesIn(v view.View, dir string) []string {
	entries, _ := v.ReadDir(dir)
	names := make([]string, 0, len(entries))
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

func readFolder(v view.View, dir string, tofu bool) *module {
	m := newModule()
	for _, name := range configFiles(namesIn(v, dir), tofu) {
		path := filepath.Join(dir, name)
		if file, err := moduleFormat.Load(v, path); err != nil {
			m.unread = cmp.Or(m.unread, unreadable(v, path, err))
		} else {
			m.merge(file)
		}
	}
	return m
}

// maxChildren bounds the local modules that are read for their providers.
const maxChildren = 256

// addChildren adds the providers of the local modules that m calls from dir.
// Their blocks are evaluated with the root's variables, which they mostly pass on.
func (m *module) addChildren(v view.View, dir string, tofu bool) {
	var queue []string
	enqueue := func(from string, sources []string) {
		for _, source := range sources {
			if path := filepath.Join(from, source); !slices.Contains(queue, path) {
				queue = append(queue, path)
			}
		}
	}
	enqueue(dir, m.children)
	for i := 0; i < len(queue); i++ {
		if i == maxChildren {
			m.unread = cmp.Or(m.unread, "it calls more than the limit of "+strconv.Itoa(maxChildren)+" local modules")
			return
		}
		child := readFolder(v, queue[i], tofu)
		m.unread = cmp.Or(m.unread, child.unread)
		m.use(child.uses...)
		m.providers = append(m.providers, child.providers...)
		if child.uses == nil && child.children == nil {
			m.use(anyProvider)
		}
		enqueue(queue[i], child.children)
	}
}
