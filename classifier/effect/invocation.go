package effect

import "prodgate/envdetect/view"

// An Invocation is one program about to start. Any of its strings may hold view.Unknown.
type Invocation struct {
	// Args holds the program and its arguments.
	Args []string
	View view.View
	// Stdin is the text on standard input, if HasStdin says that a pipe, a file
	// or a here-document supplies any.
	Stdin    string
	HasStdin bool
	Output   Output
	// Skimmed says that nothing depends on the text of the output, though it is
	// Piped or Kept: it only passes through filters, or is thrown away.
	Skimmed bool
	// Expanded names the variables whose values went into Args or Stdin.
	Expanded []string
	Origin   *Origin
}

// NeedsStdout reports whether anything depends on the text that inv prints.
func (inv *Invocation) NeedsStdout() bool { return inv.Output != Shown && !inv.Skimmed }

// Output says where an invocation's standard output goes.
type Output uint8

const (
	// Shown output reaches the agent.
	Shown Output = iota
	// Piped output goes to another program, which may show it.
	Piped
	// Kept output goes to a variable or a file.
	Kept
)

// An Origin is a command's place in the source.
type Origin struct {
	// Text is the command as written.
	Text string `json:"text"`
	// File is the absolute path of the script that holds it, or "" for the typed line.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Marker is the value of a PRODGATE_OK assignment written before this very command.
	Marker string `json:"marker,omitempty"`
	// Times is how often the loops around it run it; 0 means once.
	Times int `json:"-"`
	// Printers are the commands whose output, in its words or its input, could not be worked out.
	Printers []Invocation `json:"-"`
	// Guessed marks text that may never run as a command. What it does asks, and is never denied.
	Guessed bool `json:"-"`
	// Again marks a further reading of turns that are counted already.
	Again bool `json:"-"`
	// Parent is the command that runs this one.
	Parent *Origin `json:"parent,omitempty"`
}

// Marked returns the nearest command, from o outwards, that has a marker, or nil.
func (o *Origin) Marked() *Origin {
	for o != nil && o.Marker == "" {
		o = o.Parent
	}
	return o
}

// IsGuess reports whether o, or a command that runs it, is Guessed.
func (o *Origin) IsGuess() bool { return o != nil && (o.Guessed || o.Parent.IsGuess()) }

// Within reports whether o, or a command that runs it, has that text.
func (o *Origin) Within(text string) bool {
	for o != nil && o.Text != text {
		o = o.Parent
	}
	return o != nil
}

// A Script is source text for a shell.
type Script struct {
	// Text is the source; if it is empty, File is read.
	Text string
	// File and Line say where the source begins.
	File string
	Line int
	// Zsh asks for that dialect in place of bash's.
	Zsh bool
	// Startup are files that the shell sources first, as for -l and -i.
	Startup []string
	// ErrExit starts the shell as with -e.
	ErrExit bool
}

// Multiply returns the product of two counts, where 0 means once.
func Multiply(a, b int) int { return min(max(a, 1)*max(b, 1), Unbounded) }
