package tool

import (
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
)

// An operand is loose if it follows a flag that the declaration does not list: it may be that flag's value.
func (c *Call) isLoose(at int) bool {
	if at < 2 || strings.HasPrefix(c.Args[at], "-") {
		return false
	}
	flag := c.Args[at-1]
	return len(flag) > 1 && flag[0] == '-' && flag != "--" && !strings.Contains(flag, "=") && !c.tool.syntax.Declares(flag)
}

// firstLoose returns the place in Args of the first of operands that is loose and not the call's last, or 0.
func (c *Call) firstLoose(operands []string) int {
	for at := 2; at < len(c.Args) && c.Args[at] != "--" && !c.tool.Flags.Raw; at++ {
		if c.isLoose(at) && slices.Contains(operands, c.Args[at]) && c.Args[at] != c.Operands[len(c.Operands)-1] {
			return at
		}
	}
	return 0
}

// looseOperand returns the place in Args of a loose operand where the verb should be, or 0.
func (c *Call) looseOperand() int { return c.firstLoose(c.Operands[:min(len(c.Operands), 2)]) }

// joinedAt returns args with the one at an index made the value of the flag before it.
func joinedAt(args []string, at int) []string {
	return slices.Concat(args[:at-1], []string{args[at-1] + "=" + args[at]}, args[at+1:])
}

// hidesChange reports whether the call's verb is loose, and a verb that changes something comes next.
func (c *Call) hidesChange() bool {
	at := c.firstLoose(c.Operands[:min(len(c.Operands), 1)])
	if at == 0 || lexicon.Words(c.Args[at-1 : at+1])[0].Text == "" {
		return false
	}
	rule := c.tool.NewCall(c.Walk, c.Child(joinedAt(c.Args, at)...)).matchRule()
	return rule != nil && rule.Impact > Read && rule.Verbs != "**" && rule.Verbs != "*"
}

// withoutLooseObject returns the call as it would be if its first loose object were a flag's value, or nil.
func (c *Call) withoutLooseObject() *Call {
	at := c.firstLoose(c.Objects)
	if at == 0 {
		return nil
	}
	other, isValue := *c, func(operand string) bool { return operand == c.Args[at] }
	other.Operands, other.Objects = slices.DeleteFunc(slices.Clone(c.Operands), isValue), slices.DeleteFunc(slices.Clone(c.Objects), isValue)
	return &other
}

// plainArgs returns the operands, then the flags that took no value: what is left to read once the declaration has had its part.
func (c *Call) plainArgs() []string {
	args := slices.Clone(c.Operands)
	for _, option := range c.Options {
		switch {
		case !option.HasValue:
			args = append(args, option.Name)
		case !c.tool.syntax.Declares(option.Name):
			args = append(args, option.Name+"="+option.Value)
		}
	}
	return args
}
