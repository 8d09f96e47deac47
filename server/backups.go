package server

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/redact"
	"prodgate/server/trash"
)

func (c *call) trashDir() string { return filepath.Join(StateDir(c.view), "trash") }

// recallCreated lets the classifier ask what the conversation's earlier commands wrote afresh.
func (c *call) recallCreated() {
	created := sync.OnceValue(func() func(string) bool { return trash.Created(c.trashDir(), c.event.Conversation) })
	c.event.Request.WasCreated = func(path string) bool { return created()(path) }
}

// keepBackups copies what the call would overwrite. Without the copy, it asks.
func (c *call) keepBackups(j *classifier.Judgement) {
	var paths []string
	for i := range j.Effects {
		paths = append(paths, j.Effects[i].Backups...)
	}
	if len(paths)+len(j.Created) == 0 {
		return
	}
	created := j.Created
	c.afterwards = func() { c.gate.warn(c.tidyStore(created)) }
	if len(paths) == 0 {
		return
	}
	store, err := trash.Open(c.trashDir())
	if err == nil {
		err = store.Backup(c.event.Conversation, paths...)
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

func (c *call) tidyStore(created []string) error {
	store, err := trash.Open(c.trashDir())
	if err == nil && len(created) > 0 && c.event.Conversation != "" {
		err = store.NoteCreated(c.event.Conversation, created)
	}
	if err != nil {
		return err
	}
	return store.PruneIfDue()
}
