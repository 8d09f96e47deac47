package system

import (
	"cmp"
	"strings"

	"prodgate/classifier/tool"
)

// A verbless program has flags that decide whether it changes anything.
type verbless struct {
	names string
	// values are the flags that take a value.
	values string
	// Of these one is set: it changes something unless it has a flag of reads, or only with one of writes.
	reads, writes string
	does          string
	// read and write are examples. The first of its flags, and no flag at all, stand in for those that are not given.
	read, write string
}

var verblessPrograms = []verbless{
	{names: "nginx openresty", values: "-s -c -p -g", reads: "-t -T -v -V", does: "starts or signals the web server", write: "-sstop"},
	{names: "php-fpm", reads: "-t --test -v -i -m", does: "starts PHP's server"},
	{names: "haproxy visudo", values: "-f", reads: "-c --check -v", does: "starts or edits"},
	{names: "sshd", values: "-f -C -o", reads: "-t -T -G -V", does: "starts the SSH server"},
	{names: "logrotate", reads: "-d --debug", does: "rotates the logs of", write: "-f /etc/logrotate.conf"},
	{names: "iptables-save ip6tables-save", values: "-f --file -t", writes: "-f --file", does: "saves the rules", write: "-f rules.v4"},
	{names: "postqueue", reads: "-p -j"},
	{
		names: "journalctl", values: "--vacuum-size --vacuum-time --vacuum-files", does: "trims the logs",
		writes: "--vacuum-size --vacuum-time --vacuum-files --rotate --flush --setup-keys --relinquish-var --update-catalog",
	},
	{names: "fuser", writes: "-k --kill", does: "kills the processes that use", read: "-v 8080/tcp"},

	{
		names: "dpkg dpkg-query rpm", does: "changes the package", write: "-i store.deb",
		reads: "-l --list -L --listfiles -s --status -S --search -W --show -q --query -V --verify --get-selections -C --audit " +
			"--compare-versions -c --contents --info --print-avail --print-architecture --print-foreign-architectures",
	},
	{names: "nix-store nix-env", reads: "-q --query --list-generations --read-log --print-env", write: "--gc"},
	{names: "update-alternatives", reads: "--list --display --query --get-selections"},
	{names: "unattended-upgrade", reads: "--dry-run"},
	{names: "chkconfig", reads: "--list"},
	{names: "ldconfig", reads: "-p --print-cache"},

	{
		names:  "useradd adduser usermod groupadd addgroup groupmod groupdel gpasswd passwd chpasswd chsh",
		values: "-p --password -G --groups -g -s --shell -c --comment", reads: "-S --status", does: "changes the account",
	},
	{names: "chage semanage", reads: "-l --list"},

	{names: "modprobe rmmod insmod", reads: "-n --dry-run -c --showconfig -D --show-depends", does: "loads or removes the module"},
	{
		names: "dmesg", values: "-l --level -f --facility", does: "clears or quietens the kernel's log",
		writes: "-C --clear -c --read-clear -D --console-off -n --console-level", read: "-T -lcrit",
	},

	{names: "ss", writes: "-K --kill", does: "closes the sockets", read: "-ltnp"},
	{names: "arp", writes: "-d --delete -s --set -f --file", does: "changes the neighbour", read: "-an"},
	{names: "conntrack", reads: "-L --dump -G --get -C --count -S --stats -E --event", does: "changes the tracked connections"},
	{names: "ipvsadm", reads: "-L -l --list -S --save"},
	{names: "ntpq", reads: "-p --peers"},

	{names: "tune2fs", reads: "-l", does: "tunes the file system", write: "-m 1 /dev/xvdf"},
	{names: "hdparm", reads: "-i -I -t -T"},
	{names: "losetup", reads: "-l --list -a --all"},
	{
		names: "smartctl", values: "-d -l -g -q -f -n -T", does: "tests or tunes the drive",
		writes: "-s --smart --set -o --offlineauto -S --saveauto -t --test -X --abort", read: "-H /dev/sda",
	},
}

func verblessTools() (all []*tool.Tool) {
	for _, p := range verblessPrograms {
		t := &tool.Tool{Names: p.names, Flags: tool.Flags{Values: p.values}}
		if p.reads != "" {
			t.About, t.Rules = "Changes the host that it runs on, unless a flag makes it report.", readsWith(p.reads, p.does)
		} else {
			t.About, t.Rules = "Reports on the host that it runs on, unless a flag makes it a change.", writesWith(p.writes, p.does)
		}
		example := func(given, flags string) []string {
			name, _, _ := strings.Cut(p.names, " ")
			flag, _, _ := strings.Cut(flags, " ")
			return []string{"ssh app1 " + name + " " + cmp.Or(given, flag)}
		}
		t.Examples = tool.Examples{Read: example(p.read, p.reads), Write: example(p.write, p.writes)}
		all = append(all, t)
	}
	return all
}
