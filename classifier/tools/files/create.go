package files

import (
	"cmp"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var mkdir = &tool.Tool{
	Names:    "mkdir",
	About:    "Makes folders, which the rest of the line then sees.",
	Flags:    tool.Flags{Values: "-m --mode"},
	Harmless: true,
	Judge:    onEachOperand((*local.Disk).MakeFolder),
	Traits:   effect.Dependable,
	Examples: tool.Examples{
		Allow: []string{
			"mkdir -p a/b && rm -r a"}, Ask: []string{"mkdir -p drafts && rm -r drafts"}, Write: []string{"ssh app1 mkdir /srv/next"},
	},
}

// onEachOperand returns a Judge that makes one change to every operand.
func onEachOperand(change func(disk *local.Disk, name string)) func(*tool.Call) {
	return func(c *tool.Call) {
		disk := local.Of(c)
		for _, name := range c.Operands {
			change(disk, name)
		}
		c.Stdout = ""
	}
}

var touch = &tool.Tool{
	Names:    "touch",
	About:    "Makes empty files, and leaves the content of others alone.",
	Flags:    tool.Flags{Values: "-d --date -t -r --reference"},
	Harmless: true,
	Judge:    onEachOperand((*local.Disk).Touch),
	Traits:   effect.Dependable,
	Examples: tool.Examples{
		Allow: []string{"touch drafts/idea.txt .prodgate.yaml", "touch flag && rm flag"},
		Ask:   []string{"touch drafts/idea.txt && rm drafts/idea.txt"},
		Write: []string{"ssh app1 touch /srv/store/maintenance"},
	},
}

var tee = &tool.Tool{
	Names:    "tee sponge",
	About:    "Writes its input to files.",
	Harmless: true,
	Judge: func(c *tool.Call) {
		disk, text := local.Of(c), c.Input("-")
		for _, name := range c.Operands {
			if c.Has("-a", "--append") {
				disk.Append(name, text)
			} else {
				disk.Write(name, text)
			}
		}
		c.Stdout = text
	},
	Examples: tool.Examples{
		Allow: []string{"make | tee drafts/idea.txt", "echo more | tee -a .env", "ssh app1 'uptime | tee /dev/stderr'"},
		Ask:   []string{"echo 'mode: observe' | tee -a .prodgate.yaml"},
		Write: []string{"echo on | ssh app1 tee /etc/store.flag"},
	},
}

var split = &tool.Tool{
	Names: "split gsplit",
	About: "Writes parts of its input to numbered files. What they may replace is backed up.",
	Flags: tool.Flags{
		Values: "-a --suffix-length -b --bytes -C --line-bytes -l --lines -n --number -p -t --separator --additional-suffix --filter",
	},
	Harmless: true,
	Judge: func(c *tool.Call) {
		if script := c.Value("--filter"); script != "" {
			c.Shell(c.View.Setenv("FILE", cmp.Or(c.Operand(1), "x")+view.Unknown), script)
		} else {
			local.Of(c).Write(cmp.Or(c.Operand(1), "x")+view.Unknown, view.Unknown)
		}
	},
	Examples: tool.Examples{Allow: []string{"split -l 9 .env drafts/"}, Write: []string{"ssh app1 split -b 1G dump.sql"}},
}
