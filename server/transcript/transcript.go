// Package transcript reads what the agents record of their conversations: what
// the person said, when it began, and which commands were called and have ended.
package transcript

import (
	"bytes"
	"io"
	"os"
	"time"

	"github.com/tidwall/gjson"

	"prodgate/envdetect/view"
	"prodgate/server/agent"
	"prodgate/server/lines"
)

// A Message is something that the person said.
type Message struct {
	// ID tells it from another message with the same words.
	ID, Text string
}

// ShowsSpeaker reports whether the event's transcript can show that a person spoke.
func ShowsSpeaker(e *agent.Event) bool {
	format := agent.Named(e.Agent).Transcript
	if e.Transcript == "" || format.Speech == nil {
		return false
	}
	first := func() gjson.Result {
		return head(e.Transcript, func(record gjson.Result) gjson.Result { return record })
	}
	return format.Delegated == nil || !format.Delegated(e, first)
}

// The file lags behind the conversation. Nothing shows whether a message typed
// in the middle of a turn is still on its way, so that wait is the shorter one.
const (
	turnPatience    = 800 * time.Millisecond
	midTurnPatience = 200 * time.Millisecond
	pollInterval    = 10 * time.Millisecond
	// maxLookBack bounds the search for the latest message.
	maxLookBack = 64 << 20
)

// Latest returns the person's latest message, or the zero Message. It waits
// briefly for the file to catch up, or for a message that is wanted.
func Latest(e *agent.Event, wanted func(text string) bool) Message {
	if !ShowsSpeaker(e) {
		return Message{}
	}
	var (
		latest   Message
		caughtUp bool
		seen     int64
	)
	for began := time.Now(); ; time.Sleep(pollInterval) {
		if file, size := open(e.Transcript); file != nil {
			if size != seen {
				latest, caughtUp = lookBack(e, file, size)
			}
			seen = size
			_ = file.Close() // it was only read
		}
		switch waited := time.Since(began); {
		case caughtUp && (wanted(latest.Text) || waited > midTurnPatience):
			return latest
		case waited > turnPatience:
			return Message{} // the message before would pass for the latest
		}
	}
}

func lookBack(e *agent.Event, file io.ReaderAt, size int64) (latest Message, caughtUp bool) {
	found, budget := false, maxLookBack
	caughtUp = e.Prompt == ""
	for line := range lines.Backward(file, size) {
		if budget -= len(line); budget < 0 || found && caughtUp {
			break
		}
		if found && !bytes.Contains(line, []byte(e.Prompt)) || !lines.Valid(line) {
			continue
		}
		read := agent.Named(e.Agent).Transcript.Speech(gjson.ParseBytes(line))
		caughtUp = caughtUp || read.Turn == e.Prompt
		if read.Spoke && !found {
			latest, found = Message{read.ID, read.Text}, true
		}
	}
	return latest, caughtUp
}

// open returns nil for anything but a regular file: a pipe would never open.
func open(path string) (*os.File, int64) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0
	}
	file, _ := os.Open(path)
	return file, info.Size()
}

// head returns what pick first finds among a transcript's opening records.
func head(path string, pick func(record gjson.Result) gjson.Result) gjson.Result {
	const maxHead = 4 << 20
	file, _ := open(path)
	if file == nil {
		return gjson.Result{}
	}
	defer file.Close()
	for line := range lines.Forward(io.LimitReader(file, maxHead)) {
		if lines.Valid(line) {
			if found := pick(gjson.ParseBytes(line)); found.Exists() {
				return found
			}
		}
	}
	return gjson.Result{}
}

func timestamp(record gjson.Result) gjson.Result {
	if start := record.Get("startTime"); start.Exists() {
		return start
	}
	return record.Get("timestamp")
}

// Began returns when the event's conversation began, or the zero time.
func Began(e *agent.Event, v view.View) time.Time {
	path := e.Transcript
	if a := agent.Named(e.Agent); path == "" && a.Transcript.Path != nil {
		path = v.Abs(a.Transcript.Path(e, v))
	}
	return head(path, timestamp).Time()
}

// Ended reports whether the last records of the event's transcript hold the result of a call with the event's id.
func Ended(e *agent.Event) bool {
	const lastRecords = 64
	file, size := open(e.Transcript)
	if file == nil {
		return false
	}
	defer file.Close()
	read := 0
	for line := range lines.Backward(file, size) {
		has := func(text string) bool { return bytes.Contains(line, []byte(`"`+text+`"`)) }
		if has(e.Call) && (has("tool_result") || has("function_call_output") || has("custom_tool_call_output")) {
			return true
		}
		if read++; read == lastRecords {
			break
		}
	}
	return false
}
