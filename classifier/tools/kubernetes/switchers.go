package kubernetes

import (
	"strings"

	"prodgate/classifier/tool"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/view"
)

var kubectx = &tool.Tool{
	Names:  "kubectx kubectl-ctx",
	About:  "Switches the current context for the rest of the line, and for other terminals.",
	Target: client{}.target,
	Judge: func(c *tool.Call) {
		switch to, from, renames := strings.Cut(c.Operand(0), "="); {
		case c.On("-c", "--current"):
			printContext(c)
		case len(c.Options) > 0 || to == "":
		case renames && from == ".":
			c.View = kube.RenameContext(c.View, "", kube.CurrentContext(c.View, ""), to)
		case renames:
			c.View = kube.RenameContext(c.View, "", from, to)
		default:
			switchContext(c, to)
		}
	},
	Harmless: true,
	Examples: tool.Examples{
		Read:        []string{"kubectx", "kubectx prod", "kubectx -d prod"},
		NonProd:     []string{"kubectx -d prod; kubectl delete ns store", "kubectx prod && kubectl get ns && kubectx - && kubectl delete ns store"},
		Destructive: []string{"kubectx oncall; kubectl delete ns store", "kubectl ctx prod && helm uninstall web"},
		Unknown:     []string{"kubectx - && kubectl delete ns store"},
	},
}

var previousContextFact = view.TextFact("previous kube context")

// switchContext remembers the context that it leaves, to which "-" returns.
func switchContext(c *tool.Call, to string) {
	if previous, ok := previousContextFact.Get(c.View, ""); to == "-" && ok {
		to = previous
	} else if to == "-" {
		to = strings.TrimSpace(c.Input(c.View.Home(".kube", "kubectx")))
	}
	c.View = previousContextFact.Set(c.View, "", kube.CurrentContext(c.View, ""))
	useContext(c, to)
}

var kubens = &tool.Tool{
	Names:  "kubens kubectl-ns",
	About:  "Switches the current namespace for the rest of the line, and for other terminals.",
	Target: client{}.target,
	Judge: func(c *tool.Call) {
		if len(c.Operands) > 0 {
			useNamespace(c, orPrevious(c.Operand(0)))
		}
	},
	Harmless: true,
	Examples: tool.Examples{
		Read:        []string{"kubens ledger", "kubens -c"},
		NonProd:     []string{"kubens ledger && kubectl -n web delete pvc cache"},
		Destructive: []string{"kubens ledger && kubectl delete pvc cache"},
	},
}

var kubie = &tool.Tool{
	Names: "kubie",
	About: "Runs a command in another context and namespace.",
	Flags: tool.Flags{Leading: true},
	Judge: func(c *tool.Call) {
		if c.Operand(0) != "exec" {
			return
		}
		c.Parse(c.Operands[1:])
		if len(c.Operands) > 2 {
			context := strings.ReplaceAll(c.Operand(0), "*", view.Unknown)
			child := c.Child(c.Operands[2:]...)
			if child.Args[0] == "--" && len(child.Args) > 1 {
				child.Args = child.Args[1:]
			}
			child.View = kube.SetNamespace(kube.UseContext(c.View, "", context), "", context, c.Operand(1))
			c.Stdout = c.Walk.Run(child).Stdout // the switch ends with the command
		}
	},
	Harmless: true,
	Examples: tool.Examples{
		NonProd:     []string{"kubie exec prod web kubectl get pods; kubectl delete ns store"},
		Destructive: []string{"kubie exec oncall web kubectl delete pvc data"},
	},
}
