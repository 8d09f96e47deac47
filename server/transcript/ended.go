package transcript

import (
	"bytes"

	"prodgate/server/agent"
	"prodgate/server/lines"
)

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
