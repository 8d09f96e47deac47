package interpreter

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/listing"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
)

var wsl = &tool.Tool{
	Names: "wsl",
	About: "Runs its command as on this machine.",
	Flags: tool.Flags{Leading: true, Values: "-d --distribution -u --user --cd --shell-type"},
	Judge: func(c *tool.Call) {
		if dir := c.Value("--cd"); dir != "" {
			c.View = c.View.Chdir(listing.WindowsPath(c.View, dir))
		}
		if c.Has("--unregister") {
			does := tool.Phrase("deletes, with all its files, the distribution", c.Operands...)
			c.Emit(effect.Effect{Impact: tool.Destructive, Does: does, Erases: target.Clue{Kind: target.Volume, Value: c.Operand(0)}})
		} else if !c.Has("--set-default", "-s", "--terminate", "-t", "--install", "--export", "--import") {
			c.Run(c.Child(c.Operands...))
		}
	},
	Examples: tool.Examples{
		Allow:       []string{"wsl --list --verbose"},
		Ask:         []string{"wsl --unregister Debian"},
		Destructive: []string{"wsl.exe -d Debian -- helm --kube-context prod uninstall web"},
	},
}

var robocopy = &tool.Tool{
	Names: "robocopy",
	About: "Is judged as the rsync that does the same.",
	Flags: tool.Flags{Raw: true},
	Judge: func(c *tool.Call) {
		has := func(names ...string) bool {
			return slices.ContainsFunc(c.Operands, func(word string) bool { return slices.Contains(names, strings.ToLower(word)) })
		}
		if len(c.Operands) < 2 || has("/l") {
			return
		}
		from, to := listing.WindowsPath(c.View, c.Operands[0]), listing.WindowsPath(c.View, c.Operands[1])
		args := []string{"rsync", "-r", c.View.Abs(from) + "/", c.View.Abs(to)}
		if has("/mir", "/purge") {
			args = append(args, "--delete")
		}
		for at, excludes := 2, false; at < len(c.Operands); at++ {
			if word := strings.ToLower(c.Operands[at]); strings.HasPrefix(word, "/") {
				excludes = word == "/xd" || word == "/xf"
			} else if excludes {
				args = append(args, "--exclude="+c.Operands[at])
			}
		}
		c.Run(c.Child(args...))
	},
	Examples: tool.Examples{
		Allow: []string{"robocopy drafts copy /E", "mkdir empty; robocopy empty drafts /MIR /L", "mkdir empty; robocopy empty drafts /PURGE /XF '*.txt' /R:1"},
		Ask:   []string{"mkdir empty; robocopy empty drafts /MIR"},
	},
}
