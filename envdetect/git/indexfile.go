package git

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"prodgate/envdetect/view"
)

type indexFile struct {
	staged Index
	// trees are the hashes that folders would have if they were committed now, where git has noted them.
	trees map[string]plumbing.Hash
}

// The index changes with nearly every git command, so it is often read afresh.
// go-git's decoder takes 70 ms and 1.6 million allocations for 100,000 entries,
// and refuses a sparse index or one with no checksum; this follows gitformat-index.
var indexFormat = view.Format[indexFile]{Describes: true, Binary: true, Growth: 2, MaxSize: 256 << 20, Parse: loadIndex}

func loadIndex(name, text string) (indexFile, error) {
	written, err := os.Stat(name)
	if err != nil {
		return indexFile{}, err
	}
	return parseIndex(text, written.ModTime())
}

var (
	errDamagedIndex = errors.New("the index is damaged")
	errSplitIndex   = errors.New("the index is split: git update-index --no-split-index joins it")
)

// The places of an entry's fields, and the bits of its flags.
const (
	atSeconds, atNanoseconds, atMode, atSize, atHash, atFlags, atName = 8, 12, 24, 36, 40, 60, 62

	extendedBit, skipWorktreeBit = 0x4000, 0x4000
	submoduleMode                = 0o160000
)

func parseIndex(text string, written time.Time) (indexFile, error) {
	const headerSize, extensionHeaderSize = 12, 8
	if len(text) < headerSize || text[:4] != "DIRC" {
		return indexFile{}, errDamagedIndex
	}
	version, count, rest := uint32At(text, 4), int(uint32At(text, 8)), text[headerSize:]
	if version < 2 || version > 4 {
		return indexFile{}, fmt.Errorf("the index has version %d, and only 2 to 4 are known", version)
	}
	staged := make(Index, 0, min(count, len(text)/atName))
	previous := ""
	for range count {
		entry, size := parseEntry(rest, version, previous)
		if size == 0 || size > len(rest) || entry.Path < previous { // every lookup relies on the order
			return indexFile{}, errDamagedIndex
		}
		// A file as new as the index may have changed again within the same tick.
		if entry.stamp.modified >= written.UnixNano() {
			entry.stamp = stamp{}
		}
		if entry.Path != previous { // a conflict has an entry for each side
			staged = append(staged, entry)
		}
		rest, previous = rest[size:], entry.Path
	}
	file := indexFile{staged, map[string]plumbing.Hash{}}
	for len(rest) >= extensionHeaderSize {
		name, size := rest[:4], uint64(uint32At(rest, 4))
		if rest = rest[extensionHeaderSize:]; size > uint64(len(rest)) {
			break // this is the checksum
		}
		switch name {
		case "link":
			return indexFile{}, errSplitIndex
		case "TREE":
			file.parseTree(rest[:size], "", 0)
		}
		rest = rest[size:]
	}
	return file, nil
}

// parseTree reads one folder of the TREE extension with those inside it, and returns
// the text after them. Damage ends the reading: a folder with no hash is compared file by file.
func (f indexFile) parseTree(text, parent string, depth int) string {
	const maxDepth = 64
	name, text, _ := strings.Cut(text, "\x00")
	counts, text, _ := strings.Cut(text, "\n")
	entries, inside, _ := strings.Cut(counts, " ")
	folders, err := strconv.Atoi(inside)
	var hash plumbing.Hash
	noted := !strings.HasPrefix(entries, "-")
	if err != nil || depth > maxDepth || noted && len(text) < len(hash) {
		return ""
	}
	dir := path.Join(parent, name)
	if noted {
		text = text[copy(hash[:], text):]
		f.trees[dir] = hash
	}
	for ; folders > 0 && text != ""; folders-- {
		text = f.parseTree(text, dir, depth+1)
	}
	return text
}

// parseEntry returns the entry that text begins with and its size, which is 0 if it is cut short.
func parseEntry(text string, version uint32, previous string) (entry Staged, size int) {
	if len(text) < atName+2 {
		return entry, 0
	}
	flags, start := uint32At(text, atFlags), atName
	entry = Staged{
		Submodule: uint32At(text, atMode) == submoduleMode,
		stamp:     stamp{uint32At(text, atSize), time.Unix(int64(uint32At(text, atSeconds)), int64(uint32At(text, atNanoseconds))).UnixNano()},
	}
	copy(entry.Hash[:], text[atHash:])
	if flags>>16&extendedBit != 0 {
		entry.Skipped, start = flags&skipWorktreeBit != 0, start+2
	}
	// Version 4 begins a name with how much to cut from the previous one, seven bits to a byte.
	cut := -1
	for more := version == 4; more && start < len(text) && cut <= len(previous); start++ {
		cut, more = (cut+1)<<7|int(text[start]&0x7f), text[start]&0x80 != 0
	}
	name, _, ended := strings.Cut(text[start:], "\x00")
	switch {
	case !ended || cut > len(previous):
		return entry, 0
	case version == 4:
		entry.Path = previous[:len(previous)-cut] + name
		return entry, start + len(name) + 1
	}
	entry.Path = name
	return entry, (start + len(name) + 8) &^ 7
}

func uint32At(text string, at int) uint32 { return binary.BigEndian.Uint32([]byte(text[at : at+4])) }
