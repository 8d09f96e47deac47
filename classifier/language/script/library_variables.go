package script

import (
	"cmp"
	"path/filepath"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/view"
)

// Many libraries read variables, and all alike: env("NAME", default), config.bool("NAME"), env.NAME.

func isVariableName(name string) bool {
	return len(name) > 1 && name[0] >= 'A' && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

func mentionsEnv(x *external) bool { return strings.Contains(strings.ToLower(x.name), "env") }

// readVariable evaluates a call of such a library. It returns nil for any other call.
func (c *call) readVariable() value {
	name, method := textOf(c.arg(0, "var")), strings.ToLower(c.callee.method())
	switch isDatabase := lexicon.Set("db db_url dj_db_url").Has(method); {
	case c.arg(0) == c.environ && lexicon.Set("parse safeparse validate validatesync").Has(method):
		return &external{name: "env"}
	case !mentionsEnv(c.callee) && !lexicon.Set("config config()").Has(method):
		return nil
	case method == "read_env":
		return c.loadDotenv(c.arguments, c.findDotenv(".env"))
	case isDatabase:
		return c.databaseSettings(c.variableOr(cmp.Or(name, "DATABASE_URL"), c.arg(1, "default")))
	case !isVariableName(name) || !lexicon.Set("str int bool url get").Has(method) && !strings.Contains(method, "env") && !strings.HasPrefix(method, "config"):
		return nil
	}
	cast, fallback := c.option("cast"), c.arg(1, "default")
	if declared, ok := c.callee.firstCall().option(name).(*list); ok { // Env(DEBUG=(bool, False))
		cast, fallback = cmp.Or(cast, c.index(declared, 0)), cmp.Or(fallback, c.index(declared, 1))
	}
	return eachOption(c.variableOr(name, fallback), func(found value) value {
		x, _ := cast.(*external)
		switch text, isText := found.(string); {
		case !isText || !view.Known(text):
			return found
		case method == "bool" || x != nil && x.name == "bool":
			return lexicon.Set("1 true on ok y yes").Has(strings.ToLower(text))
		case cast != nil:
			return c.call(c.node, cast, positional(text))
		}
		return found
	})
}

func (c *call) variableOr(name string, fallback value) value {
	return c.dictionaryEntry(c.environ, name, fallback)
}

// databaseSettings returns the entry of Django's DATABASES that a URL stands for.
func (c *call) databaseSettings(urls value) value {
	var entries []value
	for _, url := range optionsOf(urls) {
		entry := &object{}
		entries = append(entries, entry)
		if textOf(url) == "" {
			continue
		}
		found := database.Resolve(c.view, envdetect.Setting{Value: textOf(url)})
		var servers []string
		for _, server := range found.Servers {
			servers, entry.own("PORT").value = append(servers, server.Host), server.Port
		}
		entry.own("ENGINE").value, entry.own("HOST").value = found.Scheme, strings.Join(servers, ",")
		entry.put("NAME", cmp.Or(found.File, found.Name))
	}
	return oneOf(entries...)
}

func settingsFunctions() table {
	return table{
		"dj_database_url.parse": func(c *call) value { return c.databaseSettings(c.arg(0, "url")) },
		"dj_database_url.config": func(c *call) value {
			return c.databaseSettings(c.variableOr(cmp.Or(textOf(c.arg(0, "env")), "DATABASE_URL"), c.arg(1, "default")))
		},
		"decouple.config": func(c *call) value {
			c.loadDotenv(positional(), c.findDotenv(".env"))
			return c.readVariable()
		},
		"split_settings.tools.optional": firstArgument,
		"split_settings.tools.include": func(c *call) value {
			for _, name := range c.texts() {
				file := joinPath(filepath.Dir(c.fileOf(c.unit)), name)
				if _, err := c.view.Stat(file); !view.Absent(err) || strings.Contains(name, "*") {
					c.runFile(file, c.scope)
				}
			}
			return null{}
		},
	}
}
