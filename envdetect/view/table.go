package view

import (
	"hash/maphash"
	"iter"
	"strings"
)

var hashSeed = maphash.MakeSeed()

// A Table is an immutable sorted map. A change returns a new table that shares
// most of the old one, so branches of a command line fork and compare cheaply.
// The zero Table is empty.
type Table[V any] struct{ root *node[V] }

// The nodes form a treap whose ranks are hashes of the keys, so tables with the
// same keys have the same shape.
type node[V any] struct {
	key         string
	value       V
	rank        uint64
	left, right *node[V]
}

// Get returns the value under key.
func (t Table[V]) Get(key string) (value V, ok bool) {
	if n := t.root.find(key); n != nil {
		return n.value, true
	}
	return value, false
}

func (n *node[V]) find(key string) *node[V] {
	for n != nil {
		switch order := strings.Compare(key, n.key); {
		case order < 0:
			n = n.left
		case order > 0:
			n = n.right
		default:
			return n
		}
	}
	return nil
}

// Set returns t with value under key.
func (t Table[V]) Set(key string, value V) Table[V] { return Table[V]{t.root.with(key, value)} }

// with returns a new node, which its caller may therefore still rotate.
func (n *node[V]) with(key string, value V) *node[V] {
	if n == nil {
		return &node[V]{key: key, value: value, rank: maphash.String(hashSeed, key)}
	}
	top := new(*n)
	switch order := strings.Compare(key, n.key); {
	case order < 0:
		if top.left = n.left.with(key, value); top.left.rank > top.rank {
			child := top.left
			top.left, child.right = child.right, top
			return child
		}
	case order > 0:
		if top.right = n.right.with(key, value); top.right.rank > top.rank {
			child := top.right
			top.right, child.left = child.left, top
			return child
		}
	default:
		top.value = value
	}
	return top
}

// Empty reports whether nothing was ever set.
func (t Table[V]) Empty() bool { return t.root == nil }

// All yields every entry, in the order of the keys.
func (t Table[V]) All() iter.Seq2[string, V] { return t.Prefixed("") }

// Prefixed yields, in order, the entries whose keys begin with prefix.
func (t Table[V]) Prefixed(prefix string) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) { t.root.prefixed(prefix, yield) }
}

func (n *node[V]) prefixed(prefix string, yield func(string, V) bool) bool {
	switch {
	case n == nil:
		return true
	case strings.HasPrefix(n.key, prefix):
		return n.left.prefixed(prefix, yield) && yield(n.key, n.value) && n.right.prefixed(prefix, yield)
	case n.key < prefix:
		return n.right.prefixed(prefix, yield)
	}
	return n.left.prefixed(prefix, yield)
}

// Unshared yields the entries of t that may be absent from other or differ there.
func (t Table[V]) Unshared(other Table[V]) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) { t.root.unshared(other.root, yield) }
}

// Differing yields, once each, the keys on which t and other may disagree.
func (t Table[V]) Differing(other Table[V]) iter.Seq[string] {
	return func(yield func(string) bool) {
		_ = t.root.unshared(other.root, func(key string, _ V) bool { return yield(key) }) &&
			other.root.unshared(t.root, func(key string, _ V) bool { return t.root.find(key) != nil || yield(key) })
	}
}

// unshared narrows other as it goes down, to a subtree that has all of its keys that n's may have.
func (n *node[V]) unshared(other *node[V], yield func(string, V) bool) bool {
	switch {
	case n == nil || n == other:
		return true
	case other != nil && other.rank == n.rank && other.key == n.key:
		return n.left.unshared(other.left, yield) && yield(n.key, n.value) && n.right.unshared(other.right, yield)
	}
	return other.find(n.key) == n || n.left.unshared(other, yield) && yield(n.key, n.value) && n.right.unshared(other, yield)
}
