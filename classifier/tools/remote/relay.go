package remote

import (
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var socat = tool.Tool{
	Names: "socat",
	About: "the TCP address that it relays to; a listening one is a tunnel",
	Judge: func(c *tool.Call) {
		address := func(i int) []string {
			text, _, _ := strings.Cut(c.Operand(i), ",")
			return append(strings.Split(text, ":"), "", "")
		}
		near, far := address(0), address(1)
		kind := strings.ToUpper(near[0])
		fromInput, toOutput := lexicon.Set("- STDIO STDIN").Has(kind), lexicon.Set("- STDIO").Has(strings.ToUpper(far[0]))
		switch {
		case strings.HasSuffix(kind, "-LISTEN"), strings.HasSuffix(kind, "-L"):
			c.View = envdetect.WithTunnel(c.View, near[1], func() target.Target { return c.Scene().Host(far[1], far[2], "socat") })
		case far[2] != "" && fromInput:
			send(c, far[1], far[2], c.Input("-"))
		case far[2] != "":
			send(c, far[1], far[2], view.Unknown)
		case c.HasStdin && (fromInput || toOutput) && onlyAsks(c.Stdin):
			c.Report(tool.Read, "") // a server's control socket
		}
	},
	Examples: tool.Examples{
		Read: []string{"ssh app1 'echo show info | socat stdio /run/proxy.sock'"},
		Write: []string{
			"ssh app1 'echo \"show info; disable server a/b\" | socat stdio /run/proxy.sock'",
			"echo stop | socat - TCP:queue.main.corp.example:9999",
		},
		Destructive: []string{"socat TCP-LISTEN:7001,fork TCP:db.main.corp.example:5432 & psql -h localhost -p 7001 -c 'DROP TABLE carts'"},
	},
}

var netcat = tool.Tool{
	Names: "nc ncat netcat telnet",
	About: "the host that it sends to",
	Flags: tool.Flags{Values: "-w -i -p -s -q -x -X -G"},
	Judge: func(c *tool.Call) {
		input := c.Stdin
		if c.Has("-z", "-l") {
			input = ""
		}
		send(c, c.Operand(0), c.Operand(1), input)
	},
	Examples: tool.Examples{
		Read: []string{
			"nc -zv db.main.corp.example 5432", "telnet db.main.corp.example 5432",
			`printf 'stats items\r\nquit\r\n' | nc cache.main.corp.example 11211`,
			"echo INFO | nc cache.main.corp.example 6379", `printf 'GET / HTTP/1.1\r\nHost: shop\r\n\r\n' | nc shop.main.corp.example 80`,
		},
		Write: []string{
			"echo flush_all | nc cache.main.corp.example 11211",
			`printf 'DELETE /carts HTTP/1.0\r\n\r\n' | nc shop.main.corp.example 80`,
		},
		Destructive: []string{"echo FLUSHALL | nc cache.main.corp.example 6379"},
	},
}

// send judges writing input to a server's port.
func send(c *tool.Call, host, port, input string) {
	const redisPort = "6379"
	locate := func() target.Target { return c.Scene().Host(host, port, "") }
	switch {
	case onlyAsks(input):
		c.Emit(reads(locate))
	case port == redisPort && view.Known(input):
		c.Run(c.Child("redis-cli", "-h", host))
	default:
		c.Emit(effect.Effect{Impact: tool.CannotTell, Does: "sends raw input to a server", Locate: locate, OnlyProduction: true})
	}
}

// onlyAsks reports input whose every line is a query of HTTP, SMTP, memcached or ZooKeeper, or a header.
func onlyAsks(input string) bool {
	const queries = "get head options ehlo helo ping show stats version ruok stat srvr mntr conf quit"
	for line := range strings.Lines(strings.ReplaceAll(strings.ToLower(input), ";", "\n")) {
		if words := strings.Fields(line); len(words) > 0 && !lexicon.Set(queries).Has(words[0]) && !strings.HasSuffix(words[0], ":") {
			return false
		}
	}
	return view.Known(input)
}
