package main

//go:generate sh -c "go run . tools --markdown > ../../docs/tools.md"

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"prodgate/classifier"
	"prodgate/classifier/redact"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools"
	"prodgate/envdetect/envmap"
)

var toolsArgs struct{ markdown bool }

func init() {
	command := &cobra.Command{
		Use:   "tools [NAME]",
		Short: "List the programs that prodgate knows, or show what it knows of one",
		Args:  cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return programNames(knownTools(&envmap.Map{})), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: runTools,
	}
	command.Flags().BoolVar(&toolsArgs.markdown, "markdown", false, "print the manual's page of built-in tools")
	root.AddCommand(withJSON(command))
}

// A knownTool is what can be said of a declaration without running its code.
type knownTool struct {
	Family string   `json:"family"`
	Names  []string `json:"names"`
	About  string   `json:"about"`
	// Verbs are by impact, and Examples by answer.
	Verbs    []labelled `json:"verbs,omitempty"`
	Examples []labelled `json:"examples,omitempty"`
}

type labelled struct {
	Label string   `json:"label"`
	Items []string `json:"items"`
}

func runTools(_ *cobra.Command, args []string) error {
	if toolsArgs.markdown {
		fmt.Fprint(&stdout, toolsPage())
		return nil
	}
	known := knownTools(callerMap())
	if len(args) == 0 {
		show(known, familyRows(known).String())
		return nil
	}
	names, name := programNames(known), tool.ProgramName(args[0])
	known = slices.DeleteFunc(known, func(t knownTool) bool { return !slices.Contains(t.Names, name) })
	if len(known) == 0 {
		return fmt.Errorf("%q is not known (the nearest is %q): describe it under tools in the map", name, envmap.Nearest(name, names))
	}
	show(known, toolRows(known).String())
	return nil
}

func knownTools(m *envmap.Map) []knownTool {
	var known []knownTool
	for _, family := range tools.Families {
		for _, declared := range family.Tools {
			known = append(known, describeTool(family.Name, declared))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Tools)) {
		for _, entry := range m.Tools[name] {
			t := describeTool("From the map", classifier.TeamTool(entry, nil))
			t.Verbs = nonEmpty([]labelled{{"read", entry.Read}, {"write", entry.Write}, {"destructive", entry.Destructive}})
			known = append(known, t)
		}
	}
	return known
}

func programNames(known []knownTool) []string {
	var names []string
	for _, t := range known {
		names = append(names, t.Names...)
	}
	return names
}

func nonEmpty(lists []labelled) []labelled {
	return slices.DeleteFunc(lists, func(l labelled) bool { return len(l.Items) == 0 })
}

func describeTool(family string, declared *tool.Tool) knownTool {
	verbs := []labelled{
		0: {Label: "by its arguments"}, tool.Read: {Label: "read"}, tool.Write: {Label: "write"},
		tool.CannotTell: {Label: "cannot tell"}, tool.Destructive: {Label: "destructive"},
	}
	for _, rule := range declared.Rules {
		for verb := range strings.SplitSeq(rule.Verbs, ",") {
			verb = cmp.Or(strings.Join(strings.Fields(verb), " "), "(no verb)")
			if !strings.Contains(verb, " ") && rule.When == nil {
				verb = strings.ReplaceAll(verb, "|", ", ")
			} else if rule.When != nil {
				verb += " (some forms)"
			}
			if list := &verbs[rule.Impact].Items; !slices.Contains(*list, verb) {
				*list = append(*list, verb)
			}
		}
	}
	e := declared.Examples
	examples := []labelled{
		{"passes", slices.Concat(e.Read, e.NonProd, e.Allow)},
		{"asks", slices.Concat(e.Write, e.Unknown, e.Ask)},
		{"is denied", slices.Concat(e.Destructive, e.Deny)},
	}
	return knownTool{family, strings.Fields(declared.Names), declared.About, nonEmpty(append(verbs[1:], verbs[0])), nonEmpty(examples)}
}

// addWrapped adds rows that hold a label and, beside it, words that are broken into lines.
func (t *table) addWrapped(label, text string) {
	const width = 90
	line := ""
	for word := range strings.FieldsSeq(redact.Visible(text)) {
		if line != "" && len(line)+len(word) >= width {
			t.add(label, line)
			label, line = "", ""
		}
		line = strings.TrimSpace(line + " " + word)
	}
	t.add(label, line)
}

func familyRows(known []knownTool) (rows table) {
	for start, end := 0, 1; end <= len(known); end++ {
		if end == len(known) || known[end].Family != known[start].Family {
			rows.addWrapped(known[start].Family, strings.Join(programNames(known[start:end]), " "))
			start = end
		}
	}
	return rows
}

func toolRows(known []knownTool) (rows table) {
	const examplesShown = 3
	for _, t := range known {
		rows.addWrapped("programs", strings.Join(t.Names, " "))
		rows.addWrapped("about", t.About)
		for _, verbs := range t.Verbs {
			rows.addWrapped(verbs.Label, strings.Join(verbs.Items, ", "))
		}
		for _, examples := range t.Examples {
			for _, example := range examples.Items[:min(len(examples.Items), examplesShown)] {
				rows.add(faint.Render(examples.Label), redact.Visible(example))
			}
		}
	}
	return rows
}

func toolsPage() string {
	page := "<!-- Generated from the declarations in classifier/tools: go generate ./cmd/prodgate -->\n\n# Tools\n\n" +
		"These are the programs that prodgate knows. `prodgate tools NAME` shows one with its verbs by impact and some examples.\n" +
		"Any other program or verb gets [the general reading](verdicts.md#programs-that-nobody-declared).\n" +
		"[The map](map.md#tools) describes a team's own programs.\n"
	cell := strings.NewReplacer("|", `\|`, "*", `\*`, "<", "&lt;", "\n", " ")
	family := ""
	for _, t := range knownTools(&envmap.Map{}) {
		if t.Family != family {
			family = t.Family
			page += "\n## " + family + "\n\n| programs | target, or what is judged |\n| --- | --- |\n"
		}
		page += "| `" + strings.Join(t.Names, "` `") + "` | " + cell.Replace(t.About) + " |\n"
	}
	return page
}
