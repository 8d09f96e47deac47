package kubernetes

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v2"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// An object is one thing in a cluster, named on the command line or in a manifest.
type object struct {
	// kind is view.Unknown for whatever an unread manifest holds.
	kind string
	// name is empty where a selector or --all chooses.
	name, namespace string
	// file is the manifest's path, if it has one.
	file string
	// values is the production-named values file or overlay that it was built from, if any.
	values string
}

func (o object) String() string { return strings.TrimSuffix(strings.ToLower(o.kind)+"/"+o.name, "/") }

// A document is the part of a manifest that says which objects it holds.
type document struct {
	Kind     string `yaml:"kind"`
	Metadata struct {
		Name      string `yaml:"name"`
		Namespace string `yaml:"namespace,omitempty"`
	} `yaml:"metadata"`
	Items []document `yaml:"items,omitempty"`
	// Values is set only by printManifest.
	Values string `yaml:"prodgateValues,omitempty"`
}

func (d document) appendTo(objects []object, file string) []object {
	for _, item := range d.Items {
		objects = item.appendTo(objects, file)
	}
	if d.Kind != "" && !strings.HasSuffix(d.Kind, "List") {
		objects = append(objects, object{d.Kind, d.Metadata.Name, d.Metadata.Namespace, file, d.Values})
	}
	return objects
}

func unreadObjects(file string) []object { return []object{{kind: view.Unknown, file: file}} }

// builtFrom marks objects with the first of their values files or overlays that has a production name.
func builtFrom(objects []object, paths ...string) []object {
	if i := slices.IndexFunc(paths, func(path string) bool { return target.TierOfName(path) == target.Production }); i >= 0 {
		for j := range objects {
			objects[j].values = paths[i]
		}
	}
	return objects
}

// parseManifest reads YAML or JSON. What follows a mistake is one unknown object.
func parseManifest(file, text string) []object {
	var objects []object
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var d document
		err := decoder.Decode(&d)
		objects = d.appendTo(objects, file)
		if errors.Is(err, io.EOF) {
			return objects
		}
		if _, misfit := errors.AsType[*yaml.TypeError](err); misfit {
			objects = append(objects, unreadObjects(file)...)
		} else if err != nil {
			return append(objects, unreadObjects(file)...)
		}
	}
}

// printManifest returns a stand-in for the output of a program that prints
// objects, from which the next in the pipeline can tell what they are.
func printManifest(objects []object) string {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	for _, o := range objects {
		d := document{Kind: o.kind, Values: o.values}
		d.Metadata.Name, d.Metadata.Namespace = o.name, o.namespace
		if encoder.Encode(d) != nil {
			return view.Unknown
		}
	}
	return text.String() + "# " + view.Unknown + "\n"
}

var manifestFormat = view.Format[[]object]{Describes: true,
	Parse: func(path, text string) ([]object, error) { return parseManifest(path, text), nil }}

// manifestsAt returns the objects in a file, in a folder's manifests, or on
// standard input for "-".
func manifestsAt(c *tool.Call, path string, recursive bool) []object {
	if path == "-" || path == "/dev/stdin" {
		return parseManifest("", c.Input(path))
	}
	if !c.Walk.Spend(1) {
		return unreadObjects(path)
	}
	objects, err := manifestFormat.Load(c.View, path)
	if err == nil {
		return objects
	}
	entries, err := c.View.ReadDir(path)
	if err != nil {
		return unreadObjects(path)
	}
	for _, entry := range entries {
		isManifest := lexicon.Set(".yaml .yml .json").Has(filepath.Ext(entry.Name()))
		if entry.IsDir() && recursive || !entry.IsDir() && isManifest {
			objects = append(objects, manifestsAt(c, filepath.Join(path, entry.Name()), recursive)...)
		}
	}
	return objects
}

// manifestsOf returns the objects that a call's -f and -k name.
func manifestsOf(c *tool.Call) (objects []object) {
	for _, path := range provider.Items(c, "-f", "--filename") {
		objects = append(objects, manifestsAt(c, path, c.On("-R", "--recursive"))...)
	}
	if option, ok := c.Last("-k", "--kustomize"); ok {
		objects = append(objects, overlay(c, cmp.Or(option.Value, "."))...)
	}
	return objects
}
