package agent

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"prodgate/envdetect/view"
)

// listings keeps the names in folders, which hold for as long as the folder's time does.
var listings = view.Shared[listingCache]{New: func() *listingCache { return &listingCache{folders: map[string]listing{}} }}

type listingCache struct {
	mu      sync.Mutex // guards folders
	folders map[string]listing
}

type listing struct {
	modified time.Time
	names    []string
}

// list returns the sorted names in a folder, usually for one stat. Nobody may change them.
func list(v view.View, dir string) []string {
	const (
		maxFolders = 256
		// A folder's time may not move when it changes twice within racyWindow.
		racyWindow = 2 * time.Second
	)
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() {
		return nil
	}
	cache := listings.Get(v)
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if known, ok := cache.folders[dir]; ok && known.modified.Equal(info.ModTime()) {
		return known.names
	}
	entries, _ := v.ReadDir(dir) // the agent's shell cannot load what cannot be listed
	fresh := listing{modified: info.ModTime()}
	for _, entry := range entries {
		fresh.names = append(fresh.names, entry.Name())
	}
	if len(cache.folders) >= maxFolders {
		clear(cache.folders)
	}
	if time.Since(fresh.modified) > racyWindow {
		cache.folders[dir] = fresh
	}
	return fresh.names
}

// jsonFiles returns the paths of the JSON files in a folder, in order.
func jsonFiles(v view.View, dir string) []string {
	var files []string
	for _, name := range list(v, dir) {
		if strings.HasSuffix(name, ".json") {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
}
