package reach

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/envdetect/database"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

// An entry is one value in a settings file, or one variable.
type entry struct {
	// key is its own name as written, and last the last word of that.
	key, last string
	// words are those of the key and of all that encloses it, sorted, without the stages.
	words []string
	// guards are the conditions around it. Each lists stages, of which one must be active.
	guards [][]string
	// value may hold references, all written as ${NAME:-fallback}.
	value string
	line  int
	// yields says that it sets a variable only if that is not set.
	yields bool
}

func newEntry(enclosing []string, key, value string, line int) entry {
	e := entry{key: key, value: value, line: line}
	for _, name := range append(slices.Clip(enclosing), key) {
		var guard []string
		for _, word := range target.Words(name) {
			if stage := stageOf(word); stage != "" {
				guard = append(guard, stage)
			} else {
				e.words, e.last = append(e.words, word), word
			}
		}
		if guard != nil {
			e.guards = append(e.guards, guard)
		}
	}
	slices.Sort(e.words)
	e.words = slices.Compact(e.words)
	return e
}

// id is the same for two entries of which one overrides the other.
func (e *entry) id() string { return strings.Join(e.words, " ") }

const (
	addressWords wordset.Set = `url urls uri uris dsn host hosts hostname server servers addr address addresses endpoint node nodes
		broker brokers string connection source`
	nameWords   wordset.Set = "name database db dbname storage filename"
	driverWords wordset.Set = "engine adapter dialect driver client type provider connection"
)

// mayMatter tells the few values that can bear on a connection from the rest.
func mayMatter(key, value string) bool {
	isConnection := strings.Contains(value, "://") || database.IsConnectionString(value) ||
		strings.Contains(value, "=") && isDataSourceName(value)
	if isConnection || IsEnvFile(value) || isLiveKey(value) || schemeByPort(value) != "" {
		return true
	}
	words := target.Words(key)
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	return addressWords.Has(last) || nameWords.Has(last) || driverWords.Has(last) || stageOf(last) != "" ||
		wordset.Set("port active profile env environment stage module bucket project id path").Has(last)
}

// refersToAddress reports a value that is a variable such as JOBS_DSN, and so shows that the variable is read.
func refersToAddress(value string) bool {
	rest, refers := strings.CutPrefix(value, "${")
	name, _, _ := strings.Cut(rest, ":-")
	return refers && addressWords.Has(strings.ToLower(name[strings.LastIndexByte(name, '_')+1:]))
}

// IsEnvFile reports whether a path is named like a file of variables.
func IsEnvFile(path string) bool {
	name := filepath.Base(path)
	isNamed := strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env") || strings.HasPrefix(name, ".dev.vars")
	return isNamed && !strings.ContainsAny(path, " $"+view.Unknown)
}

