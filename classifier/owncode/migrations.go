package owncode

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect"
	"prodgate/envdetect/git"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// Migration returns the effect of a command that migrates the database at t. verbs are its words.
// Which migrations are pending is a guess, so the effect is never more than a write.
func Migration(scene envdetect.Scene, t target.Target, verbs []string) effect.Effect {
	e := effect.Effect{Impact: effect.Write, Does: "migrates the database", MayDestroy: true, Locate: func() target.Target { return t }}
	words := target.Words(strings.Join(verbs, " "))
	switch {
	case lexicon.Set("down downgrade rollback revert undo redo refresh").HasAny(words...):
		e.Does = "takes back migrations, which may drop what they made,"
		return e
	case scene.Place(t).Tier == target.NonProduction && !scene.View.IsFile(t.Label), lexicon.Set("push sync").HasAny(words...):
		return e
	}
	listed := pendingLists.Get(scene.View, nil, func() pendingList { return pendingMigrations(scene.View) })
	pending, seenAll := listed.files, listed.all
	var losses []string
	for _, file := range pending {
		found, err := migrationFile.Load(scene.View, file)
		seenAll = seenAll && err == nil && !found.unread
		for _, does := range found.losses {
			losses = append(losses, does)
			e.Details = append(e.Details, scene.View.Short(file)+" "+does)
		}
	}
	const shown = 5
	e.MayDestroy = len(losses) > 0 || len(pending) == 0 || !seenAll
	switch {
	case len(losses) > shown:
		e.Details = append(e.Details[:shown], fmt.Sprintf("and %d more", len(losses)-shown))
		fallthrough
	case len(losses) > 0:
		e.Does = "runs a new migration that " + losses[0]
	case len(pending) == 0 && seenAll:
		e.Details = []string{"no migration is new against the default branch, so those that are pending were not read"}
	case !seenAll:
		e.Details = []string{"not all of the new migrations could be read"}
	default:
		e.Details = []string{fmt.Sprintf("nothing is dropped by the migrations that are new against the default branch (%d)", len(pending))}
	}
	return e
}

// A pendingList holds migrations that the default branch lacks, and says whether that is all of them.
type pendingList struct {
	files []string
	all   bool
}

var pendingLists view.Memo[pendingList]

const migrationFolders lexicon.Set = "migrations Migrations migration migrate versions drizzle changelog"

func pendingMigrations(v view.View) pendingList {
	const most = 50
	repo := git.Find(v)
	if repo == nil {
		return pendingList{}
	}
	branch := repo.DefaultBranch("origin")
	base, ok := repo.Commit("origin/" + branch)
	if !ok {
		base, ok = repo.Commit(branch)
	}
	index, err := repo.Index()
	if !ok || err != nil {
		return pendingList{}
	}
	var files []string
	var visit func(folder string, depth int)
	visit = func(folder string, depth int) {
		entries, _ := v.ReadDir(repo.Abs(folder))
		for _, entry := range entries {
			rel := path.Join(folder, entry.Name())
			if _, merged := base.File(rel); merged || len(files) > most {
				continue
			}
			if entry.IsDir() && depth == 0 && !base.HasFolder(rel) {
				visit(rel, 1) // Prisma and Diesel give each its own folder
			} else if !entry.IsDir() && isForwardMigration(entry.Name()) {
				files = append(files, repo.Abs(rel))
			}
		}
	}
	here, _ := repo.Rel(v.Dir())
	for _, folder := range foldersOfMigrations(index, here) {
		visit(folder, 0)
	}
	return pendingList{files, len(files) <= most}
}

