package trash

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"prodgate/classifier/guard/local"
)

const (
	// maxBuffered is the largest file that is read whole, so that known content need not be written again.
	maxBuffered = 1 << 20
	// writers is how many files are kept at once.
	writers = 4
	// maxFlushedSingly is how many files are quicker to flush one by one than their whole file system is.
	maxFlushedSingly = 200
)

// A keeper puts the content of one entry's files in the store.
type keeper struct {
	*Store
	// durable has the content on the disk itself before keepAll returns.
	durable bool
	// inBulk leaves the flushing to the end.
	inBulk bool
	// allowance is how many more bytes may be copied. A clone takes none.
	allowance atomic.Int64
}

// save puts an entry in the store, copying at most so many bytes. The trash, unlike a backup, waits for the disk.
func (s *Store) save(entry Entry, maxCopied int64) error {
	k := keeper{Store: s, durable: entry.Kind == Trashed}
	k.allowance.Store(maxCopied)
	return s.shared(func() error {
		if err := k.keepAll(entry.Files); err != nil {
			return err
		}
		if err := s.write(entry); err != nil || !k.durable {
			return err
		}
		return flush(s.path("content"), s.entryPath(entry.ID), s.path("entries"))
	})
}

// keepAll stores the content of files, and completes their records.
func (k *keeper) keepAll(files []File) error {
	if len(files) == 1 {
		return k.keep(&files[0])
	}
	k.inBulk = flushesInBulk && len(files) > maxFlushedSingly
	var group errgroup.Group
	group.SetLimit(writers)
	for i := range files {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("a fault in prodgate: %v", cause)
				}
			}()
			return k.keep(&files[i])
		})
	}
	if err := group.Wait(); err != nil || !k.durable || !k.inBulk {
		return err
	}
	return flushFileSystem(k.dir)
}

func (k *keeper) keep(file *File) error {
	if file.Mode&fs.ModeSymlink != 0 {
		link, err := os.Readlink(string(file.Path))
		file.Link = Path(link)
		return err
	}
	if !file.Mode.IsRegular() || file.Size > local.MinCloneSize && k.keepClone(file) {
		return nil
	}
	if k.allowance.Add(-file.Size) < 0 {
		return fmt.Errorf("%s cannot be cloned, and one command's copies hold up to %d MiB", file.Path, local.MaxBackupSize>>20)
	}
	source, err := os.Open(string(file.Path))
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	if file.Size > maxBuffered {
		return k.put(file, func(partial *os.File) (err error) {
			file.Sum, file.Size, err = copySummed(partial, source)
			return err
		})
	}
	content := bytes.NewBuffer(make([]byte, 0, file.Size+bytes.MinRead))
	if _, err := content.ReadFrom(source); err != nil {
		return err
	}
	sum := sha256.Sum256(content.Bytes())
	if file.Sum, file.Size = hex.EncodeToString(sum[:]), int64(content.Len()); k.holds(file) {
		return nil
	}
	return k.put(file, func(partial *os.File) error {
		_, err := content.WriteTo(partial)
		return err
	})
}

// holds reports that the store has the file's content. The trash checks it, since a power cut may have torn a backup.
func (k *keeper) holds(file *File) bool {
	path := k.piecePath(*file)
	kept, err := os.Stat(path)
	if err != nil || kept.Size() != file.Size {
		return false
	}
	return !k.durable || file.copyVerified(io.Discard, path) == nil && (k.inBulk || flush(path) == nil)
}

// put stores what fill writes, under the name that the file has by then.
func (k *keeper) put(file *File, fill func(partial *os.File) error) error {
	partial, err := os.CreateTemp(k.path("content"), "partial-")
	if err != nil {
		return err
	}
	if err = fill(partial); err == nil && k.durable && !k.inBulk {
		err = flushContent(partial)
	}
	// The same content is left alone: the trash may have made that copy durable.
	if err = errors.Join(err, partial.Close()); err == nil && !k.holds(file) {
		if err = os.Rename(partial.Name(), k.piecePath(*file)); err == nil {
			return nil
		}
	}
	return errors.Join(err, os.Remove(partial.Name()))
}

// keepClone shares the file's blocks, if its file system can. That reads nothing, so there is no checksum.
func (k *keeper) keepClone(file *File) bool {
	name := "clone-" + newID()
	path := k.path("content", name)
	if clone(string(file.Path), path) != nil {
		return false
	}
	info, err := os.Stat(path)
	if err != nil || os.Chmod(path, 0o600) != nil || k.durable && flush(path) != nil {
		return false // pruning takes what no entry names
	}
	file.Clone, file.Size = name, info.Size()
	return true
}

func copySummed(to io.Writer, from io.Reader) (sum string, size int64, err error) {
	hash := sha256.New()
	size, err = io.Copy(to, io.TeeReader(from, hash))
	return hex.EncodeToString(hash.Sum(nil)), size, err
}
