package pipeline

import (
	"cmp"
	"go/token"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const circleFile = ".circleci/config.yml"

type circleConfig struct {
	Parameters map[string]struct{ Default string }
	Jobs       map[string]struct{ Steps []circleCall }
	Workflows  map[string]circleWorkflow
}

type circleWorkflow struct {
	When, Unless yaml.Node
	// Triggers are schedules, which replace the push.
	Triggers []any
	Jobs     []circleCall
}

// A circleCall is a job in a workflow, or a step in a job: a name, alone or over its settings.
type circleCall struct {
	Name, Type, Command string
	Requires            list
	Filters             struct{ Branches, Tags circleFilter }

	callee, environment string
}

type circleFilter struct{ Only, Ignore list }

func (c *circleCall) UnmarshalYAML(node *yaml.Node) error {
	type long circleCall
	var call map[string]yaml.Node
	_ = node.Decode(&call) // the short form is the name itself
	c.callee = node.Value
	for callee, settings := range call {
		var parameters map[string]string
		c.callee, c.Command = callee, settings.Value
		_ = settings.Decode((*long)(c)) // run may be the command itself
		_ = settings.Decode(&parameters)
		for _, name := range slices.Sorted(maps.Keys(parameters)) {
			if namesStage(name) {
				c.environment = cmp.Or(c.environment, parameters[name])
			}
		}
	}
	return nil
}

func (c circleCall) id() string { return cmp.Or(c.Name, c.callee) }

var circleFormat = view.Format[circleConfig]{Parse: func(_, text string) (config circleConfig, _ error) {
	_ = yaml.Unmarshal([]byte(text), &config) // a version among the workflows is none, and the others are still read
	return config, nil
}}

func circleDeployments(v view.View, p Push) (spots []target.Target) {
	config, _ := circleFormat.Load(v, circleFile)
	names := map[string]string{"true": "true", "false": "", "pipeline.git.branch": p.Name, "pipeline.git.tag": ""}
	if p.isTag() {
		names["pipeline.git.branch"], names["pipeline.git.tag"] = "", p.Name
	}
	for name, parameter := range config.Parameters {
		names["pipeline.parameters."+name] = strings.TrimSuffix(parameter.Default, "false")
	}
	for _, name := range slices.Sorted(maps.Keys(config.Workflows)) {
		w := config.Workflows[name]
		isRuledOut := circleValue(&w.When, names) == "" || circleValue(&w.Unless, names) == "true" && !w.Unless.IsZero()
		if isRuledOut || w.Triggers != nil {
			continue
		}
		for _, call := range w.started(p) {
			// A workflow's name is often that of all its phases, so it says where a job deploys, and not whether.
			j := job{names: call.callee + " " + call.Name, source: "the job " + call.id() + " in " + circleFile}
			if target.TierOfName(name) != target.Unknown {
				j.names += " " + strings.NewReplacer("deploy", "", "test", "").Replace(strings.ToLower(name))
			}
			for _, step := range config.Jobs[call.callee].Steps {
				j.steps += shippingLines(step.callee + "\n" + step.Command)
			}
			if j.ships() {
				j.environment = call.environment
			}
			spots = append(spots, j.deployment(p.among(call.Filters.Branches.Only))...)
		}
	}
	return spots
}

// started returns the jobs that run with nobody's approval. One whose requirements do not all run is left out.
func (w circleWorkflow) started(p Push) []circleCall {
	jobs, idle := slices.Clone(w.Jobs), map[string]bool{}
	for before := -1; before != len(jobs); {
		before = len(jobs)
		jobs = slices.DeleteFunc(jobs, func(c circleCall) bool {
			waits := c.Type == "approval" || slices.ContainsFunc(c.Requires, func(id string) bool { return idle[id] })
			if waits || !c.takes(p) {
				idle[c.id()] = true
				return true
			}
			return false
		})
	}
	return jobs
}

// takes applies the filters. A job runs for every branch and for no tag, unless they say otherwise.
func (c circleCall) takes(p Push) bool {
	filter := c.Filters.Branches
	if p.isTag() {
		if filter = c.Filters.Tags; filter.Only == nil && filter.Ignore == nil {
			return false
		}
	}
	fits := func(pattern string) bool {
		inner, isPattern := strings.CutPrefix(pattern, "/")
		return pattern == p.Name || isPattern && fitsPattern("/^(?:"+strings.TrimSuffix(inner, "/")+")$/", p.Name)
	}
	return (filter.Only == nil || slices.ContainsFunc(filter.Only, fits)) && !slices.ContainsFunc(filter.Ignore, fits)
}

// circleValue is valueOf for a logic statement.
func circleValue(node *yaml.Node, names map[string]string) string {
	if node.IsZero() || node.Kind == yaml.ScalarNode {
		return valueOf(strings.Trim(node.Value, "<>"), names)
	} else if node.Kind != yaml.MappingNode || len(node.Content) != 2 {
		return view.Unknown
	}
	operator, operand := node.Content[0].Value, node.Content[1]
	if operator == "not" {
		value := circleValue(operand, names)
		return truth(value == "", value)
	}
	join, isKnown := circleOperators[operator]
	if !isKnown || operand.Kind != yaml.SequenceNode {
		return view.Unknown
	}
	result := view.Unknown
	for i, item := range operand.Content {
		value := item.Value
		if item.Tag != "!!str" || operator != "equal" || strings.Contains(value, "<<") {
			value = circleValue(item, names)
		}
		if i > 0 {
			value = combine(result, join, value)
		}
		result = value
	}
	return result
}

var circleOperators = map[string]token.Token{"and": token.LAND, "or": token.LOR, "equal": token.EQL}
