package audit

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Collection reads the logs that were gathered from several machines. A record
// that more than one file holds counts once.
type Collection struct {
	sieve
	files []string
}

// Collect returns the records that pass a filter in these files, and in the *.jsonl and *.jsonl.gz below these folders.
func Collect(paths []string, filter Filter) (*Collection, error) {
	c := &Collection{sieve: sieve{matches: filter.matcher()}}
	for _, path := range paths {
		root, err := filepath.EvalSymlinks(path)
		if err != nil {
			root = path // a pipe has no path of its own, and the walk reports a missing file
		}
		before := len(c.files)
		err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && (path == root || strings.HasSuffix(strings.TrimSuffix(path, ".gz"), ".jsonl")) {
				c.files = append(c.files, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if len(c.files) == before {
			return nil, fmt.Errorf("%s holds no *.jsonl", path)
		}
	}
	return c, nil
}

// All yields the records' lines, file by file. Each is valid until the next.
func (c *Collection) All() iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		seed, seen := maphash.MakeSeed(), map[uint64]struct{}{}
		once := func(line []byte, err error) bool {
			key := maphash.Bytes(seed, line)
			_, again := seen[key]
			seen[key] = struct{}{}
			return again && err == nil || yield(line, err)
		}
		for _, path := range c.files {
			if !c.readFile(path, once) {
				return
			}
		}
	}
}

func (c *Collection) readFile(path string, yield func([]byte, error) bool) bool {
	file, err := os.Open(path)
	if err != nil {
		return yield(nil, err)
	}
	defer file.Close()
	var text io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if text, err = gzip.NewReader(file); err != nil {
			return yield(nil, fmt.Errorf("%s: %w", path, err))
		}
	}
	return c.forward(text, yield)
}

// Last yields the lines of the newest n records, or of all for 0, oldest first.
func (c *Collection) Last(n int) iter.Seq2[[]byte, error] {
	type timed struct {
		at   int64
		line []byte
	}
	return func(yield func([]byte, error) bool) {
		var found []timed
		trim := func() {
			slices.SortStableFunc(found, func(a, b timed) int { return cmp.Compare(a.at, b.at) })
			if n > 0 {
				found = slices.Delete(found, 0, max(len(found)-n, 0))
			}
		}
		for line, err := range c.All() {
			if err != nil {
				yield(nil, err)
				return
			}
			found = append(found, timed{gjson.GetBytes(line, "time").Time().UnixMilli(), bytes.Clone(line)})
			if len(found) == 2*n {
				trim()
			}
		}
		trim()
		for _, record := range found {
			if !yield(record.line, nil) {
				return
			}
		}
	}
}
