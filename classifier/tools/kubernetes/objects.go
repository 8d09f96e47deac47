package kubernetes

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// objectsOf returns what a kubectl call acts on.
func objectsOf(c *tool.Call) []object {
	if path := c.Value("--raw"); path != "" {
		return []object{objectAt(path)}
	}
	objects := append(typedObjects(c.Objects), manifestsOf(c)...)
	if kind, _ := listedFact.Get(c.View, ""); kind != "" && view.Known(kind) && slices.Equal(objects, unreadObjects("")) {
		return []object{{kind: kind, name: view.Unknown}}
	}
	return objects
}

// typedObjects reads "KIND[,KIND] [NAME…]" and "KIND/NAME…", up to the first
// KEY=VALUE or KEY- of label, taint or set.
func typedObjects(words []string) []object {
	if end := slices.IndexFunc(words, isAssignment); end >= 0 {
		words = words[:end]
	}
	var objects []object
	switch {
	case len(words) == 0:
	case strings.Contains(words[0], "/"):
		for _, word := range words {
			kind, name, _ := strings.Cut(word, "/")
			objects = append(objects, object{kind: kind, name: name})
		}
	default:
		for kind := range strings.SplitSeq(words[0], ",") {
			for _, name := range words[1:] {
				objects = append(objects, object{kind: kind, name: name})
			}
			if len(words) == 1 {
				objects = append(objects, object{kind: kind})
			}
		}
	}
	return objects
}

// objectAt reads a path of the API: /api/v1 or /apis/GROUP/VERSION, then
// [namespaces/NAMESPACE/]KIND[/NAME].
func objectAt(path string) object {
	path, _, _ = strings.Cut(path, "?")
	parts := strings.Split(strings.Trim(path, "/"), "/")
	prefix := map[string]int{"api": 2, "apis": 3}[parts[0]]
	if prefix == 0 || len(parts) <= prefix {
		return object{kind: view.Unknown, file: path}
	}
	var o object
	if parts = parts[prefix:]; len(parts) > 2 && parts[0] == "namespaces" && parts[2] != "finalize" {
		o.namespace, parts = parts[1], parts[2:]
	}
	if o.kind = parts[0]; len(parts) > 1 {
		o.name = parts[1]
	}
	return o
}

// targetOf returns the cluster of a kubectl call, with the namespaces of objects.
func targetOf(c *tool.Call, objects []object) target.Target {
	settings := standard.settings(c)
	settings.AllNamespaces = c.On("-A", "--all-namespaces")
	seen := map[string]bool{}
	for _, o := range objects {
		namespace := o.namespace
		if lasting(o.kind) == namespaceKind {
			namespace = cmp.Or(o.name, view.Unknown)
			settings.AllNamespaces = settings.AllNamespaces || c.On("--all")
		}
		if !seen[namespace] {
			seen[namespace] = true
			settings.Named = append(settings.Named, envdetect.Setting{Value: namespace, Source: c.View.Short(o.file)})
		}
	}
	if c.Verb == "delete" && slices.ContainsFunc(objects, func(o object) bool { return lasting(o.kind) != nil && lasting(o.kind).everywhere }) {
		settings.AllNamespaces = true
	}
	if settings.Namespace.Value != "" && !seen[""] && !settings.AllNamespaces && c.Has("-f", "--filename", "-k", "--kustomize") {
		settings.Named = append(settings.Named, envdetect.Setting{}) // kubectl refuses a clash, but either may be meant
	}
	t := kube.Target(c.Scene(), settings)
	if i := slices.IndexFunc(objects, func(o object) bool { return o.values != "" }); i >= 0 {
		t = t.With(target.ValuesFile, objects[i].values, "what the manifests are built from")
	}
	return t
}

// report adds one effect on objects, described by labels.
func report(c *tool.Call, impact effect.Impact, does string, labels []string, objects []object) {
	e := effect.Effect{Impact: impact, Does: tool.Phrase(does, labels...), Locate: func() target.Target { return targetOf(c, objects) }}
	for _, o := range objects {
		if o.name != "" {
			e.Resources = append(e.Resources, o.name)
		}
	}
	c.Emit(e)
}

func labelsOf(c *tool.Call, objects []object) []string {
	labels := make([]string, len(objects))
	for i, o := range objects {
		if labels[i] = o.String(); o.kind == view.Unknown && o.name == "" {
			labels[i] = cmp.Or(c.View.Short(o.file), "its input")
		}
	}
	return slices.Compact(labels)
}

// changes returns the judge of a verb that changes the objects that it is given.
func changes(does string) func(*tool.Call) {
	return func(c *tool.Call) {
		objects := objectsOf(c)
		report(c, tool.Write, does, labelsOf(c, objects), objects)
	}
}
