package ansible

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/envdetect/view"
)

// A scope is a play, a role, a block or a task, within those that hold it.
type scope struct {
	parent *scope
	// keywords are as written: hosts, vars, when, delegate_to and so on.
	keywords Variables
	// dir holds the file that it is written in, and role is the folder of a role.
	dir, role string
	play      *play
	depth     int
}

type play struct {
	*scope
	pattern string
	// connection holds what the play itself says of reaching its hosts.
	connection *scope
	// files are its vars_files, and facts what its tasks have set so far.
	files []any
	facts Variables
	// roles have run, and defaults are their files of variables, the latest last.
	roles, defaults []string
}

func (s *scope) inner(keywords Variables, dir string) *scope {
	return &scope{parent: s, keywords: keywords, dir: dir, play: s.play, depth: s.depth + 1}
}

// keyword returns the innermost value of a keyword that tasks inherit.
func (s *scope) keyword(name string) any {
	for ; s != nil; s = s.parent {
		if value := s.keywords[name]; value != nil {
			return value
		}
	}
	return nil
}

func (r *Run) names(host string, s *scope) lookUp {
	return func(name string) any { return r.variable(host, s, name) }
}

// variable returns a variable of a host, which may be "", as the tasks of a scope see it.
func (r *Run) variable(host string, s *scope, name string) any {
	switch name {
	case "inventory_hostname":
		return cmp.Or(host, view.Unknown)
	case "group_names":
		return listFrom(r.inventory.groupsOf[host])
	case "groups":
		return lookUp(func(group string) any { return listFrom(r.chosen(group, "")) })
	case "hostvars":
		return lookUp(func(other string) any { return r.names(other, nil) })
	case "ansible_play_hosts", "ansible_play_hosts_all", "ansible_play_batch", "play_hosts":
		return []any{host}
	case "playbook_dir":
		return r.varsDirs[len(r.varsDirs)-1]
	case "inventory_dir":
		return r.varsDirs[0]
	case "omit":
		return ""
	}
	value := r.extra[name]
	for inner := s; inner != nil && value == nil; inner = inner.parent {
		value = r.inScope(host, inner, name)
	}
	if value == nil && host != "" {
		value = r.ofHost(host, name)
	}
	for i := 1; value == nil && s != nil && s.play != nil && i <= len(s.play.defaults); i++ {
		value = r.load(r.yamlFile(s.play.defaults[len(s.play.defaults)-i]))[name]
	}
	return r.render(value, r.names(host, s))
}

func listFrom(names []string) []any {
	list := make([]any, len(names))
	for i, name := range names {
		list[i] = name
	}
	return list
}

func (r *Run) inScope(host string, s *scope, name string) any {
	switch loop := s.loop(); {
	case loop != nil && name == cmp.Or(variablesOf(s.keywords["loop_control"]).Text("loop_var"), "item"):
		return loop
	case s.play != nil && s.play.facts[name] != nil:
		return s.play.facts[name]
	case s.play != nil && s.play.scope == s:
		for _, file := range slices.Backward(s.play.files) {
			path := textOf(r.render(file, r.names(host, &scope{keywords: s.keywords, play: &play{facts: s.play.facts}})))
			if value := r.load(r.scene.View.Chdir(s.dir).Abs(path))[name]; value != nil {
				return value
			}
		}
	case s.role != "" && s.keywords[name] != nil: // a role's parameter
		return s.keywords[name]
	}
	if value := variablesOf(s.keywords["vars"])[name]; value != nil || s.role == "" {
		return value
	}
	return r.load(r.yamlFile(filepath.Join(s.role, "vars", "main")))[name]
}

// loop returns all the items of a task's loop, which stand for any one of them.
func (s *scope) loop() any {
	for _, keyword := range []string{"loop", "with_items", "with_inventory_hostnames"} {
		if items := s.keywords[keyword]; items != nil {
			return items
		}
	}
	return nil
}

func (r *Run) yamlFile(stem string) string {
	if !r.scene.View.IsFile(stem + ".yml") {
		return stem + ".yaml"
	}
	return stem + ".yml"
}

// plays returns those of the playbooks, imports included. One that cannot be read may choose any host.
func (r *Run) plays(file string, parent *scope) (plays []*play) {
	value, err := valuesFormat.Load(r.scene.View, file)
	list, ok := value.([]any)
	if err != nil || !ok || parent.depth > maxDepth || !r.spend() {
		unread := Variables{"hosts": view.Unknown, "tasks": Variables{view.Unknown: ""}}
		list = []any{unread}
	}
	for _, item := range list {
		s := parent.inner(variablesOf(item), filepath.Dir(r.scene.View.Abs(file)))
		if imported := s.keywords.Text("import_playbook", "ansible.builtin.import_playbook", "include"); imported != "" {
			imported, _, _ = strings.Cut(r.text(imported, "", s), " ") // older versions let variables follow
			plays = append(plays, r.plays(r.scene.View.Chdir(s.dir).Abs(imported), s)...)
			continue
		}
		s.play = &play{scope: s, files: listOf(s.keywords["vars_files"]), facts: Variables{}}
		for _, prompt := range listOf(s.keywords["vars_prompt"]) {
			s.play.facts[variablesOf(prompt).Text("name")] = view.Unknown
		}
		own := Variables{"ansible_connection": s.keywords["connection"]}
		maps.Copy(own, variablesOf(s.keywords["vars"]))
		s.play.connection = &scope{keywords: Variables{"vars": own}}
		s.play.pattern = r.text(s.keywords["hosts"], "", s)
		plays = append(plays, s.play)
	}
	return plays
}

