package pipeline

import (
	"cmp"
	"maps"
	"path"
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
	Rules           []rule
	Trigger         trigger

	file string
}

type rule struct{ If, When string }

// A trigger starts a child pipeline from files, or in its short form another project's.
type trigger struct{ Include includes }

func (t *trigger) UnmarshalYAML(node *yaml.Node) error {
	type long trigger
	_ = node.Decode((*long)(t)) // the short form includes nothing
	return nil
}

// An include names one more file of a pipeline. Only a Local one is in the repository.
type include struct {
	Local, Remote, Template, Component string
	File                               list
	Rules                              []rule
}

type includes []include

func (all *includes) UnmarshalYAML(node *yaml.Node) error {
	entries := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		entries = node.Content
	}
	for _, entry := range entries {
		one := include{Local: entry.Value}
		if strings.Contains(entry.Value, "://") {
			one = include{Remote: entry.Value}
		}
		_ = entry.Decode(&one) // the short form is the path itself
		*all = append(*all, one)
	}
	return nil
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

type gitLabConfig struct {
	jobs     map[string]gitLabJob
	includes includes
}

var gitLabFormat = view.Format[gitLabConfig]{Parse: func(_, text string) (config gitLabConfig, _ error) {
	var document yaml.Node
	// A header that declares inputs may come first.
	for decoder := yaml.NewDecoder(strings.NewReader(text)); decoder.Decode(&document) == nil; {
		var top struct{ Include includes }
		_ = document.Decode(&config.jobs) // keys such as stages are no jobs, and the others are still read
		_ = document.Decode(&top)
		config.includes = append(config.includes, top.Include...)
	}
	return config, nil
}}

// maxIncludes is GitLab's own limit.
const maxIncludes = 150

// A gitLabRun gathers what one push starts.
type gitLabRun struct {
	view  view.View
	push  Push
	seen  map[string]bool
	spots []target.Target
}

func gitLabDeployments(v view.View, p Push) []target.Target {
	r := gitLabRun{view: v, push: p, seen: map[string]bool{}}
	r.start(includes{{Local: gitLabFile}})
	return r.spots
}

// start adds the jobs of one pipeline, and of its children.
func (r *gitLabRun) start(files includes) {
	jobs := map[string]gitLabJob{}
	r.gather(files, jobs)
	for _, id := range slices.Sorted(maps.Keys(jobs)) {
		declared := extended(jobs, id)
		if strings.HasPrefix(id, ".") || !declared.runsByItself(r.push) {
			continue
		}
		r.start(declared.Trigger.Include)
		if len(declared.Script) > 0 || declared.Environment != "" { // its script may be in a file that is elsewhere
			steps := shippingLines(strings.Join(declared.Script, "\n"))
			j := job{id, string(declared.Environment), steps, "the job " + id + " in " + declared.file}
			r.spots = append(r.spots, j.deployment(r.push.among(list(declared.Only)))...)
		}
	}
}

// gather merges the jobs of files into jobs. A file outside the repository is taken for a job of its name.
func (r *gitLabRun) gather(files includes, jobs map[string]gitLabJob) {
	for _, included := range files {
		if !(gitLabJob{Rules: included.Rules}).runsByItself(r.push) {
			continue
		}
		for _, file := range append([]string{included.Remote, included.Template, included.Component}, included.File...) {
			if file, _, _ = strings.Cut(file, "?"); file != "" {
				r.spots = append(r.spots, job{names: path.Base(file), source: "the included " + path.Base(file)}.deployment(r.push)...)
			}
		}
		for _, file := range r.localFiles(included.Local) {
			if r.seen[file] || len(r.seen) > maxIncludes {
				continue
			}
			r.seen[file] = true
			config, _ := gitLabFormat.Load(r.view, file) // with a file missing, no pipeline starts
			r.gather(config.includes, jobs)
			for id, own := range config.jobs {
				own.file = r.view.Short(r.view.Abs(file))
				jobs[id] = own.extending(jobs[id])
			}
		}
	}
}

// localFiles returns what a path from the repository's top names. Its ** is followed two folders deep.
func (r *gitLabRun) localFiles(pattern string) (files []string) {
	if pattern = strings.TrimPrefix(pattern, "/"); pattern == "" {
		return nil
	} else if !strings.Contains(pattern, "*") {
		return []string{pattern}
	}
	for _, stars := range []string{"*", "*/*", "*/*/*"} {
		files = append(files, r.view.Glob(strings.ReplaceAll(pattern, "**", stars))...)
	}
	return files
}

// extended returns a job with what it inherits, nearest first.
func extended(jobs map[string]gitLabJob, id string) gitLabJob {
	declared, seen := jobs[id], map[string]bool{id: true}
	for parents := slices.Clone(declared.Extends); len(parents) > 0; {
		parent := parents[len(parents)-1]
		if parents = parents[:len(parents)-1]; !seen[parent] {
			seen[parent] = true
			declared, parents = declared.extending(jobs[parent]), append(parents, jobs[parent].Extends...)
		}
	}
	return declared
}

func (j gitLabJob) extending(parent gitLabJob) gitLabJob {
	j.When, j.Environment = cmp.Or(j.When, parent.When), cmp.Or(j.Environment, parent.Environment)
	j.Script = slices.Concat(j.Script, parent.Script)
	if j.Extends == nil {
		j.Extends = parent.Extends
	}
	if j.Trigger.Include == nil {
		j.Trigger = parent.Trigger
	}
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
		holds := valueOf(rule.If, names)
		if name, pattern, ok := strings.Cut(rule.If, " =~ "); ok && !strings.Contains(pattern, " ") {
			subject := valueOf(name, names)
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
