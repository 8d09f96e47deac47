package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"prodgate/classifier/guard/local"
	"prodgate/classifier/redact"
	"prodgate/server/trash"
)

var trashArgs struct{ purge, force bool }

func init() {
	command := &cobra.Command{
		Use:   "trash PATH...",
		Short: "Remove files and folders in a way that can be undone",
		Long: fmt.Sprintf("Remove files and folders in a way that can be undone: prodgate restore brings them back for %d days.",
			int(trash.Retention.Hours()/24)),
		Example: "  prodgate trash notes old.csv\n  prodgate trash --purge k3f7q2m5xa",
		Args:    cobra.MinimumNArgs(1),
		RunE:    runTrash,
	}
	command.Flags().BoolVar(&trashArgs.purge, "purge", false, "delete for good the entries with these ids")
	// Whoever is offered this in place of rm -rf often keeps the flags.
	command.Flags().BoolVarP(&trashArgs.force, "force", "f", false, "skip paths that do not exist")
	command.Flags().BoolP("recursive", "r", false, "accepted, as for rm; a folder always goes whole")
	command.Flags().BoolP("Recursive", "R", false, "")
	command.Flags().BoolP("verbose", "v", false, "accepted, as for rm; it changes nothing")
	command.Flags().Lookup("Recursive").Hidden = true
	withJSON(command).MarkFlagsMutuallyExclusive("purge", "json")
	root.AddCommand(command)
}

// realPath returns an absolute path with no links among its folders, as the store records it.
func realPath(name string) (string, error) {
	if name == "" {
		return "", errors.New("a path is empty")
	}
	path, err := filepath.Abs(name)
	if dir, linkErr := filepath.EvalSymlinks(filepath.Dir(path)); linkErr == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	return path, err
}

func runTrash(_ *cobra.Command, args []string) error {
	if trashArgs.purge {
		return purge(args)
	}
	store, err := writableStore()
	if err != nil {
		return err
	}
	var paths []string
	var failures []error
	for _, name := range args {
		path, err := trashable(store, name)
		switch {
		case err == nil:
			paths = append(paths, path)
		case !trashArgs.force || !errors.Is(err, fs.ErrNotExist):
			failures = append(failures, fmt.Errorf("cannot trash \"%s\": %w", redact.Visible(name), err))
		}
	}
	if len(paths) == 0 {
		show([]trash.Entry{})
		return errors.Join(failures...)
	}
	entry, err := store.Trash(paths...)
	if err != nil {
		return errors.Join(append(failures, errors.New("cannot trash: "+redact.Visible(err.Error())))...)
	}
	what := redact.Visible(entry.Root())
	if len(paths) > 1 {
		what = fmt.Sprintf("%d paths in %s", len(paths), what)
	}
	text := fmt.Sprintf("Trashed %s (%s). To bring it back: prodgate restore %s", what, amount(entry), entry.ID)
	if filepath.Base(store.Dir()) == local.ProjectTrash {
		text += "\nThe state folder cannot be written from here, so the trash is " + redact.Visible(store.Dir()) + "."
	}
	show([]trash.Entry{entry}, text)
	return errors.Join(failures...)
}

// trashable returns the path of what an argument names, if the store can take it.
func trashable(store *trash.Store, name string) (string, error) {
	path, err := realPath(name)
	if err != nil {
		return "", err
	}
	if base := filepath.Base(name); base == "." || base == ".." {
		return "", errors.New("as for rm, name the folder itself or what is in it")
	}
	if _, err := os.Lstat(path); err != nil {
		return "", errors.Unwrap(err) // the message names the path already
	}
	if !serves(store, path) {
		return "", errors.New("the state folder cannot be written from here: run this in a folder above that path")
	}
	return path, store.Takes(path)
}

func purge(ids []string) error {
	entries, storeOf, err := keptEntries()
	if err != nil {
		return err
	}
	for _, id := range ids {
		at := slices.IndexFunc(entries, func(entry trash.Entry) bool { return entry.ID == id })
		if at < 0 {
			return fmt.Errorf("no entry has the id %q: prodgate restore lists them", id)
		}
		if err := storeOf[id].Purge(entries[at]); err != nil {
			return err
		}
		sayf("Deleted %s (%s) for good.", id, amount(entries[at]))
	}
	return nil
}

// amount says how much an entry holds: "3 files, 12 KiB".
func amount(entry trash.Entry) string {
	count := 0
	for _, file := range entry.Files {
		if file.Mode.IsRegular() || file.Link != "" {
			count++
		}
	}
	files := fmt.Sprintf("%d files", count)
	if count == 1 {
		files = "1 file"
	}
	size, unit := entry.Size(), "B"
	for _, larger := range []string{"KiB", "MiB", "GiB"} {
		if size >= 10<<10 {
			size, unit = size>>10, larger
		}
	}
	return fmt.Sprintf("%s, %d %s", files, size, unit)
}
