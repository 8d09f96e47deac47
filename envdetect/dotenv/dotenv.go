// Package dotenv reads .env files.
package dotenv

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

// maxFilled bounds the text that a file's references bring in, which could double with every line.
const maxFilled = 1 << 20

// Dumped is the PHP array that composer dump-env writes, and Symfony loads in place of the .env files.
const Dumped = ".env.local.php"

// A Variable is one assignment in a file.
type Variable struct {
	Name, Value string
	Line        int
	literal     bool // single quotes keep "$" as it is
}

// The grammar of the dotenv libraries for Node and Ruby, which skip what they
// cannot read. godotenv instead fails the whole file, and fills references
// from the daemon's own environment.
var (
	assignment = lazy.Regexp(`(?m)^[ \t]*(?:export[ \t]+)?([\w.-]+)(?:[ \t]*=[ \t]*|:[ \t]+)` +
		`('[^']*'|"(?:\\.|[^"\\])*"|\x60[^\x60]*\x60|[^\n]*)`)
	trailingComment = lazy.Regexp(`(^|[ \t])#.*`)
	phpPair         = lazy.Regexp(`'(\w+)' *=> *`)
	// os.Expand would also take the "$@" at the end of a URL's password for a reference.
	reference = lazy.Regexp(`\$(\w+)|\$\{(\w+)(?::?-([^}]*)|[^}]*)\}`)
)

var format = view.Format[[]Variable]{Parse: func(path, text string) ([]Variable, error) {
	var variables []Variable
	if filepath.Base(path) == Dumped {
		text = phpPair().ReplaceAllString(text, "$1=")
	}
	text = strings.ReplaceAll(text, "\r", "\n") // as those libraries do with a bare CR
	line, counted := 1, 0
	for _, at := range assignment().FindAllStringSubmatchIndex(text, -1) {
		line, counted = line+strings.Count(text[counted:at[2]], "\n"), at[2]
		variable := Variable{Name: text[at[2]:at[3]], Line: line}
		if value, last := text[at[4]:at[5]], at[5]-at[4]-1; last > 0 && value[0] == value[last] && strings.IndexByte("'\"`", value[0]) >= 0 {
			variable.Value, variable.literal = value[1:last], value[0] == '\''
		} else {
			variable.Value = strings.TrimSpace(trailingComment().ReplaceAllString(value, ""))
		}
		variables = append(variables, variable)
	}
	return variables, nil
}}

// Read returns a file's assignments in order, with ${NAME} and ${NAME:-default}
// filled from v and from earlier lines. What a $(command) prints is unknown.
func Read(v view.View, path string) ([]Variable, error) {
	parsed, err := format.Load(v, path)
	variables, earlier, room := make([]Variable, len(parsed)), map[string]string{}, maxFilled
	fill := func(text string) string {
		match := reference().FindStringSubmatch(text)
		name := match[1] + match[2]
		value := cmp.Or(v.Getenv(name), earlier[name], match[3])
		if room -= len(value); room < 0 || strings.Contains(value, "${") {
			return view.Unknown
		}
		return value
	}
	for i, variable := range parsed {
		switch {
		case variable.literal || !strings.Contains(variable.Value, "$"):
		case strings.Contains(variable.Value, "$("):
			variable.Value = view.Unknown
		default:
			variable.Value = reference().ReplaceAllStringFunc(variable.Value, fill)
		}
		variables[i], earlier[variable.Name] = variable, variable.Value
	}
	return variables, err
}

// Load returns v with the variables of the files, strongest first. A variable
// that is already exported keeps its value, and a missing file is skipped.
func Load(v view.View, paths ...string) view.View {
	for _, path := range paths {
		v = apply(v, path, false)
	}
	return v
}

// Override returns v with the variables of the files, strongest last, whatever was exported.
func Override(v view.View, paths ...string) view.View {
	for _, path := range paths {
		v = apply(v, path, true)
	}
	return v
}

func apply(v view.View, path string, override bool) view.View {
	variables, err := Read(v, path)
	if err != nil && !view.Absent(err) && !v.IsDir(path) && v.Remote() == nil {
		return v.WithUnreadVariables(v.Short(v.Abs(path)) + " cannot be read")
	}
	before, file := v, v.Short(v.Abs(path))
	for _, variable := range variables {
		if _, exported := before.LookupEnv(variable.Name); override || !exported {
			v = v.SetenvFrom(variable.Name, variable.Value, file+":"+strconv.Itoa(variable.Line))
		}
	}
	return v
}
