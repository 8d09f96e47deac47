package framework

import (
	"crypto/sha256"
	"regexp"
	"strings"
	"sync"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// wholeTable matches how Active Record, Django, Eloquent and Ecto change every
// row of a model, or drop its table. With a filter in between, it does not.
var wholeTable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`\b([A-Z]\w*)(?:\.(?:all|unscoped|in_batches))*\.(?:delete_all|destroy_all|update_all)\b(?:\(?\s*[a-z_]+:|\(?\s*['"]|\s*(?:$|[;\n)}]|\(\)))`,
		`\b([A-Z]\w*)\.(?:all\.each|find_each)\(&:(?:destroy|delete)\b`,
		`\b(?:drop_table|truncate|truncate_tables)[( ]\s*[:'"](\w+)`,
		`\b([A-Z]\w*)\.(?:objects|query)(?:\.all\(\))?\.(?:delete|update)\(`,
		`\b(db)\.drop_all\(`,
		`\b([A-Z]\w*)::(?:truncate\(|query\(\)->(?:delete|forceDelete|truncate|update)\()`,
		`\bDB::table\(['"](\w+)['"]\)->(?:truncate|delete|update)\(`,
		`\bSchema::drop\w*\(['"]?(\w*)`,
		`\bRepo\.(?:delete_all|update_all)\(([A-Z][\w.]*)[,)]`,
	}, "|"))
})

var rawSQL = lazy.Regexp(`\b(?:execute|exec_query|statement|unprepared)[( ]\s*(?:"([^"]*)"|'([^']*)')`)

// A snippet is what stands out in code: the models that it empties, and its SQL.
type snippet struct{ emptied, statements []string }

var snippets view.Memo[snippet]

func readSnippet(code string) (s snippet) {
	for _, match := range wholeTable().FindAllStringSubmatch(code, -1) {
		if name := strings.Join(match[1:], ""); !target.PlainlyTemporary(name) {
			s.emptied = append(s.emptied, name)
		}
	}
	for _, match := range rawSQL().FindAllStringSubmatch(code, -1) {
		s.statements = append(s.statements, match[1]+match[2])
	}
	return s
}

// runsSnippet judges code that is typed for a framework's console or runner.
// It is application code, of which only the plainly destructive can be told.
func (find finder) runsSnippet(c *tool.Call, code string) {
	found := snippets.Get(c.View.Original(), sha256.Sum256([]byte(code)), func() snippet { return readSnippet(code) })
	for _, name := range found.emptied {
		c.Report(tool.Destructive, tool.Phrase("deletes or overwrites every record of", name), name)
	}
	for _, statement := range found.statements {
		for _, e := range sql.Effects(sql.PostgreSQL, statement, c.Locate) {
			if e.Impact == effect.Destructive {
				c.Emit(e)
			}
		}
	}
	find.runs("application code")(c)
}

// console returns what judges a console: the code of one of the flags, or of
// standard input, or else whatever will be typed.
func (find finder) console(flags ...string) func(*tool.Call) {
	return func(c *tool.Call) {
		if code := c.Value(flags...); code != "" {
			find.runsSnippet(c, code)
		} else if c.HasStdin {
			find.runsSnippet(c, c.Stdin)
		} else {
			c.Report(tool.CannotTell, "opens a console on the database")
			others := owncode.Code{Run: find(c).reachRun(), Operation: c.Operation(), What: "a console", KnowsDatabase: true}
			owncode.Judge(c.Walk, c.Invocation, others)
		}
	}
}

// sqlConsole judges the database's own client, opened by the framework.
func (find finder) sqlConsole(c *tool.Call) {
	text := c.Input("-")
	if len(c.Rest) == 2 && (c.Rest[0] == "-c" || c.Rest[0] == "-e") {
		text = c.Rest[1]
	}
	find.sendsSQL(c, text)
}
