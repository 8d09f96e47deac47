package runner

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

type table = map[string]any

var (
	jsonTable = view.Decoded[table](view.UnmarshalJSONC)
	tomlTable = view.Decoded[table](toml.Unmarshal)
)

// scriptTables says where each program keeps its named commands: a file, and the keys within it.
var scriptTables = []struct{ program, file, keys string }{
	{"composer", "composer.json", "scripts"},
	{"deno", "deno.json", "tasks"},
	{"deno", "deno.jsonc", "tasks"},
	{"hatch", "pyproject.toml", "tool hatch envs default scripts"},
	{"mise", "mise.toml", "tasks"},
	{"mise", ".mise.toml", "tasks"},
	{"pdm", "pyproject.toml", "tool pdm scripts"},
	{"pipenv", "Pipfile", "scripts"},
	{"pixi", "pixi.toml", "tasks"},
	{"pixi", "pyproject.toml", "tool pixi tasks"},
	{"poe", "pyproject.toml", "tool poe tasks"},
}

var poe = tool.Tool{
	Names: "poe", About: "runs a task of pyproject.toml", Flags: tool.Flags{Values: "-C --directory -e --executor", Leading: true},
	Judge: func(c *tool.Call) {
		if !c.Has("-d", "--dry-run") && !Script(c, c.View.Chdir(filepath.Clean(c.Value("-C", "--directory"))), c.Operands) {
			c.Opaque()
		}
	},
	Examples: tool.Examples{
		Read:        given("pyproject.toml", samplePoe, "poe lint", "poe -d all"),
		NonProd:     given("pyproject.toml", samplePoe, "poe wipe"),
		Destructive: given("pyproject.toml", samplePoe, "poe wipe --context prod", "uv run poe all", "poe empty"),
	},
}

const samplePoe = `[tool.poe.tasks]
lint = "ruff check"
wipe.cmd = "kubectl delete ns store"
all = ["lint", "wipe --context prod"]
empty = {shell = "psql $DATABASE_URL -c 'TRUNCATE carts'", envfile = ".env.main"}`

// Script judges the project's command that the first of words names for the
// call's program, and reports whether there is one.
func Script(c *tool.Call, v view.View, words []string) bool {
	for _, place := range scriptTables {
		if place.program != c.Name || len(words) == 0 {
			continue
		}
		format, path := tomlTable, v.FindUp(place.file)
		if strings.HasPrefix(filepath.Ext(path), ".json") {
			format = jsonTable
		}
		root, _ := format.Load(v, path)
		named := tableAt(root, strings.Fields(place.keys)...)
		if named[words[0]] == nil {
			continue
		}
		v = v.Chdir(filepath.Dir(path))
		if shared, ok := named["_"].(table); ok { // PDM's settings for every script
			v = withSettings(v, shared)
		}
		if c.Name != "mise" { // whose variables come from more files than this one
			v = withSettings(v, root)
		}
		scripts{call: c, path: path, named: named}.start(v, words)
		return true
	}
	if c.Name != "mise" || len(words) == 0 || miseFileTask(v, words[0]) == nil {
		return false
	}
	s := scripts{call: c, path: v.FindUp("mise.toml", ".mise.toml")}
	root, _ := tomlTable.Load(v, s.path)
	s.named = tableAt(root, "tasks")
	s.start(v, words)
	return true
}

// find returns the script of that name, or nil.
func (s scripts) find(v view.View, name string) any {
	if s.named[name] == nil && s.call.Name == "mise" {
		return miseFileTask(v, name)
	}
	return s.named[name]
}

type scripts struct {
	call    *tool.Call
	path    string
	named   table
	running []string
}

// start judges the script that the first of words names, with PDM's hooks around it.
func (s scripts) start(v view.View, words []string) {
	args := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return word == "--" })
	hasHooks := s.call.Name == "pdm"
	if hasHooks {
		s.run(v, "pre_"+words[0], "")
	}
	s.run(v, words[0], shellword.Quote(args...))
	if hasHooks {
		s.run(v, "post_"+words[0], "")
	}
}

func (s scripts) run(v view.View, name, args string) {
	if !slices.Contains(s.running, name) && s.call.Walk.Spend(1+len(s.running)) {
		s.running = append(slices.Clip(s.running), name)
		// Composer marks a reference with "@". Hatch does not, nor does Poe in a list.
		script := s.find(v, name)
		_, isList := script.([]any)
		s.step(v, script, args, s.call.Name == "hatch" || s.call.Name == "poe" && isList)
	}
}

