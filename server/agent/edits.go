package agent

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier"
	"prodgate/envdetect/view"
)

// Agents name the same arguments of their file tools differently, and one that
// loads another's hooks renames the tool but may keep its own arguments.
var (
	pathKeys    = []string{"file_path", "path", "filePath", "notebook_path"}
	contentKeys = []string{"content", "contents", "file_text"}
	oldKeys     = []string{"old_string", "old_str", "oldString", "oldText", "old_text"}
	newKeys     = []string{"new_string", "new_str", "newString", "newText", "new_text"}
)

// fileChange reads a call that writes one file whole, or replaces text in it.
// Where the arguments do not say what the file will hold, that is unknown.
func fileChange(tool string, input object) classifier.Action {
	path := input.text(pathKeys...)
	change := classifier.FileChange{Tool: tool}
	if edits := input.get("edits"); edits.IsArray() {
		for _, edit := range edits.Array() {
			change.Edits = append(change.Edits, fileEdit(path, input.nested(input.name("edits"), edit)))
		}
	} else {
		change.Edits = []classifier.Edit{fileEdit(path, input)}
	}
	return change
}

func fileEdit(path string, input object) classifier.Edit {
	switch {
	case hasAny(input, oldKeys):
		edit := classifier.Edit{Path: path, Old: input.text(oldKeys...)}
		if hasAny(input, newKeys) { // Copilot leaves it out to delete the old text
			edit.New = input.text(newKeys...)
		}
		return edit
	case hasAny(input, contentKeys):
		return classifier.Edit{Path: path, New: input.text(contentKeys...)}
	}
	return classifier.Edit{Path: path, New: view.Unknown}
}

func hasAny(o object, keys []string) bool { return slices.ContainsFunc(keys, o.has) }

// patchChange reads a call of apply_patch, whose input is the patch or an object around it.
func patchChange(tool string, payload object, key string) classifier.Action {
	patch := payload.get(key).Str
	if payload.get(key).Type != gjson.String || strings.HasPrefix(patch, "{") {
		patch = payload.encodedObject(key).text("command", "input", "patch", "patchText")
	}
	edits := patchEdits(patch)
	if len(edits) == 0 && !strings.Contains(patch, "*** Begin Patch") {
		payload.fail(errors.New("the patch names no file"))
	}
	return classifier.FileChange{Tool: tool, Edits: edits}
}

// patchEdits reads the patch format of OpenAI's models. A file's hunks come before its move.
func patchEdits(patch string) []classifier.Edit {
	var (
		edits         []classifier.Edit
		path, moveTo  string
		adding        bool
		before, after strings.Builder
	)
	endHunk := func() {
		edit := classifier.Edit{Path: path, Old: strings.TrimSuffix(before.String(), "\n"), New: after.String()}
		before.Reset()
		after.Reset()
		switch {
		case path == "", !adding && edit.Old == "" && edit.New == "":
			return
		case adding:
		case edit.Old == "": // lines added with no context: where they land is not known
			edit.New = view.Unknown
		default:
			edit.New = strings.TrimSuffix(edit.New, "\n")
		}
		edits = append(edits, edit)
	}
	endFile := func() {
		endHunk()
		if path != "" && moveTo != "" {
			edits = append(edits, classifier.Edit{Path: path, MoveTo: moveTo})
		}
		path, moveTo, adding = "", "", false
	}
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\r\n")
		header, name, _ := strings.Cut(strings.TrimSpace(line), ": ")
		name = strings.TrimSpace(name)
		switch {
		case header == "*** Add File", header == "*** Update File":
			endFile()
			path, adding = name, header == "*** Add File"
		case header == "*** Delete File":
			endFile()
			edits = append(edits, classifier.Edit{Path: name, Delete: true})
		case header == "*** Move to":
			moveTo = name
		case header == "*** End Patch":
			endFile()
		case strings.HasPrefix(line, "@@") && !adding:
			endHunk()
		case strings.HasPrefix(line, "+"):
			after.WriteString(line[1:] + "\n")
		case strings.HasPrefix(line, "-"):
			before.WriteString(line[1:] + "\n")
		case !adding && (line == "" || line[0] == ' '):
			context := strings.TrimPrefix(line, " ") + "\n"
			before.WriteString(context)
			after.WriteString(context)
		}
	}
	endFile()
	return edits
}
