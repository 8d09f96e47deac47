package database

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

// IsConnectionString reports whether text is written as a connection to a
// database or a broker. A web address is not one.
func IsConnectionString(text string) bool {
	if scheme, _, isURL := strings.Cut(strings.TrimPrefix(text, "jdbc:"), "://"); isURL {
		scheme = Scheme(scheme)
		return defaultPorts[scheme] != "" && !strings.HasPrefix(scheme, "http") || scheme == "sqlite" && !strings.HasPrefix(text, "file:") ||
			scheme == "snowflake" || scheme == "libsql" || scheme == "prisma"
	}
	if !strings.Contains(text, "=") {
		return strings.Contains(text, "@tcp(")
	}
	lower := strings.ToLower(text)
	if strings.Contains(lower, ";") { // ADO.NET takes its pairs in any order, with any spaces
		pairs := ";" + strings.ReplaceAll(lower, " ", "")
		has := func(key string) bool { return strings.Contains(pairs, ";"+key+"=") }
		if (has("server") || has("host") || has("datasource")) && (has("database") || has("initialcatalog") || has("userid")) {
			return true
		}
	}
	return strings.Contains(text, "@tcp(") || strings.HasPrefix(lower, "server=") || strings.HasPrefix(lower, "data source=") ||
		strings.HasPrefix(lower, "host=") || strings.HasPrefix(text, "service=") || strings.Contains(text, "dbname=") ||
		strings.HasPrefix(text, "host =") && strings.Contains(text, "dbname =")
}

// Resolve reads a connection string: a URL of any scheme, JDBC's, PDO's, libpq's
// or ADO.NET's keys and values, or the Go MySQL driver's form. What a PostgreSQL
// string leaves out comes from v, as libpq takes it.
func Resolve(v view.View, text envdetect.Setting) Connection {
	c := parse(v, strings.TrimPrefix(strings.TrimSpace(text.Value), "jdbc:"), text.Source)
	c.Source = cmp.Or(c.Source, text.Source)
	return c
}

func parse(v view.View, text, source string) Connection {
	driver, rest, hasScheme := strings.Cut(text, ":")
	scheme := Scheme(driver)
	rest, isURL := strings.CutPrefix(rest, "//")
	isURL = isURL && !strings.ContainsAny(driver, "= ")
	switch {
	case hasScheme && scheme == "sqlite":
		file, _, _ := strings.Cut(rest, "?")
		if isURL && strings.HasPrefix(driver, "sqlite") { // three slashes are relative, four absolute
			file = strings.TrimPrefix(file, "/")
		}
		return Connection{Scheme: scheme, File: cmp.Or(file, ":memory:")}
	case isURL && scheme == "postgres":
		return Postgres(v, Parameters{Database: envdetect.Setting{Value: "postgres://" + rest, Source: source}})
	case isURL && scheme == "sqlserver" && strings.Contains(rest, ";"):
		return parseProperties(scheme, "server="+rest)
	case strings.Contains(text, "@tcp(") || strings.Contains(text, "@unix("):
		_, rest, _ = strings.Cut(text[max(strings.LastIndex(text, "@tcp("), strings.LastIndex(text, "@unix(")):], "(")
		address, rest, _ := strings.Cut(rest, ")")
		name, _, _ := strings.Cut(strings.TrimPrefix(rest, "/"), "?")
		return At("mysql", envdetect.Setting{Value: address}, "", name)
	case isURL:
		return parseURL(scheme, rest)
	case hasScheme && defaultPorts[scheme] != "" && strings.Contains(rest, "="):
		return parseProperties(scheme, rest)
	case strings.Contains(text, "=") && (strings.Contains(text, ";") || text[0] >= 'A' && text[0] <= 'Z'):
		return parseProperties("", text)
	case strings.Contains(text, "="), text == "":
		return Postgres(v, Parameters{Database: envdetect.Setting{Value: text, Source: source}})
	case isFileName(text):
		return Connection{Scheme: "sqlite", File: text}
	}
	return Connection{Servers: []Server{{Host: view.Unknown}}, Doubt: cmp.Or(source, "the connection string") + " cannot be read"}
}

func isFileName(text string) bool {
	return strings.HasSuffix(text, ":memory:") || wordset.Set(".db .sqlite .sqlite3 .duckdb").Has(path.Ext(text))
}

// splitURL cuts what follows "://". net/url will not do: it refuses lists of
// hosts and the unescaped passwords that drivers accept.
func splitURL(rest string) (hosts, name string, query url.Values) {
	end := len(rest)
	if mark := strings.LastIndexByte(rest, '?'); mark >= 0 {
		if key, _, ok := strings.Cut(rest[mark:], "="); ok && !strings.Contains(key, "@") {
			end = mark
		}
	}
	location, parameters, _ := strings.Cut(rest[strings.LastIndexByte(rest[:end], '@')+1:], "?")
	hosts, name, _ = strings.Cut(location, "/")
	query, _ = url.ParseQuery(parameters) // it keeps the pairs that it can read
	return unescape(hosts), unescape(name), query
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func parseURL(scheme, rest string) Connection {
	hosts, name, query := splitURL(rest)
	if scheme == "redis" {
		name = "" // only a number
	}
	hosts = cmp.Or(query.Get("unix_socket"), query.Get("socket"), query.Get("host"), hosts)
	return At(scheme, envdetect.Setting{Value: hosts}, query.Get("port"), cmp.Or(query.Get("database"), name))
}

// parseProperties reads "Server=tcp:host,1433;Database=name".
func parseProperties(scheme, text string) Connection {
	properties := map[string]string{}
	for pair := range strings.SplitSeq(text, ";") {
		key, value, _ := strings.Cut(pair, "=")
		properties[strings.ToLower(strings.TrimSpace(key))] = strings.Trim(value, ` "'{}`)
	}
	host := cmp.Or(properties["server"], properties["host"], properties["data source"], properties["datasource"],
		properties["address"], properties["filename"])
	if isFileName(host) {
		return Connection{Scheme: "sqlite", File: host}
	}
	name := cmp.Or(properties["database"], properties["databasename"], properties["initial catalog"], properties["dbname"])
	if properties["host"] != "" {
		return At(cmp.Or(scheme, "postgres"), envdetect.Setting{Value: host}, properties["port"], name)
	}
	c := SQLServer(envdetect.Setting{Value: cmp.Or(host, view.Unknown)}, name)
	c.Scheme, c.Servers[0].Port = cmp.Or(scheme, c.Scheme), cmp.Or(properties["port"], c.Servers[0].Port)
	return c
}

// SQLServer returns the connection to an address written as tcp:host\instance,port.
func SQLServer(address envdetect.Setting, name string) Connection {
	host, port, _ := strings.Cut(strings.TrimPrefix(address.Value, "tcp:"), ",")
	host, _, _ = strings.Cut(host, `\`)
	if host == "." || strings.HasPrefix(strings.ToLower(host), "(local") {
		host = ""
	}
	return At("sqlserver", envdetect.Setting{Value: host, Source: address.Source}, strings.TrimSpace(port), name)
}
