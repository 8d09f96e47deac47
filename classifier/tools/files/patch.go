package files

import (
	"cmp"
	"strconv"

	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var patch = &tool.Tool{
	Names: "patch",
	About: "Edits the files that a diff names, which are backed up.",
	Flags: tool.Flags{Values: "-p --strip -i --input -d --directory -o --output -r --reject-file -F --fuzz -z --suffix"},
	Judge: func(c *tool.Call) {
		if c.Has("--dry-run", "--check") {
			c.Report(tool.Read, "makes a dry run")
			return
		}
		c.View = c.View.Chdir(c.Value("-d", "--directory"))
		if file := cmp.Or(c.Value("-o", "--output"), c.Operand(0)); file != "" {
			local.Of(c).Edit(file, view.Unknown)
		} else {
			strip, _ := strconv.Atoi(cmp.Or(c.Value("-p", "--strip"), "-1"))
			complete := local.Of(c).Patch(c.Input(cmp.Or(c.Value("-i", "--input"), "-")), strip)
			if !complete && c.View.Remote() == nil {
				local.Of(c).Fill(".", "")
			}
		}
		c.Report(tool.Write, "applies a patch")
	},
	Examples: tool.Examples{
		Allow: []string{"patch -p1 < fix.diff", "patch drafts/idea.txt fix.diff", "ssh app1 patch --dry-run -p1 -i fix.diff"},
		Ask:   []string{"patch -p1 <<'END'\n--- a/.prodgate.yaml\n+++ b/.prodgate.yaml\n@@ -1 +0,0 @@\n-version: 1\nEND"},
		Write: []string{"ssh app1 patch -p1 -i fix.diff"},
	},
}
