package library

import (
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/paid"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
)

func printers() table {
	return table{
		`print pprint.pprint pprint.pp rich.print click.echo typer.echo sys.stdout.write sys.stderr.write logging.info logging.warning
			logging.error logging.getLogger().info logging.getLogger().warning logging.getLogger().error console.log console.info
			console.warn console.error console.debug console.dir console.table process.stdout.write
			process.stderr.write`: func(c *Call) value {
			if !script.Is[*openFile](c.Named.Get("file")) {
				for _, shown := range c.Positional {
					c.Show(c.Node, shown)
				}
			}
			return null{}
		},
		"logging.getLogger": (*Call).handle,
	}
}

// Show reports a key that printing v would put into the conversation.
func (s *Session) Show(n *syntax.Node, v value) {
	if s.Inv.Output == effect.Kept {
		return
	}
	what := script.KeyIn(s.exposed(v))
	if script.Search(v, func(part value) bool { return script.Is[string](part) && paid.HoldsKey(script.Text(part)) }) != nil {
		what = "in a file"
	}
	if what != "" {
		s.Report(n, paid.Printing(what))
	}
}

// exposed returns the values that showing v would show: for the environment, its variables.
func (s *Session) exposed(v value) value {
	if o, ok := v.(*object); ok && (o == s.Environ || o.Parent == s.Environ) {
		return s.ValuesOf(s.Environ)
	}
	return v
}

// literal returns a string of the source, which is a secret if the shell has put a key into it.
func (s *Session) literal(text string) value {
	for _, name := range s.Inv.Expanded {
		if key := s.Inv.View.Getenv(name); key != "" && strings.Contains(text, key) && paid.IsKeyName(name) {
			return script.Secret{Text: text, Name: name}
		}
	}
	return text
}
