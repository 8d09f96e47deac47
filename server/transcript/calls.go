package transcript

import (
	"bytes"
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"prodgate/classifier"
	"prodgate/envdetect/view"
	"prodgate/server/agent"
	"prodgate/server/lines"
)

// A Call is a shell command that an agent asked to run.
type Call struct {
	Agent agent.Name
	// ID is the same in every copy of the call.
	ID      string
	Time    time.Time
	Command classifier.Command
	// Dir is where it ran, and Project where the conversation started. Both are
	// empty if the transcript does not say.
	Dir, Project string
	// Began is when the conversation began.
	Began time.Time
}

// Folders returns where the agents keep their transcripts.
func Folders(v view.View) []string {
	var folders []string
	for _, a := range agent.All() {
		for _, pattern := range a.Layout.Transcripts {
			folders = append(folders, v.Glob(a.Layout.User(v, pattern))...)
		}
	}
	return folders
}

type callReader struct {
	agents       []*agent.Agent
	dir, project string
	began        time.Time
	found        func(Call)
}

// ReadCalls hands found each shell call in any agent's transcript, and
// returns how many lines were damaged.
func ReadCalls(transcript io.Reader, found func(Call)) (damaged int, err error) {
	r := callReader{agents: agent.All(), found: found}
	for line, err := range lines.Forward(transcript) {
		if err != nil {
			return damaged, err
		}
		if lines.Valid(line) {
			r.read(line)
		} else {
			damaged++
		}
	}
	return damaged, nil
}

func (r *callReader) read(line []byte) {
	if r.began.IsZero() {
		r.began = timestamp(gjson.ParseBytes(line)).Time()
	}
	holds := func(mark string) bool { return bytes.Contains(line, []byte(mark)) }
	for _, a := range r.agents {
		if !slices.ContainsFunc(a.Transcript.Marks, holds) {
			continue
		}
		record := gjson.ParseBytes(line)
		dir, calls := a.Transcript.Calls(record)
		r.enter(dir)
		for _, call := range calls {
			r.add(a.Name, call, record.Get("timestamp"))
		}
		if dir != "" || len(calls) > 0 { // the file is this agent's, so the others' marks need no search
			r.agents = []*agent.Agent{a}
			return
		}
	}
}

func (r *callReader) enter(dir string) {
	if dir != "" && dir != r.dir {
		r.dir = strings.Clone(dir) // or it would keep its whole line alive
		r.project = cmp.Or(r.project, r.dir)
	}
}

func (r *callReader) add(name agent.Name, call agent.PastCall, stamp gjson.Result) {
	if call.Command.Text == "" {
		return
	}
	if !filepath.IsAbs(call.Dir) {
		call.Dir = filepath.Join(r.dir, call.Dir)
	}
	if call.ID == "" {
		call.ID = stamp.Str + call.Command.Text
	}
	r.found(Call{Agent: name, ID: call.ID, Time: stamp.Time(), Command: call.Command, Dir: call.Dir, Project: r.project, Began: r.began})
}
