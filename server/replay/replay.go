// Package replay judges the shell calls in past transcripts again, by today's
// files. It runs nothing, stores nothing and asks no STS.
package replay

import (
	"context"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/view"
	"prodgate/server/agent"
	"prodgate/server/audit"
	"prodgate/server/transcript"
)

// A File is a transcript.
type File struct {
	Path string
	Size int64
}

// Find returns the transcripts at or below a path that have changed since then.
func Find(path string, since time.Time) ([]File, error) {
	root, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	var files []File
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path != root && !strings.HasSuffix(path, ".jsonl") {
			return err
		}
		if info, _ := os.Stat(path); info != nil && info.Mode().IsRegular() && !info.ModTime().Before(since) {
			files = append(files, File{path, info.Size()})
		}
		return nil
	})
	return files, err
}

// A Replay says what to judge, and as whom.
type Replay struct {
	Files []File
	Since time.Time
	// Caller gives the variables, and the folder for a call whose own is not recorded.
	Caller classifier.Request
	// Progress, if set, is told of each stretch of bytes that has been read.
	Progress func(bytes int)
}

// A batch ends at either bound, which with the queue's length caps the memory in flight.
const (
	batchCalls = 64
	batchBytes = 256 << 10
)

// heapGrowth is the percentage by which the heap grows between collections.
const heapGrowth = 200

// Run judges each call once, however many of the files hold it.
func (r Replay) Run(ctx context.Context) (audit.Report, error) {
	var (
		mu      sync.Mutex // guards tally
		tally   audit.Tally
		judges  sync.WaitGroup
		judge   = classifier.New()
		callers = r.callers()
		batches = make(chan []transcript.Call, 1)
	)
	// Looking for maps would be a quarter of the work, and collecting garbage in so small a heap as much again.
	envmap.Freeze(judge.Scene(ctx, r.Caller).View)
	defer debug.SetGCPercent(debug.SetGCPercent(heapGrowth))
	for range runtime.GOMAXPROCS(0) {
		judges.Go(func() {
			for batch := range batches {
				for _, call := range batch {
					stop, stopped := judgeCall(ctx, judge, callers[call.Agent], call)
					mu.Lock()
					if stopped {
						tally.Stop(stop)
					} else {
						tally.Pass(call.Time)
					}
					mu.Unlock()
				}
			}
		})
	}
	damaged, err := r.read(batches)
	close(batches)
	judges.Wait()
	tally.Damaged = damaged
	return tally.Finish(), err
}

func (r Replay) read(batches chan<- []transcript.Call) (damaged int, err error) {
	var (
		batch []transcript.Call
		size  int
		seed  = maphash.MakeSeed()
		seen  = map[uint64]struct{}{}
	)
	found := func(call transcript.Call) {
		key := maphash.Comparable(seed, [...]string{string(call.Agent), call.ID, call.Command.Text})
		if _, again := seen[key]; again || call.Time.Before(r.Since) {
			return
		}
		seen[key] = struct{}{}
		// Parts of a transcript's line would keep all of it alive.
		call.ID, call.Command.Text, call.Dir = "", strings.Clone(call.Command.Text), strings.Clone(call.Dir)
		batch, size = append(batch, call), size+len(call.Command.Text)
		if len(batch) == batchCalls || size > batchBytes {
			batches <- batch
			batch, size = nil, 0
		}
	}
	for _, file := range r.Files {
		lines, err := r.readFile(file.Path, found)
		if damaged += lines; err != nil {
			return damaged, fmt.Errorf("cannot read a transcript: %w", err)
		}
	}
	batches <- batch
	return damaged, nil
}

func (r Replay) readFile(path string, found func(transcript.Call)) (damaged int, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return transcript.ReadCalls(io.TeeReader(file, progress(r.Progress)), found)
}

type progress func(bytes int)

func (p progress) Write(read []byte) (int, error) {
	if p != nil {
		p(len(read))
	}
	return len(read), nil
}

// callers gives each agent's calls the aliases and start-up files that its shell would load in a new conversation.
func (r Replay) callers() map[agent.Name]classifier.Request {
	callers := map[agent.Name]classifier.Request{}
	v := view.New(view.NewCache(), r.Caller.Dir, r.Caller.Environ)
	for _, a := range agent.All() {
		caller := r.Caller
		caller.Shell = a.Shell(v)
		callers[a.Name] = caller
	}
	return callers
}

func judgeCall(
	ctx context.Context, judge *classifier.Classifier, request classifier.Request, call transcript.Call,
) (stop audit.Record, stopped bool) {
	defer func() {
		if recover() != nil { // the gate would have stopped it too
			stop, stopped = audit.Record{Time: call.Time, Verdict: effect.Ask.String(), Class: effect.Unread.String()}, true
		}
	}()
	request.Action, request.Offline, request.Began = call.Command, true, func() time.Time { return call.Began }
	if filepath.IsAbs(call.Dir) {
		request.Dir, request.Project = call.Dir, call.Project
	}
	j := judge.Judge(ctx, request)
	if j.Verdict == effect.Allow {
		return stop, false
	}
	return audit.Record{
		Time: call.Time, Verdict: j.Verdict.String(), Class: string(j.Class),
		Command: audit.Command(request), Effects: audit.Effects(j.Stops()),
	}, true
}
