package agent

import (
	"runtime"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier"
	"prodgate/envdetect/view"
)

// A Way is how variables get into one command's shell, with its text and so the agent's permission rules left alone.
type Way uint8

const (
	// NoWay is that of most agents and tools.
	NoWay Way = iota
	// ByEnvFile is Claude Code's: every shell sources a file that a hook wrote at SessionStart.
	ByEnvFile
	// ByAnswer is that of a plugin which sets the variables that the answer holds.
	ByAnswer
)

// CanWithhold reports whether an agent has a Way.
func CanWithhold(name Name) bool { return name == Claude || name == OpenCode || name == Kilo }

// WayIn returns the way into the shell of the event's command.
func (e *Event) WayIn() Way {
	switch _, isCommand := e.Request.Action.(classifier.Command); {
	case !isCommand || e.Conversation == "" || e.Call == "" || runtime.GOOS == "windows":
	case e.Agent == Claude && e.Tool == "Bash":
		return ByEnvFile
	case CanWithhold(e.Agent) && e.Tool == "bash":
		return ByAnswer
	}
	return NoWay
}

// EnvFile returns the file of ByEnvFile at SessionStart, or "".
func (e *Event) EnvFile() string {
	if file := e.view.Getenv("CLAUDE_ENV_FILE"); e.Agent == Claude && e.Conversation != "" && strings.Contains(file, e.Conversation) {
		return file
	}
	return "" // any other is the user's own
}

// ClaudeMayRewrite reports whether another hook of Claude Code's sees its commands. It could replace one unseen.
func ClaudeMayRewrite(v view.View, project string) bool {
	return slices.ContainsFunc(awaitedHooks(v, project, "PreToolUse", "Bash"), func(hook gjson.Result) bool {
		return !strings.Contains(hook.Get("command").Str, "prodgate-hook")
	})
}

// Particulars are the parts of an event that only a swap needs.
type Particulars struct {
	// HeedsVariables says that the plugin has set a command's variables in this conversation.
	HeedsVariables bool
	// Compacted marks a SessionStart in the middle of a conversation.
	Compacted bool
	// Running marks a command that goes on in the background. Output is what one that has ended printed.
	Running bool
	Output  string
}

// ReadParticulars takes the hook's input.
func ReadParticulars(input []byte) Particulars {
	payload := parse(input)
	response := payload.get("tool_response")
	return Particulars{
		HeedsVariables: payload.get("input").Get("heedsVariables").Bool(),
		Compacted:      payload.get("source").Str == "compact",
		Running:        payload.get("tool_input").Get("run_in_background").Bool() || response.Get("backgroundTaskId").Exists(),
		Output:         response.String() + payload.get("error").Str,
	}
}

// PassWith is Answer for a call that passes ByAnswer, with variables as NAME=value.
func (e *Event) PassWith(variables, notices []string) []byte {
	env := document{}
	for _, pair := range variables {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	return document{"env": env}.with("notice", strings.Join(notices, "\n")).bytes()
}

// Inform returns what the hook prints to give the model text after a command.
func (e *Event) Inform(text string) []byte {
	if e.WayIn() == ByAnswer {
		return e.Greet(text)
	}
	event := "PostToolUse"
	if e.Failed {
		event = "PostToolUseFailure"
	}
	return document{"hookSpecificOutput": document{"hookEventName": event, "additionalContext": text}}.bytes()
}
