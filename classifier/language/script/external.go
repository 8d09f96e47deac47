package script

import (
	"slices"
	"strings"
)

// An external is something from a library whose source is not read. Its name is
// the way to it: "boto3.client().delete_table".
type external struct {
	name   string
	parent *external
	// args are those of the call that gave it, if one did.
	args *arguments
	// through is what the runtime has noted of the client that it was reached through.
	through any
}

// longestName keeps a long chain of calls from growing without end.
const longestName = 400

func (x *external) member(name string) *external {
	if len(x.name) > longestName && x.parent != nil {
		x = x.parent
	}
	return &external{name: x.name + "." + name, parent: x, through: x.through}
}

func (x *external) called(args *arguments) *external {
	if len(x.name) > longestName {
		return x
	}
	return &external{name: x.name + "()", parent: x, args: args, through: x.through}
}

// method returns the last part of the name.
func (x *external) method() string { return x.name[strings.LastIndexByte(x.name, '.')+1:] }

// root returns the module, or the global, that the name begins with.
func (x *external) root() string { return x.name[:strings.IndexAny(x.name+".", ".(")] }

// madeBy returns the arguments of the nearest call of one of methods on the way to x, or nil.
func (x *external) madeBy(methods ...string) *arguments {
	for ; x != nil; x = x.parent {
		if x.args != nil && slices.Contains(methods, x.parent.method()) {
			return x.args
		}
	}
	return nil
}

// firstCall returns the arguments of the first call on the way to x, which are empty if there was none.
func (x *external) firstCall() *arguments {
	first := positional()
	for ; x != nil; x = x.parent {
		if x.args != nil {
			first = x.args
		}
	}
	return first
}
