package provider

import (
	"path"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Store judges commands on an object store, whose tools differ mostly in spelling.
type Store struct {
	// Path returns "bucket/key" for an operand in the store, and false for a local path.
	Path func(c *tool.Call, operand string) (string, bool)
	// Target, if set, finds an operand's target in place of the tool's.
	Target func(c *tool.Call, operand string) target.Target
}

// URLs is the store whose operands are URLs such as s3://bucket/key.
var URLs = Store{Path: func(_ *tool.Call, operand string) (string, bool) {
	scheme, rest, isURL := strings.Cut(operand, "://")
	if !isURL {
		return operand, strings.HasPrefix(operand, view.Unknown)
	}
	return rest, scheme != "file"
}}

// IsBucket reports whether an operand names a whole bucket, and no object in it.
func (s Store) IsBucket(c *tool.Call, operand string) bool {
	object, _ := s.Path(c, operand)
	return !strings.Contains(strings.TrimSuffix(object, "/"), "/")
}

// Change reports a change to each operand that is in the store.
func (s Store) Change(c *tool.Call, impact effect.Impact, does string, operands ...string) {
	for _, operand := range operands {
		object, ok := s.Path(c, operand)
		if !ok {
			continue
		}
		bucket, key, _ := strings.Cut(object, "/")
		e := effect.Effect{Impact: impact, Does: tool.Phrase(does, operand), Resources: []string{bucket}}
		if key != "" {
			e.Resources = append(e.Resources, object)
		}
		if impact == tool.Destructive && Temporary(object) {
			e.Impact = tool.Write
		}
		if s.Target != nil {
			e.Locate = func() target.Target { return s.Target(c, operand) }
		}
		c.Emit(e)
	}
}

// Changes returns a rule's action: a change to the objects that are in the store.
func (s Store) Changes(impact effect.Impact, does string) func(*tool.Call) {
	return func(c *tool.Call) { s.Change(c, impact, does, c.Objects...) }
}

// Remove judges deleting objects: a few named ones, or all that a prefix or a wildcard covers.
func (s Store) Remove(c *tool.Call, recursive bool, operands ...string) {
	for _, operand := range operands {
		if recursive || strings.Contains(operand, "*") {
			s.Change(c, tool.Destructive, "deletes every object under", operand)
		} else {
			s.Change(c, tool.Write, "deletes the object", operand)
		}
	}
}

// RemoveAnywhere is Remove for a tool that also deletes local paths, and expands their wildcards itself.
func (s Store) RemoveAnywhere(c *tool.Call, recursive bool, operands ...string) {
	s.Remove(c, recursive, operands...)
	for _, operand := range operands {
		if _, inStore := s.Path(c, operand); !inStore && !c.IsDryRun() {
			c.Run(c.Child("rm", "-r", "--", strings.ReplaceAll(operand, "*", view.Unknown)))
		}
	}
}

// A Transfer says how a copy treats what is already there.
type Transfer struct {
	Recursive bool
	// Moves deletes the sources; Prunes deletes what the destination has and they lack.
	Moves, Prunes bool
}

// Copies returns a rule's action: Copy, for a tool with the usual verbs and flags, which prunes if one of these is on.
func (s Store) Copies(pruning ...string) func(*tool.Call) {
	return func(c *tool.Call) {
		verb := c.Verb[strings.LastIndexByte(c.Verb, ' ')+1:]
		recursive := lexicon.Set("sync rsync mirror").Has(verb) || c.On("-r", "-R", "--recursive")
		s.Copy(c, Transfer{Recursive: recursive, Moves: verb == "mv", Prunes: c.On(pruning...)}, c.Objects...)
	}
}

// Copy judges copying all but the last operand to the last.
func (s Store) Copy(c *tool.Call, how Transfer, operands ...string) {
	if len(operands) == 0 || c.IsDryRun() {
		c.Report(tool.Read, "changes nothing")
		return
	}
	operands = s.withoutFlagValues(c, operands)
	sources, destination := operands[:len(operands)-1], operands[len(operands)-1]
	if how.Moves {
		s.Change(c, tool.Write, "moves away", sources...)
	}
	_, uploads := s.Path(c, destination)
	switch {
	case !uploads:
		c.Report(tool.Read, "downloads objects")
		download(c, how, sources, destination)
	case how.Prunes && !slices.ContainsFunc(sources, func(source string) bool { return !s.holdsNothing(c, source) }):
		s.Change(c, tool.Destructive, "syncs from an empty folder, deleting every object under", destination)
	case how.Prunes:
		s.Change(c, tool.Write, "overwrites and deletes objects under", destination)
	default:
		s.Change(c, tool.Write, "writes to", destination)
	}
}

// withoutFlagValues drops the trailing values of flags that the tool does not declare.
// Taken for the destination, one would turn an upload into a download.
func (s Store) withoutFlagValues(c *tool.Call, operands []string) []string {
	for len(operands) > 2 {
		last := operands[len(operands)-1]
		if _, inStore := s.Path(c, last); inStore || !FollowsFlag(c, last) {
			break
		}
		operands = operands[:len(operands)-1]
	}
	return operands
}

func download(c *tool.Call, how Transfer, sources []string, destination string) {
	switch {
	case destination == "-":
	case how.Prunes && c.View.IsDir(destination):
		// Any file there may be missing from the store. The folder itself stays.
		c.Walk.Run(c.Child("rm", "-r", "--", destination))
	case how.Recursive || how.Prunes:
		local.Of(c).Fill(destination, "")
	case strings.HasSuffix(destination, "/") || c.View.IsDir(destination):
		for _, source := range sources {
			name := path.Base(source)
			if strings.ContainsAny(name, "*?[") {
				name = view.Unknown
			}
			c.WriteFile(path.Join(c.View.Abs(destination), name), view.Unknown)
		}
	default:
		c.WriteFile(destination, view.Unknown)
	}
}

// holdsNothing reports whether source is a local folder without a file at any depth.
// A missing folder stops the tools, or is yet to be built.
func (s Store) holdsNothing(c *tool.Call, source string) bool {
	if _, inStore := s.Path(c, source); inStore || c.Scene().MayHaveBuilt {
		return false
	}
	entries, err := c.View.ReadDir(source)
	for _, entry := range entries {
		if !entry.IsDir() || !c.Walk.Spend(1) || !s.holdsNothing(c, path.Join(source, entry.Name())) {
			return false
		}
	}
	return err == nil
}
