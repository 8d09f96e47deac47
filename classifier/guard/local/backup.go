package local

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
)

// What one change may have backed up, so that the answer comes in time.
const (
	maxBackupFiles = 10_000
	// MaxBackupSize bounds the bytes that are copied. A file past MinCloneSize is cloned instead, where that can be done.
	MaxBackupSize = 256 << 20
	MinCloneSize  = 8 << 20
	// These bound the backups that a change can pass without.
	maxExtraFiles = 1000
	maxExtraSize  = 32 << 20
)

var backupLimits = fmt.Sprintf("a backup holds up to %d files, and %d MiB where the disk cannot clone them",
	maxBackupFiles, MaxBackupSize>>20)

// backups returns the paths to keep: those that are needed, and the smallest of the extra ones.
// unkept are the needed ones, if they do not fit.
func (s *survey) backups(needed []finding) (paths []string, unkept []finding) {
	extra := slices.Clone(s.extra)
	// Whether a file can be done without costs more to find out than keeping a small one does.
	crowded := !s.fits(needed)
	needed = slices.DeleteFunc(slices.Clone(needed), func(found finding) bool {
		dispensable := (crowded || found.size > MinCloneSize) && s.isDispensable(found)
		if dispensable {
			extra = append(extra, found)
		}
		return dispensable
	})
	if s.cutShort || !s.fits(needed) {
		return nil, needed
	}
	room := min(MaxBackupSize-s.copied(needed), maxExtraSize)
	slices.SortStableFunc(extra, func(a, b finding) int { return cmp.Compare(a.size, b.size) })
	for _, found := range extra[:min(len(extra), maxExtraFiles)] {
		if room -= found.size; room >= 0 && found.size <= MinCloneSize {
			needed = append(needed, found)
		}
	}
	for _, found := range needed {
		paths = append(paths, found.path)
	}
	return paths, nil
}

func (s *survey) fits(files []finding) bool {
	isUnkeepable := func(found finding) bool { return found.why >= history }
	return len(files) <= maxBackupFiles && s.copied(files) <= MaxBackupSize && !slices.ContainsFunc(files, isUnkeepable)
}

// copied returns the bytes that a backup of files has to copy.
func (s *survey) copied(files []finding) (size int64) {
	for _, found := range files {
		if found.size <= MinCloneSize || !canClone(found.path, s.inv.View.Original().StateHome()) {
			size += found.size
		}
	}
	return size
}

// backUp reports a change to path that passes once all that s found has been backed up.
func (s *survey) backUp(verb, path string) {
	paths, unkept := s.backups(slices.Concat(s.lost, s.spare))
	if len(paths)+len(unkept) == 0 {
		return
	}
	e := effect.Effect{Kind: effect.Loss, Impact: effect.Write, Resources: s.short(path), Backups: paths}
	e.Does = tool.Phrase(verb, e.Resources...)
	if path == nowhere {
		e.Does = verb + " files whose names cannot be worked out"
	}
	if s.lost = unkept; len(unkept) > 0 {
		e.Impact, e.Details = effect.Destructive, append(s.preview(), backupLimits)
		if s.guess == nil {
			e.Does, e.Instead = e.Does+", which has no other copy and cannot be backed up", s.offerTrash([]string{path})
		} else {
			e.Impact, e.Does = effect.CannotTell, e.Does+", and the only copies that this could name cannot all be backed up"
			e.Details = append(e.Details, "it passes if it names its files, or writes into a new folder")
		}
	}
	s.report(e)
}

// Keep judges a change that may or may not reach what is at absolute paths: it is backed up.
func (d *Disk) Keep(paths ...string) {
	if len(paths) > 0 {
		d.survey(paths...).backUp("may overwrite", CommonFolder(paths))
	}
}

// KeepSmall is Keep for a change that is unlikely to reach them. It backs up what is small, and never asks.
func (d *Disk) KeepSmall(paths ...string) {
	if len(paths) > 0 {
		s := (&survey{Disk: d, hasty: true, guess: &guess{}}).of(paths)
		s.lost, s.spare, s.extra, s.cutShort = nil, nil, slices.Concat(s.lost, s.spare), false
		s.extra = slices.DeleteFunc(s.extra, func(found finding) bool { return found.why >= history || IsScratch(found.path) })
		s.backUp("may overwrite", CommonFolder(paths))
	}
}

// CommonFolder returns the one path, or the deepest folder that holds them all.
func CommonFolder(paths []string) string {
	common := paths[0]
	for _, path := range paths {
		for !Within(path, common) && common != filepath.Dir(common) {
			common = filepath.Dir(common)
		}
	}
	return common
}
