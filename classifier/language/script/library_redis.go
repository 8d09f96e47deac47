package script

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
)

// clientOwn are the methods of a client that send no command of their own.
const clientOwn = "connect close aclose quit disconnect destroy on once exec execute end"

func redis(c *call) value {
	method := c.callee.method()
	switch {
	case !strings.Contains(c.callee.name, "()."), lexicon.Set("pipeline multi connect on duplicate").Has(method):
		return c.handle()
	case lexicon.Set(clientOwn).Has(method):
		return unknown
	}
	words := slices.Concat([]string{"redis-cli"}, redisServer(c.callee.firstCall()), redisCommand(method))
	for _, arg := range c.positional {
		words = append(words, textsOf(arg)...)
	}
	c.run(c.node, words...)
	return unknown
}

// redisServer returns the flags of redis-cli for the arguments that made a client.
func redisServer(made *arguments) []string {
	if pool, ok := made.option("connection_pool").(*external); ok {
		made = pool.firstCall()
	}
	host := cmp.Or(made.option("host"), field(made.option("socket"), "host"))
	switch first := cmp.Or(made.option("url"), made.arg(0)); {
	case isA[int](first): // ioredis takes the port first
		return []string{"-h", cmp.Or(textOf(made.arg(1)), "localhost"), "-p", textOf(first)}
	case strings.Contains(textOf(first), "://"):
		return []string{"-u", textOf(first)}
	case host != nil || first != nil && !isA[*object](first):
		return []string{"-h", textOf(cmp.Or(host, first)), "-p", cmp.Or(textOf(made.arg(1, "port")), textOf(made.option("port")), "6379")}
	}
	return nil
}

func redisCommand(method string) []string {
	switch method {
	case "execute_command", "sendCommand", "call": // the arguments name it
		return nil
	case "delete":
		return []string{"del"}
	case "scanIterator", "scanStream":
		return []string{"scan"}
	}
	return strings.Split(strings.ToLower(strings.TrimSuffix(method, "_iter")), "_")
}