// foldersOfMigrations returns those that git tracks, and the usual ones below the folder here.
func foldersOfMigrations(index git.Index, here string) (folders []string) {
	for _, usual := range []string{"migrations", "prisma/migrations", "db/migrate", "db/migrations", "database/migrations", "drizzle"} {
		folders = append(folders, path.Join(here, usual))
	}
	previous := ""
	for _, staged := range index {
		dir := staged.Path[:max(strings.LastIndexByte(staged.Path, '/'), 0)]
		if dir == previous {
			continue
		}
		previous = dir
		for _, folder := range []string{dir, path.Dir(dir)} {
			if migrationFolders.Has(path.Base(folder)) {
				folders = append(folders, folder)
				break
			}
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func isForwardMigration(name string) bool {
	_, isCode := reach.LanguageOf(name)
	return (isCode || path.Ext(name) == ".sql") && !lexicon.Set("down rollback designer snapshot").HasAny(target.Words(name)...) &&
		name != "__init__.py" && name != "env.py"
}

// A migration is what one file would lose.
type migration struct {
	losses []string
	unread bool
}

var (
	// wayBack matches where the part that takes a migration back begins, and wayForward where it may end.
	wayBack = lazy.Regexp(`(?i)--\s*(?:\+goose|\+migrate|migrate:)\s*down|` +
		`\b(?:def|function|async|const|void|func|exports\.)\s*(?:self\.)?down(?:grade)?\b|\bdown\s*[:(]|\.down\b`)
	wayForward = lazy.Regexp(`\b(?:def|function|async|const|exports\.)\s*(?:self\.)?(?:up|upgrade|change)\b`)
	// dropCall matches the calls of Rails, Django, Alembic, Laravel, Knex, Sequelize, TypeORM, Ecto and Entity Framework.
	dropCall = lazy.Regexp(`(?m)\b(?:((?i:drop_?table(?:IfExists)?)|DeleteModel|` +
		`Schema::drop(?:IfExists)?|drop(?:_if_exists)?[ (]table)|` +
		`((?i:(?:drop|remove)_?columns?)|RemoveField|remove_reference|t\.remove|remove(?:_if_exists)?))(?:\(([^)]*)| (:.*))`)
	quotedName = lazy.Regexp("[\"'`](\\w+)[\"'`]|(?:^|[ (]):(\\w+)")
	quotedSQL  = sync.OnceValue(func() *regexp.Regexp {
		const begins = `\s*(?i:drop|truncate|delete|update|alter)\s`
		return regexp.MustCompile("(?s)`(" + begins + "[^`]*)`|\"\"\"(" + begins + `.*?)"""|` +
			`"(` + begins + `(?:\\.|[^"\\])*)"|'(` + begins + `[^']*)'|<<[~-]?SQL\S*(.*?)\bSQL\b`)
	})
	comment = lazy.Regexp(`(?m)^\s*(?:#|//).*`)
)

var migrationFile = view.Format[migration]{MaxSize: 1 << 20, Describes: true, Parse: func(file, text string) (m migration, _ error) {
	if at := wayBack().FindStringIndex(text); at != nil {
		rest := text[at[1]:]
		if text = text[:at[0]]; wayForward().MatchString(rest) {
			text += rest[wayForward().FindStringIndex(rest)[0]:]
		}
	}
	if path.Ext(file) == ".sql" {
		m.readSQL(text)
		return m, nil
	}
	text = comment().ReplaceAllString(text, "")
	for _, call := range dropCall().FindAllStringSubmatch(text, -1) {
		var names []string
		for _, name := range quotedName().FindAllStringSubmatch(call[3]+call[4], 2) {
			names = append(names, name[1]+name[2])
		}
		switch {
		case call[1] != "" && len(names) > 0:
			m.losses = append(m.losses, `drops the table "`+names[0]+`"`)
		case call[1] != "":
			m.losses = append(m.losses, "drops a table")
		case call[2] == "remove" && len(names) > 0: // Ecto's, whose second argument is a type
			m.losses = append(m.losses, `drops the column "`+names[0]+`"`)
		case len(names) > 0:
			m.losses = append(m.losses, `drops the column "`+strings.Join(names, ".")+`"`)
		}
	}
	for _, match := range quotedSQL().FindAllStringSubmatch(text, -1) {
		m.readSQL(strings.ReplaceAll(strings.Join(match[1:], ""), `\"`, `"`))
	}
	m.unread = m.unread || lexicon.Set("RunPython delete_all destroy_all truncate").HasAny(strings.FieldsFunc(text, isPunctuation)...)
	return m, nil
}}

func isPunctuation(r rune) bool { return strings.ContainsRune(" \n.(>:", r) }

func (m *migration) readSQL(text string) {
	dialect := sql.PostgreSQL
	if strings.Contains(text, "`") {
		dialect = sql.MySQL
	}
	for _, e := range sql.Effects(dialect, text, func() target.Target { return target.Target{} }) {
		m.unread = m.unread || e.Impact == effect.CannotTell
		if e.Impact == effect.Destructive {
			m.losses = append(m.losses, strings.TrimSuffix(e.Does, ","))
		}
	}
}
