package owncode

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A Command is one that a project adds to its framework: a Django or Artisan command, or a rake task.
type Command struct {
	// Framework is the program's name, and Root the application's folder.
	Framework, Root, Name string
	Args                  []string
}

var harmless view.Memo[bool]

// isHarmless reports whether the command's source was found, and only reads or has the dry-run flag that it is given.
func (c Command) isHarmless(v view.View) bool {
	mayAddCode := func(arg string) bool { // by another file of tasks, or by ending a query that it is put into
		flag, _, _ := strings.Cut(arg, "=")
		return lexicon.Set("-f --rakefile -r --require -R --rakelib -C --pythonpath").Has(flag) || strings.Contains(arg, ";")
	}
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
		case "rake", "rails":
			name, _, _ := strings.Cut(c.Name, "[")
			return all(rakeBlocks(v, name), func(block string) bool { return rubyOnlyReads(v, block) })
		}
		return false
	})
}

// all reports whether there is a source, and each is seen whole and passes a test.
func all(sources []string, test func(string) bool) bool {
	return len(sources) > 0 && !slices.ContainsFunc(sources, func(source string) bool { return !view.Known(source) || !test(source) })
}

var (
	declaredDryRun = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`add_argument\(\s*(?:['"]-\w['"],\s*)?['"]--dry-run['"][^()]*store_true|\{--(?:\w\|)?dry-run(?:\}| +:)`)
	})
	consultedDryRun = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[\[(]['"]dry[_-]run['"]|\b(?:if|not) dry_run\b`)
	})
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

var (
	rakeHeading = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(namespace|task|multitask)[ (]+[:'"]?(\w+(?::\w+)*)(.*)`)
	})
	// plainTask matches the rest of a heading with no prerequisite but the application.
	plainTask = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^['"]?(?:, *\[[:\w, ]*\])?(?:(?::| *=>) *(?::environment|\[:environment\]))? (do(?: \|[\w, ]*\|)?)\s*$`)
	})
)

// rakeBlocks returns the body of each definition of a task, since rake runs them all. One that cannot be made out is view.Unknown.
func rakeBlocks(v view.View, name string) (blocks []string) {
	last := name[strings.LastIndex(name, ":")+1:]
	enhances := regexp.MustCompile(`Task\[[^\]]*\b` + regexp.QuoteMeta(last) + `\b[^\]]*\]\.enhance`)
	for _, text := range append(textsBelow(v, "lib/tasks", "*.rake"), v.Text("Rakefile")) {
		if !view.Known(text) || enhances.MatchString(text) {
			return nil
		}
		if strings.Contains(text, last) {
			blocks = append(blocks, blocksIn(strings.Split(text, "\n"), name)...)
		}
	}
	return blocks
}

// blocksIn goes by indentation. Whether a block really ends there is checked when it is read.
func blocksIn(lines []string, name string) (blocks []string) {
	var namespaces, ends []string
	for i, line := range lines {
		if last := len(ends) - 1; last >= 0 && strings.TrimRight(line, " ") == ends[last] {
			namespaces, ends = namespaces[:last], ends[:last]
		}
		heading := rakeHeading().FindStringSubmatch(line)
		if heading == nil {
			continue
		}
		end := line[:strings.Index(line, heading[1])] + "end"
		if len(ends) > 0 && len(end) <= len(ends[len(ends)-1]) {
			return []string{view.Unknown}
		}
		if heading[1] == "namespace" {
			namespaces, ends = append(namespaces, heading[2]), append(ends, end)
		} else if strings.Join(append(slices.Clip(namespaces), heading[2]), ":") == name {
			opening, length := plainTask().FindStringSubmatch(heading[3]), slices.Index(lines[i:], end)
			if opening == nil || length < 0 {
				return []string{view.Unknown}
			}
			blocks = append(blocks, opening[1]+"\n"+strings.Join(lines[i+1:i+length+1], "\n"))
		}
	}
	return blocks
}

var sqlCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\w+)\(`) })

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
