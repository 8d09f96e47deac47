package wrapper

import (
	"cmp"
	"path/filepath"

	"prodgate/classifier/guard/local"
	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/envdetect/reach"
)

// emptyFolder judges deleting all that a folder holds, but for the entry spared.
func emptyFolder(c *tool.Call, dir, spared string) {
	entries, _ := c.View.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if entry.Name() != spared {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	if len(paths) > 0 {
		local.Of(c).Delete(true, paths...)
	}
}

var createVite = tool.Tool{
	Names: "create-vite", About: "starts a project; --overwrite first empties its folder of all but .git",
	Flags: tool.Flags{Values: "-t --template"},
	Judge: func(c *tool.Call) {
		if c.On("--overwrite") {
			emptyFolder(c, cmp.Or(c.Operand(0), "vite-project"), ".git")
		}
	},
	Examples: tool.Examples{
		Allow: []string{"npm create vite@latest . -- -t vue", "npx create-vite site --overwrite"},
		Ask: []string{
			"npm create vite@latest drafts -- -t vue --overwrite", "pnpm create vite drafts --overwrite",
			"bunx create-vite . --overwrite",
		},
	},
}

var vite = tool.Tool{
	Names: "vite", About: "builds or serves a project; --emptyOutDir first empties the folder in --outDir",
	Flags: tool.Flags{Values: "--outDir --mode -m"},
	Judge: func(c *tool.Call) {
		// What a build left has an index.html, and is made again.
		if dir := c.Value("--outDir"); dir != "" && c.On("--emptyOutDir") && !c.View.IsFile(filepath.Join(dir, "index.html")) {
			emptyFolder(c, dir, ".git")
		}
		if verb := c.Operand(0); verb != "build" && verb != "optimize" {
			run := reach.Run{Language: reach.Node, Stage: c.Setting("--mode", "-m")}
			owncode.Judge(c.Walk, c.Invocation, owncode.Code{Run: run, Operation: "vite", What: "the application"})
		}
	},
	Examples: tool.Examples{
		Allow: []string{"vite build --outDir dist --emptyOutDir", "touch drafts/index.html; vite build --outDir drafts --emptyOutDir"},
		Ask:   []string{"npx vite build --emptyOutDir --outDir drafts"},
	},
}

var virtualenv = tool.Tool{
	Names: "venv virtualenv", About: "makes a Python environment; --clear first empties its folder",
	Flags: tool.Flags{Values: "-p --python --prompt"},
	Judge: clearEnvironments,
	Examples: tool.Examples{
		Allow: []string{"python3 -m venv --clear .venv", "virtualenv drafts", "touch drafts/pyvenv.cfg; uv venv --clear drafts"},
		Ask:   []string{"python3 -m venv drafts --clear", "uv venv -p 3.12 --clear drafts"},
	},
}

func clearEnvironments(c *tool.Call) {
	for _, dir := range c.Operands {
		if c.On("--clear") && !c.View.IsFile(filepath.Join(dir, "pyvenv.cfg")) {
			emptyFolder(c, dir, "")
		}
	}
}
