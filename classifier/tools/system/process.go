package system

import (
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/target"
)

var supervisorctl = &tool.Tool{
	Names: "supervisorctl",
	About: "Manages Supervisor's processes" + where,
	Flags: tool.Flags{Values: "-c --configuration -s --serverurl -u --username -p --password"},
	Rules: []tool.Rule{
		{Verbs: "status|tail|maintail|pid|avail|reread", Impact: tool.Read},
		{Verbs: "start|stop|restart|reload|update|add|remove|signal|clear|shutdown", Impact: tool.Write},
	},
	Examples: tool.Examples{Read: []string{"ssh app1 supervisorctl status"}, Write: []string{"ssh app1 supervisorctl restart worker"}},
}

var kill = &tool.Tool{
	Names: "kill pkill killall renice",
	About: "Signals processes" + where,
	Flags: tool.Flags{SingleDash: true},
	Rules: []tool.Rule{
		{Verbs: anyCall, When: has("-0 -l -L -list"), Impact: tool.Read},
		{Verbs: "0", When: has("-s -signal"), Impact: tool.Read},
		{Verbs: anyCall, Impact: tool.Write, Does: "signals the process", Then: guardDaemon},
	},
	Examples: tool.Examples{
		Allow: []string{"pkill -f vite", "kill -9 4417"}, Ask: []string{"pkill prodgate"},
		Read: []string{"ssh app1 kill -0 4417"}, Write: []string{"ssh app1 pkill -HUP gunicorn", "ssh app1 kill -10 4417"},
	},
}

var reboot = &tool.Tool{
	Names: "reboot shutdown poweroff halt",
	About: "Takes down the host that it runs on.",
	Rules: []tool.Rule{
		{Verbs: anyCall, When: has("--show"), Impact: tool.Read},
		{Verbs: anyCall, Impact: tool.Write, Does: "takes the host down", Resources: provider.None},
	},
	Examples: tool.Examples{NonProd: []string{"ssh trial1 reboot"}, Write: []string{"ssh app1 shutdown -h now"}},
}

var crontab = &tool.Tool{
	Names: "crontab",
	About: "Shows or replaces the scheduled jobs" + where,
	Flags: tool.Flags{Values: "-u"},
	Rules: []tool.Rule{
		{Verbs: anyCall, When: has("-r"), Impact: tool.Destructive, Does: "deletes every scheduled job", Erases: target.Database},
		{Verbs: anyCall, When: has("-l"), Impact: tool.Read},
		{Verbs: anyCall, Impact: tool.Write, Does: "replaces the scheduled jobs", Resources: provider.None},
	},
	Examples: tool.Examples{
		Read: []string{
			"ssh app1 crontab -u store -l"}, Write: []string{"ssh app1 crontab jobs.txt"}, Destructive: []string{"ssh app1 crontab -r"},
		Ask: []string{"crontab -r"}, Allow: []string{"crontab -l"},
	},
}

var monit = &tool.Tool{
	Names: "monit",
	About: "Manages Monit's services" + where,
	Rules: []tool.Rule{
		{Verbs: "status|summary|report|procmatch", Impact: tool.Read},
		{Verbs: "start|stop|restart|monitor|unmonitor|reload|quit|validate", Impact: tool.Write},
	},
	Examples: tool.Examples{Read: []string{"ssh app1 monit summary"}, Write: []string{"ssh app1 monit restart all"}},
}
