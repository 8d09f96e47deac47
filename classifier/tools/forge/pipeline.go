package forge

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// fields are a pipeline's inputs, or a request's parameters.
type fields map[string]string

// add reads pairs such as "env=prod" or "inputs[env]=prod".
func (f fields) add(separator string, pairs ...string) {
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, separator)
		f[strings.TrimSuffix(key[strings.LastIndexByte(key, '[')+1:], "]")] = value
	}
}

// addJSON reads an object's members, and those of the objects in it.
func (f fields) addJSON(text string) {
	for key, value := range gjson.Parse(text).Map() {
		f[key] = value.String()
		for key, value := range value.Map() {
			f[key] = value.String()
		}
	}
}

// stages returns the environments that inputs choose, as env=prod and prod=true do.
func (f fields) stages() []target.Clue {
	var clues []target.Clue
	for _, key := range slices.Sorted(maps.Keys(f)) {
		value := f[key]
		if value == "true" && target.TierOfName(key) == target.Production {
			value = key
		} else if !lexicon.Set("env environment stage target tier cluster account context workspace stack destination").HasAny(target.Words(key)...) {
			continue
		}
		if value != "" {
			clues = append(clues, target.Clue{Kind: target.Stage, Value: value, Source: "the input " + key})
		}
	}
	return clues
}

// A workflow is what a file under .github/workflows says of where it deploys.
type workflow struct {
	Name string
	On   yaml.Node
	Jobs map[string]struct{ Environment yaml.Node }
}

var workflowFormat = view.Decoded[workflow](yaml.Unmarshal)

// findWorkflow returns the file that a workflow's name, or its file's, stands for.
func findWorkflow(v view.View, name string) (file string, found workflow, err error) {
	folder := v.FindUp(".github/workflows")
	entries, _ := v.ReadDir(folder)
	for _, entry := range entries {
		if extension := path.Ext(entry.Name()); folder != "" && (extension == ".yml" || extension == ".yaml") {
			w, err := workflowFormat.Load(v, path.Join(folder, entry.Name()))
			if entry.Name() == path.Base(name) || strings.EqualFold(w.Name, name) {
				return entry.Name(), w, err
			}
		}
	}
	return path.Base(name), workflow{}, nil
}

func (w workflow) defaults() fields {
	var on struct {
		Dispatch struct {
			Inputs map[string]struct{ Default string }
		} `yaml:"workflow_dispatch"`
	}
	_ = w.On.Decode(&on) // a list of events has no inputs
	defaults := fields{}
	for name, input := range on.Dispatch.Inputs {
		defaults[name] = input.Default
	}
	return defaults
}

func (w workflow) environments(file string) []target.Clue {
	var clues []target.Clue
	for _, id := range slices.Sorted(maps.Keys(w.Jobs)) {
		node := w.Jobs[id].Environment
		environment := struct{ Name string }{node.Value}
		_ = node.Decode(&environment) // the short form is the name itself
		if environment.Name != "" && !strings.Contains(environment.Name, "${{") {
			clues = append(clues, target.Clue{Kind: target.Stage, Value: environment.Name, Source: "the job " + id + " in " + file})
		}
	}
	return clues
}

// runWorkflow judges starting a workflow. One that deploys, and does not say
// where, is on an unknown target; any other is gated only if it is production's.
func runWorkflow(c *tool.Call, name string, ref envdetect.Setting, given fields) {
	file, w, err := findWorkflow(c.View, name)
	if c.Has("-R", "--repo") {
		w, err = workflow{}, nil
	}
	inputs := w.defaults()
	maps.Copy(inputs, given)
	stages := inputs.stages()
	if len(stages) == 0 {
		stages = w.environments(file)
	}
	t := target.Of(target.Workflow, file, "").With(target.Workflow, w.Name, file)
	if path.Ext(file) == "" {
		t = t.With(target.Workflow, strings.ToLower(file)+".yml", "")
	}
	words := target.Words(file + " " + w.Name)
	deploys := lexicon.Set("deploy deployment").HasAny(words...) && !lexicon.Set("docs documentation pages storybook").HasAny(words...)
	if len(stages) == 0 && (deploys || lexicon.Set("release ship rollout publish cd").HasAny(target.Words(file)...)) {
		t = t.With(target.GitBranch, ref.Value, ref.Source).With(target.GitTag, ref.Value, ref.Source)
	}
	t.Clues = append(t.Clues, stages...)
	unread := slices.ContainsFunc(t.Clues, func(clue target.Clue) bool { return !view.Known(clue.Value) })
	if err != nil && len(stages) == 0 {
		unread, t.Doubt = true, file+" cannot be read ("+err.Error()+")"
	}
	c.Emit(effect.Effect{
		Impact: tool.Write, Does: tool.Phrase("starts the workflow", file), OnlyProduction: !unread && (!deploys || len(stages) > 0),
		Locate: func() target.Target { return t },
	})
}

// runPipeline judges starting the one pipeline of a GitLab project.
func runPipeline(c *tool.Call, ref envdetect.Setting, variables fields) {
	t := target.Of(target.GitBranch, ref.Value, ref.Source).With(target.GitTag, ref.Value, ref.Source)
	t.Clues = append(t.Clues, variables.stages()...)
	change(c, tool.Write, "starts a pipeline", t)
}
