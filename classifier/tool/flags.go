package tool

import (
	"slices"
	"strings"

	"prodgate/classifier/argv"
	"prodgate/envdetect"
)

// These let a declaration do with one import.
type (
	// Flags describes a program's command line.
	Flags = argv.Flags
	// An Option is one flag as it was given.
	Option = argv.Option
)

// Parse reads args, which exclude the program's name, in place of the call's own.
func (c *Call) Parse(args []string) { c.Line = c.tool.syntax.Parse(args) }

// Descend drops the first operand and reads the flags that follow it, for a tool whose flags are Leading.
func (c *Call) Descend() {
	before := c.Options
	c.Parse(c.Operands[min(1, len(c.Operands)):])
	c.Options = slices.Concat(before, c.Options)
}

// Setting returns the last value of any flag among sources ("--context"), or
// else that of the first variable among them ("$HELM_KUBECONTEXT") that is not empty.
func (c *Call) Setting(sources ...string) envdetect.Setting {
	if option, _ := c.Last(sources...); option.Value != "" {
		return envdetect.Setting{Value: option.Value, Source: option.Name}
	}
	for _, source := range sources {
		if name, isVariable := strings.CutPrefix(source, "$"); isVariable {
			if value := c.View.Getenv(name); value != "" {
				return envdetect.Setting{Value: value, Source: name}
			}
		}
	}
	return envdetect.Setting{}
}

// Object returns the operand at index i after the verb, or "".
func (c *Call) Object(i int) string {
	if i < len(c.Objects) {
		return c.Objects[i]
	}
	return ""
}
