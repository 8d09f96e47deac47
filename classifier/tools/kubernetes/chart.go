package kubernetes

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/view"
)

// templateFormat reads what a chart's template gives as its objects' own namespaces, each as it is written.
var templateFormat = view.Format[[]string]{Parse: func(_, text string) (namespaces []string, _ error) {
	inMetadata, depth := false, 0
	for line := range strings.Lines(text) {
		field := strings.TrimSpace(line)
		switch indent := len(line) - len(strings.TrimLeft(line, " ")); {
		case field == "" || field[0] == '#' || strings.HasPrefix(field, "{{"):
		case indent == 0:
			inMetadata, depth = strings.HasPrefix(field, "metadata:"), 0
			if _, rest, inBraces := strings.Cut(field, "namespace:"); inMetadata && inBraces {
				written, _, _ := strings.Cut(rest, ",")
				namespaces = append(namespaces, strings.Clone(strings.Trim(written, ` "'}`)))
			}
		case inMetadata:
			depth = cmp.Or(depth, indent)
			if written, ok := strings.CutPrefix(field, "namespace:"); ok && indent == depth {
				written, _, _ = strings.Cut(written, " #")
				namespaces = append(namespaces, strings.Clone(strings.Trim(written, ` "'`)))
			}
		}
	}
	return namespaces, nil
}}

var valuesFormat = view.Decoded[map[string]any](yaml.Unmarshal)

// placedByChart returns an object for each namespace that the templates of a call's chart choose for
// themselves, outright or by one value. The chart is not rendered, so one that is switched off counts too.
func placedByChart(c *tool.Call) (objects []object) {
	at := slices.IndexFunc(c.Objects, func(dir string) bool { return c.View.IsFile(filepath.Join(dir, "Chart.yaml")) })
	if at < 0 {
		return nil
	}
	chart := c.View.Chdir(c.Objects[at])
	for _, file := range slices.Concat(chart.Glob("templates/*"), chart.Glob("templates/*/*"), chart.Glob("charts/*/templates/*")) {
		if !c.Walk.Spend(1) {
			break
		}
		written, _ := templateFormat.Load(chart, file) // a folder holds none itself
		for _, namespace := range written {
			if strings.Contains(namespace, "{{") {
				namespace = renderedValue(c, chart, namespace)
			}
			if namespace != "" && !slices.ContainsFunc(objects, func(o object) bool { return o.namespace == namespace }) {
				objects = append(objects, object{kind: view.Unknown, namespace: namespace, file: chart.Abs(file)})
			}
		}
	}
	return objects
}

// renderedValue returns the first of .Values that an action uses, as the flags and the values files set it, or "".
func renderedValue(c *tool.Call, chart view.View, action string) (value string) {
	_, key, _ := strings.Cut(action, ".Values.")
	key = key[:strings.IndexAny(key+" ", " })|")]
	for _, file := range append([]string{chart.Abs("values.yaml")}, valuesFiles(c, "--values", "-f")...) {
		values, _ := valuesFormat.Load(c.View, c.View.ExpandHome(file)) // helm stops at one that it cannot read
		var found any = values
		for part := range strings.SplitSeq(key, ".") {
			mapping, _ := found.(map[string]any)
			found = mapping[part]
		}
		if text, ok := found.(string); ok {
			value = text
		}
	}
	for _, setting := range provider.Items(c, "--set", "--set-string") {
		if text, ok := strings.CutPrefix(setting, key+"="); ok {
			value = text
		}
	}
	return value
}