func isVariableName(name string) bool {
	return len(name) > 1 && name[0] >= 'A' && name[0] <= 'Z' && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

// maxEntries bounds what one file can add to every later answer.
const maxEntries = 2000

var settingsFile = view.Format[[]entry]{MaxSize: 512 << 10, Head: true, Describes: true, Parse: func(path, text string) ([]entry, error) {
	var entries []entry
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	isForStore := hasStoreWord(target.Words(filepath.Base(filepath.Dir(path)) + " " + filepath.Base(path))...)
	add := func(e entry) {
		isTelling := isForStore || hasStoreWord(e.words...) || isVariableName(e.key) || strings.ContainsAny(e.value, ":=") ||
			IsEnvFile(e.value) || wordset.Set("host port url active").Has(e.last) || hasStoreWord(e.value) ||
			isLiveKey(e.value) || namesStage(e.key)
		if len(entries) < maxEntries && (isTelling && mayMatter(e.key, e.value) || refersToAddress(e.value)) {
			e.key, e.value = strings.Clone(e.key), strings.Clone(e.value)
			entries = append(entries, e)
		}
	}
	switch extension := strings.ToLower(filepath.Ext(strings.TrimSuffix(path, ".dist"))); extension {
	case ".yml", ".yaml":
		if !scanYAML(text, add) {
			scanLines(text, add)
		}
	case ".xml", ".config":
		scanXML(text, add)
	case ".toml", ".ini", ".cfg", ".properties":
		scanLines(text, add)
	case ".conf": // either lines, or HOCON's brackets
		scanLines(text, add)
		codeScanner{add: add, namesBlocks: true}.scan(text, true)
	default:
		codeScanner{add: add}.scan(text, wordset.Set(".py .rb .exs .ex .php").Has(extension))
	}
	return entries, nil
}}

var (
	// placeholder matches how ERB, Jinja, Symfony, Ruby, Python and printf put a value into text.
	placeholder = lazy.Regexp(`(?s)<%.*?%>|\{\{.*?\}\}|%env\([^)]*\)%|#\{[^}]*\}|\$\{(?:[^{}]|\{[^{}]*\})*\}|\{[\w.]*\}|%\(\w+\)s|%[sdv]\b`)
	variableIn  = lazy.Regexp(`\b[A-Z][A-Z0-9_]+\b`)
	quotedIn    = lazy.Regexp(`["']([^"']*)["']|\b(\d+)\b`)
	reference   = lazy.Regexp(`(?s)^\$\{\??(?:env[.:])?([\w.-]+)(?::-?(.*))?\}$`)
)

// withReferences rewrites every placeholder as ${NAME:-fallback}, or as unknown.
func withReferences(text string) string {
	if !strings.ContainsAny(text, "{%") {
		return text
	}
	return placeholder().ReplaceAllStringFunc(text, func(code string) string {
		if strings.HasPrefix(code, "<%") && !strings.HasPrefix(code, "<%=") {
			return strings.Repeat("\n", strings.Count(code, "\n"))
		}
		if match := reference().FindStringSubmatch(code); match != nil {
			name, fallback := strings.TrimPrefix(match[1], "process.env."), withReferences(match[2])
			if !isVariableName(name) { // another setting, which Spring also takes from a variable
				name, fallback = VariableFor(name), cmp.Or(fallback, view.Unknown)
			}
			return referTo([]string{name}, fallback)
		}
		names := slices.DeleteFunc(variableIn().FindAllString(code, -1), func(name string) bool { return name == "ENV" })
		if len(names) == 0 {
			return view.Unknown
		}
		fallback := ""
		for _, match := range quotedIn().FindAllStringSubmatch(code, -1) {
			if !isVariableName(match[1]) {
				fallback = match[1] + match[2]
			}
		}
		return referTo(names, fallback)
	})
}

// Render fills in a template's placeholders from v's variables. What is any other code is unknown.
func Render(v view.View, template string) string {
	text, _ := expand(v, withReferences(template))
	return text
}

// VariableFor returns the variable that stands for a property such as spring.datasource.url.
func VariableFor(property string) string {
	return strings.ToUpper(strings.NewReplacer(".", "_", "-", "").Replace(property))
}

// referTo returns the value of the first of the variables that is set, or else fallback.
func referTo(variables []string, fallback string) string {
	for _, name := range slices.Backward(variables[:min(len(variables), 4)]) {
		fallback = "${" + name + ":-" + fallback + "}"
	}
	return fallback
}

// expand fills in the references of a value. It returns the variables that it refers to, outermost first.
func expand(v view.View, value string) (text string, variables []string) {
	for end := len(value); ; {
		start := strings.LastIndex(value[:end], "${")
		if start < 0 {
			slices.Reverse(variables)
			return value, variables
		}
		inner, rest, _ := strings.Cut(value[start+2:], "}")
		name, fallback, _ := strings.Cut(inner, ":-")
		value, end, variables = value[:start]+cmp.Or(v.Getenv(name), fallback)+rest, start, append(variables, name)
	}
}
