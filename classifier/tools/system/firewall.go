package system

import (
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
)

const (
	removesFirewall = "switches the firewall off"
	opensToWorld    = "opens a port that is not the web's to the world"
)

// opensNonWebPort reports whether any of words is a port other than the web's: 5432/tcp, or a service's by name.
func opensNonWebPort(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		port, _, _ := strings.Cut(word, "/")
		return lexicon.Set("ssh OpenSSH postgresql mysql redis mongodb memcache elasticsearch").Has(port) ||
			port != "" && strings.Trim(port, "0123456789:,-") == "" && !lexicon.Set("80 443 80,443").Has(port)
	})
}

func isEveryone(source string) bool {
	return source == "" || lexicon.Set("any 0.0.0.0/0 0/0 ::/0").Has(source)
}

var iptables = &tool.Tool{
	Names: "iptables ip6tables",
	About: "Changes the firewall" + where,
	Flags: tool.Flags{Values: "-t --table -p --protocol -s --source -d -j --jump -i --in-interface -o -m --dport --dports --destination-port"},
	Rules: append([]tool.Rule{
		{Verbs: anyCall, When: has("-F --flush"), Impact: tool.Destructive, Does: removesFirewall, Resources: provider.None},
		{Verbs: "INPUT ACCEPT", When: has("-P --policy"), Impact: tool.Destructive, Does: removesFirewall},
		{Verbs: "INPUT", Impact: tool.Destructive, Does: opensToWorld, When: func(c *tool.Call) bool {
			return c.Has("-A", "--append", "-I", "--insert") && c.Value("-j", "--jump") == "ACCEPT" && !c.Has("-i", "--in-interface") &&
				isEveryone(c.Value("-s", "--source")) && opensNonWebPort(c.Values("--dport", "--dports", "--destination-port")...)
		}},
	}, readsWith("-L --list -S --list-rules -C --check", "changes the firewall's chain")...),
	Examples: tool.Examples{
		Read:        []string{"ssh app1 iptables -nvL"},
		Write:       []string{"ssh app1 iptables -A INPUT -p tcp -s 10.50.0.0/16 --dport 5432 -j ACCEPT"},
		Destructive: []string{"ssh app1 iptables -F", "ssh app1 iptables -I INPUT -p tcp --dport 6379 -j ACCEPT"},
	},
}

var nft = &tool.Tool{
	Names:  "nft",
	About:  "Changes the firewall" + where,
	DryRun: tool.Flag("-c", "--check"),
	Rules: []tool.Rule{
		{Verbs: "list|monitor|describe", Impact: tool.Read},
		{Verbs: "flush ruleset|table, delete table", Impact: tool.Destructive, Does: removesFirewall},
		{Verbs: anyCall, Impact: tool.Write},
	},
	Examples: tool.Examples{Read: []string{"ssh app1 nft list ruleset"}, Destructive: []string{"ssh app1 nft flush ruleset"}},
}

var ufw = &tool.Tool{
	Names:  "ufw",
	About:  "Changes the firewall" + where,
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		{Verbs: "status|show, app list|info", Impact: tool.Read},
		{Verbs: "default allow outgoing|routed", Impact: tool.Write},
		{Verbs: "disable|reset, default allow", Impact: tool.Destructive, Does: removesFirewall},
		{Verbs: "allow, insert * allow, prepend allow", Impact: tool.Destructive, Does: opensToWorld, Resources: provider.None,
			When: func(c *tool.Call) bool {
				from := slices.Index(c.Objects, "from")
				return (from < 0 || isEveryone(c.Object(from+1))) && !mentions("out on")(c) && opensNonWebPort(c.Objects...)
			}},
		{Verbs: "allow|deny|reject|limit|delete|insert|prepend|route|enable|reload|default|logging", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:        []string{"ssh app1 ufw status verbose"},
		Write:       []string{"ssh app1 ufw allow 443/tcp", "ssh app1 ufw allow from 10.50.0.7 to any port 5432"},
		Destructive: []string{"ssh app1 ufw disable", "ssh app1 ufw allow 5432/tcp", "ssh app1 ufw allow mysql"},
	},
}

var firewalld = &tool.Tool{
	Names: "firewall-cmd",
	About: "Changes the firewall" + where,
	Flags: tool.Flags{Values: "--add-port --add-service --zone"},
	Rules: []tool.Rule{
		{Verbs: anyCall, Impact: tool.Destructive, Does: opensToWorld, When: func(c *tool.Call) bool {
			return slices.Contains([]string{"", "public"}, c.Value("--zone")) && opensNonWebPort(c.Values("--add-port", "--add-service")...)
		}},
		{Verbs: anyCall, Impact: tool.Read, When: func(c *tool.Call) bool {
			return !slices.ContainsFunc(c.Options, func(o tool.Option) bool {
				verb, _, _ := strings.Cut(strings.TrimLeft(o.Name, "-"), "-")
				return !lexicon.Set("list get query info state zone permanent").Has(verb)
			})
		}},
		{Verbs: anyCall, Impact: tool.Write, Does: "changes the firewall"},
	},
	Examples: tool.Examples{
		Read:  []string{"ssh app1 firewall-cmd --zone public --list-all"},
		Write: []string{"ssh app1 firewall-cmd --reload"}, Destructive: []string{"ssh app1 firewall-cmd --permanent --add-port=3306/tcp"},
	},
}

var setenforce = &tool.Tool{
	Names: "setenforce",
	About: "Switches SELinux on or off" + where,
	Rules: []tool.Rule{
		{Verbs: "0|Permissive|permissive", Impact: tool.Destructive, Does: "switches SELinux off"},
		{Verbs: "1|Enforcing|enforcing", Impact: tool.Write},
	},
	Examples: tool.Examples{Write: []string{"ssh app1 setenforce 1"}, Destructive: []string{"ssh app1 setenforce 0"}},
}

var fail2ban = &tool.Tool{
	Names: "fail2ban-client",
	About: "Manages the bans on addresses" + where,
	Rules: []tool.Rule{
		{Verbs: "status|get|banned|ping", Impact: tool.Read},
		{Verbs: "stop", Impact: tool.Destructive, Does: "switches off fail2ban"},
		{Verbs: "start|restart|reload|set|add|unban|flushlogs", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:  []string{"ssh app1 fail2ban-client status sshd"},
		Write: []string{"ssh app1 fail2ban-client set sshd unbanip 10.50.0.7"}, Destructive: []string{"ssh app1 fail2ban-client stop"},
	},
}
