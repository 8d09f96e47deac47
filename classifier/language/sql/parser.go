package sql

import (
	"strconv"
	"strings"

	"prodgate/classifier/effect"
)

const (
	// MaxNesting bounds how deep parentheses, blocks and dynamic SQL are followed.
	MaxNesting = 32
	// maxTokens bounds the time and memory that one text takes. The rows of COPY and of a long INSERT do not count.
	maxTokens = 1_000_000
	// keptInsertTokens is as much of an INSERT as is kept: the rest is rows.
	keptInsertTokens = 4096
)

type stepKind uint8

const (
	changes stepKind = iota
	begins
	beginsReadOnly
	allowsWrites
	commits
	rollsBack
	makesTemporary
	usesDatabase
	commandsClient
)

// A step is what one statement does, before the session around it is considered.
type step struct {
	kind            stepKind
	impact          effect.Impact
	operation, does string
	names           []string
	// onRows marks a change that every server's ROLLBACK takes back.
	onRows bool
	// onTable says that the names are tables, which may be temporary.
	onTable bool
	// mayOnlyRead marks a function that is not known, and that a read-only transaction makes harmless.
	mayOnlyRead bool
	// erases marks the loss of the databases named, or else of the current one.
	erases, onDatabase bool
	// makesDatabase marks a statement that fails unless the database named is new.
	makesDatabase bool
	link          link
}

func (s step) drops() bool { return strings.HasPrefix(s.operation, "DROP") }

// A parser turns text into steps.
type parser struct {
	*lexer
	emit    func(step)
	tokens  int // kept so far
	nesting int
	inBlock bool // inside procedural code, where SELECT INTO fills a variable
	// declaring holds between DECLARE and BEGIN, where a statement is a variable and its type.
	declaring bool
	prepared  map[string]bool
}

func (p *parser) parse() {
	var current, previous tokens
	var body routineBody
	for {
		t := p.next(len(current) == 0)
		switch {
		case p.tokens > maxTokens:
			p.cannotTell("runs SQL that is longer than the limit of " + strconv.Itoa(maxTokens) + " tokens")
			return
		case t.kind == clientCommand && !strings.HasPrefix(t.text, `\g`) && !strings.HasPrefix(t.text, `\watch`):
			p.clientCommand(t.text)
			continue
		case t.kind == terminator && p.insideRoutine(current, t, body):
			continue
		case t.kind == endOfText, t.kind == terminator, t.kind == clientCommand, p.dialect == TSQL && t.is("GO"):
		default:
			if p.startsAnother(current, t, body) {
				p.statement(current)
				current, body = current[:0], routineBody{}
			}
			if len(current) < keptInsertTokens || !current[0].is("INSERT", "REPLACE") || t.kind == word && p.dialect == TSQL {
				p.tokens++
				body.see(current, t)
				current = append(current, t)
			}
			continue
		}
		if len(current) > 0 {
			p.statement(current)
			current, previous, body = previous[:0], current, routineBody{}
		}
		switch {
		case t.kind == endOfText:
			return
		case t.kind != clientCommand:
		case strings.HasPrefix(t.text, `\gexec`):
			p.generated(previous)
			previous = nil
		default:
			p.clientCommand(t.text)
		}
	}
}

// A routineBody tracks a statement that defines code, whose own semicolons end nothing.
type routineBody struct {
	defines       bool
	blocks, depth int
}

func (b *routineBody) see(before tokens, t token) {
	const longestPreamble = 12 // CREATE OR REPLACE DEFINER = 'a'@'b' PROCEDURE
	switch {
	case t.is("("):
		b.depth++
	case t.is(")"):
		b.depth--
	case t.kind != word:
	case !b.defines:
		b.defines = len(before) < longestPreamble && before.at(0).is("CREATE", "ALTER") &&
			t.is("FUNCTION", "PROCEDURE", "PROC", "TRIGGER", "EVENT") && !before.has("TABLE", "INDEX", "VIEW")
	case before.at(len(before) - 1).is("END"):
		if t.is("IF", "LOOP", "WHILE", "REPEAT") {
			b.blocks++ // that END closed no block
		}
	case t.is("BEGIN", "CASE"):
		b.blocks++
	case t.is("END"):
		b.blocks--
	}
}

