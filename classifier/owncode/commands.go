package owncode

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Command is one that a project adds to its framework: a Django or Artisan command.
type Command struct {
	// Framework is the program's name, and Root the application's folder.
	Framework, Root, Name string
	Args                  []string
}

var harmless view.Memo[bool]

// isHarmless reports whether the command's source was found, and only reads or has the dry-run flag that it is given.
func (c Command) isHarmless(v view.View) bool {
	mayAddCode := func(arg string) bool { return strings.HasPrefix(arg, "--pythonpath") }
	if !view.Known(c.Name) || slices.ContainsFunc(c.Args, mayAddCode) {
		return false
	}
	v, isDry := v.Chdir(c.Root), isToldDryRun(c.Args)
	return harmless.Get(v, [...]any{c.Framework, c.Name, isDry}, func() bool {
		switch c.Framework {
		case "manage.py", "django-admin":
			return all(djangoSources(v, c.Name), func(source string) bool { return isDry && heedsDryRun(source) || pythonOnlyReads(source) })
		case "artisan":
			return isDry && all(artisanSources(v, c.Name), heedsDryRun)
		}
		return false
	})
}

// all reports whether there is a source, and each is seen whole and passes a test.
func all(sources []string, test func(string) bool) bool {
	return len(sources) > 0 && !slices.ContainsFunc(sources, func(source string) bool { return !view.Known(source) || !test(source) })
}

var (
	declaredDryRun  = lazy.Regexp(`add_argument\(\s*(?:['"]-\w['"],\s*)?['"]--dry-run['"][^()]*store_true|\{--(?:\w\|)?dry-run(?:\}| +:)`)
	consultedDryRun = lazy.Regexp(`[\[(]['"]dry[_-]run['"]|\b(?:if|not) dry_run\b`)
)

// heedsDryRun reports a source that declares the switch, and looks at it.
func heedsDryRun(source string) bool {
	return declaredDryRun().MatchString(source) && consultedDryRun().MatchString(source)
}

// foldersBelow returns a folder and those up to three levels below it, or nil if they are too many or one cannot be listed.
func foldersBelow(v view.View, top string) []string {
	const (
		maxDepth, maxFolders             = 3, 1000
		skipped              lexicon.Set = "node_modules venv env site-packages __pycache__ static templates locale migrations media"
	)
	folders := []string{top}
	for i := 0; i < len(folders) && strings.Count(folders[i][len(top):], "/") < maxDepth; i++ {
		entries, err := v.ReadDir(folders[i])
		if err != nil || len(folders) > maxFolders {
			return nil
		}
		for _, entry := range entries {
			if name := entry.Name(); entry.IsDir() && name[0] != '.' && !skipped.Has(name) {
				folders = append(folders, folders[i]+"/"+name)
			}
		}
	}
	return folders
}

func textsBelow(v view.View, top, pattern string) (texts []string) {
	for _, folder := range foldersBelow(v, top) {
		for _, path := range v.Glob(filepath.Join(folder, pattern)) {
			if v.IsFile(path) {
				texts = append(texts, v.Text(path))
			}
		}
	}
	return texts
}

// djangoSources returns the command's file in each application that has one.
func djangoSources(v view.View, name string) []string {
	return textsBelow(v, ".", "management/commands/"+name+".py")
}

func artisanSources(v view.View, name string) []string {
	signature := regexp.MustCompile(`\$signature\s*=\s*['"]` + regexp.QuoteMeta(name) + `[\s'"]`)
	return slices.DeleteFunc(textsBelow(v, "app/Console", "*.php"), func(text string) bool { return !signature.MatchString(text) })
}

var sqlCall = lazy.Regexp(`(\w+)\(`)

// callsKnownFunctions is for text that may be SQL, where any other function may write.
func callsKnownFunctions(text string) bool {
	const known lexicon.Set = `count sum avg min max coalesce lower upper length round now date date_trunc cast in exists
		pg_size_pretty pg_relation_size pg_total_relation_size pg_database_size`
	isOther := func(call []string) bool { return !known.Has(strings.ToLower(call[1])) }
	return !slices.ContainsFunc(sqlCall().FindAllStringSubmatch(strings.ReplaceAll(text, "(s)", ""), -1), isOther)
}

func isPlainQuery(text string) bool {
	effects := sql.Effects(sql.PostgreSQL, text, func() target.Target { return target.Target{} })
	return callsKnownFunctions(text) && !slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Impact != effect.Read })
}
