package kubernetes

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var kustomize = &tool.Tool{
	Names: "kustomize",
	About: "Builds manifests, whose kinds and namespaces the next command in the pipeline is judged by.",
	Flags: tool.Flags{Values: `-o --output --load-restrictor --helm-command --helm-api-versions --helm-kube-version --reorder -e --env
		--mount --network-name`},
	Judge: func(c *tool.Call) {
		if c.Operand(0) == "edit" && c.View.Remote() != nil {
			c.WriteFile("kustomization.yaml", view.Unknown)
		}
		switch dir := cmp.Or(c.Operand(1), "."); {
		case c.Operand(0) == "build":
			buildKustomization(c, dir)
		case slices.Equal(c.Operands[:min(3, len(c.Operands))], []string{"edit", "set", "namespace"}):
			c.View = editedNamespaceFact.Set(c.View, c.View.Dir(), c.Operand(3))
		}
	},
	Harmless: true,
	Examples: tool.Examples{
		Read:    []string{"kustomize build overlays/prod", "kustomize build . | kubectl --context prod diff -f -"},
		NonProd: []string{"kustomize build overlays/dev | kubectl apply -f -"},
		Unknown: []string{"kustomize build overlays/prod | kubectl apply -f -"},
		Write: []string{
			"kustomize build overlays/eu | kubectl --context prod apply -f -", "ssh app1 'cd /srv && kustomize edit set image cart=cart:2'",
		},
	},
}

var editedNamespaceFact = view.TextFact("kustomize namespace of a folder")

type kustomization struct {
	Namespace                    string
	NamePrefix                   string `yaml:"namePrefix"`
	NameSuffix                   string `yaml:"nameSuffix"`
	Resources, Bases, Components []string
	ConfigMaps                   []any `yaml:"configMapGenerator"`
	Secrets                      []any `yaml:"secretGenerator"`
	Generators                   []any
	// Any of these may move an object to another namespace.
	Patches      []patch
	JSONPatches  []patch `yaml:"patchesJson6902"`
	Transformers []string
	Replacements []any
	HelmCharts   []struct{ Namespace string } `yaml:"helmCharts"`
}

var kustomizationFormat = view.Decoded[kustomization](yaml.Unmarshal)

func buildKustomization(c *tool.Call, dir string) {
	built := printManifest(overlay(c, dir))
	switch output := c.Value("-o", "--output"); {
	case output == "":
		c.Stdout = built
	case !c.View.IsDir(output):
		c.WriteFile(output, built)
	}
}

// overlay returns the objects built from dir, which is to kustomize what a values file is to Helm.
func overlay(c *tool.Call, dir string) []object {
	return builtFrom(kustomized(c, dir, nil, nil), c.View.Short(dir))
}

// kustomized returns the objects that the kustomization in dir builds. above
// holds the folders that led to it. A component also acts on objects, which its user has gathered so far.
func kustomized(c *tool.Call, dir string, above []string, objects []object) []object {
	dir = c.View.Abs(dir)
	names := []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}
	found := slices.IndexFunc(names, func(name string) bool { return c.View.IsFile(filepath.Join(dir, name)) })
	if found < 0 || slices.Contains(above, dir) || !c.Walk.Spend(1) {
		return append(objects, unreadObjects(dir)...)
	}
	file := filepath.Join(dir, names[found])
	k, err := kustomizationFormat.Load(c.View, file)
	if err != nil {
		return append(objects, unreadObjects(file)...)
	}
	if edited, ok := editedNamespaceFact.Get(c.View, dir); ok {
		k.Namespace = edited
	}

	above = append(above, dir)
	for _, path := range slices.Concat(k.Resources, k.Bases) {
		if path = c.View.Chdir(dir).Abs(path); c.View.IsFile(path) {
			objects = append(objects, manifestsAt(c, path, false)...)
		} else {
			objects = append(objects, kustomized(c, path, above, nil)...)
		}
	}
	if len(k.ConfigMaps)+len(k.Secrets) > 0 {
		objects = append(objects, object{kind: "ConfigMap", file: file})
	}
	if len(k.Generators) > 0 {
		objects = append(objects, unreadObjects(file)...)
	}
	for _, chart := range k.HelmCharts {
		objects = append(objects, object{kind: view.Unknown, namespace: chart.Namespace, file: file})
	}
	for _, path := range k.Components {
		objects = kustomized(c, c.View.Chdir(dir).Abs(path), above, objects)
	}
	for i := range objects {
		k.transform(&objects[i], file)
	}
	for _, p := range k.patches() {
		objects = append(objects, p.moved(c.View.Chdir(dir), objects, file)...)
	}
	return objects
}

func (k kustomization) transform(o *object, file string) {
	switch {
	case o.kind == "Namespace":
		o.name = cmp.Or(k.Namespace, o.name)
	case o.name != "" && o.kind != "CustomResourceDefinition":
		o.name = k.NamePrefix + o.name + k.NameSuffix
	}
	if k.Namespace != "" {
		o.namespace, o.file = k.Namespace, file
	}
}

// A patch is an entry of a kustomization that edits the objects which it has gathered.
type patch struct {
	Patch, Path string
	Target      struct{ Kind string }
}

func (k kustomization) patches() []patch {
	patches := slices.Concat(k.Patches, k.JSONPatches)
	for _, entry := range k.Transformers {
		if strings.Contains(entry, "\n") {
			patches = append(patches, patch{Patch: entry})
		} else {
			patches = append(patches, patch{Path: entry})
		}
	}
	for _, entry := range k.Replacements {
		fields, _ := entry.(map[string]any)
		path, _ := fields["path"].(string)
		patches = append(patches, patch{Patch: fmt.Sprint(fields["targets"]), Path: path})
	}
	return patches
}

// moved returns the objects as they would be if the patch put them in another namespace.
func (p patch) moved(v view.View, objects []object, file string) (moved []object) {
	namespace := p.namespace(v)
	for _, o := range objects {
		if namespace != "" && (p.Target.Kind == "" || strings.Contains(p.Target.Kind, o.kind)) {
			o.namespace, o.file = namespace, file
			moved = append(moved, o)
		}
	}
	return moved
}

// namespace returns the one that the patch gives, which may be unknown, or "" if it gives none.
func (p patch) namespace(v view.View) string {
	text := p.Patch
	if p.Path != "" {
		text = v.Text(p.Path)
	}
	if view.Known(text) && !strings.Contains(text, "metadata/namespace") && !strings.Contains(text, "metadata.namespace") &&
		!strings.Contains(text, "NamespaceTransformer") {
		return ""
	}
	var operations []struct{ Path, Value string }
	_ = yaml.Unmarshal([]byte(text), &operations) // what is no list of operations leaves the namespace unknown
	namespace := ""
	for _, operation := range operations {
		if operation.Path == "/metadata/namespace" {
			namespace = operation.Value
		}
	}
	return cmp.Or(namespace, view.Unknown)
}
