package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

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

func runRestore(_ *cobra.Command, args []string) error {
	entries, storeOf, err := keptEntries()
	for i := 0; err == nil && i < len(args); i++ {
		entries, err = narrow(entries, args[i])
	}
	if err != nil {
		return err
	}
	if len(args) == 0 || restoreArgs.list {
		show(orEmpty(entries), describeEntries(entries, len(args) > 0))
		return nil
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
	text := fmt.Sprintf("Restored %s (%s) as of %s.", redact.Visible(entry.Root()), amount(entry), dateTime(entry.Time))
	// A folder may have gone in parts, as when prodgate trash was killed and run again.
	older := slices.IndexFunc(entries[1:], trash.Entry.LacksOnDisk)
	if older >= 0 && restoreArgs.to == "" {
		text += "\nThe older entry " + entries[1+older].ID + " holds files from there that are still missing: " +
			"prodgate restore --list PATH shows all."
	}
	show(entry, text)
	return nil
}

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
	behind := linkTarget(path)
	var holding []trash.Entry
	for _, entry := range entries {
		part := entry.Below(path)
		if len(part.Files) == 0 && behind != "" {
			part = entry.Below(behind)
		}
		if len(part.Files) > 0 {
			holding = append(holding, part)
		}
	}
	if len(holding) == 0 {
		return nil, fmt.Errorf("nothing is kept under the id or path %q: prodgate restore lists what is", word)
	}
	return holding, nil
}

// linkTarget returns where a link at path leads, even if nothing is there any more, or "".
func linkTarget(path string) string {
	link, err := os.Readlink(path)
	if err != nil {
		return ""
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if !filepath.IsAbs(link) {
		link = filepath.Join(filepath.Dir(path), link)
	}
	target, _ := realPath(link) // it is absolute and not empty
	return target
}

func describeEntries(entries []trash.Entry, narrowed bool) string {
	const maxBackupsShown = 30
	var rows table
	backups := 0
	for _, entry := range entries {
		if entry.Kind == trash.Backup && !narrowed {
			if backups++; backups > maxBackupsShown {
				continue
			}
		}
		rows.add(entry.ID, dateTime(entry.Time), string(entry.Kind), amount(entry), redact.Visible(entry.Root()))
	}
	if hidden := backups - maxBackupsShown; hidden > 0 {
		rows.add(faint.Render(fmt.Sprintf("and %d older backups, which prodgate restore --list PATH shows", hidden)))
	}
	return cmp.Or(rows.String(), "The trash is empty, and there are no backups.")
}
