package wrapper

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const erasingVerbs lexicon.Set = "delete destroy remove rm factory-reset"

var machines = tool.Tool{
	Names: "colima limactl rdctl multipass vagrant lando ddev",
	About: "manages a local virtual machine or stack, whose data goes when it is deleted",
	Flags: tool.Flags{Values: "-p --profile"},
	Judge: func(c *tool.Call) {
		verb := c.Operand(0)
		switch {
		case !erasingVerbs.Has(verb) && (verb != "reset" || c.Name != "rdctl" || !c.Has("--factory", "--vm")):
		case c.Name == "ddev" && !c.Has("-O", "--omit-snapshot"): // it keeps a snapshot of the database
		case c.Name == "multipass" && !slices.Contains(c.Args, "-p") && !c.Has("--purge"): // it can be recovered
		default:
			eraseMachine(c, cmp.Or(c.Operand(1), c.Value("-p", "--profile")))
		}
	},
	Examples: tool.Examples{
		Allow: []string{"colima restart", "colima delete -f scratch", "ddev delete -y", "multipass delete builder", "vagrant halt"},
		Ask: []string{
			"colima delete --force", "vagrant destroy -f", "ddev delete -yO", "multipass delete --purge builder",
			"rdctl reset --factory",
		},
	},
}

func eraseMachine(c *tool.Call, name string) {
	c.Emit(effect.Effect{
		Impact: tool.Destructive, Operation: c.Name + " " + c.Operand(0), Does: "deletes, with all its data, a " + c.Name + " environment",
		Erases: target.Clue{Kind: target.Volume, Value: cmp.Or(name, view.Unknown)},
	})
}

// orbVerbs are OrbStack's own. Any other word is a program to run in a machine.
const orbVerbs lexicon.Set = `add clone config create debug default docker doctor export import info k8s list login logout logs ls new
	pull push rename report restart serial ssh start status stop top update usb version`

var orb = tool.Tool{
	Names: "orb orbctl", About: "manages OrbStack, or runs a command in one of its machines, which share the user's files",
	Flags: tool.Flags{Values: "-m --machine -u --user -w --workdir", Leading: true},
	Judge: func(c *tool.Call) {
		switch verb := c.Operand(0); {
		case verb == "reset", verb == "delete" || c.Name == "orbctl" && verb == "rm":
			names := slices.DeleteFunc(slices.Clone(c.Operands[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
			for _, name := range append(names, "")[:max(len(names), 1)] {
				eraseMachine(c, name)
			}
		case verb == "run" || verb == "exec" || verb == "shell":
			c.Descend()
			run(c, c.View, c.Operands)
		case !orbVerbs.Has(verb) && c.Name == "orb":
			run(c, c.View, c.Operands)
		}
	},
	Examples: tool.Examples{
		Allow: []string{"orb restart docker", "orb delete -f scratch"}, Ask: []string{"orbctl reset", "orb delete -f scratch builder"},
		Destructive: []string{"orb -m builder " + danger, "orbctl run -u root " + danger},
	},
}
