package view

import (
	"io/fs"
	"path/filepath"
	"time"
)

// A Disk is the caller's files as they are now, before the line has run. It is for code that reads them
// itself: what is kept between requests is checked against every path that was looked at here.
type Disk struct{ glance *glance }

// Disk returns the disk under the view's overlay.
func (v View) Disk() Disk { return Disk{v.caller.glance} }

// Lstat is os.Lstat, for an absolute path.
func (d Disk) Lstat(path string) (fs.FileInfo, error) {
	now, err := d.glance.look(path, false)
	if err != nil {
		return nil, err
	}
	return stampInfo{path, now}, nil
}

// Has reports whether there is anything at an absolute path.
func (d Disk) Has(path string) bool {
	_, err := d.glance.look(path, false)
	return err == nil
}

// Watch says that a file or a folder is about to be read.
func (d Disk) Watch(path string) { _, _ = d.glance.stat(path) } // an absent path has the zero stamp

// Resolve returns an absolute path with its symbolic links followed, or as it is if it leads nowhere.
func (d Disk) Resolve(path string) string {
	d.Watch(path)
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path
	}
	d.Watch(target)
	return target
}

type stampInfo struct {
	path  string
	stamp stamp
}

func (i stampInfo) Name() string       { return filepath.Base(i.path) }
func (i stampInfo) Size() int64        { return i.stamp.size }
func (i stampInfo) Mode() fs.FileMode  { return i.stamp.mode }
func (i stampInfo) ModTime() time.Time { return time.Unix(0, i.stamp.modified) }
func (i stampInfo) IsDir() bool        { return i.stamp.mode.IsDir() }
func (i stampInfo) Sys() any           { return nil }
