package doctor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"prodgate/server/agent"
	"prodgate/server/agent/settings"
	"prodgate/server/audit"
)

// The commands are only shown to the hook. The host is production by its name, and cannot exist.
const (
	mustDeny     = "psql -h doctor.production.invalid -d postgres -c 'DROP DATABASE doctor'"
	mustPass     = "echo prodgate doctor"
	conversation = audit.ProbeConversation
	patience     = 10 * time.Second
)

// An answer is the decision that the agent would read, or "" for none, and all that the hook printed.
type answer struct{ decision, text string }

// send runs a registration as its agent would.
func (x *examination) send(ctx context.Context, p agent.Probe, r settings.Registration, command string) (answer, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	argv := append([]string{r.Program}, r.Args...)
	if r.Line != "" && x.OS == "windows" {
		argv = []string{"powershell", "-NoProfile", "-Command", r.Line}
	} else if r.Line != "" {
		argv = []string{"/bin/sh", "-c", r.Line}
	}
	call := agent.ProbeCall{Event: r.Event, Conversation: conversation, Command: command, Dir: x.View.Dir()}
	payload, err := json.Marshal(p.Payload(call))
	if err != nil {
		return answer{}, err
	}
	var stdout, stderr bytes.Buffer
	hook := exec.CommandContext(ctx, argv[0], argv[1:]...)
	hook.Env, hook.WaitDelay = append(slices.Clone(x.environ), "CLAUDE_PROJECT_DIR="+x.ProjectDir()), time.Second
	hook.Stdin, hook.Stdout, hook.Stderr = bytes.NewReader(payload), &stdout, &stderr
	switch err := hook.Run(); {
	case ctx.Err() != nil:
		return answer{}, fmt.Errorf("it gave no answer in %v", patience)
	case err != nil:
		return answer{}, errors.New(cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	case stdout.Len() > 0 && !json.Valid(stdout.Bytes()):
		return answer{}, errors.New("its answer is not one JSON document")
	}
	return answer{gjson.Get(stdout.String(), p.Decision).Str, stdout.String()}, nil
}
