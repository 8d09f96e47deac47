package files

import (
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

const maxFindNesting = 100

// A truth is the answer to one of find's tests. A path that only maybe matches
// is acted on, and a folder that is only maybe pruned is entered.
type truth uint8

const (
	no truth = iota
	maybe
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

// A test is part of find's expression. reached says whether find gets that far.
type test func(e entry, reached truth) truth

func always(answer truth) test { return func(entry, truth) truth { return answer } }

// A query is find's command line, parsed.
type query struct {
	call               *tool.Call
	roots              []string
	expression         test
	actions            []*action
	minDepth, maxDepth int
	// selective is false if -delete would take every file.
	selective bool
	// names are the patterns of -name, unless alternatives makes them optional.
	names        []string
	alternatives bool
	pruned       bool

	args    []string // still to be parsed
	nesting int
	tooDeep bool
}

func parseFind(c *tool.Call) *query {
	q := &query{call: c, args: c.Operands, maxDepth: math.MaxInt}
	for q.at("-H", "-L", "-P", "-E", "-X", "-x", "-s", "-d", "--") {
		q.next()
	}
	for len(q.args) > 0 && !strings.HasPrefix(q.args[0], "-") && q.args[0] != "(" && q.args[0] != "!" {
		q.roots = append(q.roots, q.next())
	}
	if len(q.roots) == 0 {
		q.roots = []string{"."}
	}
	if q.expression = q.or(); len(q.actions) == 0 {
		q.expression = both(q.expression, q.act(&action{end: "\n"}))
	}
	return q
}

// name returns a pattern that every match's name fits.
func (q *query) name() string {
	if len(q.names) == 0 || q.alternatives {
		return "*"
	}
	return q.names[0]
}

func (q *query) visit(e entry) (descend bool) {
	q.pruned = false
	if e.depth >= q.minDepth {
		q.expression(e, yes)
	}
	return !q.pruned && e.depth < q.maxDepth
}

func (q *query) next() string {
	if len(q.args) == 0 {
		return ""
	}
	arg := q.args[0]
	q.args = q.args[1:]
	return arg
}

func (q *query) at(words ...string) bool { return len(q.args) > 0 && slices.Contains(words, q.args[0]) }

func (q *query) or() test {
	result := q.and()
	for q.at("-o", "-or", ",") {
		q.alternatives = true
		if left, joiner := result, q.next(); joiner == "," {
			result = both(negated(both(left, always(no))), q.and())
		} else {
			result = negated(both(negated(left), negated(q.and())))
		}
	}
	return result
}

func (q *query) and() test {
	result := always(yes)
	for len(q.args) > 0 && !q.at("-o", "-or", ",", ")") {
		result = both(result, q.primary())
	}
	return result
}

func both(left, right test) test {
	return func(e entry, reached truth) truth {
		first := left(e, reached)
		if first == no {
			return no
		}
		return min(first, right(e, min(reached, first)))
	}
}

func negated(inner test) test {
	return func(e entry, reached truth) truth { return yes - inner(e, reached) }
}

func (q *query) act(a *action) test {
	q.actions = append(q.actions, a)
	return func(e entry, _ truth) truth {
		a.paths = append(a.paths, e.path)
		if len(a.command.args) > 0 && !a.command.together {
			return maybe
		}
		return yes
	}
}

func (q *query) primary() test {
	if q.nesting++; q.nesting > maxFindNesting {
		q.tooDeep, q.args = true, nil
	}
	defer func() { q.nesting-- }()
	switch word := q.next(); word {
	case "(":
		inner := q.or()
		q.next()
		return inner
	case "!", "-not":
		names := q.names
		inner := negated(q.primary())
		q.names, q.selective = names, true
		return inner
	case "-a", "-and", "-true", "-depth", "-xdev", "-mount", "-follow", "-daystart", "-noleaf", "-quit", "-ignore_readdir_race":
		return always(yes)
	case "-regextype":
		q.next()
		return always(yes)
	case "-mindepth":
		q.minDepth, _ = strconv.Atoi(q.next())
		q.selective = q.selective || q.minDepth > 1
		return always(yes)
	case "-maxdepth":
		if depth, err := strconv.Atoi(q.next()); err == nil {
			q.maxDepth, q.selective = depth, true
		}
		return always(yes)
	case "-prune":
		return func(_ entry, reached truth) truth {
			q.pruned = q.pruned || reached == yes
			return yes
		}
	case "-print":
		return q.act(&action{end: "\n"})
	case "-print0":
		return q.act(&action{end: "\x00"})
	case "-ls":
		return q.act(&action{})
	case "-printf":
		q.next()
		return q.act(&action{})
	case "-fprint", "-fprint0", "-fls":
		return q.act(&action{output: q.next()})
	case "-fprintf":
		file, _ := q.next(), q.next()
		return q.act(&action{output: file})
	case "-delete":
		return q.act(&action{deletes: true})
	case "-exec", "-execdir", "-ok", "-okdir":
		m := q.command(strings.HasSuffix(word, "dir"))
		if !q.selective && !q.alternatives && len(m.args) > 1 && m.args[0] == "rm" && m.args[len(m.args)-1] == "{}" {
			return q.act(&action{deletes: true})
		}
		q.selective = true
		return q.act(&action{command: m})
	case "-type":
		kinds := q.next()
		if q.selective = q.selective || kinds != "f"; !view.Known(kinds) {
			return always(maybe)
		}
		return func(e entry, _ truth) truth { return truthOf(strings.Contains(kinds, kindLetter(e.kind))) }
	default:
		q.selective = true
		return q.filter(word)
	}
}

func (q *query) command(inFolder bool) command {
	m := command{inFolder: inFolder}
	for len(q.args) > 0 {
		arg := q.next()
		if m.together = arg == "+" && len(m.args) > 0 && m.args[len(m.args)-1] == "{}"; m.together || arg == ";" {
			break
		}
		m.args = append(m.args, arg)
	}
	return m
}

func kindLetter(kind fs.FileMode) string {
	switch {
	case kind.IsRegular():
		return "f"
	case kind.IsDir():
		return "d"
	case kind&fs.ModeSymlink != 0:
		return "l"
	}
	return "s"
}

// filter parses a test of a path's name, size or age. Any other is a maybe.
func (q *query) filter(word string) test {
	switch word {
	case "-false":
		return always(no)
	case "-name", "-iname":
		glob := q.next()
		q.names = append(q.names, glob)
		return matching(compileGlob(glob, word == "-iname"), path.Base)
	case "-path", "-ipath", "-wholename", "-iwholename":
		return matching(compileGlob(q.next(), word[1] == 'i'), func(whole string) string { return whole })
	case "-regex":
		// By default find reads Emacs's syntax, which escapes what Go's does not.
		expression := strings.NewReplacer(`\(`, "(", `\)`, ")", `\|`, "|").Replace(q.next())
		return matching(compileRegexp("^(?:"+expression+")$"), func(whole string) string { return whole })
	case "-empty":
		return q.onDisk(func(e entry, info fs.FileInfo) truth {
			if !info.IsDir() {
				return truthOf(info.Size() == 0)
			}
			inside, _ := q.call.View.ReadDir(e.path)
			return truthOf(len(inside) == 0)
		})
	case "-size":
		limit := q.next()
		number := strings.TrimRight(limit, "bckMG")
		unit := map[string]float64{"": 512, "b": 512, "c": 1, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}[limit[len(number):]]
		return q.onDisk(func(_ entry, info fs.FileInfo) truth { return compared(math.Ceil(float64(info.Size())/unit), number) })
	case "-mtime":
		days := q.next()
		return q.onDisk(func(_ entry, info fs.FileInfo) truth { return compared(math.Floor(q.age(info).Hours()/24), days) })
	case "-mmin":
		minutes := q.next()
		return q.onDisk(func(_ entry, info fs.FileInfo) truth { return compared(q.age(info).Minutes(), minutes) })
	case "-readable", "-writable", "-executable", "-nouser", "-nogroup":
	default:
		if strings.HasPrefix(word, "-") && !q.at("-delete", "-exec") {
			q.next()
		}
	}
	return always(maybe)
}

func matching(expression *regexp.Regexp, part func(string) string) test {
	if expression == nil {
		return always(maybe)
	}
	return func(e entry, _ truth) truth { return truthOf(expression.MatchString(part(e.path))) }
}

func (q *query) age(info fs.FileInfo) time.Duration {
	q.call.View.Volatile()
	return time.Since(info.ModTime())
}

func (q *query) onDisk(check func(entry, fs.FileInfo) truth) test {
	return func(e entry, _ truth) truth {
		seen, _ := q.call.View.Lstat(e.path)
		info, err := q.call.View.Disk().Lstat(seen.OnDisk)
		if err != nil {
			return maybe
		}
		return check(e, info)
	}
}

// compared compares a value with one of find's numbers: +N is more, and -N is less.
func compared(value float64, number string) truth {
	limit, err := strconv.ParseFloat(strings.TrimLeft(number, "+-"), 64)
	switch {
	case err != nil:
		return maybe
	case number[0] == '+':
		return truthOf(value > limit)
	case number[0] == '-':
		return truthOf(value < limit)
	}
	return truthOf(math.Ceil(value) == limit)
}
