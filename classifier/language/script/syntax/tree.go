// Package syntax parses Python, JavaScript, TypeScript and PowerShell into one small tree,
// which keeps only what bears on the calls that a program makes.
package syntax

// A Kind is a sort of node. Each one's comment gives its Text and Kids.
type Kind uint8

// The kinds. Statements and expressions are not told apart.
const (
	Other     Kind = iota // evaluates Kids; its own value is unknown
	Name                  // Text
	String                // Text, unescaped
	Number                // Text
	Template              // the parts to join
	List                  // items
	Object                // Entry and Spread nodes
	Entry                 // key, value
	Spread                // Text is "*" or "**"; the value
	Keyword               // Text is an argument's name; the value
	Member                // Text is the name; the owner
	Index                 // owner, key
	Slice                 // owner, from, to
	Call                  // Text is "`" for a tagged template; callee, arguments…
	Not                   // operand
	Binary                // Text is the operator; left, right
	Import                // Text is the module
	Assign                // Text is "let" to declare, or "++" or "--"; target, value, and its own value beforehand for a postfix
	Outer                 // Text names a variable of an enclosing scope
	Function              // Text is the name; a List of parameters, the body
	Class                 // Text is the name; a List of bases, the body
	Decorated             // a Function or Class, decorators…
	Block                 // Text is "scope" if it has variables of its own; statements
	If                    // condition, then, else
	Loop                  // Text is "keys" for for-in, or "switch"; target, sequence, body
	While                 // condition, body
	Collect               // a comprehension: the Loop whose Emit nodes give the items
	Emit                  // an item of a comprehension or a generator
	Try                   // body, then what always follows it, handlers…
	With                  // context managers, each of which may be an Assign, then the body
	Return                // value
	Jump                  // Text is "break" or "continue"
	Raise                 // what is raised or thrown

	// The rest are PowerShell's, whose names are all in lower case.
	Pipeline  // an expression or a Command, then Commands
	Command   // Text is "." to run in the caller's scope; the name, then arguments, Parameters and Redirects
	Parameter // Text as written, such as "-Force"; the value after a colon
	Redirect  // Text is ">" or ">>" for the output, and begins with "2" for any other stream; the file
	Output    // a value that a statement writes to the pipeline
	Capture   // Text is "@" if the value is always an array; the statements whose output is the value
)

// A Node is a piece of a program. A missing part is nil. Trees are shared
// between requests, so nothing may change one.
type Node struct {
	Kind Kind
	Text string
	Kids []*Node
	// Start and End are offsets in the source.
	Start, End, Line int32

	height int32
}

// A Program is a parsed file. Statements that could not be parsed are left out.
type Program struct {
	Source string
	Body   *Node
	// SkippedLine is the line of the first statement that was left out, or 0.
	SkippedLine int
	// Skipped holds the text of each.
	Skipped []string
	// TooDeep reports that one was left out for nesting deeper than MaxNesting.
	TooDeep bool
	// IsBinary reports a file that is compiled, packed or encrypted, and so has no Source.
	IsBinary bool
}

// MaxNesting bounds the height of a tree, and so the stack of whatever walks it.
const MaxNesting = 500
