package system

import (
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
)

var reporters = &tool.Tool{
	Names: `lvs vgs pvs lvdisplay vgdisplay pvdisplay lsattr getfacl getcap namei lslocks lsns lsipc lsmem lslogins lshw dmidecode
		modinfo ipcs pidstat pmap pwdx tload slabtop iotop iftop nethogs nstat lnstat dstat numastat sensors smem systemd-cgls
		systemd-cgtop systemd-detect-virt runlevel getenforce sestatus getsebool aa-status ausearch aureport lastb atq mailq
		ntpstat ipcalc jps jstack jstat locate zegrep zfgrep xzgrep bzgrep zdiff neofetch ec2metadata ec2-metadata
		needs-restarting varnishstat passenger-status passenger-memory-stats pg_lsclusters pg_controldata atop glances vnstat
		ifstat hostid lsscsi dumpe2fs xfs_info quota repquota rc-status apt-config debsums pstack varnishlog zipinfo lnav
		named-checkconf named-checkzone`,
	About:    "Only reports" + where,
	Harmless: true,
	Examples: tool.Examples{Read: []string{"ssh app1 'lvs; getenforce; pidstat 1 3; iptables-save | grep 443'"}},
}

var jcmd = &tool.Tool{
	Names: "jcmd",
	About: "Questions or steers a Java process" + where,
	Rules: []tool.Rule{
		{
			Verbs:  "* help|Thread.print|VM.flags|VM.version|VM.uptime|VM.info|VM.command_line|VM.system_properties|GC.heap_info",
			Impact: tool.Read,
		},
		{Verbs: "* *", Impact: tool.Write},
	},
	Examples: tool.Examples{Read: []string{"ssh app1 jcmd 4417 Thread.print"}, Write: []string{"ssh app1 jcmd 4417 GC.run"}},
}

var jmap = &tool.Tool{
	Names: "jmap py-spy",
	About: "Looks into a Java or Python process" + where,
	Flags: tool.Flags{SingleDash: true},
	Rules: []tool.Rule{
		{Verbs: anyCall, When: has("-histo -histo:live -clstats -finalizerinfo"), Impact: tool.Read},
		{Verbs: "dump|top", When: has("-p -pid"), Impact: tool.Read},
	},
	Examples: tool.Examples{
		Read:  []string{"ssh app1 jmap -histo 4417", "ssh app1 py-spy dump --pid 4417"},
		Write: []string{"ssh app1 jmap -dump:file=heap 4417"},
	},
}

var perf = &tool.Tool{
	Names: "perf",
	About: "Profiles the host that it runs on, or a command.",
	Flags: tool.Flags{Values: `-e --event -p --pid -t --tid -C --cpu -F --freq -c --count -o --output -r --repeat -I -x
		--call-graph`, Leading: true},
	Rules: []tool.Rule{
		{Verbs: "top|list|report|annotate|script|diff|evlist", Impact: tool.Read},
		{Verbs: "stat|trace", Impact: tool.Read, Then: runProfiled},
		{Verbs: "record", Impact: tool.Write, Does: "saves a profile", Resources: provider.None, Then: runProfiled},
	},
	Examples: tool.Examples{
		Read:  []string{"ssh app1 perf top -n", "ssh app1 perf stat -p 4417 sleep 5"},
		Write: []string{"ssh app1 perf record -g -p 4417"}, Ask: []string{"perf stat -e cycles rm -r drafts"},
	},
}

func runProfiled(c *tool.Call) {
	c.Parse(c.Objects)
	c.Run(c.Child(c.Operands...))
}

var postconf = &tool.Tool{
	Names: "postconf",
	About: "Shows or changes Postfix's settings" + where,
	Flags: tool.Flags{Values: "-c -C -o"},
	Rules: append([]tool.Rule{{Verbs: anyCall, When: assigns, Impact: tool.Write, Does: "changes the mail server's setting"}},
		writesWith("-e -X -#", "changes the mail server's setting")...),
	Examples: tool.Examples{Read: []string{"ssh app1 postconf -n"}, Write: []string{"ssh app1 postconf relayhost=mail"}},
}

var openssl = &tool.Tool{
	Names: "openssl",
	About: "Shows or makes keys and certificates. A file that it writes over is backed up.",
	Flags: tool.Flags{SingleDash: true, Values: "-out -keyout -in -connect -servername -subj"},
	Rules: []tool.Rule{
		{Verbs: "ca", Impact: tool.Write, Then: savesTo("-out")},
		{Verbs: anyCall, Impact: tool.Read, Then: savesTo("-out", "-keyout")},
	},
	Examples: tool.Examples{
		Read:  []string{"ssh app1 openssl x509 -in site.pem -noout -enddate"},
		Write: []string{"ssh app1 openssl genrsa -out site.key 2048"}, Ask: []string{"openssl rand -out .prodgate.yaml 9"},
	},
}

var cloudInit = &tool.Tool{
	Names: "cloud-init crictl postfix rndc varnishadm ipset",
	About: "Shows or changes a service's state" + where,
	Rules: []tool.Rule{
		{Verbs: "status|query|analyze|ps|pods|images|inspect*|logs|stats|info|check|list|*.list|*.show", Impact: tool.Read},
		{Verbs: "clean|stop*|rm*|pull|start|reload|flush|add|del", Impact: tool.Write},
	},
	Examples: tool.Examples{Read: []string{"ssh app1 cloud-init status"}, Write: []string{"ssh app1 cloud-init clean"}},
}
