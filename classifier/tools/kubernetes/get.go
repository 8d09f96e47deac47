package kubernetes

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// listedFact holds the one kind that the line last listed. A filter such as
// grep or jq leaves nothing known of the listing, but seldom changes its kind.
var listedFact = view.TextFact("kind that kubectl listed")

// judgeGet notes secrets that are printed, and what a later command in the pipeline is handed.
func judgeGet(c *tool.Call) {
	format, template, _ := strings.Cut(c.Value("-o", "--output"), "=")
	objects := typedObjects(c.Objects)
	if c.Has("--raw") {
		objects, format = objectsOf(c), "raw"
	}
	secret := slices.ContainsFunc(objects, func(o object) bool { return strings.TrimSuffix(bareKind(o.kind), "s") == "secret" })
	e := effect.Effect{Impact: tool.Read}
	onlyMetadata := strings.Contains(template, "metadata.name") && strings.Count(template, "data") == strings.Count(template, "metadata.name")
	if secret && !onlyMetadata && (c.Has("--template") || !slices.Contains([]string{"", "name", "wide"}, format)) {
		e.PrintsSecret, e.Does = true, tool.Phrase("prints", labelsOf(c, objects)...)
		e.Locate = func() target.Target { return targetOf(c, objects) }
	}
	c.Emit(e)

	if !c.NeedsStdout() || len(objects) == 0 {
		return
	}
	listed := view.Unknown
	if slices.Contains([]string{"name", "yaml", "json"}, format) && len(objects) == 1 {
		listed = objects[0].kind
	}
	c.View = listedFact.Set(c.View, "", listed)
	for i := range objects {
		objects[i].name = cmp.Or(objects[i].name, view.Unknown)
	}
	switch format {
	case "name":
		c.Stdout = strings.Join(labelsOf(c, objects), "\n") + "\n"
	case "yaml", "json":
		c.Stdout = printManifest(objects)
	}
}
