package forge

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/pipeline"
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
func (f fields) stages() (clues []target.Clue) {
	const choosers lexicon.Set = "env environment stage target tier cluster account context workspace stack destination"
	for _, key := range slices.Sorted(maps.Keys(f)) {
		value := f[key]
		if value == "true" && target.TierOfName(key) == target.Production {
			value = key
		} else if !choosers.HasAny(target.Words(key)...) {
			continue
		}
		if value != "" {
			clues = append(clues, target.Clue{Kind: target.Stage, Value: value, Source: "the input " + key})
		}
	}
	return clues
}

// findWorkflow returns the file that a workflow's name, or its file's, stands for.
func findWorkflow(v view.View, name string) (file string, found pipeline.Workflow, err error) {
	file = path.Base(name)
	pipeline.Workflows(v, func(candidate string, w pipeline.Workflow, problem error) {
		if candidate == path.Base(name) || strings.EqualFold(w.Name, name) {
			file, found, err = candidate, w, problem
		}
	})
	return file, found, err
}

// runWorkflow judges starting a workflow. One that deploys, and does not say
// where, is on an unknown target; any other is gated only if it is production's.
func runWorkflow(c *tool.Call, name string, ref envdetect.Setting, given fields) {
	file, w, err := findWorkflow(c.View, name)
	if c.Has("-R", "--repo") {
		w, err = pipeline.Workflow{}, nil
	}
	inputs := fields(w.Defaults())
	maps.Copy(inputs, given)
	stages := inputs.stages()
	if len(stages) == 0 {
		stages = w.Environments(file)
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
