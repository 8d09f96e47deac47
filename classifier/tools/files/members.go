package files

import (
	tarfile "archive/tar"
	zipfile "archive/zip"
	"compress/bzip2"
	gzipfile "compress/gzip"
	"errors"
	"io"
	"os"
)

// These bound the time that listing an archive takes.
const (
	maxMembers   = 50_000
	maxGunzipped = 32 << 20
	maxBunzipped = 2 << 20
)

func tarMembers(file *os.File, size int64) (names []string, complete bool) {
	var magic [3]byte
	_, _ = file.ReadAt(magic[:], 0) // a shorter file is no archive
	var plain io.Reader = io.NewSectionReader(file, 0, size)
	limited := &io.LimitedReader{N: 1}
	if string(magic[:]) == "BZh" {
		limited.R, limited.N, plain = bzip2.NewReader(plain), maxBunzipped, limited
	} else if unpacked, err := gzipfile.NewReader(file); err == nil {
		limited.R, limited.N, plain = unpacked, maxGunzipped, limited
	}
	for archive := tarfile.NewReader(plain); len(names) < maxMembers; {
		header, err := archive.Next()
		if err != nil && !errors.Is(err, tarfile.ErrInsecurePath) {
			return names, errors.Is(err, io.EOF) && limited.N > 0
		}
		names = append(names, header.Name)
	}
	return names, false
}

func zipMembers(file *os.File, size int64) (names []string, complete bool) {
	archive, err := zipfile.NewReader(file, size)
	if err != nil || len(archive.File) > maxMembers {
		return nil, false
	}
	for _, member := range archive.File {
		names = append(names, member.Name)
	}
	return names, true
}