// text renders a value, or each in a list, for a host.
func (r *Run) text(value any, host string, s *scope) string {
	var parts []string
	for _, item := range listOf(value) {
		for _, inner := range listOf(r.render(item, r.names(host, s))) {
			parts = append(parts, textOf(r.render(inner, r.names(host, s))))
		}
	}
	return strings.Join(parts, ",")
}

func (r *Run) allPlays() (plays []*play) {
	for _, file := range r.Playbooks {
		plays = append(plays, r.plays(file, &scope{})...)
	}
	return plays
}

// A walker visits tasks, through roles and includes. Each of its methods reports whether to go on.
type walker struct {
	*Run
	visit func(task) bool
}

func (w walker) play(p *play) bool {
	return w.tasks(p.keywords["pre_tasks"], p.scope, p.dir) && w.roles(p.keywords["roles"], p.scope) &&
		w.tasks(p.keywords["tasks"], p.scope, p.dir) && w.tasks(p.keywords["post_tasks"], p.scope, p.dir) &&
		w.tasks(p.keywords["handlers"], p.scope, p.dir)
}

func (w walker) unread(s *scope) bool {
	return w.visit(task{module: view.Unknown, run: w.Run, scope: s})
}

func (w walker) roles(list any, parent *scope) bool {
	for _, item := range listOf(list) {
		name, _ := item.(string)
		s := parent.inner(variablesOf(item), parent.dir)
		if !w.role(cmp.Or(name, s.keywords.Text("role", "name")), "main", s) {
			return false
		}
	}
	return true
}

func (w walker) role(name, entry string, s *scope) bool {
	v := w.scene.View
	name = w.text(name, "", s)
	for _, dir := range slices.Concat([]string{filepath.Join(s.play.dir, "roles")}, w.rolesDirs, []string{s.play.dir}) {
		if s.role = v.Chdir(dir).Abs(name); v.IsDir(s.role) {
			break
		}
	}
	if !v.IsDir(s.role) || s.depth > maxDepth {
		s.role = ""
		return w.unread(s)
	}
	if key := s.role + "/" + entry; len(s.keywords) == 0 && slices.Contains(s.play.roles, key) {
		return true // with no parameters, it runs once
	} else if len(s.keywords) == 0 {
		s.play.roles = append(s.play.roles, key)
	}
	part := func(folder, stem string) bool {
		file := w.yamlFile(filepath.Join(s.role, folder, stem))
		return !v.IsFile(file) || w.file(file, s)
	}
	meta := w.load(w.yamlFile(filepath.Join(s.role, "meta", "main")))
	if !w.roles(meta["dependencies"], s) {
		return false
	}
	s.play.defaults = append(s.play.defaults, filepath.Join(s.role, "defaults", "main"))
	return part("tasks", strings.TrimSuffix(entry, filepath.Ext(entry))) && part("handlers", "main")
}

func (w walker) file(path string, s *scope) bool {
	value, err := valuesFormat.Load(w.scene.View, path)
	if _, encrypted := value.(string); err != nil || encrypted || s.depth > maxDepth {
		return w.unread(s)
	}
	return w.tasks(value, s, filepath.Dir(path))
}

func (w walker) tasks(list any, parent *scope, dir string) bool {
	for _, item := range listOf(list) {
		s := parent.inner(variablesOf(item), dir)
		if !w.spend() {
			w.unread(s)
			return false
		}
		if !w.task(s) {
			return false
		}
	}
	return true
}

func (w walker) task(s *scope) bool {
	if name := s.keywords.Text("register"); name != "" {
		s.play.facts[name] = view.Unknown
	}
	switch t := newTask(w.Run, s); t.module {
	case "":
		return w.tasks(s.keywords["block"], s, s.dir) && w.tasks(s.keywords["rescue"], s, s.dir) && w.tasks(s.keywords["always"], s, s.dir)
	case "include_role", "import_role":
		return w.role(t.parameters().Text("name"), cmp.Or(t.parameters().Text("tasks_from"), "main"), s.inner(nil, s.dir))
	case "include_tasks", "import_tasks", "include":
		return w.include(w.text(cmp.Or(variablesOf(t.args).Text("file"), textOf(t.args)), "", s), s)
	case "include_vars":
		s.play.files = append(slices.Clip(s.play.files), cmp.Or(variablesOf(t.args).Text("file"), textOf(t.args)))
		return true
	case "set_fact":
		w.setFacts(t)
		return true
	default:
		return w.visit(t)
	}
}

// setFacts follows a condition only where there is one host, as a play's facts stand for those of all.
func (w walker) setFacts(t task) {
	runs := "true"
	if t.scope.keyword("when") != nil {
		if runs = view.Unknown; len(w.inventory.names) == 1 && w.unlisted == nil {
			runs = t.runs(w.inventory.names[0])
		}
	}
	for name, value := range t.parameters() {
		t.scope.play.facts[name] = pick(runs, value, t.scope.play.facts[name])
	}
}

// include reads the tasks of a file, or of each that it may be: setup-{{ ansible_os_family }}.yml.
func (w walker) include(name string, s *scope) bool {
	v := w.scene.View
	for outer := s; outer != nil && outer.dir != ""; outer = outer.parent {
		pattern := v.Chdir(outer.dir).Abs(strings.ReplaceAll(name, view.Unknown, "*"))
		files := slices.DeleteFunc(v.Glob(pattern), func(file string) bool { return !v.IsFile(file) })
		if len(files) > 0 && !strings.HasPrefix(name, view.Unknown) {
			return !slices.ContainsFunc(files, func(file string) bool { return !w.file(file, s) })
		}
	}
	return w.unread(s)
}
