package local

import (
	"fmt"
	"slices"
	"strings"

	"prodgate/envdetect/shellword"
)

const (
	maxPreviewLines = 5
	// maxOffered is the most paths that the offer of prodgate trash spells out.
	maxOffered = 8
)

// losing returns the paths in the command that lead to a loss, in order.
func (s *survey) losing() []string {
	named := make([]string, len(s.lost))
	for i, found := range s.lost {
		named[i] = found.named
	}
	slices.Sort(named)
	return slices.Compact(named)
}

// preview returns a line for each path that loses something: "notes/: 14 untracked files, 2 modified".
func (s *survey) preview() []string {
	losing := s.losing()
	var lines []string
	for _, named := range losing[:min(len(losing), maxPreviewLines)] {
		var counts [unreadable + 1]int
		for _, found := range s.lost {
			if found.named == named {
				counts[found.why]++
			}
		}
		if name := s.short(named)[0]; s.inv.View.IsDir(named) {
			lines = append(lines, name+"/: "+tally(counts))
		} else {
			lines = append(lines, name+" is "+states[slices.Index(counts[:], slices.Max(counts[:]))])
		}
	}
	if more := len(losing) - maxPreviewLines; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more paths", more))
	}
	if s.cutShort {
		lines = append(lines, "there may be more: the count stopped there")
	}
	return lines
}

var states = [...]string{
	untracked: "untracked", modified: "modified", ignored: "ignored by git", unversioned: "outside any repository",
	gitsOwn: "among git's own records", history: "git history that no remote is known to hold", unreadable: "what cannot be read",
}

func tally(counts [unreadable + 1]int) string {
	var parts []string
	for why, count := range counts {
		noun := "files"
		if count == 1 {
			noun = "file"
		}
		switch {
		case count == 0:
		case reason(why) >= history:
			parts = append(parts, states[why])
		case len(parts) > 0:
			parts = append(parts, fmt.Sprintf("%d %s", count, states[why]))
		case reason(why) <= modified:
			parts = append(parts, fmt.Sprintf("%d %s %s", count, states[why], noun))
		default:
			parts = append(parts, fmt.Sprintf("%d %s %s", count, noun, states[why]))
		}
	}
	return strings.Join(parts, ", ")
}

const anyTrash = "prodgate trash PATH…"

// offerTrash returns the command that removes paths in a way that can be undone.
func (d *Disk) offerTrash(paths []string) string {
	if len(paths) > maxOffered {
		return anyTrash
	}
	command := "prodgate trash"
	for i, name := range d.short(paths...) {
		prefix := ""
		if rest, ok := strings.CutPrefix(name, "~/"); ok && !strings.HasSuffix(paths[i], name) {
			prefix, name = "~/", rest
		} else if strings.HasPrefix(name, "-") {
			prefix = "./"
		}
		command += " " + prefix + shellword.Quote(name)
	}
	return command
}
