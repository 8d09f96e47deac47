package terraform

import (
	"encoding/json"
	"maps"

	tfjson "github.com/hashicorp/terraform-json"

	"prodgate/envdetect/target"
)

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
