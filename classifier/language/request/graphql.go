package request

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

func (m *message) graphQL() (effect.Effect, bool) {
	if m.Method != "POST" || !strings.Contains(m.host+m.path, "graphql") && !strings.HasSuffix(m.path, "/gql") {
		return effect.Effect{}, false
	}
	documents := []string{m.Body}
	for _, path := range []string{"#.query", "[query]"} { // a batch, or one
		if found := gjson.Get(m.Body, path).Array(); len(found) > 0 {
			documents = documents[:0]
			for _, query := range found {
				documents = append(documents, query.String())
			}
		}
	}
	fields, readable := Mutations(strings.Join(documents, "\n"))
	switch {
	case !readable:
		return m.change(), true
	case len(fields) == 0:
		return effect.Effect{Impact: effect.Read, Does: "sends a GraphQL query to " + m.host}, true
	}
	e := effect.Effect{Impact: effect.Write, Does: tool.Phrase("sends the GraphQL mutation", fields...)}
	if isProviderAPI(m.host) && slices.ContainsFunc(fields, deletesStore) {
		e.Impact = effect.Destructive
	}
	return e, true
}

// deletesStore reports a name such as volumeDelete or DropDatabase.
func deletesStore(name string) bool {
	words := target.Words(name)
	return slices.ContainsFunc(words, isStore) && lexicon.Strongest(words...) >= lexicon.Deletes
}

// Mutations returns the top-level fields of a GraphQL document's mutations. A
// document is readable if the kind of each of its operations is known.
func Mutations(document string) (fields []string, readable bool) {
	var braces, parentheses int
	kind := ""
	for rest := document; rest != ""; {
		token := graphQLToken(rest)
		rest = rest[len(token):]
		switch isName := isGraphQLName(rune(token[0])); {
		case token == "{":
			braces, readable = braces+1, true
		case token == "}":
			if braces--; braces == 0 && parentheses == 0 {
				kind = ""
			}
		case token == "(":
			parentheses++
		case token == ")":
			parentheses--
		case parentheses > 0:
		case braces == 0 && kind == "" && token == view.Unknown, braces == 1 && kind == "" && token[0] == '"':
			return nil, false // the second is JSON that holds no query, as for a persisted one
		case braces == 0 && kind == "" && isName:
			kind = token
		case braces == 1 && kind == "mutation" && (isName || token == view.Unknown) &&
			!strings.HasPrefix(strings.TrimLeftFunc(rest, unicode.IsSpace), ":"):
			fields = append(fields, token)
		}
	}
	return fields, readable
}

func isGraphQLName(r rune) bool {
	return r == '_' || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// graphQLToken returns the name, string, comment or single byte that text begins with.
func graphQLToken(text string) string {
	switch {
	case strings.HasPrefix(text, view.Unknown):
		return view.Unknown
	case text[0] == '#':
		line, _, _ := strings.Cut(text, "\n")
		return line
	case strings.HasPrefix(text, `"""`):
		if end := strings.Index(text[3:], `"""`); end >= 0 {
			return text[:end+6]
		}
	case text[0] == '"':
		for i := 1; i < len(text); i++ {
			switch text[i] {
			case '\\':
				i++
			case '"':
				return text[:i+1]
			}
		}
	default:
		return text[:max(1, len(text)-len(strings.TrimLeftFunc(text, isGraphQLName)))]
	}
	return text
}
