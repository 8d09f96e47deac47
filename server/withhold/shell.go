package withhold

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"prodgate/envdetect/lazy"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
	"prodgate/server/private"
)

// Claude Code runs `… && ENV_FILES && eval 'COMMAND' < /dev/null && pwd -P >| FILE`. Our env file sources each entry in
// the folder waiting, and an entry acts if the shell's own command line, less its quoting, holds the entry's command.

const (
	// anchor keeps the folder from being empty, which zsh takes for an error.
	anchor = "anchor"
	probe  = "probe"
	quotes = `'"\`
)

func (c Conversation) waiting(name string) string { return filepath.Join(c.dir, "waiting", name) }
func (c Conversation) began(id string) string     { return filepath.Join(c.notes, id+".began") }

func (c Conversation) line() string {
	return "if [ -e " + shellword.Quote(c.waiting(anchor)) + " ]; then for prodgate_entry in " + shellword.Quote(c.waiting("")) +
		`/*; do . "$prodgate_entry" 2>/dev/null || true; done; unset prodgate_entry; fi` + "\n"
}

// Join adds the conversation's line to an env file.
func (c Conversation) Join(envFile string) error {
	if text, _ := os.ReadFile(envFile); strings.Contains(string(text), c.line()) { // as after a resume
		return nil
	}
	return private.Append(envFile, c.line())
}

// Split takes the conversation's own env file out of a shell's start-up files. It also returns those that come after it.
func (c Conversation) Split(v view.View, startup []string) (others, later []string, joined bool) {
	for _, file := range startup {
		if text, _ := v.ReadFile(file); strings.Contains(text, "prodgate_entry") && text == c.line() {
			later, joined = nil, true
		} else {
			others, later = append(others, file), append(later, file)
		}
	}
	return others, later, joined
}

// IsShown reports whether a shell of the conversation has recognised its command.
func (c Conversation) IsShown() bool { return exists(c.began(probe)) }

// Doubt has that shown again.
func (c Conversation) Doubt() error { return os.RemoveAll(c.began(probe)) }

// altered matches what an entry cannot hold, and what Claude Code rewrites before its shell sees it.
var altered = lazy.Regexp(`[\x00-\x08\x0b-\x1f\x7f\x{fffd}]|(?i)>\s*nul\b`)

// IsRecognisable reports whether the call's shell can be told from others. A long command may be passed in another way.
func (c Call) IsRecognisable() bool {
	const maxLength = 16 << 10
	return len(c.text) <= maxLength && utf8.ValidString(c.text) && !altered().MatchString(c.text)
}

func (c Call) pieces() []string {
	return strings.FieldsFunc(c.text, func(r rune) bool { return strings.ContainsRune(quotes, r) })
}

// key is the same for commands that a shell cannot tell apart.
func (c Call) key() string   { return digest(strings.Join(c.pieces(), "")) }
func (c Call) entry() string { return c.waiting(c.key() + "-" + c.caller + "-" + c.id) }

// script returns an entry. The command has lost its quotes, so in single quotes it can only be text.
// The first case spares other commands the cost of removing theirs.
func (c Call) script(id string, variables []string) string {
	const line = `"${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}"`
	pieces := c.pieces()
	longest := slices.MaxFunc(append(pieces, "eval"), func(a, b string) int { return len(a) - len(b) })
	start := "*'&& eval " + strings.Join(pieces, "")
	action := "true >| " + shellword.Quote(c.began(id))
	if len(variables) > 0 {
		action = "export " + shellword.Quote(variables...) + " && " + action
	}
	return "case " + line + " in *'" + longest + "'*)\n" +
		"prodgate_entry=" + line + "\n" +
		`case "${prodgate_entry//[\'\"\\]/}" in ` + start + " && pwd -P >| '*|" + start + " < /dev/null && pwd -P >| '*)\n" +
		action + "\nesac\nesac\n"
}

func (c Call) post(path, id string, variables []string) error {
	return errors.Join(c.write(c.waiting(anchor), ""), c.write(path, c.script(id, variables)))
}

// Probe has the call's shell show, with nothing swapped, that it recognises its command.
func (c Call) Probe() error { return c.post(c.waiting(probe), probe, nil) }

// Announce has the call's shell export variables.
func (c Call) Announce(variables []string) error { return c.post(c.entry(), c.id, variables) }

// IsAlone reports whether no other call's swap waits for a shell with this command, and takes back the call's own if
// one does. It clears away the entries that have served, and those of the same caller, who makes one call at a time.
func (c Call) IsAlone() bool {
	entries, _ := os.ReadDir(c.waiting("")) // what cannot be listed is not sourced either
	key, alone := sync.OnceValue(c.key), true
	for _, entry := range entries {
		parts := strings.Split(entry.Name(), "-")
		switch {
		case entry.Name() == probe && c.IsShown():
			_ = os.Remove(c.waiting(probe)) // it only costs time
		case len(parts) != 3 || parts[0] != key() || parts[2] == c.id:
		case parts[1] == c.caller || exists(c.began(parts[2])):
			alone = os.RemoveAll(c.waiting(entry.Name())) == nil && alone
		default:
			alone = false
		}
	}
	if !alone {
		_ = os.Remove(c.entry()) // there may be none
	}
	return alone
}

// ShellLine returns the argument of -c with which Claude Code would run a command, after a step of the caller's.
func (c Conversation) ShellLine(step, command string) string {
	return c.line() + ": && " + step + " && eval '" + strings.ReplaceAll(command, "'", `'"'"'`) + "' < /dev/null && pwd -P >| /dev/null"
}
