package data

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var redisCLI = &tool.Tool{
	Names: "redis-cli valkey-cli keydb-cli",
	About: "-s, then the last of -u, -h and -p; it reads no REDIS_URL",
	Flags: tool.Flags{
		Values: "-h -p -t -s -a --user --pass -u -r -i -n --name -X -d -D --sni --cacert --cacertdir --cert --key --tls-ciphers " +
			"--tls-ciphersuites --show-pushes --lru-test --rdb --functions-rdb --pipe-timeout --memkeys-samples --keystats-samples " +
			"--cursor --top --pattern --count --quoted-pattern --intrinsic-latency --eval --cluster",
		Leading: true,
	},
	Target: redisTarget,
	Judge:  judgeRedis,
	Examples: tool.Examples{
		Read: []string{
			"redis-cli -h cache.main.corp.example -n 2 HGETALL flushall", "redis-cli -h cache.main.corp.example --scan --pattern 'cart:*'",
			"redis-cli -h cache.main.corp.example config get maxmemory", "redis-cli --cluster check cache.main.corp.example:6379",
			`redis-cli -h cache.main.corp.example EVAL "return redis.call('get', KEYS[1])" 1 cart:4`,
		},
		NonProd: []string{
			"redis-cli FLUSHALL", "REDIS_URL=redis://cache.main.corp.example redis-cli flushdb",
			"redis-cli flushall -h cache.main.corp.example",
		},
		Write: []string{
			"redis-cli -h cache.main.corp.example", "redis-cli -h cache.main.corp.example CONFIG SET maxmemory 1gb",
			"redis-cli -h cache.main.corp.example keys '*' | grep ^cart: | xargs redis-cli -h cache.main.corp.example del",
			`redis-cli -h cache.main.corp.example eval "return redis.call('del', unpack(redis.call('keys', ARGV[1])))" 0 'cart:4:*'`,
			"redis-cli -h cache.main.corp.example sort carts store sorted",
			"valkey-cli -u rediss://:hunter2@cache.main.corp.example:6380/1 unlink cart:4",
			"redis-cli -h cache.main.corp.example replicaof no one",
		},
		Destructive: []string{
			"redis-cli -h cache.main.corp.example -a hunter2 flushdb async",
			`printf 'SELECT 2\nFLUSHDB\n' | redis-cli -h cache.main.corp.example`,
			`redis-cli -h cache.main.corp.example eval "for _,k in ipairs(redis.call('keys','*')) do redis.call('del',k) end" 0`,
			`printf '*1\r\n$8\r\nFLUSHALL\r\n' | redis-cli -h cache.main.corp.example --pipe`,
			"redis-cli -h cache.main.corp.example --scan | xargs -n 50 redis-cli -h cache.main.corp.example unlink",
			`r="redis-cli -h cache.main.corp.example"; for key in $($r keys '*'); do $r del "$key"; done`,
			"redis-cli --cluster call cache.main.corp.example:6379 FLUSHALL",
		},
	},
}

func redisTarget(c *tool.Call) target.Target {
	if c.Has("--cluster") {
		nodes := slices.DeleteFunc(slices.Clone(c.Operands), func(word string) bool { return !strings.Contains(word, ":") && view.Known(word) })
		return database.At("redis", envdetect.Setting{Value: strings.Join(nodes, ","), Source: "--cluster"}, "", "").Target(c.Scene())
	}
	server, source := database.Server{Host: "127.0.0.1"}, ""
	for _, option := range c.Options {
		switch option.Name {
		case "-h":
			server.Host, source = option.Value, option.Name
		case "-p":
			server.Port = option.Value
		case "-u":
			for _, named := range database.Resolve(c.View, envdetect.Setting{Value: option.Value}).Servers {
				server, source = database.Server{Host: named.Host, Port: cmp.Or(named.Port, server.Port)}, option.Name
			}
		}
	}
	if socket := c.Value("-s"); socket != "" {
		server.Host = c.View.Abs(socket)
	}
	return database.Connection{Scheme: "redis", Servers: []database.Server{server}, Source: source}.Target(c.Scene())
}

// everyKey stands for a listing of all keys, so that a DEL that is handed it unfiltered is known for a flush.
const everyKey = view.Unknown + "every-key" + view.Unknown

func judgeRedis(c *tool.Call) {
	switch cluster := c.Value("--cluster"); {
	case cluster == "call":
		reportRedis(c, c.Operands[min(len(c.Operands), 1):])
	case cluster != "" && !lexicon.Set("check info help backup").Has(cluster), c.Has("--lru-test"):
		c.Report(tool.Write, "changes the server or its cluster")
	case c.Has("--eval"):
		reportRedis(c, []string{"EVAL", c.Input(c.Value("--eval"))})
	case c.Has("--cluster", "--scan", "--stat", "--bigkeys", "--memkeys", "--keystats", "--hotkeys", "--rdb", "--functions-rdb",
		"--latency", "--latency-history", "--latency-dist", "--intrinsic-latency", "--replica", "-v", "--version"):
		c.Report(tool.Read, "inspects the server")
		if c.Has("--scan") && cmp.Or(c.Value("--pattern", "--quoted-pattern"), "*") == "*" {
			c.Stdout = everyKey
		}
	case len(c.Operands) > 0:
		reportRedis(c, c.Operands)
		if strings.EqualFold(c.Operand(0), "KEYS") && c.Operand(1) == "*" {
			c.Stdout = everyKey
		}
	case !c.HasStdin:
		c.Report(tool.CannotTell, "opens an interactive "+c.Name+" session")
	default:
		judgeRedisInput(c)
	}
}

// judgeRedisInput reads a command on each line, or the wire protocol that --pipe takes.
func judgeRedisInput(c *tool.Call) {
	seen := map[string]bool{} // one of each command is enough to judge a bulk load
	onWire, sinceArray := strings.HasPrefix(c.Stdin, "*"), 0
	for line := range strings.Lines(c.Stdin) {
		if sinceArray++; line[0] == '*' {
			sinceArray = 0
		}
		words := strings.Fields(line)
		if len(words) == 0 || onWire && sinceArray != 2 { // the name follows the array's length and its own
			continue
		}
		if impact, does := redisImpact(words); !seen[impact.String()+does] && c.Walk.Spend(1) {
			seen[impact.String()+does] = true
			reportRedis(c, words)
		}
	}
}

func reportRedis(c *tool.Call, words []string) {
	if len(words) == 0 {
		return
	}
	impact, does := redisImpact(words)
	e := effect.Effect{Impact: impact, Operation: "redis " + strings.ToUpper(words[0]), Does: does}
	if impact == tool.Write && len(words) > 1 && !lexicon.Set("EVAL ACL CONFIG").Has(strings.ToUpper(words[0])) {
		e.Resources = words[1:2]
		e.Does = tool.Phrase(does+" on", words[1])
	}
	c.Emit(e)
}
