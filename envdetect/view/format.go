package view

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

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
	// Head reads the first MaxSize bytes of a larger file, in place of refusing it.
	Head bool
	// Growth is about how many times larger than the file its value is, if that is much.
	Growth int64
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
		v.caller.glance.note(Reading{v.Abs(path), err})
		return value, err
	case made != nil:
		v.caller.glance.note(Reading{Path: v.Abs(path)})
		return f.Parse(v.Abs(path), made.text)
	}
	file, err := remembered(v.caller.glance, cacheKey{onDisk, f}, func() (*cachedFile, error) { return f.current(v.caller.cache, onDisk) })
	v.caller.glance.note(Reading{onDisk, err})
	if err != nil {
		return value, err
	}
	value, _ = file.value.(T)
	return value, file.err
}

func (f *Format[T]) current(cache *Cache, onDisk string) (*cachedFile, error) {
	now, err := stampOf(onDisk)
	if err != nil {
		return nil, &fs.PathError{Op: "stat", Path: onDisk, Err: err}
	}
	key := cacheKey{onDisk, f}
	file := cache.get(key)
	if file == nil || file.stamp != now || file.racy {
		if file, err = f.refresh(onDisk, now, file); err != nil {
			return nil, &fs.PathError{Op: "read", Path: onDisk, Err: err}
		}
		cache.put(key, file)
	}
	return file, nil
}

func (f *Format[T]) refresh(path string, now stamp, old *cachedFile) (*cachedFile, error) {
	limit := cmp.Or(f.MaxSize, MaxFileSize)
	if !now.regular {
		return nil, ErrNotRegular
	}
	if now.size > limit && !f.Head {
		return nil, fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, limit>>20)
	}
	file := &cachedFile{stamp: now, racy: time.Since(time.Unix(0, now.changed)) < racyWindow}
	size := min(now.size, limit)
	file.weight = max(size*max(f.Growth, 1), minWeight)
	text, err := read(path, size, limit)
	if err != nil {
		return nil, err
	}
	file.sum = maphash.String(hashSeed, text)
	if old != nil && old.sum == file.sum {
		file.value, file.err = old.value, old.err
		return file, nil
	}
	if !f.Binary {
		if text, _, err = transform.String(unicode.BOMOverride(transform.Nop), text); err != nil {
			return nil, err
		}
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	file.value, file.err = f.Parse(path, text)
	return file, nil
}

func read(path string, size, limit int64) (string, error) {
	file, err := os.OpenFile(path, openFlags, 0)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	var text strings.Builder
	text.Grow(int(size))
	_, err = io.CopyBuffer(&text, io.LimitReader(file, limit), make([]byte, min(size+1, 64<<10)))
	return text.String(), err
}

// Decoded returns the format of a file that a library's Unmarshal reads into T.
func Decoded[T any](unmarshal func([]byte, any) error) *Format[T] {
	return &Format[T]{Parse: func(_, text string) (value T, err error) {
		err = unmarshal([]byte(text), &value)
		return value, err
	}}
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
