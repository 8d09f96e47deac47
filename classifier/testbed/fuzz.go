package testbed

import (
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/envdetect/shellword"
)

// Writing returns the start of a line that puts text in a file of the view.
// For a fuzzer, the disk would cost far more than judging does.
func Writing(file, text string) string {
	return "printf %s " + shellword.Quote(text) + " > " + file + "; "
}

// NoFault judges a command, for a fuzzer, and fails the test if any code panicked on the way.
func NoFault(t *testing.T, m *Machine, command string) {
	t.Helper()
	NoFaultIn(t, m, classifier.Command{Text: command})
}

// NoFaultIn is NoFault for any action.
func NoFaultIn(t *testing.T, m *Machine, action classifier.Action) {
	t.Helper()
	for _, e := range m.Classifier.Judge(t.Context(), m.Request(action)).Effects {
		if e.Kind == effect.Unread && strings.HasPrefix(e.Does, "met a fault") {
			t.Fatalf("%#v %s", action, e.Does)
		}
	}
}
