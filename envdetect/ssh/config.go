package ssh

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/envdetect/view"
)

// maxIncludes bounds nested Include lines, which are seldom more than two deep.
const maxIncludes = 4

// A Directive is one line of configuration, with its keyword in lower case.
type Directive struct {
	Keyword string
	Args    []string
}

// A config is a file, cut before each Host and Match line.
type config struct {
	blocks [][]Directive
	// byHost has the places of the blocks that only list names, and general those of the rest.
	byHost  map[string][]int
	general []int
}

// The library parsers open included files by the daemon's own home folder, and know no Match.
var configFile = view.Format[config]{Describes: true, Growth: 6, Parse: func(_, text string) (config, error) {
	c := config{byHost: map[string][]int{}}
	for line := range strings.Lines(text) {
		if directive, ok := ParseDirective(line); !ok {
			continue
		} else if last := len(c.blocks) - 1; last < 0 || directive.Keyword == "host" || directive.Keyword == "match" {
			c.blocks = append(c.blocks, []Directive{directive})
		} else {
			c.blocks[last] = append(c.blocks[last], directive)
		}
	}
	for i, block := range c.blocks {
		// The last block is always visited, to end a Match before the including file goes on.
		if head := block[0]; head.Keyword != "host" || strings.ContainsAny(strings.Join(head.Args, ""), "*?") || i == len(c.blocks)-1 {
			c.general = append(c.general, i)
			continue
		}
		for _, name := range block[0].Args {
			c.byHost[name] = append(c.byHost[name], i)
		}
	}
	return c, nil
}}

// about returns the lines that may concern a host, or every line for "".
func (c config) about(alias string) (directives []Directive) {
	if alias == "" {
		return slices.Concat(c.blocks...)
	}
	places := slices.Concat(c.general, c.byHost[alias])
	slices.Sort(places)
	for _, i := range slices.Compact(places) {
		directives = append(directives, c.blocks[i]...)
	}
	return directives
}

// ParseDirective reads a line of a file, or the value of -o.
func ParseDirective(line string) (Directive, bool) {
	line = strings.TrimSpace(line)
	end := strings.IndexAny(line, " \t=")
	if end <= 0 || line[0] == '#' {
		return Directive{}, false
	}
	directive := Directive{Keyword: strings.ToLower(line[:end])}
	rest := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line[end:]), "="))
	if strings.HasSuffix(directive.Keyword, "command") && rest != "" {
		directive.Args = []string{rest}
		return directive, true
	}
	for rest != "" && rest[0] != '#' {
		var arg string
		if quote := rest[:1]; quote == `"` || quote == "'" {
			arg, rest, _ = strings.Cut(rest[1:], quote)
		} else if end := strings.IndexAny(rest, " \t"); end >= 0 {
			arg, rest = rest[:end], rest[end:]
		} else {
			arg, rest = rest, ""
		}
		directive.Args, rest = append(directive.Args, arg), strings.TrimSpace(rest)
	}
	return directive, len(directive.Args) > 0
}

// eachDirective visits a file's lines about alias, and in their place those that it includes.
// visit says whether the block that it is in applies.
func eachDirective(v view.View, file, base, alias string, outer []string, visit func(Directive) (applies bool)) {
	parsed, _ := configFile.Load(v, file)
	applies := true
	for _, directive := range parsed.about(alias) {
		switch {
		case directive.Keyword == "host" || directive.Keyword == "match":
			applies = visit(directive)
		case !applies:
		case directive.Keyword != "include":
			visit(directive)
		default:
			for _, pattern := range directive.Args {
				if pattern = v.ExpandHome(pattern); !filepath.IsAbs(pattern) {
					pattern = filepath.Join(base, pattern)
				}
				for _, included := range v.Glob(pattern) {
					if included != file && !slices.Contains(outer, included) && len(outer) < maxIncludes {
						eachDirective(v, included, base, alias, append(outer, file), visit)
					}
				}
			}
		}
	}
}

// matchesAny applies a list of patterns, of which one that begins with "!" excludes.
func matchesAny(patterns []string, name string) bool {
	found := false
	for _, pattern := range patterns {
		pattern, excludes := strings.CutPrefix(pattern, "!")
		matched := pattern == name
		if strings.ContainsAny(pattern, "*?") {
			matched, _ = path.Match(pattern, name)
		}
		if matched && excludes {
			return false
		}
		found = found || matched
	}
	return found
}

// Aliases lists the names that the caller's configuration gives to single hosts.
func Aliases(v view.View) []string {
	var names []string
	eachDirective(v, v.Home(".ssh", "config"), v.Home(".ssh"), "", nil, func(directive Directive) bool {
		for _, name := range directive.Args {
			if directive.Keyword == "host" && !strings.ContainsAny(name, "*?!") {
				names = append(names, name)
			}
		}
		return true
	})
	slices.Sort(names)
	return slices.Compact(names)
}
