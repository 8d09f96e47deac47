package mcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"prodgate/classifier/agentdir"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/view"
)

// A server is one entry of an agent's configuration.
type server struct {
	name, file string
	// args are the command that starts it, unless it is reached at url.
	args                  []string
	url, envFile, headers string
	env                   map[string]string
	// doubt, for a server that no file lists, names a file that could not be read.
	doubt string
}

// A config holds a file's servers by project; those under "" hold for all.
type config map[string][]server

var configFormat = view.Format[config]{Parse: parseConfig, MaxSize: 64 << 20} // ~/.claude.json also holds history

// The parsers' own errors quote the text at fault, which may be a secret.
var errMalformed = errors.New("it is malformed")

func parseConfig(path, text string) (config, error) {
	if filepath.Ext(path) == ".toml" {
		var document map[string]any
		if err := toml.Unmarshal([]byte(text), &document); err != nil {
			return nil, errMalformed
		}
		encoded, err := json.Marshal(document["mcp_servers"])
		return config{"": serversIn(path, gjson.ParseBytes(encoded))}, err
	}
	if !gjson.Valid(text) {
		standard, err := hujson.Standardize([]byte(text))
		if err != nil {
			return nil, errMalformed
		}
		text = string(standard)
	}
	c := config{"": serversIn(path, gjson.GetMany(text, "mcpServers", "servers", "mcp")...)}
	for project, settings := range gjson.Get(text, "projects").Map() {
		if servers := serversIn(path, settings.Get("mcpServers")); len(servers) > 0 {
			c[project] = servers
		}
	}
	return c, nil
}

func serversIn(path string, tables ...gjson.Result) []server {
	var servers []server
	for _, table := range tables {
		// Strings of a result share its memory, and the rest of the file is not worth keeping.
		for name, entry := range gjson.Parse(strings.Clone(table.Raw)).Map() {
			s := server{name: name, file: path, env: map[string]string{}, envFile: entry.Get("envFile").String()}
			s.headers = entry.Get("headers").Raw + entry.Get("http_headers").Raw
			s.url = cmp.Or(entry.Get("url").String(), entry.Get("httpUrl").String())
			for _, arg := range append(entry.Get("command").Array(), entry.Get("args").Array()...) {
				s.args = append(s.args, arg.String())
			}
			for _, key := range []string{"env", "environment"} {
				for name, value := range entry.Get(key).Map() {
					s.env[name] = value.String()
				}
			}
			servers = append(servers, s)
		}
	}
	slices.SortFunc(servers, func(a, b server) int { return cmp.Compare(len(b.name), len(a.name)) }) // for joined names
	return servers
}

// configured returns each agent's servers, strongest first. A request does not
// say which agent sent it.
func configured(v view.View, project string) (agents [][]server, doubt string) {
	load := func(path, scope string) []server {
		c, err := configFormat.Load(v, path)
		if err != nil && doubt == "" && v.IsFile(path) {
			doubt = "the server may be listed in " + v.Short(path) + ", but " + cmp.Or(errors.Unwrap(err), err).Error()
		}
		return c[scope]
	}
	nearest := func(name string) []server { return load(v.Chdir(project).FindUp(name), "") }
	claude := filepath.Join(cmp.Or(v.Getenv("CLAUDE_CONFIG_DIR"), v.Home()), ".claude.json")
	scope := project
	if git := v.Chdir(project).FindUp(".git"); git != "" { // Claude Code files a project's own servers under its repository
		scope = filepath.Dir(git)
	}
	agents = [][]server{
		slices.Concat(load(claude, scope), load(claude, project), nearest(".mcp.json"), load(claude, "")),
	}
	for _, layout := range agentdir.All {
		var servers []server
		for _, name := range layout.ProjectServers {
			servers = append(servers, nearest(name)...)
		}
		for _, name := range layout.UserServers {
			servers = append(servers, load(layout.User(v, name), "")...)
		}
		agents = append(agents, servers)
	}
	return agents, doubt
}

// find returns the server that each agent would mean, and the tool's own name.
// With no name, the server's may begin the tool's. A server that no file lists
// is known by its name alone.
func find(v view.View, project, name, tool string) ([]server, string) {
	var found []server
	own := tool
	agents, doubt := configured(v, project)
	for _, servers := range agents {
		for _, s := range servers {
			rest, joined := strings.CutPrefix(plain(tool), plain(s.name)+"_")
			if name == "" && joined {
				own = rest
			} else if plain(s.name) != plain(name) {
				continue
			}
			found = append(found, s)
			break
		}
	}
	if len(found) == 0 {
		first, _, _ := strings.Cut(plain(tool), "_")
		found = []server{{name: cmp.Or(name, first), doubt: doubt}}
	}
	return found, own
}

// plain writes a name as agents do in a tool's name.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '_'
	}, name)
}

// started returns the server with its references filled in, and its own view.
// Its env then also holds what its arguments set, as after docker run -e.
func (s server) started(v view.View, project string) (server, view.View) {
	fill := func(text string) string {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "${env:", "${"), "{env:", "${")
		return os.Expand(text, func(reference string) string {
			name, fallback, _ := strings.Cut(reference, ":-")
			if name == "workspaceFolder" {
				return project
			}
			return cmp.Or(v.Getenv(name), fallback, view.Unknown)
		})
	}
	args, env := make([]string, len(s.args)), map[string]string{}
	for i, arg := range s.args {
		args[i] = fill(arg)
		if name, value, ok := strings.Cut(args[i], "="); ok && name == strings.ToUpper(plain(name)) {
			env[name] = value
		}
	}
	s.args, s.url = args, fill(s.url)
	if file := cmp.Or(fill(s.envFile), s.flag("--env-file")); file != "" {
		variables, _ := dotenv.Read(v.Chdir(project), file)
		for _, variable := range variables {
			env[variable.Name] = cmp.Or(env[variable.Name], variable.Value)
		}
	}
	for name, value := range s.env {
		env[name] = fill(value)
	}
	s.env = env
	own := v
	for _, name := range slices.Sorted(maps.Keys(env)) {
		own = own.Setenv(name, env[name])
	}
	return s, own
}

// flag returns the value that the server's command gives one of the flags.
func (s server) flag(names ...string) string {
	for i, arg := range s.args {
		name, value, attached := strings.Cut(arg, "=")
		if !attached && i+1 < len(s.args) {
			value = s.args[i+1]
		}
		if slices.Contains(names, name) {
			return value
		}
	}
	return ""
}
