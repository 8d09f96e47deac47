package pipeline

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"prodgate/envdetect/git"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Workflow is a file under .github/workflows.
type Workflow struct {
	Name string
	On   events
	Jobs map[string]workflowJob
}

type workflowJob struct {
	Name, If, Uses string
	Needs          list
	Environment    named
	With           map[string]string
	Env            any
	Steps          []struct {
		If        string
		Run, Uses shipping
	}
}

// shipping is what shippingLines keeps of a text.
type shipping string

func (s *shipping) UnmarshalText(text []byte) error {
	*s = shipping(shippingLines(string(text)))
	return nil
}

type events map[string]event

type event struct {
	Branches, Tags, Workflows, Types list
	BranchesIgnore                   list `yaml:"branches-ignore"`
	TagsIgnore                       list `yaml:"tags-ignore"`
	Inputs                           map[string]struct{ Default string }
}

func (e *events) UnmarshalYAML(node *yaml.Node) error {
	var names list
	var long map[string]yaml.Node
	_ = node.Decode(&long) // the short forms have no filters
	err := node.Decode(&names)
	*e = events{}
	for _, name := range names {
		var filters event
		_ = new(long[name]).Decode(&filters) // a schedule is a list, and has none
		(*e)[name] = filters
	}
	return err
}

var workflowFormat = view.Decoded[Workflow](yaml.Unmarshal)

// Workflows calls each with the workflows at or above v's folder, by the names of their files.
func Workflows(v view.View, each func(file string, w Workflow, err error)) {
	folder := v.FindUp(".github/workflows")
	if folder == "" {
		return
	}
	entries, _ := v.ReadDir(folder)
	for _, entry := range entries {
		if extension := filepath.Ext(entry.Name()); extension == ".yml" || extension == ".yaml" {
			w, err := workflowFormat.Load(v, filepath.Join(folder, entry.Name()))
			each(entry.Name(), w, err)
		}
	}
}

// Defaults returns the inputs of a run that is started by hand with none.
func (w Workflow) Defaults() map[string]string {
	defaults := map[string]string{}
	for name, input := range w.On["workflow_dispatch"].Inputs {
		defaults[name] = input.Default
	}
	return defaults
}

// Environments returns those that the jobs name outright.
func (w Workflow) Environments(file string) (clues []target.Clue) {
	for _, id := range slices.Sorted(maps.Keys(w.Jobs)) {
		if name := cmp.Or(string(w.Jobs[id].Environment), w.Jobs[id].productionVariable()); name != "" && !strings.Contains(name, "${{") {
			clues = append(clues, target.Clue{Kind: target.Stage, Value: name, Source: "the job " + id + " in " + file})
		}
	}
	return clues
}

// productionVariable returns the value by which the job's variables say that it deploys to production, or "".
func (j workflowJob) productionVariable() string {
	variables, _ := j.Env.(map[string]any) // it may be an expression
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		value, _ := variables[name].(string)
		chooses := name == "ENVIRONMENT" || name == "STAGE" || strings.Contains(name, "DEPLOY") && namesStage(strings.ToLower(name))
		if chooses && target.TierOfName(value) == target.Production {
			return value
		}
	}
	return ""
}

// matches applies a filter, in which the last pattern that fits decides.
func matches(patterns list, name string) (matched bool) {
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if pattern == "**" {
			pattern = "**/*"
		}
		// "+" repeats what comes before it, which is in practice a digit.
		if fits, _ := doublestar.Match(strings.ReplaceAll(pattern, "+", "*"), name); fits {
			matched = !negated
		}
	}
	return matched
}

func (e event) takes(p Push) bool {
	only, ignored, others := e.Branches, e.BranchesIgnore, len(e.Tags)+len(e.TagsIgnore)
	if p.isTag() {
		only, ignored, others = e.Tags, e.TagsIgnore, len(e.Branches)+len(e.BranchesIgnore)
	}
	if len(only) > 0 {
		return matches(only, p.Name)
	}
	return !matches(ignored, p.Name) && (len(ignored) > 0 || others == 0)
}

