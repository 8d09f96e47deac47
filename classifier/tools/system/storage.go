package system

import (
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
)

var mount = &tool.Tool{
	Names: "mount umount swapon swapoff",
	About: "Shows or changes what is mounted" + where,
	Flags: tool.Flags{Values: "-t --types -o --options"},
	Rules: []tool.Rule{
		{Verbs: "", When: tool.Lacks("-a", "--all"), Impact: tool.Read},
		{Verbs: anyCall, Impact: tool.Write},
	},
	Examples: tool.Examples{Read: []string{"ssh app1 mount -t ext4"}, Write: []string{"ssh app1 umount /srv", "ssh app1 swapoff -a"}},
}

var lvremove = &tool.Tool{
	Names:    "lvremove vgremove pvremove lvreduce",
	About:    "Deletes or shrinks a volume" + where,
	DryRun:   tool.Flag("-t", "--test"),
	Rules:    []tool.Rule{{Verbs: anyCall, Impact: tool.Destructive, Does: "deletes or shrinks the volume", Erases: target.Volume}},
	Examples: tool.Examples{Destructive: []string{"ssh app1 lvremove -y data/store"}, Ask: []string{"lvremove -f data/home"}},
}

var zfs = &tool.Tool{
	Names:  "zfs zpool",
	About:  "Manages ZFS" + where,
	DryRun: func(c *tool.Call) bool { return c.Verb == "destroy" && c.Has("-n") },
	Rules: []tool.Rule{
		{Verbs: "list|get|status|iostat|history|diff|send|holds", Impact: tool.Read},
		{Verbs: "destroy|rollback|labelclear", Impact: tool.Destructive, Does: "deletes data in", Erases: target.Volume},
		{Verbs: "create|snapshot|clone|set|rename|mount|unmount|receive|recv|hold|release|scrub|add|attach|import|export", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read: []string{"ssh app1 zpool status"}, Destructive: []string{"ssh app1 zfs destroy tank/store@old"},
		Ask: []string{"zfs destroy -r tank/photos"},
	},
}

var mdadm = &tool.Tool{
	Names: "mdadm",
	About: "Shows or changes RAID arrays" + where,
	Rules: append(
		[]tool.Rule{{Verbs: anyCall, When: has("-C --create --zero-superblock"), Impact: tool.Destructive, Does: "overwrites the array on",
			Erases: target.Volume}},
		readsWith("-Q --query -D --detail -E --examine", "changes the array")...),
	Examples: tool.Examples{
		Read:  []string{"ssh app1 mdadm --detail /dev/md0"},
		Write: []string{"ssh app1 mdadm /dev/md0 --add /dev/xvdg"}, Destructive: []string{"ssh app1 mdadm --zero-superblock /dev/xvdg"},
	},
}

var btrfs = &tool.Tool{
	Names: "btrfs",
	About: "Manages Btrfs" + where,
	Rules: []tool.Rule{
		{Verbs: "* show|list|usage|df|du|stats|status|get", Impact: tool.Read},
		{Verbs: "su* del*", Impact: tool.Destructive, Does: "deletes the subvolume", Erases: target.Volume},
		{Verbs: "* create|snapshot|resize|add|start|set|defragment", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read: []string{"ssh app1 btrfs fi df /"}, Write: []string{"ssh app1 btrfs scrub start /"},
		Destructive: []string{"ssh app1 btrfs subvolume delete /srv/old"},
	},
}
