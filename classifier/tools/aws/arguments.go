package aws

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"prodgate/classifier/tool"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

// A parameter is an operation's option with all the words that follow it.
type parameter struct {
	// key is the name without dashes or capitals, so that the API's spelling matches too.
	key   string
	words []string
}

func keyOf(name string) string { return strings.ToLower(strings.ReplaceAll(name, "-", "")) }

// A request is one call of an operation.
type request struct {
	*tool.Call
	service, operation string
	traits             []string
	positionals        []string
	parameters         []parameter
	// partial says that --cli-input-json holds parameters that cannot be read.
	partial bool
}

func (r *request) parse(args []string) {
	for _, arg := range args {
		switch last := len(r.parameters) - 1; {
		case strings.HasPrefix(arg, "--"):
			name, value, hasValue := strings.Cut(arg, "=")
			r.parameters = append(r.parameters, parameter{key: keyOf(name)})
			if hasValue {
				r.parameters[last+1].words = []string{value}
			}
		case last < 0:
			r.positionals = append(r.positionals, arg)
		default:
			r.parameters[last].words = append(r.parameters[last].words, arg)
		}
	}
}

// readInput adds the parameters of --cli-input-json or --cli-input-yaml, beneath those typed.
func (r *request) readInput() {
	var words []string
	for _, p := range r.parameters {
		if strings.HasPrefix(p.key, "cliinput") {
			words = p.words
		}
	}
	if len(words) == 0 {
		return
	}
	var input map[string]any
	text := []byte(r.expand(words[0]))
	// YAML reads most JSON, even with a value that is unknown, but not all its escapes.
	r.partial = json.Unmarshal(text, &input) != nil && yaml.Unmarshal(text, &input) != nil
	typed := r.parameters
	r.parameters = nil
	for name, value := range input {
		word, isText := value.(string)
		if !isText {
			encoded, _ := json.Marshal(value) // what cannot be encoded, the CLI refuses too
			word = string(encoded)
		}
		r.parameters = append(r.parameters, parameter{keyOf(name), []string{word}})
	}
	r.parameters = append(r.parameters, typed...)
}

func (r *request) expand(word string) string {
	for _, scheme := range []string{"file://", "fileb://"} {
		if path, ok := strings.CutPrefix(word, scheme); ok {
			return strings.TrimSpace(r.Input(r.View.ExpandHome(path)))
		}
	}
	return word
}

// position returns where an option was last given, in full or else by a prefix, or -1.
func (r *request) position(name string) int {
	// Rules ask about many options, and few are there.
	initial := strings.ToLower(strings.TrimLeft(name, "-")[:1])
	if !slices.ContainsFunc(r.parameters, func(p parameter) bool { return strings.HasPrefix(p.key, initial) }) {
		return -1
	}
	key, abbreviated := keyOf(name), -1
	for i, p := range slices.Backward(r.parameters) {
		if p.key == key {
			return i
		}
		if abbreviated < 0 && len(p.key) > 1 && p.key != "no" && strings.HasPrefix(key, p.key) {
			abbreviated = i
		}
	}
	return abbreviated
}

// values returns an option's values, with files read and JSON lists taken apart.
func (r *request) values(name string) []string {
	at := r.position(name)
	if at < 0 {
		return nil
	}
	var values []string
	for _, word := range r.parameters[at].words {
		word = r.expand(word)
		if strings.HasPrefix(word, "[") && gjson.Valid(word) {
			values = append(values, texts(gjson.Parse(word))...)
		} else {
			values = append(values, word)
		}
	}
	return values
}

func texts(list gjson.Result) (items []string) {
	for _, item := range list.Array() {
		items = append(items, item.String())
	}
	return items
}

func (r *request) value(name string) string { return cmp.Or(r.values(name)...) }

// text returns all of an option's values as one.
func (r *request) text(name string) string { return strings.Join(r.values(name), " ") }

// setting reads a boolean given as --name, as --no-name, or with a value that says false.
func (r *request) setting(name string) (on, off bool) {
	yes, no := r.position(name), r.position("no"+name)
	if no > yes {
		return false, true
	}
	value := r.value(name)
	off = strings.EqualFold(value, "false") || strings.EqualFold(field(value, "Value"), "false")
	return yes >= 0 && !off && view.Known(value), off
}

func (r *request) on(name string) bool {
	on, _ := r.setting(name)
	return on
}

func (r *request) off(name string) bool {
	_, off := r.setting(name)
	return off
}

var globalSyntax = sync.OnceValue(tool.Flags{
	Abbreviates: true,
	Values: `--profile --endpoint-url --region --output --query --color --ca-bundle --cli-read-timeout --cli-connect-timeout
		--cli-binary-format --cli-error-format`,
	Switches: "--debug --no-verify-ssl --no-paginate --version --no-sign-request --no-cli-pager --cli-auto-prompt --no-cli-auto-prompt",
}.Compile)

// takeGlobals moves the global options into the call's Options and returns the other
// arguments. Like the CLI, it does so first, wherever they stand and by any unique prefix.
func takeGlobals(c *tool.Call, args []string) (rest []string) {
	rest = make([]string, 0, len(args))
	for i := 0; i < len(args); i++ {
		typed, _, attached := strings.Cut(args[i], "=")
		if !strings.HasPrefix(typed, "--") || !globalSyntax().Declares(typed) {
			rest = append(rest, args[i])
			continue
		}
		option := globalSyntax().Parse(args[i:min(i+2, len(args))]).Options[0]
		c.Options = append(c.Options, option)
		if option.HasValue && !attached {
			i++
		}
	}
	return rest
}

var fieldSyntax = lazy.Regexp(`(\w+)["']?\s*[=:]\s*\[?\s*(?:"([^"]*)"(?:\s*[,}\]]|\s*$)|'?([^\s"',{}\[\]=]+)'?(?:\s*[,}\]]|\s|$))`)

// fields returns the plain values under a key, at any depth of JSON or of the CLI's shorthand.
func fields(text, key string) []string {
	var values []string
	for _, match := range fieldSyntax().FindAllStringSubmatch(text, -1) {
		if strings.EqualFold(match[1], key) {
			values = append(values, match[2]+match[3])
		}
	}
	return values
}

func field(text, key string) string { return cmp.Or(fields(text, key)...) }
