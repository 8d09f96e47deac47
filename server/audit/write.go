package audit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"go.uber.org/zap/zapcore"

	"prodgate/classifier/redact"
	"prodgate/server/private"
)

const (
	currentName = "audit.jsonl"
	// The log is rotated past fileBytes, and keeps oldFiles beside the current one.
	fileBytes = 32 << 20
	oldFiles  = 15

	// Passes wait for batchDelay, or until there are batchSize of them. A stop
	// waits for the passes before it to be written, so a batch is small.
	batchDelay = 250 * time.Millisecond
	batchSize  = 8
)

// A Writer appends to the logs in any number of state folders, beside any number
// of other processes. The zero value is ready, and is safe for concurrent use.
type Writer struct {
	// Failed, if set, is told why a batch of passes was lost.
	Failed func(error)

	queueMu sync.Mutex // guards queue; never held while writing
	queue   []entry

	writeMu sync.Mutex // keeps records in order, and guards the rest
	encoder zapcore.Encoder
	batch   []byte
	torn    bool  // the last write may have ended in the middle of a line
	limit   int64 // stands in for fileBytes in tests
}

type entry struct {
	state  string
	record func() Record
}

// Write appends a record now, after any that wait.
func (w *Writer) Write(state string, record Record) error {
	return w.drain(entry{state, func() Record { return record }})
}

// Later appends a record within a moment. Even making it is put off, so that it
// does not compete with the hook that is about to exit.
func (w *Writer) Later(state string, record func() Record) {
	w.queueMu.Lock()
	w.queue = append(w.queue, entry{state, record})
	waiting := len(w.queue)
	w.queueMu.Unlock()
	if waiting == 1 {
		time.AfterFunc(batchDelay, w.Flush)
	} else if waiting >= batchSize {
		w.Flush()
	}
}

// Flush appends the records that wait.
func (w *Writer) Flush() {
	if err := w.drain(); err != nil && w.Failed != nil {
		w.Failed(err)
	}
}

func (w *Writer) drain(more ...entry) (err error) {
	w.writeMu.Lock()
	defer w.writeMu.Unlock()
	defer func() { // this may run on a timer's goroutine
		if cause := recover(); cause != nil {
			w.batch, err = nil, fmt.Errorf("a fault in prodgate lost some records: %s", redact.Secrets(fmt.Sprint(cause)))
		}
	}()
	w.queueMu.Lock()
	entries := append(w.queue, more...)
	w.queue = nil
	w.queueMu.Unlock()
	if w.encoder == nil {
		w.encoder = zapcore.NewJSONEncoder(zapcore.EncoderConfig{})
	}
	for i, e := range entries {
		if len(w.batch) == 0 && w.torn {
			w.batch = append(w.batch, '\n')
		}
		record := e.record()
		line, encodeErr := w.encoder.EncodeEntry(zapcore.Entry{}, record.fields())
		if err = errors.Join(err, encodeErr); encodeErr == nil {
			w.batch = append(w.batch, line.Bytes()...)
			line.Free()
		}
		if i == len(entries)-1 || entries[i+1].state != e.state {
			err = errors.Join(err, w.appendBatch(e.state))
			w.batch = w.batch[:0]
		}
	}
	return err
}

// appendBatch opens the file anew each time, since another process may have rotated it.
func (w *Writer) appendBatch(state string) error {
	file, err := private.Create(filepath.Join(state, currentName), os.O_APPEND)
	if err != nil {
		return err
	}
	_, err = file.Write(w.batch)
	w.torn = err != nil
	info, statErr := file.Stat()
	if err = errors.Join(err, statErr, file.Close()); err == nil && info.Size() > cmp.Or(w.limit, fileBytes) {
		return rotate(state, info)
	}
	return err
}

func rotate(state string, full fs.FileInfo) error {
	lock := flock.New(filepath.Join(state, "audit.lock"), flock.SetPermissions(0o600))
	if locked, err := lock.TryLock(); !locked {
		return err // with no error, another process is rotating it
	}
	defer lock.Close()
	path := filepath.Join(state, currentName)
	if now, _ := os.Stat(path); now == nil || !os.SameFile(now, full) {
		return nil
	}
	err := os.Rename(path, filepath.Join(state, time.Now().UTC().Format("audit-20060102T150405.000000000Z.jsonl")))
	old := rotated(state)
	for _, path := range old[:max(0, len(old)-oldFiles)] {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

// rotated returns the log's older files, oldest first.
func rotated(state string) []string {
	entries, _ := os.ReadDir(state) // a missing folder holds none
	var paths []string
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, "audit-") && strings.HasSuffix(name, ".jsonl") {
			paths = append(paths, filepath.Join(state, name))
		}
	}
	return paths
}
