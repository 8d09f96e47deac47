package kubernetes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/envdetect/view"
)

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
