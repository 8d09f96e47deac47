// Package bounded is the cache for values that never go stale, such as those of a pure function.
package bounded

import "sync"

// A Cache forgets all that it holds once their weights add up to more than Limit. It is safe for concurrent use.
type Cache[K comparable, V any] struct {
	Limit int

	mu     sync.Mutex // guards the rest
	values map[K]V
	weight int
}

// Get returns the value of a key, from compute if it is not there. A value whose weight is 0 is not kept.
func (c *Cache[K, V]) Get(key K, compute func() (value V, weight int)) V {
	c.mu.Lock()
	value, known := c.values[key]
	c.mu.Unlock()
	if known {
		return value
	}
	value, weight := compute()
	if weight > 0 {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.weight += weight; c.values == nil || c.weight > c.Limit {
			c.values, c.weight = map[K]V{}, weight
		}
		c.values[key] = value
	}
	return value
}
