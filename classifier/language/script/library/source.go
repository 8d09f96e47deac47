package library

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/view"
)

// sourced returns an address with the place that gave its host: a variable, or a file and line.
// Values do not carry their origin, so it is searched for among all that the program has read.
func (s *Session) sourced(address string) envdetect.Setting {
	host := address
	if strings.Contains(address, "://") {
		host = cmp.Or(envdetect.SplitURL(address, "").Host, address)
	}
	found := envdetect.Setting{Value: address, Source: "the command"}
	if s.Unit.File != "" {
		found.Source = s.View.Short(s.Unit.File)
	}
	if host == "" {
		return found
	}
	at := slices.IndexFunc(s.variablesRead, func(read envdetect.Setting) bool { return read.Value == address })
	if at < 0 && view.Known(host) {
		at = slices.IndexFunc(s.variablesRead, func(read envdetect.Setting) bool { return strings.Contains(read.Value, host) })
	}
	if at >= 0 {
		name := s.variablesRead[at].Source
		found.Source = cmp.Or(database.LoadVariables(s.Inv.View, s.dotenvsRead...).Get(name).Source, name)
		return found
	}
	isSought := view.Known(host) && !strings.HasPrefix(host, "sqlite:") // a file's name is evidence enough
	for i := len(s.filesRead) - 1; i >= 0 && isSought; i-- {
		read := s.filesRead[i]
		if before, _, holds := strings.Cut(read.text, host); holds {
			found.Source = fmt.Sprintf("%s:%d", s.View.Short(read.file), strings.Count(before, "\n")+1)
			return found
		}
	}
	if slices.ContainsFunc(s.Inv.Args[1:], func(arg string) bool { return strings.Contains(arg, host) }) {
		found.Source = "the command"
	}
	return found
}

// A fileRead is a file of code or data that the program has read.
type fileRead struct{ file, text string }
