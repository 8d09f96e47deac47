package server

import (
	"cmp"
	"path/filepath"
	"slices"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/redact"
	"prodgate/server/trash"
)

// keepBackups copies what the call would overwrite. Without the copy, it asks.
func (c *call) keepBackups(j *classifier.Judgement) {
	var paths []string
	for i := range j.Effects {
		paths = append(paths, j.Effects[i].Backups...)
	}
	if len(paths) == 0 {
		return
	}
	store, err := trash.Open(filepath.Join(StateDir(c.view), "trash"))
	if err == nil {
		slices.Sort(paths)
		err = store.Backup(slices.Compact(paths)...)
	}
	if err == nil {
		return
	}
	for i := range j.Effects {
		if e := &j.Effects[i]; len(e.Backups) > 0 {
			e.Verdict = effect.Ask
			e.Details = append(e.Details, "no backup could be kept, so this could not be undone: "+redact.Visible(err.Error()))
		}
	}
	slices.SortStableFunc(j.Effects, func(a, b effect.Effect) int { return cmp.Compare(b.Verdict, a.Verdict) })
	j.Verdict, j.Class = effect.Ask, j.Effects[0].Class()
}
