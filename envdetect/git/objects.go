package git

import (
	"bytes"
	"crypto/sha1"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/go-git/go-git/v5/plumbing"

	"prodgate/envdetect/bounded"
	"prodgate/envdetect/view"
)

// maxDecoded bounds the decoded objects that are kept, counted in tree entries.
const maxDecoded = 100_000

// sharedNodes keeps decoded objects between requests. An object never changes, so nothing here goes stale.
var sharedNodes = view.Shared[nodes]{New: func() *nodes { return &nodes{Limit: maxDecoded} }}

type nodes = bounded.Cache[plumbing.Hash, node]

// A node is what is needed of a commit, a tag or a tree. The zero node is an
// object that could not be read, and so holds nothing.
type node struct {
	root      plumbing.Hash   // of a commit
	parents   []plumbing.Hash // of a commit
	committed int64           // of a commit, in Unix time
	tagged    plumbing.Hash   // of a tag
	entries   tree
}

// A tree is one folder of a commit, by name.
type tree map[string]treeEntry

type treeEntry struct {
	hash   plumbing.Hash
	folder bool
}

func (r *Repo) node(hash plumbing.Hash) node {
	if hash.IsZero() {
		return node{}
	}
	return sharedNodes.Get(r.view).Get(hash, func() (node, int) {
		found, ok := r.object(hash)
		if !ok {
			r.view.Volatile() // objects are not read through the view, and this one may be missing only for now
			r.incomplete = true
			return node{}, 0
		}
		const weightOfNode = 3
		decoded := decode(found)
		return decoded, weightOfNode + len(decoded.entries)
	})
}

// object returns only what matches its hash: a damaged tree could hold itself.
func (r *Repo) object(hash plumbing.Hash) (object, bool) {
	if r.stores == nil {
		r.addStore(filepath.Join(r.CommonDir, "objects"))
	}
	for _, store := range r.stores {
		found, err := store.read(hash, r.bases)
		if err != nil {
			continue
		}
		sum := sha1.New()
		_, _ = fmt.Fprintf(sum, "%s %d\x00%s", found.kind, len(found.data), found.data)
		if plumbing.Hash(sum.Sum(nil)) == hash {
			return found, true
		}
	}
	return object{}, false
}

// An objectStore is a folder of objects.
type objectStore struct {
	dir string
	// packs are paths without their extension.
	packs []string
}

// addStore adds a folder of objects, and those that it borrows from.
func (r *Repo) addStore(dir string) {
	const maxStores = 16
	store := objectStore{dir: dir}
	entries, _ := os.ReadDir(filepath.Join(dir, "pack")) // then only loose objects are found
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".idx"); ok && !entry.IsDir() {
			store.packs = append(store.packs, filepath.Join(dir, "pack", name))
		}
	}
	r.stores = append(r.stores, store)
	for line := range strings.Lines(readLine(r.view, filepath.Join(dir, "info", "alternates"))) {
		if len(r.stores) < maxStores {
			r.addStore(r.view.Chdir(dir).Abs(strings.TrimSpace(line)))
		}
	}
}

func (s objectStore) read(hash plumbing.Hash, bases *baseCache) (object, error) {
	name := hash.String()
	if file, err := openRegular(filepath.Join(s.dir, name[:2], name[2:])); err == nil {
		defer func() { _ = file.Close() }()
		data, err := inflate(file)
		header, data, _ := bytes.Cut(data, []byte{0})
		word, _, _ := strings.Cut(string(header), " ")
		kind, _ := plumbing.ParseObjectType(word) // with any other, the hash does not match
		return object{kind, data}, err
	}
	for _, path := range s.packs {
		if offset, found := findPacked(path+".idx", hash); found {
			file, err := openRegular(path + ".pack")
			if err != nil {
				return object{}, err
			}
			defer func() { _ = file.Close() }()
			return pack{file, bases}.read(offset, 0)
		}
	}
	return object{}, os.ErrNotExist
}

// openRegular never waits for a pipe.
func openRegular(path string) (*os.File, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, os.ErrNotExist
	}
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // which spares four calls to fcntl
}

func decode(found object) (n node) {
	text := string(found.data)
	if found.kind == plumbing.TreeObject {
		return node{entries: decodeTree(text)}
	}
	header, _, _ := strings.Cut(text, "\n\n")
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); {
		case found.kind == plumbing.TagObject && key == "object":
			n.tagged = plumbing.NewHash(value)
		case found.kind != plumbing.CommitObject:
		case key == "tree":
			n.root = plumbing.NewHash(value)
		case key == "parent":
			n.parents = append(n.parents, plumbing.NewHash(value))
		case key == "committer":
			n.committed = signedAt(value)
		}
	}
	return n
}

// signedAt returns the time in "NAME <EMAIL> TIME ZONE", or 0.
func signedAt(signature string) int64 {
	seconds, _, _ := strings.Cut(strings.TrimSpace(signature[strings.LastIndex(signature, ">")+1:]), " ")
	at, _ := strconv.ParseInt(seconds, 10, 64)
	return at
}

func decodeTree(text string) tree {
	const usualEntrySize = 40
	entries := make(tree, len(text)/usualEntrySize)
	for {
		head, rest, _ := strings.Cut(text, "\x00")
		mode, name, _ := strings.Cut(head, " ")
		entry := treeEntry{folder: strings.TrimPrefix(mode, "0") == "40000"}
		if copy(entry.hash[:], rest) < len(entry.hash) {
			return entries
		}
		entries[name], text = entry, rest[len(entry.hash):]
	}
}
