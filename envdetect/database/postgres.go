package database

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"prodgate/envdetect"
	"prodgate/envdetect/bounded"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

// Parameters are what a PostgreSQL client is given, besides its variables.
type Parameters struct {
	Host, Port, User envdetect.Setting
	// Database is a name or a whole connection string.
	Database envdetect.Setting
}

// keywords are libpq's settings by name.
type keywords map[string]envdetect.Setting

var libpqVariables = map[string]string{
	"host": "PGHOST", "hostaddr": "PGHOSTADDR", "port": "PGPORT", "dbname": "PGDATABASE", "user": "PGUSER", "service": "PGSERVICE",
}

// fill sets a keyword unless something stronger has.
func (k keywords) fill(key string, setting envdetect.Setting) {
	if _, chooses := libpqVariables[key]; chooses && setting.Value != "" && k[key].Value == "" {
		k[key] = setting
	}
}

// IsPostgresString reports whether libpq takes a database's name for a connection string.
func IsPostgresString(name string) bool {
	return strings.Contains(name, "=") || strings.Contains(name, "://")
}

// Postgres returns the connection that libpq makes. Key by key, a connection
// string beats the flags, those the service, and that the PG* variables.
func Postgres(v view.View, given Parameters) Connection { return Connection{}.Reconnect(v, given) }

// Reconnect returns the connection that psql's \c makes from c, keeping what given leaves out.
func (c Connection) Reconnect(v view.View, given Parameters) Connection {
	k, doubt := keywords{}, ""
	switch name := given.Database; {
	case IsPostgresString(name.Value):
		doubt = k.read(name)
	case strings.HasPrefix(name.Value, view.Unknown) && given.Host.Value == "":
		k.fill("host", name) // it may be a whole connection string
	default:
		k.fill("dbname", name)
	}
	k.fill("host", given.Host)
	k.fill("port", given.Port)
	k.fill("user", given.User)
	moves := k["host"].Value != "" && k["host"].Value != c.libpq["host"].Value
	for key, setting := range c.libpq {
		if key != "hostaddr" || !moves {
			k.fill(key, setting)
		}
	}
	k.fill("service", envdetect.Setting{Value: v.Getenv("PGSERVICE")})
	if service := k["service"].Value; service != "" {
		doubt = cmp.Or(k.readService(v, service), doubt)
	}
	for key, variable := range libpqVariables {
		k.fill(key, envdetect.Setting{Value: v.Getenv(variable), Source: variable})
	}
	k.fill("dbname", k["user"].Or(envdetect.Setting{Value: v.Getenv("USER")}))
	return Connection{
		Scheme: "postgres", Servers: k.servers(), Name: k["dbname"].Value, Source: k["hostaddr"].Or(k["host"]).Source,
		Doubt: cmp.Or(doubt, c.Doubt), libpq: k,
	}
}

// servers pairs the lists of hosts and ports. An address is dialled in place of
// its host, whose name still says which server is meant.
func (k keywords) servers() []Server {
	hosts, addresses, ports := strings.Split(k["host"].Value, ","), strings.Split(k["hostaddr"].Value, ","), strings.Split(k["port"].Value, ",")
	item := func(list []string, i int) string { return strings.TrimSpace(list[min(i, len(list)-1)]) }
	var servers []Server
	for i := range max(len(hosts), len(addresses)) {
		host, address := item(hosts, i), item(addresses, i)
		if strings.HasPrefix(host, "@") { // an abstract socket
			host = ""
		}
		servers = append(servers, Server{cmp.Or(address, host), item(ports, i)})
		if address != "" && host != "" && !envdetect.IsLoopback(host) && !strings.HasPrefix(host, "/") {
			servers = append(servers, Server{host, item(ports, i)})
		}
	}
	return servers
}

