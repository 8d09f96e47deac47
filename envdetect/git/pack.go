package git

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"

	"prodgate/envdetect/bounded"
)

// Packs are read in place, as gitformat-pack describes them. go-git first loads
// a pack's whole index, which takes as long as the history is.

const (
	// maxObjectSize is far more than any commit or tree takes.
	maxObjectSize = 32 << 20
	maxBaseBytes  = 4 << 20
	// maxDeltaChain is git's own limit.
	maxDeltaChain = 4095
	// namesPerRead is how many of an index's names cost about as much to read as one.
	namesPerRead = 400
)

var errDamagedObject = errors.New("an object is damaged")

// An object is a commit, a tag or a tree, as stored.
type object struct {
	kind plumbing.ObjectType
	data []byte
}

// findPacked returns where in its pack the index file at path places an object.
func findPacked(path string, hash plumbing.Hash) (offset int64, found bool) {
	const header, fanout, largeBit = "\xfftOc\x00\x00\x00\x02", 256 * 4, 1 << 31
	index, err := openRegular(path)
	if err != nil {
		return 0, false
	}
	defer func() { _ = index.Close() }()
	// What cannot be read stays zero, and leads to no object that matches its hash.
	read := func(at, size int64) []byte {
		part := make([]byte, size)
		_, _ = index.ReadAt(part, at)
		return part
	}
	top := read(0, int64(len(header)+fanout))
	upTo := func(firstByte int) int64 {
		if firstByte < 0 {
			return 0
		}
		return int64(binary.BigEndian.Uint32(top[len(header)+4*firstByte:]))
	}
	size := int64(len(hash))
	names := func(from, count int64) []byte { return read(int64(len(top))+from*size, count*size) }
	from, to, count := upTo(int(hash[0])-1), upTo(int(hash[0])), upTo(255)
	for to-from > namesPerRead {
		if middle := (from + to) / 2; bytes.Compare(names(middle, 1), hash[:]) <= 0 {
			from = middle
		} else {
			to = middle
		}
	}
	at := int64(bytes.Index(names(from, max(to-from, 0)), hash[:]))
	if string(top[:len(header)]) != header || at < 0 || at%size != 0 {
		return 0, false
	}
	i := from + at/size
	offsets := int64(len(top)) + count*(size+4) // past the names and their checksums
	if offset = int64(binary.BigEndian.Uint32(read(offsets+4*i, 4))); offset >= largeBit {
		offset = int64(binary.BigEndian.Uint64(read(offsets+4*count+8*(offset-largeBit), 8)))
	}
	return offset, true
}

// A pack is one open pack file.
type pack struct {
	*os.File
	bases *baseCache
}

// A baseCache keeps recent objects by their place, since deltas share their bases.
type baseCache = bounded.Cache[place, object]

type place struct {
	pack   string
	offset int64
}

func (p pack) read(offset int64, depth int) (found object, err error) {
	found = p.bases.Get(place{p.Name(), offset}, func() (object, int) {
		if found, err = p.unpack(offset, depth); err != nil {
			return found, 0
		}
		return found, len(found.data)
	})
	return found, err
}

func (p pack) unpack(offset int64, depth int) (object, error) {
	source := bufio.NewReaderSize(io.NewSectionReader(p, offset, math.MaxInt64-max(offset, 0)), 1024)
	first, err := source.ReadByte()
	for next := first; err == nil && next&0x80 != 0; { // the size, which inflating finds too
		next, err = source.ReadByte()
	}
	found := object{kind: plumbing.ObjectType(first >> 4 & 7)}
	base := p.baseOffset(source, found.kind, offset)
	if err != nil || base < 0 || depth > maxDeltaChain {
		return found, errDamagedObject
	}
	if found.data, err = inflate(source); err == nil && found.kind.IsDelta() {
		return p.patch(base, found.data, depth)
	}
	return found, err
}

// baseOffset reads where a delta's base lies. It is negative if that is nowhere.
func (p pack) baseOffset(source *bufio.Reader, kind plumbing.ObjectType, offset int64) int64 {
	switch kind {
	case plumbing.OFSDeltaObject:
		back := int64(-1)
		for more := true; more && back < offset; {
			next, _ := source.ReadByte() // at the end, inflating fails
			back, more = (back+1)<<7|int64(next&0x7f), next&0x80 != 0
		}
		return offset - back
	case plumbing.REFDeltaObject:
		var hash plumbing.Hash
		_, _ = io.ReadFull(source, hash[:])
		if base, found := findPacked(strings.TrimSuffix(p.Name(), ".pack")+".idx", hash); found {
			return base
		}
		return -1
	}
	return 0
}

func (p pack) patch(baseOffset int64, delta []byte, depth int) (object, error) {
	_, read := binary.Uvarint(delta)
	if size, _ := binary.Uvarint(delta[max(read, 0):]); size > maxObjectSize {
		return object{}, errDamagedObject
	}
	base, err := p.read(baseOffset, depth+1)
	if err != nil {
		return base, err
	}
	base.data, err = packfile.PatchDelta(base.data, delta)
	return base, err
}

var inflaters sync.Pool

func inflate(source io.Reader) (data []byte, err error) {
	inflater, reused := inflaters.Get().(io.ReadCloser)
	if reused {
		err = inflater.(zlib.Resetter).Reset(source, nil)
	} else {
		inflater, err = zlib.NewReader(source)
	}
	if err != nil {
		return nil, err
	}
	defer inflaters.Put(inflater)
	return io.ReadAll(io.LimitReader(inflater, maxObjectSize))
}
