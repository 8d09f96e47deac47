package files

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

const transferValues = "-t --target-directory -S --suffix"

// eachTransfer calls visit with each source of a cp, mv, ln or install, and the path that it gets.
func eachTransfer(c *tool.Call, visit func(from, to string)) {
	sources, destination := c.Operands, c.Value("-t", "--target-directory")
	intoFolder := destination != ""
	if !intoFolder {
		if len(sources) < 2 {
			return
		}
		sources, destination = sources[:len(sources)-1], sources[len(sources)-1]
		intoFolder = !c.Has("-T", "--no-target-directory") &&
			(len(sources) > 1 || c.View.IsDir(destination) || strings.HasSuffix(destination, "/") && !c.View.IsDir(sources[0]))
	}
	for _, from := range sources {
		to := destination
		switch {
		case !intoFolder || destination == "/dev/null":
		case c.Has("--parents"):
			to = filepath.Join(destination, from)
		case c.Name == "cp" && c.View.OS() == "darwin" && strings.HasSuffix(from, "/"): // BSD's cp copies what is inside
		default:
			to = destination + "/" + path.Base(from)
		}
		if from != "" && to != "" {
			visit(from, to)
		}
	}
}

func clobbers(c *tool.Call, to string) bool {
	_, err := c.View.Lstat(to)
	return err != nil || c.View.Perhaps(to) || !c.Has("-n", "--no-clobber") && c.Value("--update") != "none"
}

var mv = &tool.Tool{
	Names:    "mv gmv",
	About:    "Moves files. What it overwrites, or moves to a temporary folder, is backed up.",
	Flags:    tool.Flags{Values: transferValues},
	Harmless: true,
	Judge: func(c *tool.Call) {
		disk := local.Of(c)
		eachTransfer(c, func(from, to string) {
			if clobbers(c, to) {
				disk.Move(from, to)
			}
		})
	},
	Examples: tool.Examples{
		Allow: []string{"mv drafts ideas", "mv .env drafts/idea.txt", "mv drafts /tmp/", "mv -n .env .prodgate.yaml", `mv "$(pick)" drafts/`},
		Ask: []string{
			"mv drafts/idea.txt /dev/null", "mv .prodgate.yaml map.old", "mv .env .prodgate.yaml",
			"mv drafts /tmp/d-7731 && rm -rf /tmp/d-7731", "mkdir box && mv -t box drafts && rm -r box",
		},
		Deny:  []string{"mv ~ /tmp/home-7731", "mv /etc /etc.old"},
		Write: []string{"ssh app1 mv /srv/store /srv/store.old"},
	},
}

var cp = &tool.Tool{
	Names:    "cp gcp",
	About:    "Copies files. What it overwrites is backed up.",
	Flags:    tool.Flags{Values: transferValues},
	Harmless: true,
	Judge: func(c *tool.Call) {
		disk := local.Of(c)
		eachTransfer(c, func(from, to string) {
			if !clobbers(c, to) {
				return
			}
			if c.Has("-l", "--link", "-s", "--symbolic-link") {
				disk.Link(from)
			}
			if c.Has("-r", "-R", "-a", "--recursive", "--archive") {
				disk.CopyTree(from, to)
			} else if !c.View.IsDir(from) {
				disk.Copy(from, to)
			}
		})
	},
	Examples: tool.Examples{
		Allow: []string{"cp .env drafts/idea.txt", "cp .prodgate.yaml /tmp/map-7731.yaml", "cp -a drafts/. spare"},
		Ask: []string{
			"cp /dev/null drafts/idea.txt", "cp .env .prodgate.yaml", "mkdir new && cp -r new/. drafts && rm -r drafts",
			"cp -l .prodgate.yaml twin",
		},
		Write: []string{"ssh app1 cp store.conf /etc/"},
	},
}

