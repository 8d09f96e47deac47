package local

import (
	"strconv"
	"strings"

	"prodgate/envdetect/view"
)

// Patch judges applying a unified diff, whose names lose their first strip
// folders. A negative strip keeps only the last part, as patch does by default.
// It reports whether those are all the files that the diff changes.
func (d *Disk) Patch(diff string, strip int) (complete bool) {
	seen := map[string]bool{"/dev/null": true}
	previous := ""
	for line := range strings.Lines(diff) {
		if strings.HasPrefix(previous, "--- ") && strings.HasPrefix(line, "+++ ") {
			for _, header := range []string{previous, line} {
				if name := patchedName(header, strip); !seen[name] && d.walk.Spend(1) {
					seen[name] = true
					d.Edit(name, view.Unknown)
				}
			}
		}
		previous = line
	}
	return view.Known(diff) && (len(seen) > 1 || strings.TrimSpace(diff) == "") && !strings.Contains(diff, "\nGIT binary patch")
}

func patchedName(header string, strip int) string {
	name, _, _ := strings.Cut(strings.TrimSpace(header[len("+++ "):]), "\t")
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	if name == "/dev/null" {
		return name
	}
	parts := strings.Split(name, "/")
	if strip < 0 || strip >= len(parts) {
		strip = len(parts) - 1
	}
	return strings.Join(parts[strip:], "/")
}
