package agent

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/shell"

	"prodgate/classifier"
	"prodgate/classifier/agentdir"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

// A skill is a prompt of Claude Code's, whose inline commands run as it loads and raise no event of their own.
type skill struct {
	Name, Shell string
	// Arguments names the positional ones, as a list or as words.
	Arguments any
	commands  []string
}

var (
	inlineCommand = lazy.Regexp("(?s)```!\\s*(.*?)\\n?```|(?:^|\\s)!`([^`]+)`")
	placeholder   = lazy.Regexp(`\$(ARGUMENTS\[\d+\]|\{CLAUDE_\w+\}|\w+)`)
)

var skillFile = view.Format[skill]{Parse: func(_, text string) (s skill, _ error) {
	if rest, ok := strings.CutPrefix(text, "---\n"); ok {
		header, _, _ := strings.Cut(rest, "\n---")
		_ = yaml.Unmarshal([]byte(header), &s) // a skill with a broken header still loads
	}
	for _, match := range inlineCommand().FindAllStringSubmatch(text, -1) {
		s.commands = append(s.commands, cmp.Or(match[1], match[2]))
	}
	return s, nil
}}

// skillCommands returns the inline commands of every skill that a call may mean, or nil if there is none.
func skillCommands(e *Event, input object) classifier.Action {
	name, args := strings.TrimPrefix(strings.TrimSpace(input.text("skill")), "/"), input.optional("args")
	var commands []string
	powerShell := false
	for _, shelf := range skillShelves(e, name) {
		for _, file := range shelf.files(e.view) {
			s, err := skillFile.Load(e.view, file)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				input.fail(err)
			}
			values := s.values(args)
			values["{CLAUDE_SKILL_DIR}"], values["{CLAUDE_PLUGIN_ROOT}"] = filepath.Dir(file), shelf.dir
			values["{CLAUDE_PROJECT_DIR}"], values["{CLAUDE_SESSION_ID}"] = e.Request.Project, e.Conversation
			for _, command := range s.commands {
				powerShell = powerShell || s.Shell == "powershell"
				commands = append(commands, placeholder().ReplaceAllStringFunc(command, func(found string) string {
					if value, ok := values[found[1:]]; ok {
						return value
					}
					return found
				}))
			}
		}
	}
	e.Implied = true
	if len(commands) == 0 {
		return nil
	}
	if powerShell {
		return classifier.Command{Text: strings.Join(commands, "\n"), PowerShell: true}
	}
	return classifier.Command{Text: apart(commands)}
}

// values returns the text that each placeholder for an argument stands for.
func (s skill) values(args string) map[string]string {
	words, err := shell.Fields(args, func(name string) string { return "$" + name })
	if err != nil {
		words = strings.Fields(args)
	}
	var names []string
	switch declared := s.Arguments.(type) {
	case string:
		names = strings.Fields(declared)
	case []any:
		for _, name := range declared {
			text, _ := name.(string)
			names = append(names, text)
		}
	}
	values := map[string]string{"ARGUMENTS": args}
	for i, word := range words {
		values[strconv.Itoa(i)], values["ARGUMENTS["+strconv.Itoa(i)+"]"] = word, word
		if i < len(names) {
			values[names[i]] = word
		}
	}
	return values
}

// A skillShelf is a folder that may hold a skill or a command under a name.
type skillShelf struct{ dir, name string }

func skillShelves(e *Event, name string) []skillShelf {
	v, own := e.view, agentdir.Claude.Project
	user := agentdir.Claude.User(v)
	shelves := []skillShelf{{user, name}, {filepath.Join(agentdir.Claude.Managed.On(v.OS()), own), name}}
	seen := map[string]bool{user: true}
	for _, dir := range []string{v.Dir(), cmp.Or(e.Request.Project, v.Dir())} {
		for ; !seen[filepath.Join(dir, own)]; dir = filepath.Dir(dir) {
			seen[filepath.Join(dir, own)] = true
			shelves = append(shelves, skillShelf{filepath.Join(dir, own), name})
		}
	}
	for _, plugin := range claudePlugins(v, cmp.Or(e.Request.Project, v.Dir())) {
		shelves = append(shelves, skillShelf{plugin.dir, strings.TrimPrefix(name, plugin.name+":")})
	}
	return shelves
}

// files returns where the skill is: under its name, or wherever a header gives it that name.
func (s skillShelf) files(v view.View) []string {
	name, skills := strings.ReplaceAll(s.name, ":", "/"), filepath.Join(s.dir, "skills")
	files := existing(v, filepath.Join(skills, name, "SKILL.md"), filepath.Join(s.dir, "commands", name+".md"))
	for _, folder := range list(v, skills) {
		file := filepath.Join(skills, folder, "SKILL.md")
		if other, err := skillFile.Load(v, file); err == nil && folder != name && other.Name == s.name {
			files = append(files, file)
		}
	}
	return files
}
