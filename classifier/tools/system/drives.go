package system

import (
	"slices"
	"strings"

	"prodgate/classifier/guard/local"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

func wipeFirstOperand(c *tool.Call) { local.Of(c).Wipe(c.Operand(0)) }

func wipeFirstObject(c *tool.Call) { local.Of(c).Wipe(c.Object(0)) }

var fdisk = &tool.Tool{
	Names: "fdisk sfdisk parted",
	About: "Shows or changes partitions" + where,
	Flags: tool.Flags{Values: "--align -N -X --label -o --output"},
	Judge: func(c *tool.Call) {
		if c.Name == "parted" && c.Has("-a") && len(c.Operands) > 0 {
			c.Operands = c.Operands[1:] // only parted's -a takes a value
		}
		c.ApplyRules()
	},
	Rules: []tool.Rule{
		{Verbs: anyCall, When: has("-l --list -d --dump -J --json -F --list-free --show-size -V --verify -n --no-act"), Impact: tool.Read},
		{Verbs: "*", When: has("--delete"), Then: wipeFirstOperand},
		{Verbs: "* ** rm|mklabel|mktable", Then: wipeFirstOperand},
		{Verbs: "* print, * unit * print", Impact: tool.Read},
		// sfdisk replaces the whole table by the script on its input.
		{Verbs: "*", Then: wipeFirstOperand, When: func(c *tool.Call) bool {
			return c.Name == "sfdisk" && c.HasStdin && !c.Has("-N", "-a", "--append")
		}},
	},
	Examples: tool.Examples{
		Read: []string{"ssh app1 fdisk -l"}, Destructive: []string{"ssh app1 parted -s /dev/xvdf mklabel gpt"},
		Allow: []string{"parted -s /tmp/disk-7731.img mklabel gpt", "echo ', +' | sfdisk -N 1 /dev/sda"},
		Deny:  []string{"parted -s -a optimal /dev/sdb mklabel gpt", "sfdisk --delete /dev/sdb", "echo ';' | sfdisk /dev/sdb"},
	},
}

var sgdisk = &tool.Tool{
	Names: "sgdisk",
	About: "Shows or changes GPT partitions" + where,
	Flags: tool.Flags{Values: "-d --delete -n --new -t --typecode -c --change-name -i --info -a --set-alignment -b --backup -l --load-backup"},
	Rules: []tool.Rule{
		{Verbs: "*", When: has("-P --pretend"), Impact: tool.Read},
		{Verbs: "*", When: has("-z --zap -Z --zap-all -o --clear -d --delete"), Then: wipeFirstOperand},
		{Verbs: "*", Impact: tool.Read, When: func(c *tool.Call) bool {
			return len(c.Options) == 1 && has("-p --print -v --verify -i --info")(c)
		}},
		{Verbs: "*", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read: []string{"ssh app1 sgdisk -p /dev/sda"}, Write: []string{"ssh app1 sgdisk -n 2:0:0 -p /dev/sda"},
		Deny: []string{"sgdisk --zap-all /dev/sdb"},
	},
}

var diskutil = &tool.Tool{
	Names: "diskutil",
	About: "Shows, mounts or erases macOS's drives" + where,
	Flags: tool.Flags{SingleDash: true},
	Judge: func(c *tool.Call) {
		if c.Operand(0) == "quiet" {
			c.Operands = c.Operands[1:]
		}
		for i, word := range c.Operands {
			if !strings.HasPrefix(word, "/") {
				c.Operands[i] = strings.ToLower(word) // its verbs take any case
			}
		}
		c.ApplyRules()
	},
	Rules: []tool.Rule{
		{Verbs: "list*|info|information|activity|verify*, * list*|info", Impact: tool.Read},
		{Verbs: "secureerase freespace", Impact: tool.Write},
		{Verbs: "erase*|reformat|zerodisk|randomdisk|secureerase|partitiondisk|splitpartition|mergepartitions", Then: eraseMacDrive},
		{
			Verbs: "ap|apfs deletecontainer|deletevolume*|erasevolume, cs|corestorage|ar|appleraid delete|deletevolume|deletelv*",
			Then:  eraseMacDrive,
		},
		{Verbs: "mount*|unmount*|umount*|eject|rename*|repair*, ap|apfs addvolume|unlockvolume|lockvolume", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Allow: []string{"diskutil list", "diskutil unmountDisk disk4"},
		Ask:   []string{"diskutil eraseVolume HFS+ Fast $(pick)", "diskutil coreStorage delete 0A1B-2C3D"},
		Deny: []string{
			"diskutil eraseDisk APFS Spare disk4", "diskutil apfs deleteVolume /Volumes/Work",
			"diskutil partitiondisk /dev/disk4 GPT APFS A 0",
		},
	},
}

var asr = &tool.Tool{
	Names: "asr",
	About: "Copies an image over a macOS drive" + where,
	Flags: tool.Flags{Values: "--source -source -s --target -target -t", SingleDash: true},
	Judge: func(c *tool.Call) {
		if c.Has("--erase", "-erase") || c.Operand(0) == "restoreexact" {
			local.Of(c).Wipe(c.Value("--target", "-target", "-t"))
		}
	},
	Examples: tool.Examples{Allow: []string{"asr imagescan --source a.dmg"}, Deny: []string{"asr restore -s a.dmg -t /Volumes/Work --erase"}},
}

// eraseMacDrive wipes the operand that names a drive. Where it stands differs from verb to verb.
func eraseMacDrive(c *tool.Call) {
	for _, word := range slices.Backward(c.Objects) {
		if strings.HasPrefix(word, "disk") {
			word = "/dev/" + word
		}
		if strings.HasPrefix(word, "/dev/") || strings.HasPrefix(word, "/Volumes/") {
			local.Of(c).Wipe(word)
			return
		}
	}
	local.Of(c).Wipe(view.Unknown)
}

var cryptsetup = &tool.Tool{
	Names: "cryptsetup",
	About: "Manages encrypted drives" + where,
	Flags: tool.Flags{Values: "--type -M -c --cipher -s --key-size -h --hash -d --key-file -i --iter-time --pbkdf --label"},
	Rules: []tool.Rule{
		{Verbs: "status|luksDump|luksUUID|isLuks|benchmark", Impact: tool.Read},
		{Verbs: "luksFormat|erase|luksErase", Then: wipeFirstObject},
		{Verbs: "open|close|resize|luks*", Impact: tool.Write},
	},
	Examples: tool.Examples{Read: []string{"ssh app1 cryptsetup status data"}, Deny: []string{"cryptsetup luksFormat --type luks2 /dev/sdb1"}},
}

var nvme = &tool.Tool{
	Names: "nvme",
	About: "Shows or erases NVMe drives" + where,
	Flags: tool.Flags{Values: "-s --ses -n --namespace-id -l --lbaf -a --sanact"},
	Rules: []tool.Rule{
		{Verbs: "list*|id-*|*-log", Impact: tool.Read},
		{Verbs: "format|sanitize|delete-ns", Then: wipeFirstObject},
	},
	Examples: tool.Examples{Read: []string{"ssh app1 nvme smart-log /dev/nvme0"}, Deny: []string{"nvme format -s 1 /dev/nvme0n1"}},
}