// startedBy returns the event by which a push starts the workflow, or "".
func (w Workflow) startedBy(p Push, started []string) string {
	for name, e := range w.On {
		follows := slices.ContainsFunc(e.Workflows, func(other string) bool { return slices.Contains(started, other) })
		if name == "release" && p.Release || e.takes(p) && (name == "push" || name == "workflow_run" && follows) {
			return name
		}
	}
	if e := w.On["pull_request"]; p.Merge && slices.Contains(e.Types, "closed") && e.takes(p) {
		return "pull_request"
	}
	return ""
}

func gitHubDeployments(v view.View, p Push) (spots []target.Target) {
	all, started := map[string]Workflow{}, []string(nil)
	Workflows(v, func(file string, w Workflow, _ error) { // GitHub does not run one that is broken
		if all[file] = w; w.startedBy(p, nil) != "" {
			started = append(started, w.Name)
		}
	})
	kind, ref := "branch", git.Heads+p.Name
	if p.isTag() {
		kind, ref = "tag", git.Tags+p.Name
	}
	for _, file := range slices.Sorted(maps.Keys(all)) {
		if event := all[file].startedBy(p, started); event != "" {
			r := run{all, p.among(all[file].On[event].Branches), map[string]string{
				"true": "true", "false": "", "github.event_name": event, "github.ref_name": p.Name, "github.ref_type": kind, "github.ref": ref,
				"github.event.repository.default_branch": p.defaultBranch, "github.event.workflow_run.head_branch": p.Name,
			}}
			spots = append(spots, r.deployments(file, 0)...)
		}
	}
	return spots
}

// A run is one start of a workflow, with what its expressions can see.
type run struct {
	all   map[string]Workflow
	push  Push
	names map[string]string
}

func (r run) deployments(file string, depth int) (spots []target.Target) {
	const deepest = 4
	w := r.all[file]
	for _, id := range slices.Sorted(maps.Keys(w.Jobs)) {
		declared := w.Jobs[id]
		if !r.mayRun(w, id, 0) {
			continue
		}
		j := job{names: strings.Join([]string{file, w.Name, id, declared.Name}, " "), source: "the job " + id + " in " + file}
		j.environment = r.fill(string(declared.Environment))
		inputs := maps.Clone(r.names)
		for name, value := range declared.With {
			if inputs["inputs."+name] = r.fill(value); namesStage(name) {
				j.environment = cmp.Or(j.environment, inputs["inputs."+name])
			}
		}
		if called, own := strings.CutPrefix(declared.Uses, "./.github/workflows/"); own && depth < deepest {
			if inner := (run{r.all, r.push, inputs}).deployments(called, depth+1); len(inner) == 0 || j.environment == "" {
				spots = append(spots, inner...)
				continue
			}
		}
		j.steps = shippingLines(declared.Uses)
		for _, step := range declared.Steps {
			if lines := string(step.Uses + step.Run); lines != "" && valueOf(step.If, r.names) != "" {
				j.steps += lines
			}
		}
		spots = append(spots, j.deployment(r.push)...)
	}
	return spots
}

func (r run) mayRun(w Workflow, id string, depth int) bool {
	const longestChain = 6
	j := w.Jobs[id]
	if valueOf(j.If, r.names) == "" {
		return false
	}
	runsAnyway := depth == longestChain || strings.Contains(j.If, "always()") || strings.Contains(j.If, "cancelled()")
	return runsAnyway || !slices.ContainsFunc(j.Needs, func(needed string) bool { return !r.mayRun(w, needed, depth+1) })
}

func (r run) fill(text string) string {
	if strings.Contains(text, "${{") {
		return valueOf(text, r.names)
	}
	return text
}
