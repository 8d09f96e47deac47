package wrapper

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/general"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const erasingVerbs lexicon.Set = "delete destroy remove rm factory-reset"

var machines = tool.Tool{
	Names: "colima limactl rdctl multipass vagrant lando ddev",
	About: "manages a local virtual machine or stack, whose data goes when it is deleted; a push, Drush and WP-CLI may reach a hosted site",
	Flags: tool.Flags{Values: "-p --profile"},
	Judge: func(c *tool.Call) {
		verb := c.Operand(0)
		switch isStack := c.Name == "ddev" || c.Name == "lando"; {
		case isStack && verb == "push":
			pushStack(c)
		case isStack && slices.ContainsFunc(c.Args[1:min(len(c.Args), 3)], siteClients.Has):
			runInStack(c, c.Args[slices.IndexFunc(c.Args, siteClients.Has):])
		case !erasingVerbs.Has(verb) && (verb != "reset" || c.Name != "rdctl" || !c.Has("--factory", "--vm")):
		case c.Name == "ddev" && !c.Has("-O", "--omit-snapshot"): // it keeps a snapshot of the database
		case c.Name == "multipass" && !slices.Contains(c.Args, "-p") && !c.Has("--purge"): // it can be recovered
		default:
			eraseMachine(c, cmp.Or(c.Operand(1), c.Value("-p", "--profile")))
		}
	},
	Examples: tool.Examples{
		Allow: []string{
			"colima restart", "colima delete -f scratch", "ddev delete -y", "multipass delete builder", "vagrant halt",
			"ddev drush cr", "lando wp plugin update --all", "ddev pull pantheon", "lando push --code=dev --database=none",
		},
		Destructive: []string{"ddev exec drush @prod sql-drop -y", "lando wp @prod db reset --yes"},
		Ask: []string{
			"colima delete --force", "vagrant destroy -f", "ddev delete -yO", "multipass delete --purge builder",
			"rdctl reset --factory", "ddev push pantheon -y", "lando push --database=live",
		},
	},
}

// siteClients can act on a hosted site from inside a local stack.
const siteClients lexicon.Set = "drush wp terminus acli platform"

func runInStack(c *tool.Call, args []string) {
	outside, here := c.View, c.Scene().Here()
	c.RunIn(outside.On(&view.Remote{Outside: &outside, Locate: func() target.Target { return here }}), args...)
}

func pushStack(c *tool.Call) {
	t := target.Target{Doubt: "nothing on the line says which hosted environment " + c.Name + " pushes to"}
	if clue := general.Environment(c.Scene(), c.Args[1:]); clue.Value != "" {
		t = target.Of(clue.Kind, clue.Value, clue.Source)
	}
	c.Emit(effect.Effect{
		Impact: tool.Write, Operation: c.Name + " push", Does: "overwrites the hosted site with the local one", MayDestroy: true,
		Locate: func() target.Target { return t },
	})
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
