package script

import (
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/paid"
	"prodgate/classifier/language/script/syntax"
)

func printers() table {
	return table{
		`print pprint.pprint pprint.pp rich.print click.echo typer.echo sys.stdout.write sys.stderr.write logging.info logging.warning
			logging.error logging.getLogger().info logging.getLogger().warning logging.getLogger().error console.log console.info
			console.warn console.error console.debug console.dir console.table process.stdout.write process.stderr.write`: func(c *call) value {
			if !isA[*openFile](field(c.named, "file")) {
				for _, shown := range c.positional {
					c.show(c.node, shown)
				}
			}
			return null{}
		},
		"logging.getLogger": (*call).handle,
	}
}

// show reports a key that printing v would put into the conversation.
func (s *session) show(n *syntax.Node, v value) {
	if s.inv.Output == effect.Kept {
		return
	}
	what := keyIn(s.exposed(v))
	if search(v, func(part value) bool { return isA[string](part) && paid.HoldsKey(textOf(part)) }) != nil {
		what = "in a file"
	}
	if what != "" {
		s.report(n, paid.Printing(what))
	}
}

// exposed returns the values that showing v would show: for the environment, its variables.
func (s *session) exposed(v value) value {
	if o, ok := v.(*object); ok && (o == s.environ || o.parent == s.environ) {
		return s.valuesOf(s.environ)
	}
	return v
}

// literal returns a string of the source, which is a secret if the shell has put a key into it.
func (s *session) literal(text string) value {
	for _, name := range s.inv.Expanded {
		if key := s.inv.View.Getenv(name); key != "" && strings.Contains(text, key) && paid.IsKeyName(name) {
			return secret{text, name}
		}
	}
	return text
}
