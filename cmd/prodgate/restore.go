package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"prodgate/classifier/redact"
	"prodgate/server/trash"
)

var restoreArgs struct {
	list, force bool
	to          string
}

func init() {
	command := &cobra.Command{
		Use:   "restore [ID | PATH | ID PATH]",
		Short: "List the trash and the backups, or bring files back",
		Long: "With no argument, list the trash and the backups, newest first. An id brings back that entry, a path\n" +
			"the newest entry that holds it, and both together only that path from that entry.",
		Example: "  prodgate restore\n  prodgate restore notes\n" +
			"  prodgate restore --list src/app.py\n  prodgate restore k3f7q2m5xa --to /tmp/look",
		Args: cobra.MaximumNArgs(2),
		RunE: runRestore,
	}
	command.Flags().BoolVarP(&restoreArgs.list, "list", "l", false, "only list the entries that match")
	command.Flags().BoolVarP(&restoreArgs.force, "force", "f", false, "overwrite what is in the way, after backing it up")
	command.Flags().StringVar(&restoreArgs.to, "to", "", "restore into this `folder`, not where the files were")
	root.AddCommand(withJSON(command))
}

func runRestore(cmd *cobra.Command, args []string) error {
	entries, storeOf, err := keptEntries()
	for i := 0; err == nil && i < len(args); i++ {
		entries, err = narrow(entries, args[i])
	}
	if err != nil {
		return err
	}
	if len(args) == 0 || restoreArgs.list {
		return listEntries(cmd.OutOrStdout(), entries, len(args) > 0)
	}
	entry := entries[0]
	if restoreArgs.to != "" {
		dir, err := filepath.Abs(restoreArgs.to)
		if err != nil {
			return err
		}
		entry = entry.Into(dir)
	}
	var displaced *trash.Store
	if restoreArgs.force {
		if displaced, err = writableStore(); err != nil {
			return err
		}
	}
	if err := storeOf[entry.ID].Restore(entry, displaced); errors.Is(err, trash.ErrOccupied) {
		return fmt.Errorf("%w: restore elsewhere with --to FOLDER, or overwrite files with --force", err)
	} else if errors.Is(err, trash.ErrFolderInTheWay) {
		return fmt.Errorf("%w: move it aside, or restore elsewhere with --to FOLDER", err)
	} else if err != nil {
		return err
	}
	if asJSON {
		return printJSON(cmd.OutOrStdout(), entry)
	}
	text := fmt.Sprintf("Restored %s (%s) as of %s.", redact.Visible(entry.Root()), amount(entry), keptAt(entry))
	// A folder may have gone in parts, as when prodgate trash was killed and run again.
	older := slices.IndexFunc(entries[1:], trash.Entry.LacksOnDisk)
	if older >= 0 && restoreArgs.to == "" {
		text += "\nThe older entry " + entries[1+older].ID + " holds files from there that are still missing: " +
			"prodgate restore --list PATH shows all."
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), text)
	return err
}

func keptAt(entry trash.Entry) string { return entry.Time.Local().Format(time.DateTime) }

// narrow returns the entry whose id is word, or else the parts of entries at or below the path word.
func narrow(entries []trash.Entry, word string) ([]trash.Entry, error) {
	if at := slices.IndexFunc(entries, func(entry trash.Entry) bool { return entry.ID == word }); at >= 0 {
		return entries[at : at+1], nil
	}
	path, err := realPath(word)
	if err != nil {
		return nil, err
	}
	// What was written through a link is kept under the path that it leads to.
	paths := []string{path}
	if link, err := os.Readlink(path); err == nil {
		paths = append(paths, linkTarget(path, link))
	}
	var holding []trash.Entry
	for _, entry := range entries {
		for _, path := range paths {
			if part := entry.Below(path); len(part.Files) > 0 {
				holding = append(holding, part)
				break
			}
		}
	}
	if len(holding) == 0 {
		return nil, fmt.Errorf("nothing is kept under the id or path %q: prodgate restore lists what is", word)
	}
	return holding, nil
}

// linkTarget returns where the link at path leads, even if nothing is there any more.
func linkTarget(path, link string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if !filepath.IsAbs(link) {
		link = filepath.Join(filepath.Dir(path), link)
	}
	target, _ := realPath(link) // it is absolute and not empty
	return target
}

func listEntries(w io.Writer, entries []trash.Entry, narrowed bool) error {
	const maxBackupsShown = 30
	if asJSON {
		return printJSON(w, append([]trash.Entry{}, entries...))
	}
	if len(entries) == 0 {
		_, err := fmt.Fprintln(w, "The trash is empty, and there are no backups.")
		return err
	}
	var rows [][]string
	backups := 0
	for _, entry := range entries {
		if entry.Kind == trash.Backup && !narrowed {
			if backups++; backups > maxBackupsShown {
				continue
			}
		}
		rows = append(rows, []string{entry.ID, keptAt(entry), string(entry.Kind), amount(entry), redact.Visible(entry.Root())})
	}
	if hidden := backups - maxBackupsShown; hidden > 0 {
		rows = append(rows, []string{faint.Render(fmt.Sprintf("and %d older backups, which prodgate restore --list PATH shows", hidden))})
	}
	return printColumns(w, rows)
}
