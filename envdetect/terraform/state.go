package terraform

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"prodgate/envdetect/aws"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Resource is one object that Terraform manages.
type Resource struct {
	Address, Type string
	// Clues are its names, its host and its account or project.
	Clues []target.Clue
	// Tainted marks one that the next apply replaces.
	Tainted bool
}

// identifying lists the attributes that say what an object is called, and where it is.
var identifying = []struct {
	attribute string
	kind      target.Kind
}{
	{"identifier", target.Resource}, {"cluster_identifier", target.Resource}, {"bucket", target.Resource}, {"name", target.Resource},
	{"function_name", target.Resource}, {"replication_group_id", target.Resource}, {"cluster_id", target.Resource},
	{"dataset_id", target.Resource}, {"tags.Name", target.Resource}, {"metadata.name", target.Resource},
	{"db_name", target.Database}, {"database_name", target.Database},
	{"address", target.Host}, {"endpoint", target.Host}, {"primary_endpoint_address", target.Host}, {"private_ip", target.Host},
	{"arn", target.AWSAccount}, {"project", target.GCPProject}, {"id", target.AzureSubscription},
}

func newResource(address, resourceType string, attributes Attributes) Resource {
	r := Resource{Address: address, Type: resourceType}
	for _, field := range identifying {
		value := attributes[field.attribute]
		switch field.kind {
		case target.AWSAccount:
			value = aws.AccountOfARN(value)
		case target.AzureSubscription:
			rest, isAzure := strings.CutPrefix(value, "/subscriptions/")
			if value, _, _ = strings.Cut(rest, "/"); !isAzure {
				continue
			}
		case target.Host:
			value, _, _ = strings.Cut(strings.TrimPrefix(value, "https://"), ":")
		}
		if value != "" && view.Known(value) {
			r.Clues = append(r.Clues, target.Clue{Kind: field.kind, Value: strings.Clone(value), Source: address + " in the state"})
		}
	}
	return r
}

// Names returns what the object is called, as protected names are matched.
func (r Resource) Names() []string {
	var names []string
	for _, clue := range r.Clues {
		if clue.Kind == target.Resource || clue.Kind == target.Database {
			names = append(names, clue.Value)
		}
	}
	return names
}

var stateFormat = view.Format[[]Resource]{Describes: true, MaxSize: 32 << 20, Parse: parseState}

func parseState(_, text string) ([]Resource, error) {
	var state struct {
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []struct {
				IndexKey   json.RawMessage `json:"index_key"`
				Status     string
				Attributes map[string]any
			}
		}
	}
	if text != "" && json.Unmarshal([]byte(text), &state) != nil {
		return nil, errors.New("it is not valid JSON")
	}
	var resources []Resource
	for _, r := range state.Resources {
		for _, instance := range r.Instances {
			address := strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".")
			if instance.IndexKey != nil {
				address += "[" + string(instance.IndexKey) + "]"
			}
			if r.Mode != "data" {
				resource := newResource(address, r.Type, attributesOf(instance.Attributes))
				resource.Tainted = instance.Status == "tainted"
				resources = append(resources, resource)
			}
		}
	}
	return resources, nil
}

// CluesIn returns the names and hosts of what a state manages, as terraform show gives it. Sensitive values are left out.
func CluesIn(state *tfjson.State) []target.Clue {
	if state.Values == nil {
		return nil
	}
	var clues []target.Clue
	for modules := []*tfjson.StateModule{state.Values.RootModule}; len(modules) > 0; modules = modules[1:] {
		modules = append(modules, modules[0].ChildModules...)
		for _, resource := range modules[0].Resources {
			var sensitive map[string]any
			if resource.Mode != tfjson.ManagedResourceMode || json.Unmarshal(resource.SensitiveValues, &sensitive) != nil {
				continue
			}
			maps.DeleteFunc(resource.AttributeValues, func(name string, _ any) bool { return sensitive[name] == true })
			clues = append(clues, newResource(resource.Address, resource.Type, attributesOf(resource.AttributeValues)).Clues...)
		}
	}
	return clues
}

// readState returns the objects in a saved plan or a local state. A remote state is never fetched.
func (r *root) readState() []Resource {
	if r.Plan != nil {
		return r.Plan.existing
	}
	if !r.backend.isLocal() {
		return nil
	}
	file := cmp.Or(r.State, r.backend.stateFile(r.workspace.Value))
	resources, err := stateFormat.Load(r.View, file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && r.View.Remote() == nil {
		r.doubt(unreadable(r.View, file, err))
	}
	return resources
}

// withState adds one object of the state that the map places in production.
func (r *root) withState(t target.Target) target.Target {
	for _, resource := range r.resources {
		for _, clue := range resource.Clues {
			entry, ok := r.Map.Match(clue)
			if !ok || !entry.Environment.Production {
				continue
			}
			if _, protected := r.Map.Protects(clue.Value); protected {
				clue.Value = entry.Value // it places the state, which is not to say that the command changes it
			}
			return t.With(clue.Kind, clue.Value, clue.Source)
		}
	}
	return t
}

// TypeOf returns the resource type in an address such as module.db["eu"].aws_db_instance.main[0],
// or "" for a module or a data source.
func TypeOf(address string) string {
	var steps []string
	start, quoted := 0, false
	for i := 0; i < len(address); i++ {
		switch c := address[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == '.' && !quoted:
			steps, start = append(steps, address[start:i]), i+1
		}
	}
	for len(steps) >= 2 && steps[0] == "module" {
		steps = steps[2:]
	}
	if len(steps) != 1 || steps[0] == "module" {
		return ""
	}
	return steps[0]
}
