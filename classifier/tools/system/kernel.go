package system

import "prodgate/classifier/tool"

var sysctl = &tool.Tool{
	Names: "sysctl",
	About: "Shows or changes the kernel's settings" + where,
	Rules: []tool.Rule{
		{Verbs: anyCall, Impact: tool.Write, Does: "changes the kernel's setting", When: func(c *tool.Call) bool {
			return c.Has("-w", "--write", "-p", "--load", "--system") || assigns(c)
		}},
		{Verbs: anyCall, Impact: tool.Read},
	},
	Examples: tool.Examples{Read: []string{"ssh app1 sysctl vm.swappiness"}, Write: []string{"ssh app1 sysctl vm.swappiness=1"}},
}

var nvidiaSMI = &tool.Tool{
	Names: "nvidia-smi",
	About: "Shows or tunes the GPUs" + where,
	Flags: tool.Flags{SingleDash: true},
	Rules: writesWith("-r -gpu-reset -pm -persistence-mode -pl -power-limit -e -ecc-config -c -compute-mode -ac -lgc -rgc -mig -cgi "+
		"-dgi -dci", "resets or tunes a GPU"),
	Examples: tool.Examples{Read: []string{"ssh app1 nvidia-smi -L"}, Write: []string{"ssh app1 nvidia-smi -pl 200"}},
}

var auditctl = &tool.Tool{
	Names: "auditctl",
	About: "Shows or changes the kernel's audit rules" + where,
	Flags: tool.Flags{Values: "-e -w -p -k -a -F -S"},
	Rules: append([]tool.Rule{{
		Verbs: anyCall, Impact: tool.Destructive, Does: "switches the audit log off",
		When: func(c *tool.Call) bool { return c.Has("-D") || c.Value("-e") == "0" },
	}}, readsWith("-l -s -v", "changes the audit rules")...),
	Examples: tool.Examples{
		Read: []string{"ssh app1 auditctl -l"}, Write: []string{"ssh app1 auditctl -w /etc/passwd -p wa"},
		Destructive: []string{"ssh app1 auditctl -e 0"},
	},
}
