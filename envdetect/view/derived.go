package view

import "time"

// A Derived is one way to work out a value from several files and folders. Declare each once, as a package variable.
// The value is shared between requests, so nobody may change it.
type Derived[T any] struct{ _ byte } // not empty, so that each has an address of its own

type derivation[T any] struct {
	value  T
	paths  []string
	stamps []stamp
}

// Get returns the value under key. compute also returns the absolute paths that the value depends on,
// and runs again only once one of them has changed, or if the line has changed any file.
func (d *Derived[T]) Get(v View, key string, compute func() (T, []string)) T {
	cache := v.caller.cache
	if cache == nil || !v.files.Empty() || v.remote != nil {
		value, _ := compute()
		return value
	}
	at := cacheKey{key, d}
	if file := cache.get(at); file != nil {
		if old, _ := file.value.(*derivation[T]); old.holds(v) {
			return old.value
		}
	}
	began := time.Now()
	value, paths := compute()
	made := &derivation[T]{value, paths, make([]stamp, len(paths))}
	for i, path := range paths {
		made.stamps[i], _ = stampOf(path) // an absent path has the zero stamp
		if made.stamps[i].isRacy(began) {
			return value
		}
	}
	const pathBytes = 256
	cache.put(at, &cachedFile{weight: int64(len(paths)+4) * pathBytes, value: made})
	return value
}

func (d *derivation[T]) holds(v View) bool {
	for i, path := range d.paths {
		if now, _ := v.caller.glance.stat(path); now != d.stamps[i] {
			return false
		}
	}
	return true
}

// Once returns what compute gave for this very view and key earlier in the request. The files that it read count as read again.
func Once[T any](v View, key string, compute func() T) T {
	type result struct {
		value    T
		readings []Reading
	}
	isNew := false
	earlier, _ := remembered(v.caller.glance, cacheKey{key, v}, func() (result, error) {
		before := len(v.Readings())
		value := compute()
		isNew = true
		return result{value, v.Readings()[before:]}, nil
	})
	if !isNew {
		for _, reading := range earlier.readings {
			v.caller.glance.note(reading)
		}
	}
	return earlier.value
}
