package system

import (
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
)

var ip = &tool.Tool{
	Names: "ip ifconfig route tc bridge",
	About: "Shows or changes the network's settings" + where,
	Flags: tool.Flags{SingleDash: true, Values: "-n -netns -f -family -b -batch"},
	Rules: []tool.Rule{
		{Verbs: anyCall, When: has("-b -batch"), Impact: tool.Write, Does: "changes the network's settings"},
		{Verbs: "* show|sh|list|lst|ls|get, a|addr|address|r|route s|l", Impact: tool.Read},
		{Verbs: "add|del, * *", Impact: tool.Write, Does: "changes the network's settings", Resources: provider.None},
		{Verbs: "*", Impact: tool.Read},
	},
	Examples: tool.Examples{
		Read: []string{"ssh app1 ip -br addr", "ssh app1 ip route get 10.50.0.1"}, Write: []string{"ssh app1 ip link set eth0 down"},
	},
}

var ethtool = &tool.Tool{
	Names: "ethtool",
	About: "Shows or changes a network device's settings" + where,
	Rules: []tool.Rule{
		{Verbs: "*", Impact: tool.Read, When: func(c *tool.Call) bool {
			return len(c.Operands) == 1 &&
				(len(c.Options) == 0 || has("-a -c -g -i -k -l -m -P -S -T --driver --statistics --show-features --show-ring")(c))
		}},
		{Verbs: anyCall, Impact: tool.Write},
	},
	Examples: tool.Examples{Read: []string{"ssh app1 ethtool -S eth0"}, Write: []string{"ssh app1 ethtool -K eth0 tso off"}},
}

var nmcli = &tool.Tool{
	Names: "nmcli netplan",
	About: "Shows or changes the network's connections" + where,
	Flags: tool.Flags{Values: "-f --fields -g --get-values"},
	Rules: []tool.Rule{
		{Verbs: "* show|status, get|status|info", Impact: tool.Read},
		{Verbs: "apply|try|set|generate, * *", Impact: tool.Write},
		{Verbs: "c|con|connection|d|dev|device|g|general", Impact: tool.Read},
	},
	Examples: tool.Examples{
		Read: []string{"ssh app1 nmcli dev status"}, Write: []string{"ssh app1 nmcli con down eth0", "ssh app1 netplan apply"},
	},
}

var wg = &tool.Tool{
	Names: "wg wg-quick",
	About: "Shows or changes WireGuard's tunnels" + where,
	Rules: []tool.Rule{
		{Verbs: "show|genkey|genpsk|pubkey", Impact: tool.Read},
		{Verbs: "showconf", Impact: tool.Read, PrintsSecret: true},
		{Verbs: "set|setconf|addconf|syncconf|up|down|save", Impact: tool.Write},
	},
	Examples: tool.Examples{Read: []string{"ssh app1 wg show"}, Write: []string{"ssh app1 wg-quick down wg0"}},
}

var tcpdump = &tool.Tool{
	Names: "tcpdump",
	About: "Shows packets, or saves them to a file" + where,
	Flags: tool.Flags{Values: "-B -c -C -E -F -G -i -j -m -M -Q -r -s -T -V -w -W -y -z -Z"},
	Rules: []tool.Rule{
		{Verbs: anyCall, When: has("-z"), Impact: tool.CannotTell, Does: "runs a program on each capture", Resources: provider.None},
		{Verbs: anyCall, Impact: tool.Read, Then: savesTo("-w")},
	},
	Examples: tool.Examples{
		Read: []string{"ssh app1 tcpdump -nn -c 5 port 53", "ssh app1 tcpdump -w - port 53"}, Write: []string{"ssh app1 tcpdump -w dns.pcap"},
	},
}

var tshark = &tool.Tool{
	Names:    "tshark",
	About:    "Shows packets, or saves them to a file" + where,
	Flags:    tool.Flags{Values: "-w -i -f -r -Y -T -e -z"},
	Rules:    []tool.Rule{{Verbs: anyCall, Impact: tool.Read, Then: savesTo("-w")}},
	Examples: tool.Examples{Read: []string{"ssh app1 tshark -i eth0 -z io,phs"}, Write: []string{"ssh app1 tshark -w dns.pcap"}},
}

var chronyc = &tool.Tool{
	Names: "chronyc",
	About: "Shows or steers the clock" + where,
	Rules: []tool.Rule{
		{Verbs: "tracking|sources|sourcestats|activity|authdata|clients|ntpdata|rtcdata|selectdata|serverstats|smoothing|waitsync",
			Impact: tool.Read},
		{Verbs: "makestep|burst|online|offline|add|delete|allow|deny|reload|refresh|settime|shutdown", Impact: tool.Write},
	},
	Examples: tool.Examples{Read: []string{"ssh app1 chronyc sources -v"}, Write: []string{"ssh app1 chronyc makestep"}},
}
