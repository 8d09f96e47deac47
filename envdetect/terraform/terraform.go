// Package terraform finds the state and the accounts that Terraform, OpenTofu
// or Terragrunt would act on, and reads saved plans. It reads files only.
package terraform

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"prodgate/envdetect"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Run is what one command says of its target. It acts in the view's working folder.
type Run struct {
	// Tofu reads .tofu files, in place of .tf files of the same name.
	Tofu bool
	// Variables are -var and -var-file, in the order given.
	Variables []Source
	// State is the value of -state.
	State string
	// Workspace, if set, is acted on in place of the selected one.
	Workspace envdetect.Setting
	// Plan is the saved plan being applied, which carries its own backend and configuration.
	Plan *Plan
	// Destroys marks a run that destroys what the state manages.
	Destroys bool
}

// A root is a root module, as one run sees it.
type root struct {
	envdetect.Scene
	Run
	module    *module
	scope     *scope
	sources   []Source
	workspace envdetect.Setting
	backend   backend
	resources []Resource
	unread    string
	// Terragrunt adds values for variables, and a role to assume.
	inputs map[string]cty.Value
	role   envdetect.Setting
	// hiddenProviders says that it also generates providers that cannot be worked out.
	hiddenProviders bool
}

func (r *root) doubt(why string) { r.unread = cmp.Or(r.unread, why) }

// configure reads the folder's configuration and variables.
func configure(s envdetect.Scene, run Run) *root {
	dir := s.View.Dir()
	r := &root{Scene: s, Run: run, sources: sources(namesIn(s.View, dir), run.Variables), workspace: run.Workspace.Or(Workspace(s.View))}
	if run.Plan != nil {
		r.module, r.workspace = run.Plan.module, envdetect.Setting{Value: run.Plan.workspace, Source: "in the plan"}
	} else {
		r.module = readFolder(s.View, dir, run.Tofu)
		r.module.addChildren(s.View, dir, run.Tofu)
	}
	if !view.Known(dir) && s.View.Remote() == nil {
		r.doubt("the folder cannot be worked out")
	}
	r.doubt(r.module.unread)
	r.scope = newScope(r.module.locals, r.lookUp, func(name string, args []string) cty.Value {
		return callOnFiles(s.View, name, args[0])
	})
	return r
}

func open(s envdetect.Scene, run Run) *root {
	r := configure(s, run)
	if run.Plan != nil {
		r.backend = run.Plan.backend
	} else {
		r.backend = r.findBackend()
	}
	r.resources = r.readState()
	return r
}

// Locate returns a run's target, and the objects in its state if that is local or in its plan.
func Locate(s envdetect.Scene, run Run) (target.Target, []Resource) {
	locate := func() located {
		r := open(s, run)
		return located{r.target(), r.resources}
	}
	var found located
	if run.Plan != nil {
		found = locate()
	} else {
		found = envdetect.Recall(s, &rootTargets, run, locate)
	}
	return found.target, found.resources
}

type located struct {
	target    target.Target
	resources []Resource
}

var rootTargets view.Memo[located]

// target joins the state and the providers. Either can say production; where
// neither does, a provider is placed with the help of the state.
func (r *root) target() target.Target {
	state := r.stateTarget()
	if r.Place(state).Tier == target.Production {
		return state
	}
	state = r.withNames(state)
	if r.backend.isLocal() && r.module.inert() && !r.hiddenProviders && r.Place(state).Tier != target.Production {
		state.Local = "the configuration has no provider that reaches another machine"
		return state
	}
	var each []target.Target
	for _, provider := range r.providerTargets() {
		for _, t := range append([]target.Target{provider}, provider.Also...) {
			t.Also = nil
			switch {
			case r.Place(t).Tier == target.Production:
				t.Label = state.Label
				return t
			case r.backend.runsRemotely():
				continue
			case len(t.Clues) == 0 && t.Local == "" && len(r.Map.Entries(target.AWSAccount)) == 0 && !r.backend.isLocal():
				t.Doubt = "" // its account could not have been placed anyway
			case !r.backend.isLocal():
				t.Local = "" // the state is not on this machine
			}
			t.Clues, t.Doubt = slices.Concat(state.Clues, t.Clues), cmp.Or(state.Doubt, t.Doubt)
			t.Label, t.Destroyed = state.Label, state.Destroyed
			each = append(each, t)
		}
	}
	if each == nil {
		return state
	}
	return target.All(each...)
}

