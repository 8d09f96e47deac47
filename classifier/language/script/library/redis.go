package library

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
)

// clientOwn are the methods of a client that send no command of their own.
const clientOwn = "connect close aclose quit disconnect destroy on once exec execute end"

func redis(c *Call) value {
	method := c.method()
	switch {
	case !c.isOnResult(), lexicon.Set("pipeline multi connect on duplicate").Has(method):
		return c.handle()
	case lexicon.Set(clientOwn).Has(method):
		return unknown
	}
	words := slices.Concat([]string{"redis-cli"}, redisServer(c.client()), redisCommand(method))
	for _, arg := range c.Positional {
		words = append(words, script.Texts(arg)...)
	}
	return c.runs(words...)
}

// redisServer returns the flags of redis-cli for the arguments that made a client.
func redisServer(made *arguments) []string {
	if pool, ok := made.Option("connection_pool").(*external); ok {
		made = pool.FirstCall()
	}
	host := cmp.Or(made.Option("host"), script.Field(made.Option("socket"), "host"))
	switch first := cmp.Or(made.Option("url"), made.Arg(0)); {
	case script.Is[int](first): // ioredis takes the port first
		return []string{"-h", cmp.Or(made.Text(1), "localhost"), "-p", script.Text(first)}
	case strings.Contains(script.Text(first), "://"):
		return []string{"-u", script.Text(first)}
	case host != nil || first != nil && !script.Is[*object](first):
		return []string{"-h", script.Text(cmp.Or(host, first)), "-p", script.Text(cmp.Or(made.Arg(1), made.Option("port"), 6379))}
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
