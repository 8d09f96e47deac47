package terraform

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"prodgate/envdetect/view"
)

// A Source is one -var or -backend-config, as NAME=VALUE, or else one file.
type Source struct {
	Text   string
	IsFile bool
}

// sources returns where variables come from, weakest first. names lists the folder.
func sources(names []string, typed []Source) []Source {
	var all []Source
	for _, name := range []string{"terraform.tfvars", "terraform.tfvars.json"} {
		if slices.Contains(names, name) {
			all = append(all, Source{name, true})
		}
	}
	for _, name := range names {
		if strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".auto.tfvars") {
			all = append(all, Source{name, true})
		}
	}
	return append(all, typed...)
}

// variable returns an input variable's value, and where it was set.
func (r *root) variable(name string) (cty.Value, string) {
	if r.Plan != nil {
		if value, ok := r.Plan.variables[name]; ok {
			return value, "in the plan"
		}
	}
	for _, source := range slices.Backward(r.sources) {
		if !source.IsFile {
			if key, value, _ := strings.Cut(source.Text, "="); !view.Known(key) {
				return cty.DynamicVal, "-var"
			} else if key == name {
				return givenValue(value), "-var " + name
			}
			continue
		}
		assignments, err := assignmentsFormat.Load(r.View, source.Text)
		if err != nil {
			return cty.DynamicVal, source.Text
		}
		if expression := assignments[name]; expression != nil {
			return constants().value(expression), name + " in " + filepath.ToSlash(source.Text)
		}
	}
	if value, ok := r.View.LookupEnv("TF_VAR_" + name); ok {
		return givenValue(value), "TF_VAR_" + name
	}
	if value, ok := r.inputs[name]; ok {
		return value, "the input " + name
	}
	if expression := r.module.variables[name]; expression != nil {
		return constants().value(expression), "the default of " + name
	}
	return cty.DynamicVal, ""
}

// givenValue reads a value from the command line, where lists and objects are written in HCL.
func givenValue(text string) cty.Value {
	if strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") {
		if value := constants().value(deferred{text: text}); value.IsKnown() {
			return value
		}
	}
	return textValue(text)
}

func (r *root) lookUp(root, name string) cty.Value {
	switch {
	case root == "var":
		value, _ := r.variable(name)
		return value
	case root == "terraform" && name == "workspace":
		return textValue(r.workspace.Value)
	case root == "path" && name == "cwd":
		return textValue(r.View.Dir())
	case root == "path":
		return cty.StringVal(".")
	}
	return cty.DynamicVal
}