// folder returns the module's path in the project, or else its own name.
func (r *root) folder() string {
	if relative, err := filepath.Rel(r.Project, r.View.Dir()); err == nil && filepath.IsLocal(relative) && relative != "." {
		return filepath.ToSlash(relative)
	}
	return filepath.Base(r.View.Dir())
}

func (r *root) stateTarget() target.Target {
	workspace := r.workspace
	if r.backend.runsRemotely() {
		workspace = r.backend.remoteWorkspace(workspace)
	}
	t := r.withBackend(target.Target{Label: r.folder() + ", " + workspace.Value, Doubt: r.unread, Destroyed: r.Destroys}, workspace.Value)
	if workspace.Value != defaultWorkspace || r.isMapped(target.TerraformWorkspace, workspace.Value) {
		t = t.With(target.TerraformWorkspace, workspace.Value, workspace.Source)
	}
	return r.withState(t)
}

func (r *root) isMapped(kind target.Kind, value string) bool {
	_, mapped := r.Map.Match(target.Clue{Kind: kind, Value: value})
	return mapped
}

func (r *root) withBackend(t target.Target, workspace string) target.Target {
	own := r.backend.address(r.View, workspace)
	addresses := []string{own}
	if !r.backend.runsRemotely() {
		// A map that lists the backend as its block has it means all of its workspaces.
		addresses = append(addresses, r.backend.address(r.View, defaultWorkspace))
	}
	for _, address := range addresses {
		if r.isMapped(target.TerraformBackend, address) {
			return t.With(target.TerraformBackend, address, r.backend.source)
		}
	}
	// The name of a storage account cannot be split into words, but that of its group can.
	t = t.Perhaps(target.Of(target.Resource, r.backend.settings["resource_group_name"], "the backend's resource group"))
	if !view.Known(own) && !r.backend.runsRemotely() && !r.mayPickProduction(own) {
		// The account decides, as it does for a backend that is in no map.
		return t.Perhaps(target.Of(target.TerraformBackend, own, r.backend.source))
	}
	return t.With(target.TerraformBackend, own, r.backend.source)
}

// mayPickProduction reports whether the line itself hides a part of the address, which may be one that the map calls production.
func (r *root) mayPickProduction(address string) bool {
	begins, _, _ := strings.Cut(address, view.Unknown)
	return r.backend.source == typedBackend && slices.ContainsFunc(r.Map.Entries(target.TerraformBackend), func(entry envmap.Entry) bool {
		listed, _, _ := strings.Cut(entry.Value, "*")
		return entry.Environment.Production && (strings.HasPrefix(listed, begins) || strings.HasPrefix(begins, listed))
	})
}

// environmentVariables are the input variables that commonly say which environment is meant.
var environmentVariables = []string{"environment", "env", "stage"}

// withNames adds the production names among variable files, variables and the
// folder. They decide where nothing else does, and cast doubt on anything else.
func (r *root) withNames(t target.Target) target.Target {
	add := func(name, source string) {
		if target.TierOfName(name) == target.Production {
			t = t.With(target.Resource, name, source).With(target.ValuesFile, name, source)
		}
	}
	for _, source := range r.sources {
		if source.IsFile {
			t = t.With(target.ValuesFile, r.View.Short(source.Text), "")
		}
	}
	for _, name := range environmentVariables {
		value, source := r.variable(name)
		add(textOf(value), source)
	}
	// The map's word on the state outweighs where the code lies, and a project's own name is seldom an environment's.
	if r.Place(t).Environment == "" && (r.View.Dir() != r.Project || len(target.Words(r.folder())) == 1) {
		add(r.folder(), "the folder")
	}
	return t
}