// read takes the keywords of a connection string, and returns what is wrong with it.
func (k keywords) read(text envdetect.Setting) (doubt string) {
	fill := func(key, value string) { k.fill(key, envdetect.Setting{Value: value, Source: text.Source}) }
	if scheme, rest, isURL := strings.Cut(text.Value, "://"); isURL && !strings.Contains(scheme, "=") {
		addresses, name, query := splitURL(rest)
		for key, values := range query {
			fill(key, values[len(values)-1])
		}
		var hosts, ports []string
		for address := range strings.SplitSeq(addresses, ",") {
			server := splitAddress(address)
			hosts, ports = append(hosts, strings.Trim(server.Host, "[]")), append(ports, server.Port)
		}
		fill("host", strings.Join(hosts, ","))
		fill("port", strings.Join(ports, ","))
		fill("dbname", name)
		if at := strings.LastIndexByte(rest, '@'); at >= 0 {
			fill("user", unescape(rest[:strings.IndexAny(rest, ":@")]))
		}
		return ""
	}
	given := parsedStrings.Get(sha256.Sum256([]byte(text.Value)), func() (map[string]string, int) { return parseKeywords(text.Value), 1 })
	if given == nil {
		return "the connection string cannot be read"
	}
	for key, value := range given {
		fill(key, value)
	}
	return ""
}

// parsedStrings goes by digest, since a connection string may hold a password.
var parsedStrings = bounded.Cache[[sha256.Size]byte, map[string]string]{Limit: 256}

// parseKeywords returns those of a key=value string that choose a server, or nil if it is malformed.
func parseKeywords(text string) map[string]string {
	// pgconn would fill the keywords that it knows from the daemon's own variables
	// and files. Under other names it hands them back as they are written.
	const fixed = "host=/ port=1 user=u password=p sslmode=disable sslrootcert='' sslcert='' sslkey='' "
	config, err := pgconn.ParseConfig(fixed + keyword().ReplaceAllString(text, "${1}_${2}"))
	if err != nil {
		return nil // the error quotes the text
	}
	given := map[string]string{}
	for key := range libpqVariables {
		given[key] = config.RuntimeParams["_"+key]
	}
	return given
}

var keyword = lazy.Regexp(`(^|[\s'])(\w+\s*=)`)

type services map[string]map[string]string

// malformed is the key that marks a service with a line that is no plain key=value. libpq refuses
// such a line, or looks it up by LDAP; other drivers take spaces around the "=".
const malformed = "?"

// serviceFile follows libpq, in which the first of a repeated key or section wins.
var serviceFile = view.Format[services]{Parse: func(_, text string) (services, error) {
	all := services{}
	var section map[string]string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			name, _, _ := strings.Cut(header, "]")
			section = map[string]string{}
			if all[name] == nil {
				all[name] = section
			}
			continue
		}
		if line == "" || line[0] == '#' || section == nil {
			continue
		}
		key, value, isPair := strings.Cut(line, "=")
		if !isPair || strings.ContainsAny(key, " \t:") {
			section[malformed] = "yes"
		}
		if key = strings.TrimSpace(key); libpqVariables[key] != "" && section[key] == "" {
			section[key] = strings.TrimSpace(value)
		}
	}
	return all, nil
}}

func serviceFiles(v view.View) []string {
	return []string{
		cmp.Or(v.Getenv("PGSERVICEFILE"), v.Home(".pg_service.conf")),
		filepath.Join(cmp.Or(v.Getenv("PGSYSCONFDIR"), "/etc/postgresql-common"), "pg_service.conf"),
	}
}

// readService takes the keywords of a service, and returns what is wrong with it.
func (k keywords) readService(v view.View, name string) (doubt string) {
	for _, path := range serviceFiles(v) {
		all, err := serviceFile.Load(v, path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			break
		}
		service, ok := all[name]
		if !ok {
			continue
		}
		source := `service "` + name + `" in ` + v.Short(v.Abs(path))
		for key, value := range service {
			k.fill(key, envdetect.Setting{Value: value, Source: source})
		}
		if service[malformed] != "" {
			return "the " + source + " has a line that is not key=value"
		}
		return ""
	}
	return `the service "` + name + `" is in no service file that can be read`
}
