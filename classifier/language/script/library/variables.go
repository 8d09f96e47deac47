package library

import (
	"cmp"
	"path/filepath"
	"strings"

	"prodgate/classifier/language/script"
	"prodgate/classifier/lexicon"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/view"
)

// Many libraries read variables, and all alike: env("NAME", default), config.bool("NAME"), env.NAME.

func isVariableName(name string) bool {
	return len(name) > 1 && name[0] >= 'A' && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

func mentionsEnv(x *external) bool {
	return strings.Contains(x.Name, "env") || strings.Contains(x.Name, "Env") || strings.Contains(x.Name, "ENV")
}

// readVariable evaluates a call of such a library. It returns nil for any other call.
func (c *Call) readVariable() value {
	name, method := c.Text(0, "var"), strings.ToLower(c.method())
	switch isDatabase := lexicon.Set("db db_url dj_db_url").Has(method); {
	case c.Arg(0) == c.Environ && lexicon.Set("parse safeparse validate validatesync").Has(method):
		return &external{Name: "env", Parent: c.Callee}
	case (method == "config" || method == "repositoryenv") && strings.Contains(name, ".env"): // Starlette's and decouple's
		c.loadDotenv(c.Arguments, name)
		return c.handle()
	case !mentionsEnv(c.Callee) && !lexicon.Set("config config()").Has(method):
		return nil
	case method == "read_env":
		return c.loadDotenv(c.Arguments, c.findDotenv(".env"))
	case isDatabase:
		return c.databaseSettings(c.variableOr(cmp.Or(name, "DATABASE_URL"), c.Arg(1, "default")))
	case !isVariableName(name) || !lexicon.Set("str int bool url get").Has(method) && !strings.Contains(method, "env") &&
		!strings.HasPrefix(method, "config"):
		return nil
	}
	cast, fallback := c.Option("cast"), c.Arg(1, "default")
	if declared, ok := c.client().Option(name).(*list); ok { // Env(DEBUG=(bool, False))
		cast, fallback = cmp.Or(cast, c.Index(declared, 0)), cmp.Or(fallback, c.Index(declared, 1))
	}
	return script.EachOption(c.variableOr(name, fallback), func(found value) value {
		x, _ := cast.(*external)
		switch text, isText := found.(string); {
		case !isText || !view.Known(text):
			return found
		case method == "bool" || x != nil && x.Name == "bool":
			return lexicon.Set("1 true on ok y yes").Has(strings.ToLower(text))
		case cast != nil:
			return c.apply(cast, text)
		}
		return found
	})
}

// variableOr also looks in the .env files that the project may load, since such a library finds them by itself.
func (s *Session) variableOr(name string, fallback value) value {
	if s.fallback == nil && !script.IsGiven(s.Getenv(name)) {
		if text, isSet := reach.Variables(s.Walk.Scene(s.View), s.ownCode().Run).LookupEnv(name); isSet {
			s.variablesRead = append(s.variablesRead, envdetect.Setting{Value: text, Source: name})
			return script.OneOf(text, fallback)
		}
	}
	return s.dictionaryEntry(s.Environ, name, fallback)
}

// declaredDefault returns the default that a schema on the way to x gives a variable, which is unknown if none is seen.
func declaredDefault(x *external, name string) value {
	for ; x != nil; x = x.Parent {
		if rule, isDeclared := cmp.Or(x.Args.Option(name), script.Field(x.Args.Option("server"), name)).(*external); isDeclared {
			return script.OrUnknown(cmp.Or(rule.MadeBy("default").Arg(0), rule.FirstCall().Option("default", "devDefault")))
		}
	}
	return unknown
}

// schema evaluates a library of validators, which are kept for their defaults.
func schema(c *Call) value {
	if found := c.readVariable(); found != nil {
		return found
	}
	return c.handle()
}

// databaseSettings returns the entry of Django's DATABASES that a URL stands for.
func (c *Call) databaseSettings(urls value) value {
	return script.EveryOption(urls, func(url value) value {
		entry := &object{}
		if script.Text(url) == "" {
			return entry
		}
		found := database.Resolve(c.View, envdetect.Setting{Value: script.Text(url)})
		var hosts []string
		for _, server := range found.Servers {
			hosts = append(hosts, server.Host)
			entry.Put("PORT", server.Port)
		}
		entry.Put("ENGINE", found.Scheme)
		entry.Put("HOST", strings.Join(hosts, ","))
		entry.Put("NAME", cmp.Or(found.File, found.Name))
		return entry
	})
}

func settingsFunctions() table {
	return table{
		"dj_database_url.parse": func(c *Call) value { return c.databaseSettings(c.Arg(0, "url")) },
		"dj_database_url.config": func(c *Call) value {
			return c.databaseSettings(c.variableOr(cmp.Or(c.Text(0, "env"), "DATABASE_URL"), c.Arg(1, "default")))
		},
		"decouple.config": func(c *Call) value {
			c.loadDotenv(nil, c.findDotenv(".env"))
			return c.readVariable()
		},
		"split_settings.tools.optional": firstArgument,
		"split_settings.tools.include": func(c *Call) value {
			for _, name := range c.Texts() {
				file := JoinPath(filepath.Dir(c.FileOf(c.Unit)), name)
				if _, err := c.View.Stat(file); !view.Absent(err) || strings.Contains(name, "*") {
					c.runFile(file, c.Scope)
				}
			}
			return null{}
		},
	}
}
