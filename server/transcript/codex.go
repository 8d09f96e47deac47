package transcript

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier"
	"prodgate/envdetect/shellword"
	"prodgate/server/agent"
)

// readCodex trusts only the UserMessage event: items in the "user" role include injected context.
func readCodex(record gjson.Result) reading {
	payload := record.Get("payload")
	item := payload.Get("item")
	if record.Get("type").Str != "event_msg" || !item.Exists() {
		return reading{}
	}
	read := reading{turn: payload.Get("turn_id").Str}
	if item.Get("type").Str == "UserMessage" {
		read.message = &Message{ID: cmp.Or(item.Get("id").Str, read.turn), Text: textOf(item.Get("content"))}
	}
	return read
}

func isCodexSubagent(path string) bool {
	return head(path, func(record gjson.Result) gjson.Result { return record }).Get("payload.source.subagent").Exists()
}

func (r *callReader) codex(record gjson.Result) {
	payload := record.Get("payload")
	switch kind := record.Get("type").Str; {
	case kind == "session_meta" || kind == "turn_context":
		r.enter(payload.Get("cwd").Str)
	case kind != "response_item":
	case payload.Get("type").Str == "function_call":
		arguments := gjson.Parse(payload.Get("arguments").Str)
		var text string
		switch payload.Get("name").Str {
		case "exec_command":
			text = arguments.Get("cmd").Str
		case "shell", "shell_command":
			text = commandLine(arguments.Get("command"))
		}
		r.add(agent.Codex, payload.Get("call_id").Str, record, arguments.Get("workdir").Str, classifier.Command{Text: text})
	default:
		if context := payload.Get("content.0.text").Str; strings.HasPrefix(context, "<environment_context>") {
			r.enter(between(context, "<cwd>", "</cwd>"))
		}
	}
}

// commandLine returns a command that is given as a line, or as a program's arguments.
func commandLine(command gjson.Result) string {
	if !command.IsArray() {
		return command.Str
	}
	var words []string
	for _, word := range command.Array() {
		words = append(words, word.Str)
	}
	return shellword.Quote(words...)
}
