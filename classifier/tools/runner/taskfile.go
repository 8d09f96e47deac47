package runner

import (
	"cmp"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/makefile"
	"prodgate/classifier/tool"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/view"
)

var (
	taskfileNames = []string{"Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"}
	// A node keeps the order of variables, which refer to earlier ones, and the lines of commands.
	taskfile = view.Format[yaml.Node]{Parse: func(_, text string) (document yaml.Node, err error) {
		err = yaml.Unmarshal([]byte(text), &document)
		resolve(&document)
		return document, err
	}}
)

// resolve puts in place of each alias what it stands for, and adds to a mapping the keys that it merges in with "<<".
func resolve(node *yaml.Node) {
	for i, child := range node.Content {
		resolve(child)
		node.Content[i] = cmp.Or(child.Alias, child)
	}
	bases := []*yaml.Node{field(node, "<<")}
	if bases[0].Kind == yaml.SequenceNode {
		bases = bases[0].Content
	}
	for _, base := range bases {
		for name, value := range entries(base) {
			if field(node, name).Kind == 0 {
				node.Content = append(node.Content, &yaml.Node{Value: name}, value)
			}
		}
	}
}

// A taskScope is what a task's commands see.
type taskScope struct {
	call *tool.Call
	path string
	root *yaml.Node
	view view.View
	vars map[string]string
	// running are the tasks under way, each with the variables that it was passed.
	running []string
	// outer is the file's own scope, from which a task that another calls starts. main is the first file's.
	outer, main *taskScope
}

// field returns the value under key in a mapping, or an empty node.
func field(node *yaml.Node, key string) *yaml.Node {
	for name, value := range entries(node) {
		if name == key {
			return value
		}
	}
	return &yaml.Node{}
}

func entries(node *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i].Value, node.Content[i+1]) {
				return
			}
		}
	}
}

// open returns the scope inside a Taskfile.
func (s taskScope) open(path string) (taskScope, error) {
	if path == "" {
		return s, fs.ErrNotExist
	}
	if s.view.IsDir(path) {
		path = s.view.Chdir(path).FindUp(taskfileNames...)
	}
	document, err := taskfile.Load(s.view, path)
	if err != nil || len(document.Content) == 0 {
		return s, cmp.Or(err, fs.ErrNotExist)
	}
	s.path, s.root, s.vars, s.outer = s.view.Abs(path), document.Content[0], maps.Clone(s.vars), nil
	s.vars["TASKFILE_DIR"] = filepath.Dir(s.path)
	s.vars["ROOT_DIR"] = cmp.Or(s.vars["ROOT_DIR"], filepath.Dir(s.path))
	return s.enter(s.root), nil
}

// enter applies the variables, environment and folder of a file, an include or a task.
func (s taskScope) enter(node *yaml.Node) taskScope {
	s.vars = maps.Clone(s.vars)
	for name, value := range entries(field(node, "vars")) {
		s.vars[name] = s.value(value)
	}
	if dir := s.fill(field(node, "dir").Value); dir != "" {
		s.view = s.view.Chdir(dir)
	}
	for name, value := range entries(field(node, "env")) {
		// A variable that is already exported wins.
		if _, exported := s.call.View.LookupEnv(name); !exported {
			s.view = s.view.Setenv(name, s.value(value))
			s.vars[name] = cmp.Or(s.vars[name], s.view.Getenv(name))
		}
	}
	for _, file := range field(node, "dotenv").Content {
		s.view = dotenv.Load(s.view, s.view.Chdir(filepath.Dir(s.path)).Abs(s.fill(file.Value)))
	}
	for _, name := range s.view.Handed() {
		s.vars[name] = cmp.Or(s.vars[name], s.view.Getenv(name))
	}
	return s
}

func (s taskScope) value(node *yaml.Node) string {
	const maxValue = 64 << 10 // variables that repeat each other could double without end
	value := view.Unknown
	switch command := field(node, "sh"); {
	case node.Kind == yaml.ScalarNode:
		value = s.fill(node.Value)
	case node.Kind == yaml.SequenceNode:
		value = strings.Join(s.fillEach(node), " ")
	case command.Value != "":
		output := strings.TrimRight(s.shell(command, effect.Kept).Stdout, "\n")
		return makefile.OrChosenProgram(s.call.Walk, s.call.Invocation, command.Value, output)
	}
	if len(value) > maxValue {
		return view.Unknown
	}
	return value
}

func (s taskScope) fillEach(sequence *yaml.Node) (items []string) {
	for _, item := range sequence.Content {
		if item.Kind == yaml.ScalarNode {
			items = append(items, s.fill(item.Value))
		} else {
			items = append(items, view.Unknown)
		}
	}
	return items
}

func (s taskScope) shell(command *yaml.Node, output effect.Output) effect.Result {
	child := s.call.Child("sh")
	child.View, child.Output, child.Skimmed = s.view.After(s.call.View), output, false
	result := s.call.Walk.Shell(effect.Script{Text: s.fill(command.Value) + "\n", File: s.path, Line: command.Line}, child)
	s.call.Adopt(result)
	return result
}

