package view

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the most that a Format reads unless it says otherwise.
const MaxFileSize = 8 << 20

var (
	// ErrNotRegular is the error for a folder, pipe or device, which is never read.
	ErrNotRegular = errors.New("not a regular file")
	// ErrTooLarge is the error for a file past its format's size limit.
	ErrTooLarge = errors.New("too large")

	errDisputed = errors.New("its content depends on which branch ran")
)

// A Format is one way to parse files. Declare each once, as a package variable.
type Format[T any] struct {
	// Parse gets text with no byte order mark and with "\n" line ends, unless
	// Binary is set. Text that the line itself wrote may be partly Unknown.
	// The value is shared between requests, so nobody may change it.
	Parse   func(path, text string) (T, error)
	Binary  bool
	MaxSize int64
	// Describes says that the file is read for what it says of a target, and lends no command a value.
	Describes bool
	// Head reads the first MaxSize bytes of a larger file, in place of refusing it.
	Head bool
	// Growth is about how many times larger than the file its value is, if that is much.
	Growth int64
}

// Preload parses files before they are needed, for as long as they take a small part of the cache.
func (f *Format[T]) Preload(ctx context.Context, v View, paths []string) {
	room := int64(cacheBytes / 4)
	for _, path := range paths {
		info, _ := v.Stat(path)
		if room -= max(info.Size*max(f.Growth, 1), minWeight); room < 0 || ctx.Err() != nil {
			return
		}
		_, _ = f.Load(v, path) // whoever needs the file meets the error again
	}
}

// Load returns the parsed file at path. It parses again only after a change.
func (f *Format[T]) Load(v View, path string) (value T, err error) {
	made, onDisk, _, err := v.locate(path)
	switch {
	case err != nil:
		return value, err
	case made != nil && made.folder:
		return value, &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	case made != nil && made.disputed:
		err = &fs.PathError{Op: "read", Path: v.Abs(path), Err: errDisputed}
		v.caller.glance.note(Reading{Path: v.Abs(path), Err: err})
		return value, err
	case made != nil:
		v.caller.glance.note(Reading{Path: v.Abs(path)})
		return f.Parse(v.Abs(path), made.text)
	}
	file, err := f.current(v.caller, onDisk)
	reading := Reading{Path: onDisk, Err: err, Describes: f.Describes}
	if err == nil {
		reading.Sum = file.sum
	}
	v.caller.glance.note(reading)
	if err != nil {
		return value, err
	}
	value, _ = file.value.(T)
	return value, file.err
}

func (f *Format[T]) current(c *caller, onDisk string) (*cachedFile, error) {
	now, err := c.glance.stat(onDisk)
	if err != nil {
		return nil, err
	}
	key := cacheKey{onDisk, f}
	old := c.cache.get(key)
	if old != nil && old.stamp == now && !old.racy {
		return old, nil
	}
	return remembered(c.glance, key, func() (*cachedFile, error) {
		file, err := f.refresh(onDisk, now, old)
		if err != nil {
			return nil, &fs.PathError{Op: "read", Path: onDisk, Err: err}
		}
		c.cache.put(key, file)
		return file, nil
	})
}

// checksum is the same in every process, and costs next to nothing beside reading.
func checksum(content []byte) uint64 {
	return uint64(crc32.ChecksumIEEE(content))<<32 | uint64(crc32.Checksum(content, crc32.MakeTable(crc32.Castagnoli)))
}

func (f *Format[T]) refresh(path string, now stamp, old *cachedFile) (*cachedFile, error) {
	limit := cmp.Or(f.MaxSize, MaxFileSize)
	if !now.mode.IsRegular() {
		return nil, ErrNotRegular
	}
	if now.size > limit && !f.Head {
		return nil, fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, limit>>20)
	}
	file := &cachedFile{stamp: now, racy: now.isRacy(time.Now())}
	size := min(now.size, limit)
	file.weight = max(size*max(f.Growth, 1), minWeight)
	content, err := read(path, size)
	if err != nil {
		return nil, err
	}
	file.sum = checksum(content)
	if old != nil && old.sum == file.sum {
		file.value, file.err = old.value, old.err
		return file, nil
	}
	text := string(content)
	if !f.Binary {
		if text, _, err = transform.String(unicode.BOMOverride(transform.Nop), text); err != nil {
			return nil, err
		}
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	file.value, file.err = f.Parse(path, text)
	return file, nil
}

// read returns the first size bytes of a file, or all that it has if the system gives it no size, as in /proc.
func read(path string, size int64) ([]byte, error) {
	file, err := os.OpenFile(path, openFlags, 0)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	if size == 0 {
		return io.ReadAll(io.LimitReader(file, MaxFileSize))
	}
	content := make([]byte, size)
	n, err := io.ReadFull(file, content)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) { // it has shrunk, and its stamp will show that
		err = nil
	}
	return content[:n], err
}

// Decoded returns the format of a file that a library's Unmarshal reads into T.
func Decoded[T any](unmarshal func([]byte, any) error) *Format[T] {
	return &Format[T]{Parse: func(_, text string) (value T, err error) {
		err = unmarshal([]byte(text), &value)
		return value, err
	}}
}

// UnmarshalJSONC is json.Unmarshal for a file that may have comments and trailing commas.
func UnmarshalJSONC(text []byte, value any) error {
	plain, err := hujson.Standardize(append(text, '\n')) // it wants a last comment ended
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, value)
}

var plainText = Format[string]{Parse: func(_, text string) (string, error) { return text, nil }}

// ReadFile returns a text file with no byte order mark and with "\n" line ends.
func (v View) ReadFile(path string) (string, error) { return plainText.Load(v, path) }

// Text is ReadFile for a program's input: what cannot be read is Unknown.
func (v View) Text(path string) string {
	if path == "/dev/null" {
		return ""
	}
	text, err := v.ReadFile(path)
	if err != nil {
		return Unknown
	}
	return text
}
