package wrapper

import "prodgate/classifier/tool"

var timeout = tool.Tool{
	Names: "timeout gtimeout taskset chrt gosu su-exec chroot faketime", About: "runs the command after its first operand",
	Flags: tool.Flags{Values: "-s --signal -k --kill-after", Leading: true}, Judge: runs(1),
	Examples: tool.Examples{Destructive: []string{"timeout -k 5 30s " + danger}, Read: []string{"timeout 5 kubectl --context prod get pods"}},
}

// prefix declares programs that run their operands, given their flags that take a value.
func prefix(names, values, example string) *tool.Tool {
	return &tool.Tool{
		Names: names, About: "runs its operands as a command", Flags: tool.Flags{Values: values, Leading: true}, Judge: runs(0),
		Examples: tool.Examples{Destructive: []string{example + " " + danger}},
	}
}

var prefixes = []*tool.Tool{
	prefix("nohup setsid unbuffer chronic busybox command exec entr rlwrap winpty torsocks valgrind dumb-init tini spring shx", "",
		"nohup setsid -f"),
	prefix("xvfb-run", "-n --server-num -s --server-args -e -f", "xvfb-run -a -s '-screen 0 8x8x8'"),
	prefix("systemd-run", "-u --unit -p --property --description --slice --uid --gid --on-active --on-calendar", "systemd-run --user -p Nice=5"),
	prefix("nice ionice", "-n --adjustment -c --class", "nice -n 10 ionice -c3"),
	prefix("time gtime proxychains proxychains4", "-f --format -o --output", "/usr/bin/time -p -f %e"),
	prefix("stdbuf", "-i -o -e", "stdbuf -oL"),
	&strace,
	prefix("caffeinate", "-t -w", "caffeinate -i -t 60"),
	prefix("sandbox-exec taskpolicy", "-f -n -p -D -c -d -g -t -l", "sandbox-exec -n no-write taskpolicy -c utility"),
	prefix("sshpass", "-p -f -d -P", "sshpass -f secret.txt"),
}

var strace = tool.Tool{
	Names: "strace ltrace", About: "runs its operands as a command, or watches a process",
	Flags: tool.Flags{Values: "-o -e -s -p", Leading: true}, Harmless: true, Judge: runs(0),
	Examples: tool.Examples{Destructive: []string{"strace -f -e open " + danger}, Read: []string{"ssh app1 strace -p 4417"}},
}

var locks = tool.Tool{
	Names: "flock", About: "runs a command under a lock",
	Flags: tool.Flags{Values: "-w --timeout --wait -E", Leading: true},
	Judge: func(c *tool.Call) {
		if c.Operand(1) == "-c" {
			c.Shell(c.View, c.Operand(2))
		} else {
			runs(1)(c)
		}
	},
	Examples: tool.Examples{Destructive: []string{"flock -n /tmp/lock " + danger, "flock /tmp/lock -c '" + danger + "'"}},
}
