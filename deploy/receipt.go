package deploy

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"

	"prodgate/server/agent/settings"
	"prodgate/server/agent/settings/jsonc"
)

// A receipt records what a settings file cannot show once the hook is in it: which
// of the empty things around the hook were there before. It holds no settings.
// Without one, uninstalling removes whatever it leaves empty.
type receipt struct {
	// Folder is the nearest folder above the file that existed.
	Folder string `json:"folder"`
	// Existed is set if the file did, and Blank if it held no object.
	Existed bool `json:"existed"`
	Blank   bool `json:"blank"`
	// Unversioned is set if the file had other hooks, and no version.
	Unversioned bool `json:"unversioned,omitempty"`
	// Kept maps the members that must stay to the space inside them.
	Kept map[string]string `json:"kept"`
}

// An edit is a settings file on its way to a Change, with its receipt.
type edit struct {
	Change
	receipt
	document *jsonc.Document
	// stored is the receipt's own file. Managed settings get none, so that a run
	// under sudo leaves nothing in anyone's home.
	stored Change
}

// open starts an edit of any file.
func (m Machine) open(path string, scope Scope) (*edit, error) {
	text, err := ReadExactly(m.View, path)
	if err != nil {
		return nil, err
	}
	e := &edit{Change: Change{Path: path, Before: text, public: scope != settings.User}}
	if scope != settings.Managed {
		name := fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(path)))
		e.stored = Change{Path: m.View.StateHome("prodgate", "installed", name), Bookkeeping: true, top: m.View.StateHome()}
		if e.stored.Before, err = ReadExactly(m.View, e.stored.Path); err != nil {
			return nil, err
		}
		_ = json.Unmarshal(e.stored.Before, &e.receipt) // a damaged receipt is as good as none
	}
	if e.Kept == nil {
		e.Kept = map[string]string{}
	}
	return e, nil
}

// openJSON starts an edit of a JSON file.
func (m Machine) openJSON(path string, scope Scope) (*edit, error) {
	e, err := m.open(path, scope)
	if err != nil {
		return nil, err
	}
	if e.document, err = jsonc.Parse(e.Before); err != nil {
		return nil, e.refuse(err.Error())
	}
	return e, nil
}

func (e *edit) refuse(why string) error {
	return fmt.Errorf("cannot parse %s, so it is left untouched: %s; correct it and run this again", e.Path, why)
}

// begin starts a new receipt, for a file that does not hold the hook yet.
func (e *edit) begin() {
	e.receipt = receipt{Folder: existingAbove(filepath.Dir(e.Path)), Existed: e.Before != nil, Kept: map[string]string{}}
	if e.Existed && e.document != nil {
		e.Blank = e.document.Implied()
		e.noteBlank(e.document.Root(), "")
	}
}

func (e *edit) noteBlank(node jsonc.Node, name string) {
	if space, ok := node.Blank(); ok {
		e.Kept[name] = space
	}
}

// container returns the object or list under key, made from empty if it is missing.
func (e *edit) container(parent jsonc.Node, key string, empty any) (jsonc.Node, error) {
	node, ok := parent.Get(key)
	if !ok {
		delete(e.Kept, key)
		return parent.Add(key, empty), nil
	}
	if _, wantList := empty.([]any); wantList && !node.IsList() {
		return node, e.refuse(fmt.Sprintf("%q is not a list", key))
	} else if !wantList && !node.IsObject() {
		return node, e.refuse(fmt.Sprintf("%q is not an object", key))
	}
	e.noteBlank(node, key)
	return node, nil
}

// prune removes a member that uninstalling has emptied, unless it was there before.
func (e *edit) prune(parent jsonc.Node, i int) {
	node := parent.At(i)
	if _, blank := node.Blank(); !blank {
		return
	}
	if space, kept := e.Kept[parent.Key(i)]; kept {
		node.SetBlank(space)
	} else {
		parent.Remove(i)
	}
}

// installed ends an edit that puts the hook in.
func (e *edit) installed(text []byte) []Change {
	if e.After = text; len(changes(e.Change)) == 0 {
		return nil
	}
	if e.stored.Path != "" {
		e.stored.After, _ = json.Marshal(e.receipt) // it is plain data
	}
	return changes(e.stored, e.Change)
}

// uninstalled ends an edit that takes the hook out.
func (e *edit) uninstalled() []Change {
	if e.top = e.Folder; e.document != nil {
		root := e.document.Root()
		_, blank := root.Blank()
		if blank {
			root.SetBlank(e.Kept[""])
		}
		e.After = e.document.Bytes()
		if blank && e.Blank {
			e.After = e.document.Preamble()
		} else if blank && !e.Existed && e.document.Plain() {
			e.After = nil
		}
	}
	return changes(e.Change, e.stored)
}
