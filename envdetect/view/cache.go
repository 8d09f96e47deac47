package view

import (
	"io/fs"
	"sync"
	"time"
)

const (
	// cacheBytes bounds the cached values, each counted as at least minWeight.
	cacheBytes = 20 << 20
	minWeight  = 2 << 10
)

// A Cache keeps parsed files between requests. It is safe for concurrent use.
type Cache struct {
	mu     sync.Mutex // guards files, their uses, weight and clock
	files  map[cacheKey]*cachedFile
	weight int64
	clock  uint64   // counts uses
	shared sync.Map // *Shared[T] → *T
}

type cacheKey struct {
	path   string
	format any
}

type cachedFile struct {
	stamp  stamp
	racy   bool
	weight int64
	used   uint64
	sum    uint64
	value  any
	err    error
}

// NewCache returns an empty cache.
func NewCache() *Cache { return &Cache{files: map[cacheKey]*cachedFile{}} }

func (c *Cache) get(key cacheKey) *cachedFile {
	c.mu.Lock()
	defer c.mu.Unlock()
	file := c.files[key]
	if c.clock++; file != nil {
		file.used = c.clock
	}
	return file
}

func (c *Cache) put(key cacheKey, file *cachedFile) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(key)
	file.weight = min(file.weight, cacheBytes/2) // so that a monorepo's index leaves room for the rest
	for c.weight += file.weight; c.weight > cacheBytes && len(c.files) > 0; {
		c.drop(c.stalest())
	}
	file.used, c.files[key] = c.clock, file
}

func (c *Cache) remove(key cacheKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(key)
}

// stalest returns the least recently used of a few files, which map order picks at random.
func (c *Cache) stalest() (key cacheKey) {
	const sampled = 8
	seen, oldest := 0, c.clock
	for candidate, file := range c.files {
		if file.used <= oldest {
			key, oldest = candidate, file.used
		}
		if seen++; seen == sampled {
			break
		}
	}
	return key
}

func (c *Cache) drop(key cacheKey) {
	if old, ok := c.files[key]; ok {
		c.weight -= old.weight
		delete(c.files, key)
	}
}

// Shared is a slot for state that outlives a request, such as answers from STS.
// Declare each once, as a package variable. T guards itself against concurrent use.
type Shared[T any] struct{ New func() *T }

// Get returns the one T that belongs to the cache behind v.
func (s *Shared[T]) Get(v View) *T {
	stored, ok := v.caller.cache.shared.Load(s)
	if !ok {
		stored, _ = v.caller.cache.shared.LoadOrStore(s, s.New())
	}
	return stored.(*T)
}

// A stamp changes whenever a file does, unless it is racy.
type stamp struct {
	inode             uint64
	size              int64
	modified, changed int64
	mode              fs.FileMode
}

// isRacy reports whether a file that was looked at then could change again and keep its times.
// A file system that keeps fractions of a second has a clock that ticks at least every 16 ms; FAT's takes 2 s.
func (s stamp) isRacy(then time.Time) bool {
	window := 100 * time.Millisecond
	if s.changed%int64(10*time.Millisecond) == 0 {
		window = 2 * time.Second
	}
	return then.Sub(time.Unix(0, s.changed)) < window
}