var ditto = &tool.Tool{
	Names:    "ditto",
	About:    "Copies what is in folders, or unpacks. What it overwrites is backed up.",
	Flags:    tool.Flags{Values: "--arch --bom"},
	Harmless: true,
	Judge: func(c *tool.Call) {
		if len(c.Operands) < 2 {
			return
		}
		disk, to := local.Of(c), c.Operands[len(c.Operands)-1]
		for _, from := range c.Operands[:len(c.Operands)-1] {
			switch {
			case c.Has("-x"):
				unpacking{archive: from, dir: to, list: zipMembers}.judge(c)
			case c.Has("-c"):
				disk.Edit(to, view.Unknown)
			case c.View.IsFile(from) && c.View.IsDir(to):
				disk.Copy(from, filepath.Join(to, path.Base(from)))
			default:
				disk.CopyTree(from, to)
			}
		}
	},
	Examples: tool.Examples{Allow: []string{"ditto drafts spare"}, Ask: []string{"ditto .env .prodgate.yaml"}},
}

var install = &tool.Tool{
	Names:    "install",
	About:    "Copies files, or makes folders.",
	Flags:    tool.Flags{Values: transferValues + " -m --mode -o --owner -g --group"},
	Harmless: true,
	Judge: func(c *tool.Call) {
		if c.Has("-d", "--directory") {
			onEachOperand((*local.Disk).MakeFolder)(c)
		} else {
			eachTransfer(c, local.Of(c).Copy)
		}
	},
	Examples: tool.Examples{
		Allow: []string{"install -m 600 .env drafts/", "install -d made"},
		Ask:   []string{"install -m 755 /bin/true /usr/bin/prodgate-hook"},
	},
}

var ln = &tool.Tool{
	Names:    "ln",
	About:    "Makes links. What -f replaces is backed up.",
	Flags:    tool.Flags{Values: transferValues},
	Harmless: true,
	Judge: func(c *tool.Call) {
		if len(c.Operands) == 1 && !c.Has("-t", "--target-directory") {
			c.Operands = []string{c.Operands[0], "."}
		}
		forced, symbolic := c.Has("-f", "--force"), c.Has("-s", "--symbolic")
		if last := c.Operand(max(len(c.Operands)-1, 0)); forced && c.Has("-n", "-h", "--no-dereference") {
			unlinkIfLink(c, last)
		}
		disk := local.Of(c)
		eachTransfer(c, func(from, to string) {
			if forced {
				unlinkIfLink(c, to)
			}
			if !symbolic {
				disk.Link(from)
			}
			if info, err := c.View.Lstat(to); err != nil || forced && !info.Mode.IsDir() {
				if symbolic && !c.Has("-r", "--relative") && view.Known(to) {
					from = c.View.Chdir(filepath.Dir(to)).Abs(from)
				}
				disk.Copy(from, to)
				if symbolic && c.View.Remote() == nil && view.Known(c.View.Abs(to)) {
					c.View = c.View.WithLink(from, to)
				}
			}
		})
	},
	Examples: tool.Examples{
		Allow: []string{"ln -s drafts shortcut && rm -r shortcut", "ln -sf ../.env drafts/idea.txt", "ln -s .env .prodgate.yaml"},
		Ask: []string{
			"ln -sf /dev/null drafts/idea.txt", "ln -sf .env .prodgate.yaml", "ln -s drafts near && rm near/*",
			"ln -s drafts near && rm -r near/", "ln -s .prodgate.yaml near && echo >> near", "ln .prodgate.yaml twin",
		},
		Write: []string{"ssh app1 ln -sfn /srv/releases/9 /srv/current"},
	},
}

// unlinkIfLink keeps the replacing of a link from being taken for a write to what it points at.
func unlinkIfLink(c *tool.Call, name string) {
	if info, err := c.View.Lstat(name); err == nil && info.Mode&fs.ModeSymlink != 0 {
		c.View = c.View.Without(name)
	}
}
