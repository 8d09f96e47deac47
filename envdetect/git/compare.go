package git

import (
	"crypto/sha1"
	"errors"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing"
)

// maxHashed is the largest file that is read to see whether it has changed.
const maxHashed = 64 << 20

// A Likeness is how a file in the working tree compares with a version.
type Likeness uint8

// The likenesses. What cannot be read is Different.
const (
	Different Likeness = iota
	Same
	Absent
)

// Compare compares the file on disk with a version. The index may be nil. With
// it, most files need not be read, and those that a filter converts (line ends,
// LFS) are seen to be the same.
func (r *Repo) Compare(version Version, staged Index) Likeness {
	info, err := r.view.Disk().Lstat(r.Abs(version.Path))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return Absent
	} else if err != nil {
		return Different
	}
	if entry, ok := staged.File(version.Path); ok && entry.stamp.matches(stampOf(info)) {
		return likeness(entry.Hash == version.Hash)
	}
	return likeness(!version.Hash.IsZero() && hashFile(r.Abs(version.Path), info) == version.Hash)
}

// A stamp is a file's size and time. The zero stamp matches nothing.
type stamp struct {
	size     uint32
	modified int64
}

func stampOf(info fs.FileInfo) stamp {
	if info.IsDir() {
		return stamp{}
	}
	return stamp{uint32(info.Size()), info.ModTime().UnixNano()}
}

func (s stamp) matches(other stamp) bool { return s == other && s != stamp{} }

// Converted reports whether a file that seems to differ from a version does so
// only by a filter, such as LFS or the conversion of line ends.
func (r *Repo) Converted(version Version) bool {
	attributes, _ := r.view.ReadFile(r.Abs(".gitattributes"))
	if !strings.Contains(attributes, "filter=") && !strings.Contains(attributes, "crlf") && !r.Config().Bool("core.autocrlf", false) {
		return false
	}
	staged, _ := r.Index()
	return r.Compare(version, staged) == Same
}

func likeness(same bool) Likeness {
	if same {
		return Same
	}
	return Different
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// hashFile returns the hash that git would give a file, or the zero hash. It uses
// plain SHA-1: go-git's detects forged collisions, and is several times slower.
func hashFile(name string, info fs.FileInfo) plumbing.Hash {
	if info.Mode()&fs.ModeSymlink != 0 {
		link, _ := os.Readlink(name)
		return plumbing.ComputeHash(plumbing.BlobObject, []byte(link))
	}
	if !info.Mode().IsRegular() || info.Size() > maxHashed {
		return plumbing.ZeroHash
	}
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return plumbing.ZeroHash
	}
	defer func() { _ = file.Close() }()
	buffer := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	hash := sha1.New()
	hash.Write([]byte("blob " + strconv.FormatInt(info.Size(), 10) + "\x00"))
	if _, err := io.CopyBuffer(hash, io.LimitReader(file, info.Size()), buffer[:]); err != nil {
		return plumbing.ZeroHash
	}
	return plumbing.Hash(hash.Sum(nil))
}
