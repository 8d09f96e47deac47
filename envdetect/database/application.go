package database

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"prodgate/envdetect"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// Variables are an application's: those exported, and below them those of its .env files.
type Variables struct {
	// View has them all exported.
	View view.View
}

// LoadVariables returns v's variables over those of the files, strongest first.
func LoadVariables(v view.View, files ...string) Variables {
	loaded := v
	for _, file := range files {
		loaded = dotenv.Load(loaded, file)
		// A file that this line fills from a program's output may name any database.
		if text, _ := v.ReadFile(file); strings.HasPrefix(text, view.Unknown) && loaded.Getenv("DATABASE_URL") == "" {
			loaded = loaded.SetenvFrom("DATABASE_URL", view.Unknown, v.Short(v.Abs(file)))
		}
	}
	return Variables{View: loaded}
}

// Get returns the first of the variables that is not empty, and where it is set.
func (vs Variables) Get(names ...string) envdetect.Setting {
	for _, name := range names {
		if value := vs.View.Getenv(name); value != "" {
			if file := vs.View.Source(name); file != "" {
				name += " in " + file
			}
			return envdetect.Setting{Value: value, Source: name}
		}
	}
	return envdetect.Setting{}
}

// urlVariables hold an application's main connection string, by convention.
var urlVariables = []string{
	"DATABASE_URL", "DATABASE_URI", "DB_URL", "DB_URI", "DB_DSN", "DATABASE_DSN", "SQLALCHEMY_DATABASE_URI", "SQLALCHEMY_DATABASE_URL",
	"POSTGRES_URL", "POSTGRES_URI", "POSTGRES_DSN", "POSTGRESQL_URL", "POSTGRES_PRISMA_URL", "PG_URL", "PG_DSN", "SUPABASE_DB_URL",
	"MYSQL_URL", "MYSQL_DSN",
	"MONGODB_URI", "MONGODB_URL", "MONGO_URI", "MONGO_URL", "SPRING_DATASOURCE_URL", "JDBC_DATABASE_URL", "TURSO_DATABASE_URL",
	"DB_CONNECTION_STRING", "ConnectionStrings__DefaultConnection",
}

// partFamilies give a connection piece by piece: DB_HOST, DB_PORT, DB_NAME.
var partFamilies = []struct{ prefix, scheme string }{
	{"DB_", ""}, {"DATABASE_", ""}, {"POSTGRES_", "postgres"}, {"MYSQL_", "mysql"}, {"MONGO_", "mongodb"}, {"RDS_", ""},
}

// Connection returns the application's own database, if its variables name one.
// Which of them it reads is only convention, so a host that the line sets counts beside a file's URL.
func (vs Variables) Connection() (Connection, bool) {
	c, ok := vs.connection()
	handed := slices.DeleteFunc(vs.View.Handed(), func(name string) bool { return vs.View.Source(name) != "" })
	for _, family := range partFamilies {
		if slices.Contains(handed, family.prefix+"HOST") && !slices.Contains(handed, c.Source) {
			parts, _ := vs.Parts(family.prefix, family.scheme)
			parts.Servers, parts.Name = append(parts.Servers, c.Servers...), cmp.Or(parts.Name, c.Name)
			if parts.File == "" {
				return parts, true
			}
		}
	}
	return c, ok
}

func (vs Variables) connection() (Connection, bool) {
	for _, name := range urlVariables {
		if url := vs.Get(name); url.Value != "" {
			return Resolve(vs.View, url), true
		}
	}
	for _, family := range partFamilies {
		if c, ok := vs.Parts(family.prefix, family.scheme); ok {
			return c, true
		}
	}
	if vs.Get("PGHOST", "PGSERVICE", "PGHOSTADDR", "PGDATABASE").Value != "" {
		return Postgres(vs.View, Parameters{}), true
	}
	return Connection{}, false
}

// Parts returns the connection that variables such as DB_HOST and DB_NAME give, for the prefix "DB_".
func (vs Variables) Parts(prefix, scheme string) (Connection, bool) {
	host := vs.Get(prefix+"HOST", prefix+"HOSTNAME", prefix+"SERVER")
	name := vs.Get(prefix+"DATABASE", prefix+"NAME", prefix+"DB", prefix+"DB_NAME")
	scheme = Scheme(cmp.Or(scheme, vs.Get(prefix+"CONNECTION", prefix+"DIALECT", prefix+"CLIENT", prefix+"TYPE").Value, "postgres"))
	if scheme == "sqlite" {
		return Connection{Scheme: scheme, File: cmp.Or(name.Value, "database/database.sqlite"), Source: name.Source}, true
	}
	return At(scheme, host, vs.Get(prefix+"PORT").Value, name.Value), host.Value != "" || name.Value != ""
}

// Application returns the database of an application that loads the files,
// strongest first, and whether anything names one.
func Application(scene envdetect.Scene, files ...string) (target.Target, bool) {
	c, ok := LoadVariables(scene.View, files...).Connection()
	if !ok {
		return target.Target{}, false
	}
	return c.Target(scene), true
}

// KnownHosts returns the servers, other than this machine, that the .env files
// of v's folder and the PostgreSQL service files name. A Source says where.
func KnownHosts(v view.View) []target.Clue {
	var clues []target.Clue
	add := func(c Connection) {
		for _, server := range c.Servers {
			host := strings.ToLower(server.Host)
			if strings.Contains(host, ".") && host[0] != '/' && view.Known(host) && !envdetect.IsLoopback(host) {
				clues = append(clues, target.Clue{Kind: target.Host, Value: host, Source: c.Source})
			}
		}
	}
	bare, stores := v.ClearEnv(), []string{"DB", "DATABASE", "PG", "POSTGRES", "SQL", "MONGO", "REDIS"}
	for _, file := range envFiles(v) {
		variables, _ := dotenv.Read(bare, file)
		for _, variable := range variables {
			setting := envdetect.Setting{Value: variable.Value, Source: variable.Name + " in " + file}
			if IsConnectionString(variable.Value) {
				add(Resolve(bare, setting))
			} else if strings.HasSuffix(variable.Name, "HOST") && containsAny(variable.Name, stores...) {
				add(At("", setting, "", ""))
			}
		}
	}
	for _, path := range serviceFiles(v) {
		all, _ := serviceFile.Load(v, path)
		for _, name := range slices.Sorted(maps.Keys(all)) {
			add(At("", envdetect.Setting{Value: all[name]["host"], Source: `service "` + name + `" in ` + v.Short(path)}, "", ""))
		}
	}
	return clues
}

func containsAny(text string, pieces ...string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) })
}

// envFiles lists the .env files of v's folder, without the samples that hold invented hosts.
func envFiles(v view.View) []string {
	entries, _ := v.ReadDir(".")
	var files []string
	for _, entry := range entries {
		name := entry.Name()
		isSample := containsAny(name, "example", "sample", "template", "dist")
		if (strings.HasPrefix(name, ".env.") || strings.HasSuffix(name, ".env")) && !isSample {
			files = append(files, name)
		}
	}
	return files
}
