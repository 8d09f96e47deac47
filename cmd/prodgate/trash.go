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
	command.Flags().BoolP("verbose", "v", false, "accepted, as for rm; each path is always named")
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

func runTrash(cmd *cobra.Command, args []string) error {
	if trashArgs.purge {
		return purge(cmd, args)
	}
	store, err := writableStore()
	if err != nil {
		return err
	}
	entries := []trash.Entry{}
	var failures []error
	for _, name := range args {
		entry, err := trashOne(store, name)
		switch {
		case err == nil:
			entries = append(entries, entry)
		case !trashArgs.force || !errors.Is(err, fs.ErrNotExist):
			failures = append(failures, fmt.Errorf("cannot trash \"%s\": %w", redact.Visible(name), err))
		}
	}
	if asJSON {
		return errors.Join(append(failures, printJSON(cmd.OutOrStdout(), entries))...)
	}
	for _, entry := range entries {
		fmt.Fprintf(cmd.OutOrStdout(), "Trashed %s (%s). To bring it back: prodgate restore %s\n", redact.Visible(entry.Root()), amount(entry), entry.ID)
	}
	if len(entries) > 0 && filepath.Base(store.Dir()) == local.ProjectTrash {
		fmt.Fprintf(cmd.OutOrStdout(), "The state folder cannot be written from here, so the trash is %s.\n", redact.Visible(store.Dir()))
	}
	return errors.Join(failures...)
}

func trashOne(store *trash.Store, name string) (trash.Entry, error) {
	path, err := realPath(name)
	if err != nil {
		return trash.Entry{}, err
	}
	if base := filepath.Base(name); base == "." || base == ".." {
		return trash.Entry{}, errors.New("as for rm, name the folder itself or what is in it")
	}
	if _, err := os.Lstat(path); err != nil {
		return trash.Entry{}, errors.Unwrap(err) // the message names the path already
	}
	if !serves(store, path) {
		return trash.Entry{}, errors.New("the state folder cannot be written from here: run this in a folder above that path")
	}
	return store.Trash(path)
}

func purge(cmd *cobra.Command, ids []string) error {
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
		fmt.Fprintf(cmd.OutOrStdout(), "Deleted %s (%s) for good.\n", id, amount(entries[at]))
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
