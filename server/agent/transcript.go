package agent

import (
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier"
	"prodgate/envdetect/view"
)

// A Transcript says how to read the records that an agent keeps of a conversation,
// one to a line. Any of its functions may be nil.
type Transcript struct {
	// Path finds the file, for an agent whose events do not name it.
	Path func(e *Event, v view.View) string
	// Speech reads what a record tells of the person. Nil means that nothing shows that a person spoke.
	Speech func(record gjson.Result) Speech
	// Delegated reports, given the first record, a transcript whose "user" is another agent.
	Delegated func(e *Event, first func() gjson.Result) bool
	// Calls returns the folder that a record moves to, if any, and its shell calls.
	// It gets only the lines that hold one of Marks: most bytes are tools' output.
	Calls func(record gjson.Result) (dir string, calls []PastCall)
	Marks []string
}

// Speech is what one record tells of the person's turn.
type Speech struct {
	// Turn is the id of the turn whose prompt is in the file by this record.
	Turn string
	// Spoke is set if the record is the person's message, with an ID and a Text.
	Spoke    bool
	ID, Text string
}

// A PastCall is a shell command in a transcript. Its Dir may be relative, or empty.
type PastCall struct {
	ID, Dir string
	Command classifier.Command
}

// textOf returns a content's text, whether it is a string or blocks.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, block := range content.Array() {
		if block.Get("type").Str == "text" {
			texts = append(texts, block.Get("text").Str)
		}
	}
	return strings.Join(texts, "\n")
}

func between(text, before, after string) string {
	_, text, _ = strings.Cut(text, before)
	text, _, _ = strings.Cut(text, after)
	return text
}
