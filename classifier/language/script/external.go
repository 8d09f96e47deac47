package script

import (
	"slices"
	"strings"
)

// An External is something from a library whose source is not read. Its name is
// the way to it: "boto3.client().delete_table".
type External struct {
	Name   string
	Parent *External
	// Args are those of the call that gave it, if one did.
	Args *Arguments
	// Through is what the runtime has noted of the client that it was reached through.
	Through any
}

// longestName keeps a long chain of calls from growing without end.
const longestName = 400

// Member returns what x has under a name.
func (x *External) Member(name string) *External {
	if len(x.Name) > longestName && x.Parent != nil {
		x = x.Parent
	}
	return &External{Name: x.Name + "." + name, Parent: x, Through: x.Through}
}

// Called returns the result of calling x.
func (x *External) Called(args *Arguments) *External {
	if len(x.Name) > longestName {
		return x
	}
	return &External{Name: x.Name + "()", Parent: x, Args: args, Through: x.Through}
}

// Method returns the last part of the name.
func (x *External) Method() string { return x.Name[strings.LastIndexByte(x.Name, '.')+1:] }

// Root returns the module, or the global, that the name begins with.
func (x *External) Root() string {
	root, _, _ := strings.Cut(x.Name, ".")
	root, _, _ = strings.Cut(root, "(")
	return root
}

// MadeBy returns the arguments of the nearest call of one of methods on the way to x, or nil.
func (x *External) MadeBy(methods ...string) *Arguments {
	for ; x != nil; x = x.Parent {
		if x.Args != nil && slices.Contains(methods, x.Parent.Method()) {
			return x.Args
		}
	}
	return nil
}

// FirstCall returns the arguments of the first call on the way to x, which are empty if there was none.
func (x *External) FirstCall() *Arguments {
	var first *Arguments
	for ; x != nil; x = x.Parent {
		if x.Args != nil {
			first = x.Args
		}
	}
	if first == nil {
		return Positional()
	}
	return first
}
