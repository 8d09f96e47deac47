package files

import (
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/text"
	"prodgate/envdetect/view"
)

var sed = &tool.Tool{
	Names: "sed gsed",
	About: "Filters text. With -i it edits files, which are backed up.",
	Flags: tool.Flags{
		Values: "-e --expression -f --file -l --line-length", Attached: "-i -I", Switches: "--in-place", Abbreviates: true,
	},
	Harmless: true,
	Judge: func(c *tool.Call) {
		if inPlace, ok := c.Last("-i", "-I", "--in-place"); ok {
			editInPlace(c, inPlace.Value)
		} else {
			text.Sed(c)
		}
	},
	Traits: effect.ShowsInput,
	Examples: tool.Examples{
		Allow: []string{
			"sed -n 1,5p .prodgate.yaml", "sed -i s/a/b/ drafts/idea.txt", "sed -i '' -e s/a/b/ .env", "ssh app1 sed -n 1p /etc/hosts",
			"sed -i.bak s/a/b/ .env && rm .env.bak", "sed -i s/.prodgate.yaml/map/ drafts/idea.txt", `ssh app1 "sed '/w x/s|a|w y|' /etc/hosts"`,
		},
		Ask:   []string{"sed -i 2d .prodgate.yaml", "sed -Ei '' s/a/b/ .prodgate.yaml", "sed --in-place -e 2d .prodgate.yaml"},
		Write: []string{"ssh app1 sed -i s/on/off/ /etc/store.conf", `ssh app1 "sed -n '/^on/w /etc/store.conf' new.conf"`},
	},
}

func editInPlace(c *tool.Call, suffix string) {
	names := c.Operands
	// BSD's sed takes the suffix as an argument of its own.
	first := c.Operand(0)
	isSuffix := first == "" || strings.HasPrefix(first, ".") && !strings.Contains(first, "/") && !c.View.IsFile(first)
	if suffix == "" && len(names) > 1 && isSuffix {
		suffix, names = first, names[1:]
	}
	script := strings.Join(c.Values("-e", "--expression"), "\n")
	if c.Has("-f", "--file") {
		script = view.Unknown
	} else if len(names) > 0 && script == "" {
		script, names = names[0], names[1:]
	}
	disk, edit := local.Of(c), text.Editor(c, script)
	for _, name := range names {
		if _, err := c.View.Stat(name); view.Absent(err) || !c.Walk.Spend(1) {
			continue
		}
		if suffix != "" {
			disk.Copy(name, name+suffix)
		}
		edited, ok := edit(disk.Text(name))
		if !ok {
			edited = view.Unknown
		}
		disk.Edit(name, edited)
	}
}
