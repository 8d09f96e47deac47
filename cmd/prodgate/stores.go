package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"prodgate/classifier/guard/local"
	"prodgate/envdetect/git"
	"prodgate/envdetect/view"
	"prodgate/server/trash"
)

func openOwnStore() (*trash.Store, error) { return trash.Open(filepath.Join(stateDir(), "trash")) }

// writableStore returns the user's store. Where that cannot be written, as in an
// agent's sandbox, it returns one at the top of the repository or in the working folder.
func writableStore() (*trash.Store, error) {
	store, err := writable(openOwnStore())
	if err == nil || errors.Is(err, trash.ErrFormat) {
		return store, err
	}
	dir, dirErr := realDir()
	if dirErr != nil {
		return nil, errors.Join(err, dirErr)
	}
	places := []string{dir}
	if repo := git.Find(view.New(view.NewCache(), dir, environ)); repo != nil {
		places = []string{repo.Root, dir}
	}
	for _, place := range places {
		if store, placeErr := writable(trash.Open(filepath.Join(place, local.ProjectTrash))); placeErr == nil {
			return store, os.WriteFile(filepath.Join(store.Dir(), ".gitignore"), []byte("*\n"), 0o600)
		}
	}
	return nil, err
}

func writable(store *trash.Store, err error) (*trash.Store, error) {
	if err != nil {
		return nil, err
	}
	return store, store.Writable()
}

func realDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// serves reports whether a store may hold a path. One in a project serves only
// that project, since it could have come with a clone.
func serves(store *trash.Store, path string) bool {
	return filepath.Base(store.Dir()) != local.ProjectTrash || local.Within(filepath.Clean(path), filepath.Dir(store.Dir()))
}

// keptEntries lists, newest first, what is in the user's store and in those at
// or above the working folder. It also returns the store of each entry, by id.
func keptEntries() (all []trash.Entry, storeOf map[string]*trash.Store, err error) {
	var stores []*trash.Store
	own, ownErr := openOwnStore()
	if ownErr == nil {
		stores = append(stores, own)
	}
	dir, _ := realDir() // without it, only the user's store is read
	for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, local.ProjectTrash, "version")); err == nil {
			store, err := trash.Open(filepath.Join(dir, local.ProjectTrash))
			if err != nil {
				return nil, nil, err
			}
			stores = append(stores, store)
		}
	}
	if len(stores) == 0 || errors.Is(ownErr, trash.ErrFormat) {
		return nil, nil, ownErr
	}
	storeOf = map[string]*trash.Store{}
	for _, store := range stores {
		entries, listErr := store.List()
		err = cmp.Or(err, listErr)
		for _, entry := range entries {
			if !slices.ContainsFunc(entry.Files, func(file trash.File) bool { return !serves(store, string(file.Path)) }) {
				all, storeOf[entry.ID] = append(all, entry), store
			}
		}
	}
	slices.SortFunc(all, trash.NewestFirst)
	return all, storeOf, err
}
