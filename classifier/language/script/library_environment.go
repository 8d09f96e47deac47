package script

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"prodgate/classifier/guard/paid"
	"prodgate/envdetect"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/view"
)

const unreadVariables = "the script sets variables that cannot be worked out"

func environmentFunctions() table {
	return table{
		"os.getenv":                      func(c *call) value { return c.dictionaryMethod(c.environ, "get") },
		"os.getcwd process.cwd Deno.cwd": func(c *call) value { return c.view.Dir() },
		"os.homedir":                     func(c *call) value { return c.view.Home() },
		"os.chdir process.chdir Deno.chdir cd zx.cd": func(c *call) value { c.view = c.view.Chdir(textOf(c.arg(0))); return unknown },
		"dotenv.load_dotenv":                         func(c *call) value { return c.loadDotenv(c.arguments, c.findDotenv(".env")) },
		"dotenv.config process.loadEnvFile":          func(c *call) value { return c.loadDotenv(c.arguments, c.dotenvOfNode()) },
		"dotenv.find_dotenv":                         func(c *call) value { return c.findDotenv(cmp.Or(textOf(c.arg(0, "filename")), ".env")) },
		"dotenv.parse": func(c *call) value {
			if !view.Known(textOf(c.arg(0))) {
				return unknown
			}
			const file = "/dev/fd/dotenv"
			return variablesIn(c.view.WithFile(file, textOf(c.arg(0))), file)
		},
		"@next/env.loadEnvConfig": func(c *call) value {
			c.view = dotenv.Load(c.view, ".env.local", ".env.production", ".env")
			return unknown
		},
		"pydantic_settings.SettingsConfigDict": func(c *call) value { return c.named },
		"dotenv.dotenv_values":                 func(c *call) value { return variablesIn(c.view, dotenvFiles(c.arguments, c.findDotenv(".env"))...) },
	}
}

// Getenv implements script.Runtime.
func (s *session) Getenv(name string) value {
	text, isSet := s.view.LookupEnv(name)
	if !isSet && s.fallback != nil {
		text, isSet = s.fallback.View.LookupEnv(name)
	}
	switch {
	case paid.IsKeyName(name):
		return secret{unknown, name}
	case s.view.Choices(name) != nil:
		return eachOption(oneOf(listOf(s.view.Choices(name)).items...), unsetIfEmpty)
	case isSet:
		if read := (envdetect.Setting{Value: text, Source: name}); !slices.Contains(s.variablesRead, read) {
			s.variablesRead = append(s.variablesRead, read)
		}
		return text
	case !view.Known(name) || s.view.Remote() != nil || s.view.UnreadVariables() != "":
		return unknown
	}
	return null{}
}

// unsetIfEmpty undoes what a merged view does, which keeps "" for a branch that did not set a variable.
func unsetIfEmpty(v value) value {
	if v == "" {
		return null{}
	}
	return v
}

// Setenv implements script.Runtime. A value that is one of a few gives a view for each.
func (s *session) Setenv(name string, v value) {
	s.eachCombination([]value{v}, func(settled []value) value {
		if view.Known(name) {
			s.view = s.view.Setenv(name, textOf(settled[0]))
		} else {
			s.view = s.view.WithUnreadVariables(unreadVariables)
		}
		return nil
	})
}

func (s *session) dotenvOfNode() string { return cmp.Or(s.view.Getenv("DOTENV_CONFIG_PATH"), ".env") }

// dotenvFiles returns the files that a loader is given, or else its usual one.
func dotenvFiles(args *arguments, usual string) []string {
	if given := cmp.Or(args.option("path", "dotenv_path", "env_file"), args.arg(0)); given != nil && !isA[*object](given) {
		return textsOf(given)
	}
	return []string{usual}
}

func (s *session) loadDotenv(args *arguments, usual string) value {
	load, files := dotenv.Load, dotenvFiles(args, usual)
	if args.option("override", "overwrite") == true {
		load = dotenv.Override
	}
	s.view, s.dotenvsRead = load(s.view, files...), append(s.dotenvsRead, files...)
	return unknown
}

// findDotenv searches as python-dotenv does: upwards from the file that calls it.
func (s *session) findDotenv(name string) string {
	return cmp.Or(s.view.Chdir(filepath.Dir(s.fileOf(s.unit))).FindUp(name), name)
}

// OnConstruct implements script.Runtime.
func (s *session) OnConstruct(made *object) {
	for class := made.parent; class != nil; class = class.parent {
		if base, ok := class.base.(*external); ok && base.method() == "BaseSettings" {
			s.readSettings(made)
		}
	}
}

// readSettings fills an instance of Pydantic's BaseSettings, whose variables outrank its class's defaults.
func (s *session) readSettings(made *object) {
	config, outer := field(made, "model_config", "Config"), s.view
	if files := field(config, "env_file"); files != nil {
		weakestFirst := textsOf(files)
		slices.Reverse(weakestFirst)
		s.view = dotenv.Load(s.view, weakestFirst...)
	}
	names := s.view.Names()
	s.charge(len(names))
	for _, variable := range names {
		if name, ok := strings.CutPrefix(strings.ToLower(variable), strings.ToLower(textOf(field(config, "env_prefix")))); ok {
			given := s.Getenv(variable)
			if isA[int](field(made, name, strings.ToUpper(name))) || isA[bool](field(made, name, strings.ToUpper(name))) {
				given = unknown // it is converted
			}
			made.put(name, given)
			made.put(strings.ToUpper(name), given)
		}
	}
	s.view = outer
}

func variablesIn(v view.View, files ...string) value {
	values := &object{}
	for _, file := range files {
		variables, err := dotenv.Read(v, file)
		values.open = err != nil
		for _, variable := range variables {
			values.put(variable.Name, variable.Value)
			if paid.IsKeyName(variable.Name) {
				values.put(variable.Name, secret{unknown, variable.Name})
			}
		}
	}
	return values
}
