package owncode

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const (
	rubyWords lexicon.Set = `if elsif else unless then do end next and or not nil true false
		puts print p pp printf format sprintf abort`
	// rubyQueries may be called on a model, and rubyMethods on any value as well.
	rubyQueries lexicon.Set = `all where not joins left_joins includes order group having distinct limit unscoped select pluck ids count
		sum average minimum maximum first last find find_by find_each exists? any? none? connection table_name`
	rubyMethods lexicon.Set = `each each_with_index map flat_map reject sort sort_by group_by tally uniq compact keys values size length
		min max empty? nil? present? blank? zero? include? to_a to_h to_s to_i to_f to_json inspect round ljust rjust strip squish
		upcase downcase strftime iso8601 utc ago hour hours day days week weeks month months year years tables rows id`
	rubyStatements lexicon.Set = "execute exec_query select_all select_rows select_value select_values find_by_sql"
	rubyLibrary    lexicon.Set = "Time.new Time.now Time.current Date.today Date.current Hash.new ENV.fetch"
)

var (
	// rubyToken leaves out whatever may hide code or run it: backticks, %-literals, regular expressions and &block.
	rubyToken = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[ \t]*(#.*|"(?s:\\.|#\{[^{}]*\}|[^"\\])*"|'(?s:\\.|[^'\\])*'|\d[\d_]*(?:\.\d+)?|[A-Z]\w*(?:::[A-Z]\w*)*|` +
			`(?:&?\.|&:)[a-z_]\w*[?!]?|:[a-z_]\w*|[a-z_]\w*[?!:]?|[/%?:] |&&|\|\||[=!<>+-]=|=>|[-+*=!<>|,()\[\]{}\n])`)
	})
	rubyHole    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`#\{([^{}]*)\}`) })
	rubyHeredoc = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<<[~-]SQL\b([^\n]*)\n([^\\]*?)\n *SQL\n`) })
	// tableHole is the one place where a query may have a part that is not written out.
	tableHole = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bfrom #\{\w+\}`) })
)

// rubyTokens returns nil for code with a token that is not known.
func rubyTokens(code string) []string {
	tokens := []string{"\n"}
	for code += "\n"; code != ""; {
		match := rubyToken().FindStringSubmatch(code)
		if match == nil {
			return nil
		}
		if code = code[len(match[0]):]; match[1][0] != '#' {
			tokens = append(tokens, match[1])
		}
	}
	return append(tokens, "\n")
}

// A rubyBlock is a task's body, from its "do" to its "end".
type rubyBlock struct {
	// locals holds every value that each variable is given: its one token, "[]", or else "".
	locals map[string][]string
	// v is in the application's folder.
	v view.View
}

// rubyOnlyReads reports whether every word in a block is a variable, a column, or a method that is known to change nothing.
func rubyOnlyReads(v view.View, block string) bool {
	block = rubyHeredoc().ReplaceAllStringFunc(block, func(heredoc string) string {
		parts := rubyHeredoc().FindStringSubmatch(heredoc)
		return `"` + strings.ReplaceAll(parts[2], `"`, `\"`) + `"` + parts[1] + "\n"
	})
	tokens := slices.DeleteFunc(rubyTokens(block), func(token string) bool { return token == ".squish" })
	depth := 0
	for i, token := range tokens {
		if token == "do" || (token == "if" || token == "unless") && (tokens[i-1] == "\n" || tokens[i-1] == "=") {
			depth++
		} else if token == "end" {
			depth--
		}
	}
	return depth == 0 && rubyBlock{map[string][]string{}, v}.reads(tokens)
}

func (b rubyBlock) reads(tokens []string) bool {
	b.collect(tokens)
	for i := 1; i < len(tokens)-2; i++ {
		if !b.knows(tokens[i-1], tokens[i], tokens[i+1:]) {
			return false
		}
	}
	return len(tokens) > 0
}

