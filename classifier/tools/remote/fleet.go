package remote

import (
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var tailscale = tool.Tool{
	Names: "tailscale", About: "its ssh is judged as ssh", Flags: tool.Flags{Values: "--socket", Leading: true},
	Judge: func(c *tool.Call) {
		switch c.Operand(0) {
		case "ssh":
			c.Run(c.Child(c.Operands...))
		case "status", "ip", "ping", "netcheck", "whois", "version":
			c.Report(tool.Read, "")
		}
	},
	Examples: tool.Examples{
		Read:  []string{"tailscale ssh app1 uptime", "ssh app1 tailscale status"},
		Write: []string{"tailscale ssh root@app1 ./rebuild", "ssh app1 tailscale down"},
	},
}

var fleetShells = tool.Tool{
	Names: "pssh parallel-ssh pdsh clush", About: "runs a command on each host of its flags or its hosts file, as ssh does",
	Flags: tool.Flags{Values: "-H --host -w -h --hosts --hostfile -l --user -t --timeout -p --par -f -u -o -e -x -X -O -g -R", Leading: true},
	Judge: func(c *tool.Call) {
		listed := c.Values("-H", "--host", "-w")
		for _, file := range c.Values("-h", "--hosts", "--hostfile") {
			for line := range strings.Lines(c.Input(file)) {
				if words := strings.Fields(line); len(words) > 0 && words[0][0] != '#' {
					listed = append(listed, words[0])
				}
			}
		}
		hosts := strings.Fields(strings.ReplaceAll(strings.Join(listed, " "), ",", " "))
		if len(hosts) == 0 { // a group, or all
			hosts = []string{view.Unknown}
		}
		for _, host := range hosts {
			c.Run(c.Child(slices.Concat([]string{"ssh", "ssh://" + host}, c.Operands)...))
		}
	},
	Examples: tool.Examples{
		Read:    []string{"pssh -i -H 'app1 trial1' uptime"},
		NonProd: []string{"pdsh -w trial1 ./rebuild"},
		Write:   []string{"clush -w trial1,app1 ./rebuild", "echo root@app1:22 > hosts.txt; pssh -h hosts.txt ./rebuild"},
		Unknown: []string{"clush -a ./rebuild"},
	},
}
