package files

import (
	"strings"

	"prodgate/classifier/guard/local"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var shred = &tool.Tool{
	Names:    "shred gshred",
	About:    "Destroys the content of files or drives.",
	Flags:    tool.Flags{Values: "-n --iterations -s --size --random-source"},
	Harmless: true,
	Judge:    onEachOperand((*local.Disk).Wipe),
	Examples: tool.Examples{
		Allow: []string{"shred -u /tmp/key-7731"}, Ask: []string{"shred -n 3 drafts/idea.txt"}, Deny: []string{"shred /dev/sda"},
	},
}

var truncate = &tool.Tool{
	Names:    "truncate gtruncate",
	About:    "Empties, shortens or lengthens files.",
	Flags:    tool.Flags{Values: "-s --size -r --reference"},
	Harmless: true,
	Judge: func(c *tool.Call) {
		disk, size := local.Of(c), c.Value("-s", "--size")
		for _, name := range c.Operands {
			switch {
			case strings.HasPrefix(size, "+"), strings.HasPrefix(size, ">"):
				disk.Append(name, view.Unknown)
			case strings.TrimRight(strings.TrimLeft(size, "<0"), "KMGBikmg") == "" && size != "":
				disk.Write(name, "")
			default:
				disk.Edit(name, view.Unknown)
			}
		}
	},
	Examples: tool.Examples{
		Allow: []string{"truncate -s 1G disk.img", "truncate -s +10 drafts/idea.txt", "truncate -s -1 drafts/idea.txt"},
		Ask:   []string{"truncate -s0 drafts/idea.txt", "truncate --size=0 .env"},
		Write: []string{"ssh app1 truncate -s 0 /var/log/store.log"},
	},
}

var dd = &tool.Tool{
	Names:    "dd",
	About:    "Writes over the file or drive given as of=.",
	Flags:    tool.Flags{Raw: true},
	Harmless: true,
	Judge: func(c *tool.Call) {
		settings := map[string]string{}
		for _, operand := range c.Operands {
			name, value, _ := strings.Cut(operand, "=")
			settings[name] = c.View.ExpandHome(value)
		}
		switch output := settings["of"]; {
		case output == "":
		case lexicon.Set("/dev/null /dev/zero /dev/random /dev/urandom").Has(settings["if"]) && c.View.IsFile(output):
			local.Of(c).Wipe(output)
		default:
			local.Of(c).Write(output, view.Unknown)
		}
	},
	Examples: tool.Examples{
		Allow:       []string{"dd if=/dev/urandom of=blob.bin bs=1M count=4", "dd if=/dev/sda of=/dev/null", "dd if=.env of=drafts/idea.txt"},
		Ask:         []string{"dd if=/dev/zero of=drafts/idea.txt count=1"},
		Deny:        []string{"dd if=image.iso of=/dev/nvme0n1"},
		Destructive: []string{"ssh app1 dd if=/dev/zero of=/dev/xvdf"},
	},
}

var mkfs = &tool.Tool{
	Names: `mkfs mkfs.ext mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.exfat mkfs.ntfs newfs_apfs newfs_hfs newfs_msdos newfs_exfat
		mke2fs mkswap blkdiscard wipefs`,
	About:    "Formats a drive.",
	Flags:    tool.Flags{Values: "-t --type -L --label -U -b -O -E -m -o"},
	Harmless: true,
	Judge: func(c *tool.Call) {
		if c.Name == "wipefs" && (!c.Has("-a", "--all", "-o", "--offset") || c.Has("-n", "--no-act")) {
			return
		}
		onEachOperand((*local.Disk).Wipe)(c)
	},
	Examples: tool.Examples{
		Allow:       []string{"mkfs.ext4 /tmp/disk-7731.img", "wipefs /dev/sdb"},
		Deny:        []string{"mkfs.ext4 -L spare /dev/sdb1", "wipefs -a /dev/sdb", "mkfs.xfs /dev/data/home"},
		Destructive: []string{"ssh app1 mkfs -t xfs /dev/xvdf"},
	},
}