func (b rubyBlock) collect(tokens []string) {
	for i, token := range tokens {
		var names []string
		value := ""
		switch {
		case token == "|" && (tokens[i-1] == "do" || tokens[i-1] == "{"):
			names = tokens[i+1:][:max(slices.Index(tokens[i+1:], "|"), 0)]
		case token == "=" || token == "+=":
			start := i - 1
			for start > 1 && tokens[start-1] == "," {
				start -= 2
			}
			if names = tokens[start:i]; token == "=" && tokens[i+2] == "\n" {
				value = tokens[i+1]
			} else if tokens[i+1] == "[" && tokens[i+2] == "]" {
				value = "[]"
			}
		}
		for _, name := range names {
			b.locals[name] = append(b.locals[name], value)
		}
	}
}

func (b rubyBlock) knows(before, token string, after []string) bool {
	switch first := token[0]; {
	case first == '"':
		for _, hole := range rubyHole().FindAllStringSubmatch(token, -1) {
			if !b.reads(rubyTokens(hole[1])) {
				return false
			}
		}
		text := rubyHole().ReplaceAllString(token, "")
		return !strings.Contains(text, "#{") && callsKnownFunctions(text)
	case first == '\'':
		return callsKnownFunctions(token)
	case first == '.' || first == '&' && token != "&&":
		return b.knowsMethod(before, strings.TrimLeft(token, "&.:"), after)
	case first >= 'A' && first <= 'Z':
		return token == "ENV" || rubyLibrary.Has(token+after[0]) || rubyQueries.Has(strings.TrimPrefix(after[0], ".")) && b.isModel(token)
	case token == "<" && after[0] == "<": // on an association, it inserts
		return slices.Equal(b.locals[before], []string{"[]"})
	case first >= 'a' && first <= 'z' || first == '_':
		return rubyWords.Has(token) || strings.HasSuffix(token, ":") && before != "? " || b.locals[token] != nil && after[0] != "("
	}
	return true
}

func (b rubyBlock) knowsMethod(owner, method string, after []string) bool {
	switch {
	case lexicon.Set("= += -=").Has(after[0]) || after[0] == "||" && after[1] == "=":
		return false
	case rubyStatements.Has(method):
		return len(after) > 2 && after[0] == "(" && after[2] == ")" && b.isQuery(after[1])
	case method == "join": // with a record, it is a model's own
		return after[0] == "(" && isRubyString(after[1])
	}
	return rubyQueries.Has(method) || rubyMethods.Has(method) || rubyLibrary.Has(owner+"."+method) || after[0] != "(" && b.isColumn(method)
}

// isModel tells a record's class from one whose methods are all the project's own, as in Reindex.all.
func (b rubyBlock) isModel(class string) bool {
	text := b.v.Text("app/models/" + strings.Join(target.Words(class), "_") + ".rb")
	inherits := strings.Contains(text, class+" < ApplicationRecord") || strings.Contains(text, class+" < ActiveRecord::Base")
	return inherits || class == "ActiveRecord::Base" || class == "ApplicationRecord"
}

// isColumn leaves out a name such as "archive", which may be another model's method.
func (b rubyBlock) isColumn(name string) bool {
	verb, _, _ := strings.Cut(name, "_")
	declaration := regexp.MustCompile(`\bt\.\w+ "` + regexp.QuoteMeta(name) + `"`)
	return !lexicon.SenseOf(verb).Alters() && declaration.MatchString(b.v.Text("db/schema.rb"))
}

func (b rubyBlock) isQuery(token string) bool {
	if values := b.locals[token]; len(values) == 1 {
		token = values[0]
	}
	if !isRubyString(token) {
		return false
	}
	text := tableHole().ReplaceAllString(strings.ReplaceAll(token[1:len(token)-1], `\"`, `"`), "FROM t")
	return !strings.ContainsAny(text, `#\`) && isPlainQuery(text)
}

func isRubyString(token string) bool { return strings.IndexAny(token, `"'`) == 0 }
