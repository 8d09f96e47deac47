package classifier

import (
	"slices"

	"prodgate/classifier/effect"
	"prodgate/classifier/redact"
)

// Secrets returns the secret values in the request's variables and action.
func (r Request) Secrets() *redact.Known {
	known := &redact.Known{}
	r.teach(known)
	return known
}

func (r Request) teach(known *redact.Known) {
	known.Environ(r.Environ)
	switch action := r.Action.(type) {
	case Command:
		known.Text(action.Text)
	case MCPCall:
		known.Text(action.Arguments)
	}
}

// learnSecrets notes the secrets that scripts and start-up files have expanded into inv.
func (w *walk) learnSecrets(inv effect.Invocation) {
	for _, name := range inv.Expanded {
		w.secrets.Variable(name, inv.View.Getenv(name))
		if value, ok := redact.VariableValue(name, inv.View.Getenv(name)); ok && !slices.Contains(w.expanded, value) {
			w.expanded = append(w.expanded, value)
		}
	}
}
