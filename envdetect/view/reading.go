package view

import (
	"errors"
	"io/fs"
	"syscall"
)

// A Reading is one use of a file's content, or a failure to see a file or a folder that is there.
type Reading struct {
	Path string
	// Err is why it could not be seen. What a parser makes of it is not recorded.
	Err error
	// Sum stands for the content on disk, and is 0 for what the line itself wrote.
	Sum uint64
	// Describes is as in Format.
	Describes bool
}

// Readings returns, oldest first, all that the request has read so far. Nobody may change it.
func (v View) Readings() []Reading {
	g := v.caller.glance
	if g == nil {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.readings
}

func (g *glance) note(reading Reading) {
	if g == nil || Absent(reading.Err) || errors.Is(reading.Err, ErrNotRegular) {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.readings = append(g.readings, reading)
}

// Absent reports whether an error shows that there is no such path. Any other shows nothing.
func Absent(err error) bool {
	return err != nil && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG))
}
