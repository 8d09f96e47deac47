package text

import (
	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
)

var viewers = tool.Tool{
	Names: `less more bat batcat nl tac rev strings od xxd hexdump column fold fmt paste expand pr zcat zgrep zless bzcat xzcat
		zstdcat ag ack shuf`,
	About:    "prints files in a form of its own",
	Harmless: true,
	Judge:    func(c *tool.Call) { filter(c, c.Operands, unknownChange) },
	Traits:   filters,
	Examples: tool.Examples{Read: []string{"ssh app1 'zcat /var/log/app.log.1.gz | less'"}},
}

var measurers = tool.Tool{
	Names:    "wc md5 md5sum shasum sha1sum sha256sum sha384sum sha512sum b2sum cksum",
	About:    "prints a count or a digest",
	Harmless: true,
	Traits:   effect.OnlyPrints | effect.OnlyMeasures,
	Examples: tool.Examples{Read: []string{"ssh app1 'wc -l /var/log/app.log; sha256sum /usr/bin/app'"}},
}

var inspectors = tool.Tool{
	Names: "ll dir tree eza exa stat file du df ncdu lsblk blkid findmnt lsof lscpu lsmod lspci lsusb nproc getconf getent " +
		"uptime uname id groups who w last lastlog users logname tty locale sw_vers lsb_release " +
		"ps pgrep pidof pstree top htop btop free vmstat iostat mpstat sar " +
		"netstat ping ping6 traceroute tracepath mtr dig nslookup host whois " +
		"type whereis whatis man info hash help history jobs wait disown sleep clear reset tput stty yes cal uuidgen " +
		"umask ulimit dirs times enable autoload compdef complete compgen bindkey zstyle zmodload rehash " +
		"nm objdump readelf ldd otool true false test cmp diff comm join bc expr numfmt pbcopy xclip cloc tokei",
	About:    "looks at the machine, calculates, compares, or tunes the shell",
	Harmless: true,
	Traits:   effect.OnlyPrints,
	Examples: tool.Examples{
		Read: []string{"ssh app1 'uptime; df -h; ps aux | grep nginx; ss -ltn'", "ssh app1 diff /etc/app.conf /etc/app.conf.old"},
	},
}