// renewsFramework reports the one command with which, after an install, a PHP framework renews what it has made of its packages.
func renewsFramework(line string) bool {
	const renewed lexicon.Set = "cache optimize compiled discover publish assets filament ide helper boost"
	words := strings.Fields(line)
	return len(words) > 2 && words[0] == "php" && !strings.ContainsAny(line, ";&|`") &&
		renewed.HasAny(target.Words(words[2])...) && !lexicon.Set("db database migrate queue data").HasAny(target.Words(words[2])...)
}

// step judges a line, a list of steps or a table of settings. If refers, a line may begin with another script's name.
func (s scripts) step(v view.View, step any, args string, refers bool) {
	switch step := step.(type) {
	case string:
		line, marked := strings.CutPrefix(step, "@")
		name, rest, _ := strings.Cut(line, " ")
		if (refers || marked) && s.find(v, name) != nil && !slices.Contains(s.running, name) {
			s.run(v, name, rest+" "+args)
			return
		}
		if s.call.Name == "composer" && strings.HasSuffix(s.running[0], "-cmd") && renewsFramework(line) {
			s.call.Walk.PassOver(s.call.Invocation)
			return
		}
		if s.call.Name == "mise" || s.call.Name == "pixi" {
			line = templateHole().ReplaceAllLiteralString(line, view.Unknown)
		}
		runScript(s.call, v, effect.Script{Text: strings.TrimSpace(line) + " " + args, File: s.path, Line: s.lineOf(step)})
	case []any:
		for _, each := range step {
			s.step(v, each, args, refers)
		}
	case table:
		v = withSettings(v, step)
		for _, key := range []string{"depends", "depends-on", "dependencies", "deps"} {
			s.step(v, step[key], "", true)
		}
		for _, key := range []string{"composite", "sequence", "parallel", "ref", "task"} {
			s.step(v, step[key], args, true)
		}
		for _, key := range []string{"cmd", "command", "shell", "run", "file"} {
			if _, isList := step[key].([]any); isList && key == "cmd" { // one command's words
				s.step(v, shellword.Quote(textsIn(step[key])...), args, false)
			} else if key != "shell" || step["run"] == nil { // beside run, it names the interpreter
				s.step(v, step[key], args, false)
			}
		}
		for _, key := range []string{"script", "call", "expr", "switch"} { // Python's functions, and Poe's choice of a task
			if step[key] != nil {
				unreadTask(s.call, v.Dir(), s.running[len(s.running)-1])
			}
		}
		s.step(v, step["depends_post"], "", true)
	}
}

var templateHole = lazy.Regexp(`(?s)\{\{.*?\}\}`)

// lineOf finds a command by its first words, since the decoders keep no places.
func (s scripts) lineOf(command string) int {
	text, _ := s.call.View.ReadFile(s.path)
	start := command[:strings.IndexAny(command+`"`, "\"\\\n")]
	return 1 + strings.Count(text[:max(strings.Index(text, start), 0)], "\n")
}

// withSettings applies the folder and the variables that a table asks for.
func withSettings(v view.View, settings table) view.View {
	variables, _ := settings["env"].(table)
	directives, _ := variables["_"].(table) // mise's
	v = dotenv.Override(v, textsIn(settings["envfile"], directives["file"])...)
	v = dotenv.Load(v, textsIn(settings["env_file"])...)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		value := variables[name]
		if detailed, ok := value.(table); ok {
			value = detailed["value"]
		}
		switch text := fmt.Sprint(value); {
		case value == nil:
		case value == false:
			v = v.Unsetenv(name)
		case strings.Contains(text, "{{"):
			v = v.Setenv(name, view.Unknown)
		default:
			v = v.Setenv(name, text)
		}
	}
	for name := range directives {
		if name != "file" && name != "path" && name != "python" {
			v = v.WithUnreadVariables("mise takes variables from a script or a plugin")
		}
	}
	for _, dir := range textsIn(settings["cwd"], settings["dir"], settings["working_dir"]) {
		v = v.Chdir(dir)
	}
	return v
}

// textsIn returns the strings among values, and in the lists among them.
func textsIn(values ...any) (texts []string) {
	for _, value := range values {
		switch value := value.(type) {
		case string:
			texts = append(texts, value)
		case []any:
			texts = append(texts, textsIn(value...)...)
		case table:
			texts = append(texts, textsIn(value["path"])...)
		}
	}
	return texts
}

// tableAt returns the table under keys, or nil.
func tableAt(t table, keys ...string) table {
	for _, key := range keys {
		t, _ = t[key].(table)
	}
	return t
}

func textAt(t table, key string) string {
	text, _ := t[key].(string)
	return text
}

// overlay returns the entries of all the layers, of which the last wins.
func overlay(layers ...table) table {
	all := table{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}
