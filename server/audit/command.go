package audit

import (
	"strings"

	"prodgate/classifier"
	"prodgate/classifier/redact"
)

// maxCommand is how much of a command is kept.
const maxCommand = 8 << 10

// Text returns a command's text, an MCP call, or the paths that a file tool
// changes. It may hold secrets.
func Text(action classifier.Action) string {
	switch action := action.(type) {
	case classifier.Command:
		return action.Text
	case classifier.MCPCall:
		return strings.TrimSpace(action.Server+" "+action.Tool) + " " + action.Arguments
	case classifier.FileChange:
		words := []string{action.Tool}
		for _, edit := range action.Edits {
			words = append(words, edit.Path)
		}
		return strings.Join(words, " ")
	}
	return ""
}

// Command returns what is kept of a request's Text, free of secrets.
func Command(request classifier.Request) string {
	text := Text(request.Action)
	// Secrets are sought in more than is kept, so that the cut splits none unseen.
	return clip(redact.Suspects(redact.Secrets(request.Secrets().Hide(text[:min(len(text), 2*maxCommand)]))))
}

func clip(text string) string {
	if len(text) > maxCommand {
		return strings.ToValidUTF8(text[:maxCommand], "") + omitted
	}
	return text
}
