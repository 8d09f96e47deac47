package system

import (
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/ssh"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var namesDefence = mentions("firewalld ufw nftables iptables auditd fail2ban apparmor falco")

// endsBackups tells switching the schedule off from stopping one run.
func endsBackups(c *tool.Call) bool {
	return slices.ContainsFunc(c.Objects, func(unit string) bool {
		return strings.Contains(unit, "backup") && (c.Verb != "stop" || strings.HasSuffix(unit, ".timer"))
	})
}

var guardDaemon = guardGate("stops prodgate's daemon")

// onNamedHost judges a call on the host that -H reaches over SSH.
func onNamedHost(c *tool.Call) {
	destination := c.Value("-H", "--host")
	if destination == "" {
		c.ApplyRules()
		return
	}
	outside := c.View
	c.View = outside.On(&view.Remote{Locate: func() target.Target {
		host := ssh.Target(c.Walk.Scene(outside), destination)
		if from := outside.Remote(); from != nil {
			return host.Through(from.Locate())
		}
		return host
	}})
	c.ApplyRules()
	c.View = outside
}

var systemctl = &tool.Tool{
	Names:  "systemctl",
	About:  "Manages services on the host that -H names, or else" + where,
	Flags:  tool.Flags{Values: "-t --type -p --property -P -n --lines -o --output -s --signal --state -M --machine --root -H --host"},
	Judge:  onNamedHost,
	DryRun: tool.Flag("--dry-run"),
	Rules: []tool.Rule{
		{Verbs: "status|show|cat|list-*|is-*|get-default|show-environment|whoami", Impact: tool.Read},
		{Verbs: "stop|disable|mask|kill", When: namesDefence, Impact: tool.Destructive, Does: "switches off the defence"},
		{Verbs: "stop|disable|mask", When: endsBackups, Impact: tool.Destructive, Does: "switches off the backups of"},
		{Verbs: "stop|disable|mask|kill|freeze", Impact: tool.Write, Does: "stops the service", Then: guardDaemon},
		{
			Verbs: "start|restart|reload|try-*|reload-or-*|condrestart|force-reload|thaw", Impact: tool.Write,
			Does: "starts or restarts the service",
		},
		{Verbs: "reboot|soft-reboot|poweroff|halt|kexec|suspend*|hibernate|hybrid-sleep|switch-root|exit|rescue|emergency|isolate|default",
			Impact: tool.Write, Does: "takes the host down"},
		{
			Verbs: "enable|reenable|unmask|link|revert|preset*|edit|daemon-*|reset-failed|clean|cancel|set-*|unset-*|" +
				"import-environment|add-*|bind|mount-image",
			Impact: tool.Write,
		},
	},
	Examples: tool.Examples{
		Allow:       []string{"systemctl restart postgresql", "systemctl --user status prodgate"},
		Ask:         []string{"systemctl --user disable --now prodgate.service"},
		Read:        []string{"ssh app1 systemctl status -n 50 store", "ssh app1 systemctl --failed", "ssh app1 systemctl is-active restart"},
		NonProd:     []string{"ssh trial1 systemctl stop store"},
		Write:       []string{"ssh app1 systemctl restart store", "systemctl -H root@app1 daemon-reload", "ssh app1 systemctl restart fail2ban"},
		Destructive: []string{"ssh app1 systemctl disable --now auditd.service", "ssh app1 systemctl stop db-backup.timer"},
	},
}

var service = &tool.Tool{
	Names: "service rc-service invoke-rc.d",
	About: "Manages services" + where,
	Rules: []tool.Rule{
		{Verbs: "* status|configtest", Impact: tool.Read},
		{Verbs: "* stop", When: namesDefence, Impact: tool.Destructive, Does: "switches off the defence", Resources: firstOperand},
		{Verbs: "* start|stop|restart|reload|force-reload|try-restart", Impact: tool.Write, Does: "starts or stops the service",
			Resources: firstOperand},
	},
	Folders: "/etc/init.d/ /etc/rc.d/init.d/",
	Examples: tool.Examples{
		Read:  []string{"ssh app1 service nginx status", "ssh app1 service --status-all", "ssh app1 /etc/init.d/mysql status"},
		Write: []string{"ssh app1 service nginx reload"}, Destructive: []string{"ssh app1 service auditd stop"},
	},
}

var hostnamectl = &tool.Tool{
	Names: "hostnamectl timedatectl localectl resolvectl loginctl networkctl coredumpctl systemd-analyze",
	About: "Shows or changes settings" + where,
	Flags: tool.Flags{Values: "-p --property -n --lines"},
	Rules: []tool.Rule{
		{Verbs: "hostname|chassis|deployment|icon-name|location", When: provider.NoObjects, Impact: tool.Read},
		{Verbs: "label|lldp|status|show*|list*|info|query|statistics|timesync-status|*-status|blame|time|critical-chain|verify|" +
			"security|calendar", Impact: tool.Read},
		{
			Verbs:  "set-*|flush-*|terminate-*|kill-*|enable-*|disable-*|reload|up|down|delete|*renew|reconfigure|revert|hostname",
			Impact: tool.Write,
		},
	},
	Examples: tool.Examples{
		Read:  []string{"ssh app1 timedatectl", "ssh app1 hostnamectl hostname"},
		Write: []string{"ssh app1 hostnamectl hostname a", "ssh app1 timedatectl set-timezone UTC"},
	},
}

var launchctl = &tool.Tool{
	Names: "launchctl",
	About: "Manages macOS's services" + where,
	Rules: []tool.Rule{
		{Verbs: "list|print*|blame|getenv|procinfo", Impact: tool.Read},
		{Verbs: "unload|bootout|disable|stop|kill|remove", Impact: tool.Write, Does: "stops the service", Then: guardDaemon},
		{Verbs: "load|bootstrap|enable|start|kickstart|setenv|unsetenv", Impact: tool.Write},
	},
	Examples: tool.Examples{Allow: []string{"launchctl list"}, Ask: []string{"launchctl bootout gui/501/prodgate"}},
}