func (p *parser) insideRoutine(current tokens, end token, body routineBody) bool {
	if !body.defines || end.text != ";" {
		return false
	}
	return p.delimiter != "" || body.blocks > 0 || p.dialect == TSQL && len(current) > 0
}

// startsAnother reports whether t begins a statement though no semicolon came
// before it, as T-SQL allows anywhere and the mysql client after USE.
func (p *parser) startsAnother(current tokens, t token, body routineBody) bool {
	if len(current) == 0 || t.kind != word {
		return false
	}
	if p.dialect == MySQL {
		return len(current) == 2 && current[0].is("USE")
	}
	if p.dialect != TSQL || body.defines || body.depth > 0 {
		return false
	}
	head, last := current[0], current[len(current)-1]
	switch {
	case head.is("GRANT", "REVOKE", "DENY", "MERGE"), last.is("ON", "FOR", "THEN", ".") && !head.is("SET"):
		return false
	case t.is("INSERT", "UPDATE", "DELETE", "MERGE"):
		return !head.is("WITH") || !last.is(")")
	case t.is("DROP", "ALTER"):
		_, actions := current.from(2).name()
		return !head.is("ALTER") || len(actions) > 0
	case t.is("SELECT"):
		return !head.is("INSERT", "WITH", "CREATE", "ALTER", "DECLARE") && !last.is("UNION", "ALL", "EXCEPT", "INTERSECT")
	}
	return t.is("CREATE", "TRUNCATE", "EXEC", "EXECUTE", "BEGIN", "COMMIT", "ROLLBACK", "USE", "GRANT", "REVOKE", "DENY",
		"BACKUP", "RESTORE", "DBCC", "KILL", "SHUTDOWN", "BULK", "PRINT", "DECLARE")
}

func (p *parser) clientCommand(line string) {
	name, argument := splitCommand(line)
	switch name {
	case "delimiter", `\d`:
		if p.dialect == MySQL {
			p.delimiter = strings.TrimPrefix(argument, ";")
			return
		}
	case `\copy`:
		if p.copyRows(p.cut(argument)) {
			p.skipRows()
		}
	}
	p.emit(step{kind: commandsClient, operation: name, does: argument})
}

func splitCommand(line string) (name, argument string) {
	end := strings.IndexAny(line, " \t")
	if strings.HasPrefix(line, `\!`) || strings.HasPrefix(line, "!!") {
		end = 2
	} else if end < 0 {
		end = len(line)
	}
	if name = line[:end]; name[0] != '\\' {
		name = strings.ToLower(name)
	}
	return name, strings.TrimSpace(line[end:])
}

// cut returns the tokens of a fragment of SQL.
func (p *parser) cut(text string) tokens {
	var all tokens
	for l := newLexer(p.dialect, text); ; {
		t := l.next(false)
		if t.kind == endOfText {
			return all
		}
		all = append(all, t)
	}
}

// nested runs read one level deeper, unless that is past the limit.
func (p *parser) nested(read func()) {
	if p.nesting >= MaxNesting {
		p.cannotTell("runs SQL that nests deeper than the limit of " + strconv.Itoa(MaxNesting) + " levels")
		return
	}
	p.nesting++
	read()
	p.nesting--
}

// parseInner reads SQL that a statement holds as a string.
func (p *parser) parseInner(text string, inBlock bool) {
	p.nested(func() {
		inner := parser{lexer: newLexer(p.dialect, text), emit: p.emit, tokens: p.tokens, nesting: p.nesting, inBlock: inBlock}
		inner.parse()
		p.tokens = inner.tokens
	})
}

func (p *parser) cannotTell(does string, names ...string) {
	p.emit(step{impact: effect.CannotTell, operation: "unread", does: does, names: names})
}

func (p *parser) write(operation, does string, names ...string) {
	p.emit(step{impact: effect.Write, operation: operation, does: does, names: names})
}
