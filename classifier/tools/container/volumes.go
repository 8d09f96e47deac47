package container

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/compose"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// eraseVolume reports the loss of a volume, which is disposable if the name knownAs is.
func eraseVolume(c *tool.Call, does, name, knownAs string) {
	c.Emit(effect.Effect{
		Impact: tool.Destructive, Does: does, Resources: []string{name},
		Erases: target.Clue{Kind: target.Volume, Value: knownAs},
		Locate: func() target.Target { return c.Locate().With(target.Volume, knownAs, "") },
	})
}

func removeVolumes(c *tool.Call) {
	if len(c.Objects) == 0 {
		pruneVolumes(c)
	}
	for _, name := range c.Objects {
		eraseVolume(c, tool.Phrase("deletes the volume", name), name, name)
	}
}

func removeWithVolumes(c *tool.Call) {
	if c.On("-a", "--all") {
		pruneVolumes(c)
	}
	for _, name := range c.Objects {
		if _, started := startedFact.Get(c.View, name); started {
			c.Report(tool.Write, tool.Phrase("removes the container", name), name)
		} else {
			eraseVolume(c, tool.Phrase("deletes the unnamed volumes of the container", name), name, name)
		}
	}
}

// pruneVolumes takes a filter's text, such as label=test, for the volumes' name.
func pruneVolumes(c *tool.Call) {
	filter := c.Value("--filter")
	if strings.Contains(filter, "!=") {
		filter = ""
	}
	c.Emit(effect.Effect{
		Impact: tool.Destructive, Does: "deletes every unused volume",
		Erases: target.Clue{Kind: target.Volume, Value: cmp.Or(filter, view.Unknown)},
	})
}

func removeProjectVolumes(c *tool.Call) {
	project := projectOf(c)
	volumes, usual := project.Volumes(), compose.Load(c.View, compose.Options{})
	// A file of its own, such as compose.test.yaml, lends its name to the volumes that only it has.
	ownFile := ""
	if len(project.Files) > 0 && !slices.Equal(project.Files, usual.Files) {
		ownFile = " in " + filepath.Base(project.Files[len(project.Files)-1])
	}
	if len(volumes) == 0 || c.Verb == "rm" {
		eraseVolume(c, tool.Phrase("deletes volumes of the project", project.Name), project.Name, project.Name+ownFile)
		return
	}
	mapped := func(name string) bool {
		_, ok := c.Scene().Map.Match(target.Clue{Kind: target.Volume, Value: name})
		return ok
	}
	usualVolumes := usual.Volumes()
	for _, key := range slices.Sorted(maps.Keys(volumes)) {
		name := volumes[key]
		knownAs := name
		if mapped(key) {
			knownAs = key
		} else if !mapped(name) && usualVolumes[key] != name {
			knownAs += ownFile
		}
		eraseVolume(c, tool.Phrase("deletes the volume", name), name, knownAs)
	}
}