// run reports whether there is such a task.
func (s taskScope) run(name string, passed map[string]string) (found bool) {
	if plain, inMainFile := strings.CutPrefix(name, ":"); inMainFile {
		name, s.outer = plain, s.main
	}
	if s.outer != nil {
		s.path, s.root, s.view, s.vars = s.outer.path, s.outer.root, s.outer.view, s.outer.vars
	}
	key := fmt.Sprint(s.path, name, passed)
	if slices.Contains(s.running, key) || !s.call.Walk.Spend(4+len(s.running)) {
		return true
	}
	outer := s
	s.outer, s.vars, s.running = &outer, maps.Clone(s.vars), append(slices.Clip(s.running), key)
	maps.Copy(s.vars, passed)
	for own, node := range entries(field(s.root, "tasks")) {
		if own == name || !view.Known(name) ||
			slices.ContainsFunc(field(node, "aliases").Content, func(alias *yaml.Node) bool { return alias.Value == name }) {
			s.runTask(node)
			found = true
		}
	}
	return found || s.runWildcard(name) || s.runIncluded(name, passed)
}

// runWildcard runs the first task whose name has stars that make it name.
func (s taskScope) runWildcard(name string) (found bool) {
	for own, node := range entries(field(s.root, "tasks")) {
		if !strings.Contains(own, "*") {
			continue
		}
		pattern, err := regexp.Compile("^" + strings.ReplaceAll(regexp.QuoteMeta(own), `\*`, "(.*)") + "$")
		if err == nil && pattern.MatchString(name) {
			s.vars["MATCH"] = strings.Join(pattern.FindStringSubmatch(name)[1:], "\n")
			s.runTask(node)
			return true
		}
	}
	return false
}

func (s taskScope) runIncluded(name string, passed map[string]string) (found bool) {
	for namespace, include := range entries(field(s.root, "includes")) {
		rest, inside := strings.CutPrefix(name, namespace+":")
		if name == namespace {
			rest, inside = "default", true
		}
		if !inside && field(include, "flatten").Value != "true" {
			continue
		}
		path := s.view.Chdir(filepath.Dir(s.path)).Abs(s.fill(cmp.Or(field(include, "taskfile").Value, include.Value)))
		if included, err := s.open(path); err == nil && included.enter(include).run(rest, passed) {
			found = true
		}
	}
	return found
}

func (s taskScope) runTask(node *yaml.Node) {
	inner := s.enter(node)
	for _, dependency := range field(node, "deps").Content {
		inner.runStep(dependency, true)
	}
	inner.runChecks(node)
	steps := slices.Concat(field(node, "cmds").Content, []*yaml.Node{field(node, "cmd")})
	switch node.Kind {
	case yaml.ScalarNode:
		steps = []*yaml.Node{node}
	case yaml.SequenceNode:
		steps = node.Content
	}
	for _, step := range steps {
		inner.runStep(step, false)
	}
}

// runChecks runs the commands that decide whether a task or a step runs. It is taken to run, whatever they say.
func (s taskScope) runChecks(node *yaml.Node) {
	checks := slices.Concat(field(node, "preconditions").Content, field(node, "status").Content)
	for _, check := range append(checks, field(node, "if")) {
		if check.Kind == yaml.MappingNode {
			check = field(check, "sh")
		}
		if check.Value != "" {
			s.shell(check, effect.Kept)
		}
	}
}

// runStep runs one entry of cmds, or of deps, where a plain string names a task.
func (s taskScope) runStep(step *yaml.Node, isDependency bool) {
	items := []string{""}
	if loop := field(step, "for"); loop.Kind == yaml.SequenceNode {
		items = s.fillEach(loop)
	} else if words := s.vars[field(loop, "var").Value]; words != "" {
		items = strings.Fields(strings.ReplaceAll(words, cmp.Or(field(loop, "split").Value, " "), " "))
	} else if loop.Kind != 0 {
		items = []string{view.Unknown}
	}
	for _, item := range items {
		if item != "" {
			s.vars = maps.Clone(s.vars)
			s.vars[cmp.Or(field(field(step, "for"), "as").Value, "ITEM")] = item
		}
		passed := map[string]string{}
		for name, value := range entries(field(step, "vars")) {
			passed[name] = s.value(value)
		}
		s.runChecks(step)
		switch {
		case field(step, "task").Value != "":
			s.run(s.fill(field(step, "task").Value), passed)
		case field(step, "defer").Kind != 0 && s.call.Walk.Spend(4):
			s.runStep(field(step, "defer"), false)
		case field(step, "cmd").Value != "":
			s.shell(field(step, "cmd"), s.call.Output)
		case step.Value != "" && isDependency:
			s.run(s.fill(step.Value), nil)
		case step.Value != "":
			s.shell(step, s.call.Output)
		}
	}
}
