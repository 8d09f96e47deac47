package pipeline

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const gitLabFile = ".gitlab-ci.yml"

type gitLabJob struct {
	Extends, Script list
	Only, Except    refs
	When            string
	Environment     named
	Rules           []struct{ If, When string }
}

// refs are a list, alone or under the key refs.
type refs list

func (r *refs) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return node.Decode((*list)(r))
	}
	var long struct{ Refs list }
	err := node.Decode(&long)
	*r = refs(long.Refs)
	return err
}

var gitLabFormat = view.Format[map[string]gitLabJob]{Parse: func(_, text string) (map[string]gitLabJob, error) {
	var jobs map[string]gitLabJob
	_ = yaml.Unmarshal([]byte(text), &jobs) // keys such as stages are no jobs, and the others are still read
	return jobs, nil
}}

func gitLabDeployments(v view.View, p Push) (spots []target.Target) {
	jobs, _ := gitLabFormat.Load(v, gitLabFile)
	for _, id := range slices.Sorted(maps.Keys(jobs)) {
		declared := jobs[id]
		for _, parent := range slices.Backward(declared.Extends) {
			declared = declared.extending(jobs[parent])
		}
		if strings.HasPrefix(id, ".") || len(declared.Script) == 0 || !declared.runsByItself(p) {
			continue
		}
		j := job{id, string(declared.Environment), shippingLines(strings.Join(declared.Script, "\n")), "the job " + id + " in " + gitLabFile}
		if spot, deploys := j.deployment(p); deploys {
			spots = append(spots, spot)
		}
	}
	return spots
}

func (j gitLabJob) extending(parent gitLabJob) gitLabJob {
	j.When, j.Environment, j.Script = cmp.Or(j.When, parent.When), cmp.Or(j.Environment, parent.Environment), slices.Concat(j.Script, parent.Script)
	if j.Rules == nil && j.Only == nil && j.Except == nil {
		j.Rules, j.Only, j.Except = parent.Rules, parent.Only, parent.Except
	}
	return j
}

func (j gitLabJob) runsByItself(p Push) bool {
	automatic := func(when string) bool { return when != "manual" && when != "never" }
	if j.Rules == nil {
		return automatic(j.When) && (j.Only == nil || j.Only.hold(p)) && !j.Except.hold(p)
	}
	names := map[string]string{
		"true": "true", "null": "", "CI_PIPELINE_SOURCE": "push", "CI_DEFAULT_BRANCH": p.defaultBranch, "CI_COMMIT_REF_NAME": p.Name,
		"CI_COMMIT_BRANCH": p.Name, "CI_COMMIT_TAG": "",
	}
	if p.isTag() {
		names["CI_COMMIT_BRANCH"], names["CI_COMMIT_TAG"] = "", p.Name
	}
	for _, rule := range j.Rules {
		holds := parseExpression(rule.If).value(names)
		if name, pattern, ok := strings.Cut(rule.If, " =~ "); ok && !strings.Contains(pattern, " ") {
			subject := parseExpression(name).value(names)
			holds = truth(fitsPattern(pattern, subject), subject)
		}
		if runs := automatic(cmp.Or(rule.When, j.When)); holds != "" && (runs || view.Known(holds)) {
			return runs
		}
	}
	return false
}

func (r refs) hold(p Push) bool {
	return slices.ContainsFunc(r, func(ref string) bool {
		return ref == p.Name || ref == map[bool]string{true: "tags", false: "branches"}[p.isTag()] || fitsPattern(ref, p.Name)
	})
}

// fitsPattern matches name against /pattern/.
func fitsPattern(pattern, name string) bool {
	end := strings.LastIndexByte(pattern, '/')
	if end < 1 || pattern[0] != '/' {
		return false
	}
	fits, _ := regexp.MatchString(pattern[1:end], name)
	return fits
}
