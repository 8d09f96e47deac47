package git

import (
	"path"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// A Commit is one version of the working tree. One that cannot be found holds no files.
type Commit struct {
	repo *Repo
	hash plumbing.Hash
}

// A Version is the content that git has for a path, which is as Repo.Rel gives it.
type Version struct {
	Path string
	Hash plumbing.Hash
}

type treeKey struct {
	commit plumbing.Hash
	dir    string
}

// Head returns the commit that is checked out.
func (r *Repo) Head() Commit { return Commit{r, r.ref("HEAD")} }

// Commit returns the commit that a revision names: a full hash or a ref, with
// any "~N" and "^" after it. It does not find other spellings.
func (r *Repo) Commit(revision string) (Commit, bool) {
	name := revision[:strings.IndexAny(revision+"~", "~^")]
	c := Commit{repo: r}
	switch {
	case name == "@":
		c = r.Head()
	case plumbing.IsHash(name):
		c.hash = plumbing.NewHash(name)
	case !strings.Contains(name, ".."):
		for _, folder := range []string{"", "refs/", Tags, Heads, Remotes} {
			if c.hash = r.ref(folder + name); !c.hash.IsZero() {
				break
			}
		}
	}
	c.hash = r.peeled(c.hash)
	for rest := revision[len(name):]; rest != ""; {
		end := 1 + strings.IndexAny(rest[1:]+"~", "~^")
		count, err := strconv.Atoi(rest[1:end])
		if err != nil {
			count = 1
		}
		if rest[0] == '^' && count > 0 {
			c = c.parent(count - 1)
		}
		for ; rest[0] == '~' && count > 0 && !c.hash.IsZero(); count-- {
			c = c.parent(0)
		}
		rest = rest[end:]
	}
	return c, !c.hash.IsZero()
}

// peeled returns what an annotated tag leads to, and any other object itself.
func (r *Repo) peeled(hash plumbing.Hash) plumbing.Hash {
	if tagged := r.node(hash).tagged; !tagged.IsZero() {
		return r.peeled(tagged)
	}
	return hash
}

func (c Commit) parent(i int) Commit {
	if parents := c.repo.node(c.hash).parents; i < len(parents) {
		return Commit{c.repo, parents[i]}
	}
	return Commit{repo: c.repo}
}

func (c Commit) root() plumbing.Hash { return c.repo.node(c.hash).root }

func (c Commit) tree(dir string) tree {
	r, key := c.repo, treeKey{c.hash, dir}
	found, ok := r.trees[key]
	if ok {
		return found
	}
	if dir == "" {
		found = r.node(c.root()).entries
	} else if entry := c.entry(dir); entry.folder {
		found = r.node(entry.hash).entries
	}
	r.trees[key] = found
	return found
}

func (c Commit) entry(rel string) treeEntry {
	dir, name := path.Split(rel)
	return c.tree(strings.TrimSuffix(dir, "/"))[name]
}

// File returns the commit's version of a file.
func (c Commit) File(rel string) (Version, bool) {
	entry := c.entry(rel)
	return Version{rel, entry.hash}, !entry.folder && !entry.hash.IsZero()
}

// HasFolder reports whether the commit has any file below rel.
func (c Commit) HasFolder(rel string) bool { return c.entry(rel).folder }

// HasContent is HasFolder, without the files that are committed only so that a folder exists.
func (c Commit) HasContent(rel string) bool {
	for name, entry := range c.tree(rel) {
		if entry.folder && c.HasContent(rel+"/"+name) || !entry.folder && name != ".keep" && name != ".gitkeep" && name != ".gitignore" {
			return true
		}
	}
	return false
}

// Since returns the files that c has and base lacks, or has with other content.
// They are not complete if some of the repository's objects cannot be read.
func (c Commit) Since(base Commit) (changed []Version, complete bool) {
	changed = c.versions("", func(rel string, entry treeEntry) bool { return base.entry(rel) == entry })
	return changed, !c.repo.incomplete
}

// Unstaged returns the commit's files that the index no longer has, as after git rm --cached.
func (c Commit) Unstaged(staged Index) []Version {
	if c.isStaged("") {
		return nil
	}
	return c.versions("", func(rel string, entry treeEntry) bool {
		_, tracked := staged.File(rel)
		return entry.folder && c.isStaged(rel) || !entry.folder && tracked
	})
}

// versions returns the files below a folder, without the files and folders that it skips.
func (c Commit) versions(dir string, skips func(rel string, entry treeEntry) bool) (all []Version) {
	for name, entry := range c.tree(dir) {
		switch rel := path.Join(dir, name); {
		case skips(rel, entry):
		case entry.folder:
			all = append(all, c.versions(rel, skips)...)
		default:
			all = append(all, Version{rel, entry.hash})
		}
	}
	return all
}

// Is reports whether two commits are one.
func (c Commit) Is(other Commit) bool { return c.hash == other.hash }
