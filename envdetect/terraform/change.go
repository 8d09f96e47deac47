package terraform

import (
	"fmt"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// An Action is what a plan does to one object.
type Action string

// The actions. Forget drops an object from the state and leaves it be.
const (
	Create  Action = "create"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
	Forget  Action = "forget"
)

// A Change is one planned action.
type Change struct {
	Resource
	Action Action
	// Before and After hold only the attributes that protect the object.
	Before, After Attributes
	// Admits are the firewall rules that the change adds.
	Admits []Ingress
	// ForcedBy names the attributes that force a replacement.
	ForcedBy []string
}

// protectionWords are in the name of every attribute that keeps an object from
// being lost or exposed. The others, which may be secrets, are dropped at once.
const protectionWords = "protect termination backup retention recovery final_snapshot force_destroy versioning public logging enable"

func protections(all Attributes) Attributes {
	kept := Attributes{}
	for name, value := range all {
		for word := range strings.FieldsSeq(protectionWords) {
			if strings.Contains(name, word) && len(value) <= len("Suspended") {
				kept[name] = strings.Clone(value)
			}
		}
	}
	return kept
}

func newChange(address string, action Action, before, after any, forcedBy []string) Change {
	old, planned := attributesOf(before), attributesOf(after)
	identity, resourceType := old, TypeOf(address)
	if before == nil {
		identity = planned
	}
	return Change{
		Resource: newResource(address, resourceType, identity), Action: action, ForcedBy: forcedBy,
		Before: protections(old), After: protections(planned), Admits: newIngress(resourceType, before, after),
	}
}

// ChangesOf returns the changes in the output of "terraform show -json".
func ChangesOf(plan *tfjson.Plan) []Change {
	var changes []Change
	for _, rc := range plan.ResourceChanges {
		var action Action
		switch actions := rc.Change.Actions; {
		case rc.Mode == tfjson.DataResourceMode, actions.NoOp(), actions.Read():
			continue
		case actions.Replace():
			action = Replace
		case actions.Delete():
			action = Delete
		case actions.Forget():
			action = Forget
		case actions.Update():
			action = Update
		default:
			action = Create
		}
		var forcedBy []string
		for _, path := range rc.Change.ReplacePaths {
			if steps, _ := path.([]any); len(steps) > 0 {
				forcedBy = append(forcedBy, fmt.Sprint(steps[0]))
			}
		}
		changes = append(changes, newChange(rc.Address, action, rc.Change.Before, rc.Change.After, forcedBy))
	}
	return changes
}
