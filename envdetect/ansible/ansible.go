// Package ansible finds the hosts that a run of Ansible reaches, from its
// inventories and playbooks. It runs no inventory script or plugin.
package ansible

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"prodgate/envdetect"
	"prodgate/envdetect/inifile"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Command is what a command line says of its hosts.
type Command struct {
	// Inventories and ExtraVars are the values of -i and -e, in order.
	Inventories, ExtraVars []string
	Limit, Connection      string
	Playbooks, Tags        []string
}

// A Run is a command with its inventory.
type Run struct {
	Command
	scene     envdetect.Scene
	inventory *inventory
	// unlisted are the inventory's files that only running something would read.
	unlisted []unlisted
	extra    Variables
	// varsDirs, the inventories' and then the playbook's, may hold group_vars and host_vars. rolesDirs hold roles.
	varsDirs, rolesDirs []string
	varsFiles           func() map[string][]string
	vars                map[string][]Variables
	// layers are the variables of the host that was last asked about, strongest first.
	layered string
	layers  []Variables
	// doubt says what was not read, and may reach other hosts.
	doubt        string
	steps, depth int
}

type unlisted struct {
	file   string
	plugin Variables
	err    error
}

// Open reads a command's configuration, inventory and variables.
func Open(s envdetect.Scene, command Command) *Run {
	r := &Run{Command: command, scene: s, extra: Variables{}, vars: map[string][]Variables{}}
	r.varsFiles = sync.OnceValue(r.listVariables)
	if file, ok := strings.CutPrefix(r.Limit, "@"); ok {
		r.Limit = strings.Join(strings.Fields(s.View.Text(file)), ",")
	}
	config := r.configuration()
	r.rolesDirs = config("ANSIBLE_ROLES_PATH", "roles_path", ":", "~/.ansible/roles")
	sources := command.Inventories
	if sources == nil {
		sources = config("ANSIBLE_INVENTORY", "inventory", ",", "/etc/ansible/hosts")
	}
	var parts []*inventory
	for _, source := range sources {
		parts = append(parts, r.readSource(source)...)
	}
	r.inventory = join(s.View, parts)
	beside := s.View.Dir()
	if len(command.Playbooks) > 0 {
		beside = filepath.Dir(s.View.Abs(command.Playbooks[0]))
	}
	r.varsDirs = slices.Compact(append(r.varsDirs, beside))
	for _, given := range command.ExtraVars {
		if file, ok := strings.CutPrefix(given, "@"); ok {
			maps.Copy(r.extra, r.load(file))
		} else {
			maps.Copy(r.extra, Parameters(given))
		}
	}
	return r
}

// configuration returns a function that gives the paths in a variable, or else in a key of ansible.cfg.
func (r *Run) configuration() func(variable, key, separator, fallback string) []string {
	v, chosen := r.scene.View, r.scene.View.Getenv("ANSIBLE_CONFIG")
	files := []string{chosen, filepath.Join(chosen, "ansible.cfg"), "ansible.cfg", v.Home(".ansible.cfg"), "/etc/ansible/ansible.cfg"}
	file := files[max(slices.IndexFunc(files, v.IsFile), 0)]
	config, err := inifile.Load(v, file)
	if err != nil && v.IsFile(file) || !view.Known(chosen) {
		r.doubt = v.Short(file) + " cannot be read, and may name another inventory"
	}
	return func(variable, key, separator, fallback string) (paths []string) {
		from, listed := v, v.Getenv(variable)
		if listed == "" {
			from = v.Chdir(filepath.Dir(file))
			listed, _, _ = strings.Cut(cmp.Or(config.Get("defaults", key), fallback), " ;")
		}
		for path := range strings.SplitSeq(listed, separator) {
			paths = append(paths, from.Abs(v.ExpandHome(strings.TrimSpace(path))))
		}
		return paths
	}
}

// readSource reads a file, a folder or a list of hosts.
func (r *Run) readSource(source string) (parts []*inventory) {
	v := r.scene.View
	if strings.Contains(source, ",") {
		listed := newInventory()
		for _, host := range strings.FieldsFunc(source, func(r rune) bool { return r == ',' || r == ' ' }) {
			listed.add("ungrouped", host, nil)
		}
		return []*inventory{listed}
	}
	if source = v.Abs(source); v.IsDir(source) {
		r.varsDirs = append(r.varsDirs, source)
	} else {
		r.varsDirs = append(r.varsDirs, filepath.Dir(source))
	}
	for _, file := range r.filesAt(source, 0) {
		switch inv, err := inventoryFormat.Load(v, file); {
		case err != nil:
			r.unlisted = append(r.unlisted, unlisted{file: file, err: err})
		case inv.dynamic != nil:
			r.unlisted = append(r.unlisted, unlisted{file: file, plugin: inv.dynamic})
		default:
			parts = append(parts, inv)
		}
	}
	return parts
}

// filesAt returns a file itself, or those below a folder that Ansible reads.
func (r *Run) filesAt(path string, depth int) (files []string) {
	if !r.scene.View.IsDir(path) || depth > maxDepth {
		return []string{path}
	}
	entries, _ := r.scene.View.ReadDir(path)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == "group_vars" || name == "host_vars" || name[0] == '.' || !r.spend():
		case slices.Contains([]string{".md", ".txt", ".rst", ".cfg", ".orig", ".retry", ".bak"}, filepath.Ext(name)):
		case entry.Type().IsRegular():
			files = append(files, filepath.Join(path, name))
		default:
			files = append(files, r.filesAt(filepath.Join(path, name), depth+1)...)
		}
	}
	return files
}

// spend counts a file, a task or an expression, and reports whether there is time for it.
func (r *Run) spend() bool {
	const maxSteps = 100_000
	if r.steps++; r.steps <= maxSteps && r.scene.Context.Err() == nil {
		return true
	}
	r.doubt = "the inventory and the playbooks are more than can be read in time"
	return false
}

// A Host is one machine of an inventory.
type Host struct {
	Name, File string
	// Groups hold it, nearest first.
	Groups []string
	Target target.Target
}

// Hosts lists the hosts that the inventory names without running anything.
func (r *Run) Hosts() []Host {
	hosts := make([]Host, len(r.inventory.names))
	for i, name := range r.inventory.names {
		hosts[i] = Host{name, r.inventory.files[name], r.inventory.groupsOf[name], r.host(name, nil)}
	}
	return hosts
}
