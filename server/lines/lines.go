// Package lines reads files of JSON lines that may be huge, damaged or still growing.
package lines

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"

	"github.com/tidwall/gjson"
)

// MaxLine is the length of the longest line that is read.
const MaxLine = 32 << 20

const chunk = 64 << 10

// Forward yields r's lines, each valid until the next, without their ends and
// leaving out blank ones. A line past MaxLine is yielded empty, which is not Valid.
func Forward(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		reader := bufio.NewReaderSize(r, chunk)
		var long []byte
		for {
			line, err := reader.ReadSlice('\n')
			if errors.Is(err, bufio.ErrBufferFull) {
				for long = append(long[:0], line...); errors.Is(err, bufio.ErrBufferFull); {
					if line, err = reader.ReadSlice('\n'); len(long) <= MaxLine {
						long = append(long, line...)
					}
				}
				line = long
			}
			tooLong := len(line) > MaxLine
			if line = trim(line); tooLong {
				line = nil
			}
			if err != nil && !errors.Is(err, io.EOF) {
				yield(line, err)
				return
			}
			if (tooLong || len(line) > 0) && !yield(line, nil) || err != nil {
				return
			}
		}
	}
}

// Backward yields the lines in the first size bytes of r, last first. It ends
// early at a line past MaxLine, or one that cannot be read.
func Backward(r io.ReaderAt, size int64) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var rest []byte // the end of a line whose start is not yet read
		for size > 0 && len(rest) <= MaxLine {
			n := min(size, int64(max(chunk, len(rest))))
			size -= n
			block := make([]byte, n, int(n)+len(rest))
			if _, err := r.ReadAt(block, size); err != nil {
				return
			}
			rest = append(block, rest...)
			for len(rest) > 0 {
				i := bytes.LastIndexByte(rest, '\n')
				if i < 0 && size > 0 {
					break
				}
				if line := trim(rest[i+1:]); len(line) > 0 && !yield(line) {
					return
				}
				rest = rest[:max(i, 0)]
			}
		}
	}
}

func trim(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))) }

// Valid reports whether line is a JSON object.
func Valid(line []byte) bool {
	// gjson is several times faster, but sets no bound on nesting.
	const safeDepth = 10_000
	switch {
	case len(line) == 0 || line[0] != '{':
		return false
	case len(line) > safeDepth && bytes.Count(line, []byte("["))+bytes.Count(line, []byte("{")) > safeDepth:
		return json.Valid(line)
	}
	return gjson.ValidBytes(line)
}
