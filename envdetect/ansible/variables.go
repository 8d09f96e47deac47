package ansible

import (
	"errors"
	"path"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/envdetect"
	"prodgate/envdetect/bounded"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

// Variables hold text, lists and more Variables. Every scalar is text.
type Variables map[string]any

// Text returns the first of the variables that is text, or "".
func (v Variables) Text(names ...string) string {
	for _, name := range names {
		if text, _ := v[name].(string); text != "" {
			return text
		}
	}
	return ""
}

// decodedTexts spares parsing a file again under another path: a playbook's roles and group_vars are often links.
var decodedTexts = bounded.Cache[string, any]{Limit: 2 << 20}

var valuesFormat = view.Format[any]{Describes: true, Growth: 4, Parse: func(_, text string) (value any, err error) {
	if strings.HasPrefix(text, "$ANSIBLE_VAULT") {
		return view.Unknown, nil
	}
	value = decodedTexts.Get(text, func() (any, int) {
		if value, err = decode(text); err != nil {
			return nil, 0
		}
		return value, len(text)
	})
	return value, err
}}

// Warm reads the usual inventory, and the variables and the roles among the files that tracked finds by their paths.
func Warm(scene envdetect.Scene, tracked func(func(path string) bool) []string) {
	Open(scene, Command{})
	for _, folders := range []wordset.Set{"tasks handlers defaults meta", "group_vars host_vars"} {
		valuesFormat.Preload(scene.Context, scene.View, tracked(func(file string) bool {
			return isYAML(file) && !strings.Contains(file, "/molecule/") && folders.HasAny(strings.Split(path.Dir(file), "/")...)
		}))
	}
}

// decode reads YAML as Ansible does, which lets a key repeat.
func decode(text string) (any, error) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil {
		return nil, errors.New("it is not valid YAML")
	}
	return valueOf(&document, map[*yaml.Node]any{}), nil
}

func valueOf(node *yaml.Node, anchored map[*yaml.Node]any) (value any) {
	switch {
	case node.Kind == yaml.AliasNode:
		return anchored[node.Alias]
	case node.Kind == yaml.DocumentNode:
		return valueOf(node.Content[0], anchored)
	case node.Kind == yaml.MappingNode:
		value = mappingOf(node, anchored)
	case node.Kind == yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, item := range node.Content {
			list[i] = valueOf(item, anchored)
		}
		value = list
	case node.Tag == "!vault":
		value = view.Unknown
	case node.Tag != "!!null":
		value = node.Value
	}
	if node.Anchor != "" {
		anchored[node] = value
	}
	return value
}

func mappingOf(node *yaml.Node, anchored map[*yaml.Node]any) Variables {
	mapping := Variables{}
	for i := 0; i+1 < len(node.Content); i += 2 {
		mapping[node.Content[i].Value] = valueOf(node.Content[i+1], anchored)
	}
	for _, merged := range listOf(mapping["<<"]) {
		for name, value := range variablesOf(merged) {
			if _, own := mapping[name]; !own {
				mapping[name] = value
			}
		}
	}
	delete(mapping, "<<")
	return mapping
}

func variablesOf(value any) Variables {
	variables, _ := value.(Variables)
	return variables
}

// listOf takes a single value for a list of one, as most keywords do.
func listOf(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

var assignment = lazy.Regexp(`(\w+)=(?:"([^"]*)"|'([^']*)'|((?:\{\{.*?\}\}|\S)*))`)

// Parameters reads "a=b c='d e'", or a mapping in JSON or YAML.
func Parameters(text string) Variables {
	if strings.HasPrefix(text, "{") {
		if value, err := decode(text); err == nil && variablesOf(value) != nil {
			return variablesOf(value)
		}
	}
	parameters := Variables{}
	for _, pair := range assignment().FindAllStringSubmatch(text, -1) {
		parameters[pair[1]] = pair[2] + pair[3] + pair[4]
	}
	return parameters
}

// load returns the variables in a file. One that is encrypted has none that can be seen.
func (r *Run) load(path string) Variables {
	value, _ := valuesFormat.Load(r.scene.View, path) // Ansible stops at a malformed one
	return variablesOf(value)
}

// filed returns the variables of a group or a host in the folder group_vars or host_vars, strongest first.
func (r *Run) filed(folder, name string) []Variables {
	key := folder + "/" + name
	if _, loaded := r.vars[key]; !loaded {
		r.vars[key] = nil
		for _, path := range r.varsFiles()[key] {
			for _, file := range r.filesAt(path, 0) {
				if file == path || isYAML(file) || filepath.Ext(file) == "" {
					r.vars[key] = append([]Variables{r.load(file)}, r.vars[key]...)
				}
			}
		}
	}
	return r.vars[key]
}

// listVariables returns the paths of the variables of each group and host, under a key such as group_vars/web.
func (r *Run) listVariables() map[string][]string {
	paths := map[string][]string{}
	for _, dir := range r.varsDirs {
		for _, folder := range []string{"group_vars", "host_vars"} {
			entries, _ := r.scene.View.ReadDir(filepath.Join(dir, folder))
			for _, entry := range entries {
				key := folder + "/" + entry.Name()
				if isYAML(key) {
					key = strings.TrimSuffix(key, filepath.Ext(key))
				}
				paths[key] = append(paths[key], filepath.Join(dir, folder, entry.Name()))
			}
		}
	}
	return paths
}

func isYAML(path string) bool { return wordset.Set(".yml .yaml .json").Has(filepath.Ext(path)) }

// ofHost returns a variable that the inventory gives a host, or nil.
func (r *Run) ofHost(host, name string) any {
	if r.layered != host {
		r.layered, r.layers = host, append(append(r.layers[:0], r.filed("host_vars", host)...), r.inventory.hosts[host])
		for _, group := range r.inventory.groupsOf[host] {
			r.layers = append(append(r.layers, r.filed("group_vars", group)...), r.inventory.groups[group])
		}
	}
	for _, variables := range r.layers {
		if value := variables[name]; value != nil {
			return value
		}
	}
	return nil
}
