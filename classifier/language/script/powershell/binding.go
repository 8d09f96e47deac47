package powershell

import (
	"slices"
	"strings"

	"prodgate/classifier/language/listing"
	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
)

// A signature lists a command's parameters, in lower case.
type signature struct{ positional, named, switches []string }

// parseSignature reads "positional… | named… | switches…".
func parseSignature(text string) signature {
	parts := strings.Split(text+"||", "|")
	return signature{strings.Fields(parts[0]), strings.Fields(parts[1]), strings.Fields(parts[2])}
}

// common are the parameters that every cmdlet has. A command's own win a shared prefix.
var common = signature{
	named: []string{
		"erroraction", "ea", "errorvariable", "ev", "warningaction", "wa", "informationaction", "outvariable", "ov",
		"progressaction", "pipelinevariable",
	},
	switches: []string{"whatif", "confirm", "verbose", "debug"},
}

// complete returns the parameter that a prefix stands for, or "".
func (s signature) complete(prefix string) string {
	all := slices.Concat(s.positional, s.named, s.switches)
	if slices.Contains(all, prefix) {
		return prefix
	}
	all = slices.DeleteFunc(all, func(name string) bool { return !strings.HasPrefix(name, prefix) })
	if len(all) == 1 {
		return all[0]
	}
	return ""
}

// bind reports false where the words are meant for the program of the same name,
// as in rm -rf, which is what runs outside Windows.
func (c *command) bind(s signature) bool {
	extra := c.bindLoosely(s)
	if !isProgramToo(c.name) {
		return true
	}
	if name := strings.ToLower(c.name); name == "curl" || name == "wget" {
		return slices.ContainsFunc(c.words, func(w word) bool {
			return lexicon.Set("-uri -method -outfile -body").Has(strings.ToLower(w.parameter))
		})
	}
	isLongFlag := func(w word) bool { return strings.HasPrefix(script.Text(w.value), "--") }
	return len(extra) == 0 && !slices.ContainsFunc(c.words, isLongFlag)
}

// bindLoosely fills c.bound, and returns the words that no parameter takes.
func (c *command) bindLoosely(s signature) (extra []value) {
	c.bound = &object{}
	var operands []value
	for i := 0; i < len(c.words); i++ {
		w := c.words[i]
		if w.parameter == "" {
			operands = append(operands, w.value)
			continue
		}
		prefix, owner := strings.ToLower(w.parameter[1:]), s
		name := s.complete(prefix)
		if name == "" {
			name, owner = common.complete(prefix), common
		}
		switch {
		case name == "":
			operands = append(operands, unbound(w.parameter))
			continue
		case w.value != nil:
		case slices.Contains(owner.switches, name):
			w.value = true
		case i+1 < len(c.words):
			i++
			w.value = c.words[i].value
		}
		c.bound.Put(name, w.value)
	}
	free := slices.DeleteFunc(slices.Clone(s.positional), func(name string) bool {
		return c.bound.Find(name) != nil || name == "path" && c.bound.Find("literalpath") != nil
	})
	for _, operand := range operands {
		if name, isParameter := operand.(unbound); isParameter {
			extra = append(extra, string(name))
		} else if len(free) == 0 {
			extra = append(extra, operand)
		} else {
			c.bound.Own(free[0]).Value, free = operand, free[1:]
		}
	}
	return extra
}

// unbound is a parameter that the command does not declare.
type unbound string

// arg returns the value of the first of the parameters that was given, or nil.
func (c *command) arg(parameters ...string) value { return c.bound.Get(parameters...) }

func (c *command) text(parameters ...string) string { return script.Text(c.arg(parameters...)) }

func (c *command) path(parameters ...string) string { return c.windowsPath(c.arg(parameters...)) }

func (s *shell) windowsPath(v value) string { return listing.WindowsPath(s.View, script.Text(v)) }

// isOn takes a switch whose value is unknown to be on.
func (c *command) isOn(parameter string) bool { return script.MayHold(c.arg(parameter)) }

// onlyPretends reports -WhatIf, which $WhatIfPreference turns on for the cmdlets that change items.
func (c *command) onlyPretends() bool {
	given := c.arg("whatif")
	if given == nil && !strings.HasPrefix(cmdletName(c.name), "invoke-") && !strings.HasPrefix(cmdletName(c.name), "start-") {
		given = c.Scope.Get("whatifpreference")
	}
	return script.TruthOf(given) == script.Yes
}
