package library

import (
	"slices"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/view"
)

// minimist evaluates the parser that takes any option, whether it was declared or not.
func minimist(c *Call) value {
	words, settings := c.Sequence(c.Arg(0)), &object{}
	c.Merge(settings, c.Arg(1))
	if !words.IsExact() || settings.Get("alias") != nil {
		return unknown
	}
	return c.parseLoosely(script.Texts(words), settings.Get("default"), script.Texts(settings.Get("boolean")))
}

func yargs(c *Call) value {
	if lexicon.Set("parse parseSync parseAsync").Has(c.Callee.Method()) {
		return c.yargsValues(c.Callee)
	}
	return c.handle()
}

// yargsValues returns the options of a chain of declarations that has no command in it.
func (s *Session) yargsValues(chain *external) value {
	defaults, words := &object{}, slices.Clone(s.parsed.words[min(2, len(s.parsed.words)):])
	var switches []string
	for x := chain; x != nil; x = x.Parent {
		if x.Args == nil || lexicon.Set("yargs usage help strict version example scriptName demandOption").Has(x.Parent.Method()) || x.Parent.Parent == nil {
			continue
		}
		declared, isTable := x.Args.Arg(0).(*object)
		if !lexicon.Set("option options").Has(x.Parent.Method()) {
			return unknown
		} else if !isTable {
			declared = &object{}
			declared.Put(script.Text(x.Args.Arg(0)), x.Args.Arg(1))
		}
		for name, option := range declared.Entries {
			if at := slices.Index(words, "-"+script.Text(script.Field(option, "alias"))); at >= 0 {
				words[at] = "--" + name
			}
			if defaults.Put(name, script.Field(option, "default")); script.Field(option, "type") == "boolean" {
				switches = append(switches, name)
			}
		}
	}
	return s.parseLoosely(words, defaults, switches)
}

func (s *Session) parseLoosely(words []string, defaults value, switches []string) value {
	if !view.Known(strings.Join(words, "")) {
		return unknown
	}
	values, operands := &object{}, &list{}
	s.Merge(values, defaults)
	for i := 0; i < len(words); i++ {
		name, attached, isAttached := strings.Cut(strings.TrimLeft(words[i], "-"), "=")
		name, isOff := strings.CutPrefix(name, "no-")
		switch {
		case !strings.HasPrefix(words[i], "-"):
			operands.Items = append(operands.Items, words[i])
		case isAttached && !slices.Contains(switches, name):
			values.Put(name, attached)
		case i+1 < len(words) && !isOff && !strings.HasPrefix(words[i+1], "-") && !slices.Contains(switches, name):
			i++
			values.Put(name, words[i])
		default:
			values.Put(name, !isOff && attached != "false")
		}
	}
	for name, v := range values.Entries {
		values.Put(camel(strings.ReplaceAll(name, "-", "_")), v)
		values.Put(strings.ReplaceAll(name, "-", "_"), v)
	}
	values.Put("_", operands)
	return values
}
