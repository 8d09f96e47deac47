package files

import (
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/language/listing"
	"prodgate/classifier/tool"
)

var rm = &tool.Tool{
	Names:    "rm unlink grm srm",
	About:    "Deletes files, judged by what would be lost.",
	Flags:    tool.Flags{Switches: "--recursive", Abbreviates: true},
	Harmless: true,
	Judge:    func(c *tool.Call) { local.Of(c).Delete(c.Has("-r", "-R", "--recursive"), c.Operands...) },
	Traits:   effect.Dependable,
	Examples: tool.Examples{
		Allow: []string{
			"rm -f absent.txt", "rm -rf node_modules /tmp/scratch-4471", "rm drafts", `rm -rf ""`, "rm --help",
			"mkdir made && echo x > made/a && rm -r made", "cp -r drafts spare && rm -r spare",
			`rm -rf "/tmp/job-$(pick)"`, `rm -f "shot-$(pick).png"`, `rm "$(pick).pyc"`,
		},
		Ask: []string{
			"rm -r drafts", "unlink drafts/idea.txt", "rm drafts -fR", "rm --rec drafts", `rm "$(pick)"`, `rm "drafts/$(pick)"`,
			"mv drafts old && rm -r old", "echo more >> drafts/idea.txt && rm drafts/idea.txt", "rm .prodgate.yaml",
		},
		Deny:        []string{"rm -rf /", "rm -rf ~/", "rm -r /usr/lib", "rm -rf ../../..", `rm -rf 'C:\Windows'`},
		NonProd:     []string{"ssh trial1 rm -rf /srv/store"},
		Write:       []string{"ssh app1 rm /etc/store.conf", "ssh app1 rm -rf /tmp/unpack", "ssh app1 rm -rf /srv/store/node_modules"},
		Destructive: []string{"ssh app1 rm -rf /srv/store", "ssh app1 'rm /srv/uploads/*'"},
	},
}

var rmdir = &tool.Tool{
	Names:    "rmdir",
	About:    "Deletes only empty folders.",
	Harmless: true,
	Judge: func(c *tool.Call) {
		if c.View.Remote() != nil {
			local.Of(c).Delete(false, c.Operands...)
			return
		}
		for _, name := range c.Operands {
			if entries, err := c.View.ReadDir(name); err == nil && len(entries) == 0 {
				c.View = c.View.Without(name)
			}
		}
	},
	Examples: tool.Examples{Allow: []string{"rmdir drafts", "rmdir ~"}, Write: []string{"ssh app1 rmdir /srv/old"}},
}

var rimraf = &tool.Tool{
	Names:    "rimraf del-cli premove",
	About:    "Deletes recursively, and expands its own patterns.",
	Flags:    tool.Flags{Values: "--cwd"},
	Harmless: true,
	Judge: func(c *tool.Call) {
		if c.Has("--dry-run") {
			return
		}
		c.View = c.View.Chdir(c.Value("--cwd"))
		var paths []string
		for _, name := range c.Operands {
			if _, err := c.View.Lstat(name); err == nil || !strings.ContainsAny(name, "*?[{") {
				paths = append(paths, name)
			} else if !strings.HasPrefix(name, "!") {
				paths = append(paths, listing.Glob(c.View, name, c.Name != "rimraf")...)
			}
		}
		local.Of(c).Delete(true, paths...)
	},
	Examples: tool.Examples{
		Allow: []string{"rimraf node_modules", `rimraf --glob "**/*.tsbuildinfo"`, "del-cli drafts --dry-run", `del-cli "*/coverage"`},
		Ask:   []string{"rimraf drafts", `rimraf -g "drafts/*.txt"`, `rimraf -g "{dist,drafts}"`},
	},
}
