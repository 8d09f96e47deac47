package envmap

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"prodgate/envdetect/target"
)

// merge joins layers. Lists add up, and of two settings the stricter holds.
func merge(sources []source, problems []*Remark) *Map {
	m := &Map{Problems: problems, Tools: map[string][]*Tool{}, lists: map[target.Kind]*list{}}
	environments := map[string]*Environment{}
	for _, s := range sources {
		m.Files = append(m.Files, s.path)
		m.Problems = append(m.Problems, s.problems...)
		m.Protected = append(m.Protected, s.protected...)
		m.PaidAPIs = append(m.PaidAPIs, s.paidAPIs...)
		for _, t := range s.tools {
			m.Tools[t.Name] = append(m.Tools[t.Name], t)
		}
		for _, part := range s.environments {
			if environments[part.Name] == nil {
				added := &Environment{Name: part.Name, named: part.named}
				added.named.Environment = added
				environments[part.Name], m.Environments = added, append(m.Environments, added)
			}
			m.join(environments[part.Name], part, s)
		}
		isStricter := slices.Index(modes, s.mode.value) > slices.Index(modes, m.Mode)
		if (s.mode.value != Observe || m.mayLoosen(s, s.mode.line, "mode: observe")) && isStricter {
			m.Mode = s.mode.value
		}
		// The machine's map comes first, and so decides.
		if s.log.value == Full && m.mayLoosen(s, s.log.line, "log: full") || s.log.value == Brief && s.trusted {
			m.Log = cmp.Or(m.Log, s.log.value)
		}
	}
	m.Digest = digest(sources)
	m.Mode = cmp.Or(m.Mode, Enforce)
	m.LocalFilesOff = m.guardOff(sources, "local_files: off", func(s source) setting[bool] { return s.localFiles })
	m.PaidAPIsOff = m.guardOff(sources, "paid_apis: off", func(s source) setting[bool] { return s.paidCalls })
	imposed := slices.ContainsFunc(sources, func(s source) bool { return s.trusted && s.mode.value == Allowlist })
	for _, s := range sources {
		if len(s.allowed) > 0 && (!imposed || m.mayLoosen(s, s.allowed[0].Line, "allow")) {
			m.Allowed = append(m.Allowed, s.allowed...)
		}
	}
	return m
}

func digest(sources []source) string {
	if len(sources) == 0 {
		return ""
	}
	all := sha256.New()
	for _, s := range sources {
		all.Write(s.sum[:])
	}
	return hex.EncodeToString(all.Sum(nil)[:6])
}

func (m *Map) join(environment *Environment, part *listing, s source) {
	environment.Production = environment.Production || part.Production
	environment.Write = max(environment.Write, part.Write)
	environment.Destructive = max(environment.Destructive, part.Destructive)
	environment.Secrets = max(environment.Secrets, part.Secrets)
	environment.Withhold = environment.Withhold || part.Withhold
	environment.Advice = append(environment.Advice, part.Advice...)
	if len(part.Routine) > 0 && m.mayLoosen(s, part.Routine[0].Line, "routine") {
		environment.Routine = append(environment.Routine, part.Routine...)
	}
	for kind, entries := range part.entries {
		if m.lists[kind] == nil {
			m.lists[kind] = newList()
		}
		for _, entry := range entries {
			broad := isPattern(patternOf(kind, entry.Value)) || kind == target.Network
			entry.Environment, entry.Weak = environment, broad && !s.trusted
			if entry.Weak && !environment.Production && isSweeping(kind, entry) {
				m.mayLoosen(s, entry.Line, string(kind)+": "+entry.Value)
				continue
			}
			m.lists[kind].add(kind, entry)
		}
	}
}

// guardOff reports that some layer switches a guard off, and none switches it on.
func (m *Map) guardOff(sources []source, what string, of func(source) setting[bool]) bool {
	var off, on bool
	for _, s := range sources {
		if guard := of(s); guard.value {
			on = true
		} else if guard.line != 0 && m.mayLoosen(s, guard.line, what) {
			off = true
		}
	}
	return off && !on
}

// mayLoosen reports whether a layer may loosen the gate, and notes it if not.
func (m *Map) mayLoosen(s source, line int, what string) bool {
	why := "a repository's map cannot loosen the gate; set it in your own map"
	if s.trusted {
		if len(s.problems) == 0 {
			return true
		}
		why = "a map with a mistake loosens nothing"
	}
	m.Ignored = append(m.Ignored, &Remark{s.path, line, `"` + what + `" is ignored: ` + why})
	return false
}
