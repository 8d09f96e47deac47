package deploy

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"prodgate/server/agent/settings"
	"prodgate/server/agent/settings/jsonc"
)

// A hookFile is JSON settings with a list of hooks for each event under "hooks".
type hookFile struct{ Agent }

type group struct {
	Matcher string             `json:"matcher,omitempty"`
	Hooks   []settings.Handler `json:"hooks"`
}

// entries returns what each event's list must hold.
func (f hookFile) entries(m Machine, scope Scope) map[string]any {
	entries := map[string]any{}
	for _, e := range f.Hooks.Events {
		h := f.Hooks.Handler(m.Machine, scope, e, []string{string(f.Name), e.Name})
		if f.Hooks.Grouped {
			entries[e.Name] = group{e.Matcher(), []settings.Handler{h}}
		} else {
			h.Matcher = e.Matcher()
			entries[e.Name] = h
		}
	}
	return entries
}

func (f hookFile) install(m Machine, scope Scope) ([]Change, error) {
	e, err := m.openJSON(f.Settings(m, scope), scope)
	if err != nil {
		return nil, err
	}
	root := e.document.Root()
	if len(m.registered(root.JSON())) == 0 {
		e.begin()
		if _, ok := root.Get("version"); ok {
			e.Kept["version"] = ""
		} else if hooks, ok := root.Get("hooks"); ok {
			e.Unversioned = hooks.Len() > 0
		}
	}
	if _, ok := root.Get("version"); f.Hooks.Versioned && !ok {
		root.Add("version", 1)
	}
	hooks, err := e.container(root, "hooks", map[string]any{})
	if err != nil {
		return nil, err
	}
	for _, event := range f.Hooks.Events {
		if _, err := e.container(hooks, event.Name, []any{}); err != nil {
			return nil, err
		}
	}
	m.reconcile(e, hooks, f.entries(m, scope))
	return e.installed(e.document.Bytes()), nil
}

func (f hookFile) uninstall(m Machine, scope Scope) ([]Change, error) {
	e, err := m.openJSON(f.Settings(m, scope), scope)
	if err != nil {
		return nil, err
	}
	root := e.document.Root()
	if len(m.registered(root.JSON())) == 0 {
		return nil, nil
	}
	hooks, _ := root.Get("hooks")
	m.reconcile(e, hooks, nil)
	e.prune(root, root.Index("hooks"))
	if _, kept := e.Kept["version"]; f.Hooks.Versioned && !kept && root.Index("version") >= 0 {
		if hooks, ok := root.Get("hooks"); !ok || hooks.Len() == 0 || e.Unversioned { // hooks that were added since need it
			root.Remove(root.Index("version"))
		}
	}
	return e.uninstalled(), nil
}

// reconcile leaves each event with its wanted entry, and no other of prodgate's.
// An old entry is replaced where it stands, since Codex trusts hooks by their position.
func (m Machine) reconcile(e *edit, hooks jsonc.Node, wanted map[string]any) {
	for i := hooks.Len() - 1; i >= 0; i-- {
		list, name := hooks.At(i), hooks.Key(i)
		if !list.IsList() || hooks.Index(name) != i {
			continue
		}
		want, emptied := wanted[name], false
		for j := 0; j < list.Len(); j++ {
			switch entry := list.At(j); {
			case !m.strip(entry):
			case want == nil:
				list.Remove(j)
				j, emptied = j-1, true
			default:
				if !entry.Equal(want) {
					entry.Set(want)
				}
				want = nil
			}
		}
		if want != nil {
			list.Add("", want)
		} else if emptied {
			e.prune(hooks, i)
		}
	}
}

// strip reports whether an entry is wholly prodgate's. From a group that is
// shared with other hooks, it removes prodgate's handlers.
func (m Machine) strip(entry jsonc.Node) bool {
	ours := func(node jsonc.Node) bool {
		_, ok := m.readHandler(gjson.Parse(node.JSON()))
		return ok
	}
	handlers, isGroup := entry.Get("hooks")
	if !isGroup || !handlers.IsList() {
		return ours(entry)
	}
	var found []int
	for i := range handlers.Len() {
		if ours(handlers.At(i)) {
			found = append(found, i)
		}
	}
	if len(found) == handlers.Len() {
		return len(found) > 0
	}
	for _, i := range slices.Backward(found) {
		handlers.Remove(i)
	}
	return false
}

// readHandler returns how an entry runs the hook, if it does.
func (m Machine) readHandler(entry gjson.Result) (r settings.Registration, ok bool) {
	r = settings.Registration{Entry: entry}
	r.FailsClosed = entry.Get("onFailure").Str == "block" || entry.Get("failClosed").Bool()
	if program := entry.Get("exec").Str; program != "" || entry.Get("args").IsArray() {
		r.Program = cmp.Or(program, entry.Get("command").Str)
		for _, arg := range entry.Get("args").Array() {
			r.Args = append(r.Args, arg.String())
		}
		return r, isHook(r.Program)
	}
	for _, key := range []string{"command", "bash", "powershell"} {
		if r.Program, ok = m.hookIn(entry.Get(key).Str); ok {
			r.Line = entry.Get(key).Str
			return r, true
		}
	}
	return r, false
}

// registered returns the hook's registrations in settings, for any event.
func (m Machine) registered(text string) []settings.Registration {
	var found []settings.Registration
	events := lastMembers(lastMembers(gjson.Parse(text))["hooks"])
	for _, name := range slices.Sorted(maps.Keys(events)) {
		if !events[name].IsArray() {
			continue
		}
		for i, entry := range events[name].Array() {
			handlers := []gjson.Result{entry}
			if inner := entry.Get("hooks"); inner.IsArray() {
				handlers = inner.Array()
			}
			for j, handler := range handlers {
				if r, ok := m.readHandler(handler); ok {
					r.Event, r.Matcher, r.Position = name, entry.Get("matcher").Str, [2]int{i, j}
					found = append(found, r)
				}
			}
		}
	}
	return found
}

// lastMembers reads an object as the agents do: of two members with one name, the last counts.
func lastMembers(object gjson.Result) map[string]gjson.Result {
	members := map[string]gjson.Result{}
	if object.IsObject() {
		for key, value := range object.ForEach {
			members[key.Str] = value
		}
	}
	return members
}

func (f hookFile) find(m Machine, path string, text []byte) ([]settings.Registration, error) {
	decoded, taken, err := settings.Decode(path, text)
	if err != nil {
		return nil, err
	}
	var found []settings.Registration
	for _, r := range m.registered(decoded.Raw) {
		if slices.ContainsFunc(f.Hooks.Events, func(e settings.Event) bool { return e.Name == r.Event && e.Stops }) {
			r.Written = taken
			found = append(found, r)
		}
	}
	return found, nil
}
